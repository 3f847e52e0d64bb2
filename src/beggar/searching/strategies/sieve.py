"""Ask of each game only whether it lasts, and play the few that do exactly and backwards.

Play backwards ends as unpredictably as play forwards, and as slowly. A random deal is long only if
it happens to lie at the start of a long line of play; here, any point early in that line will do.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from beggar.backends import processor_for
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, Counts, Packed
from beggar.kernels.backward import packed_walk
from beggar.kernels.outcomes import ENDLESS, LOOP
from beggar.kernels.rules import kernel_rules
from beggar.kernels.sieve import hands
from beggar.kernels.sieve.burst import STEPS
from beggar.kernels.sieve.layout import LIMITS, PATIENCE_BITS, Layout
from beggar.kernels.sieve.words import Sifting, surviving_deals
from beggar.kernels.vector import packed, two_players
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies.backward import lengthen_best
from beggar.searching.strategies.base import Harvest, Strategy, Task
from beggar.searching.strategies.picking import best_first, pick, play_for_lengths

_USUAL_RARITY, _GREATEST_RARITY = 11, 16
"""One game in 2**rarity survives."""
_MEASURED_BEYOND = 3
"""The tail is measured from games 2**3 times rarer than a survivor, as none of those is missed."""
_TRIAL_GAMES = 2**15


def rarity_after(games: int) -> int:
    """Say how rare the survivors should be, once a hunt has played this many games.

    A line is found in proportion to its length beyond the bar, so a short hunt wants a low bar. A
    long one is after lines so long that a high bar costs little, and it spares the cores that
    follow up behind a GPU. A first task that is cut short keeps some thousands of its games.
    """
    doublings = (games - 1).bit_length()
    early, late = min(doublings - 12, _USUAL_RARITY), min(doublings - 22, _GREATEST_RARITY)
    return max(early, late, 0)


@dataclass(frozen=True)
class Sieve(Strategy):
    name = "sieve"
    goals = ("longest",)
    limits = LIMITS
    backends = ("cpu", "cuda", "webgpu")

    def task_games(self, quest: Quest, task: int) -> int:
        return hands.games_in_task(quest.rules)

    def version_for(self, quest: Quest) -> int:
        """A smaller deck now plays other games than it did. Hunts of a full one carry on."""
        return self.version + (hands.tasks_in_series(quest.rules) < hands.LONGEST_SERIES)

    def starts(self, quest: Quest) -> tuple[int, str]:
        return sum(
            hands.starts_by_split(quest.rules)
        ), "--strategy backward can start from any deal"

    def tasks_at_once(self, quest: Quest) -> int:
        return processor_for(quest).siftings_at_once

    def start(self, quest: Quest) -> State:
        """Set the bar for each rarity from a trial, since lengths vary so much between decks."""
        deck, games = quest.rules.deck, np.arange(_TRIAL_GAMES)
        pools = hands.pools_of(quest.rules, quest.seed, 0)
        rows = hands.dealt(pools, games // 32 % hands.WORDS, games % 32, games // 4)
        trial = batch.play_rows(rows, quest.hand_sizes, quest.rules)
        cards, lengths = (
            _tail(getattr(trial, by)[trial.winner != LOOP]) for by in ("cards", quest.by)
        )
        bursts = [length * len(deck.penalty_cards) // (deck.size * STEPS) for length in cards]
        return {
            "patience": [0] + [min(most, 2**PATIENCE_BITS - 1) for most in bursts[1:]],
            "measured_from": lengths[_MEASURED_BEYOND:],
        }

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        return self.work_through(quest, state, [Task(task, games)])[0]

    def work_through(
        self, quest: Quest, state: State, tasks: Sequence[Task], to_beat: int = -1
    ) -> list[Harvest]:
        size = self.task_games(quest, 0)
        rarities = [rarity_after(task.number * size + task.games) for task in tasks]
        siftings = [
            Sifting(
                hands.pools_of(quest.rules, quest.seed, number), games, state["patience"][rarity]
            )
            for (number, games), rarity in zip(tasks, rarities, strict=True)
        ]
        processor, layout = processor_for(quest), Layout.of(quest.rules)
        sifted, harvests = processor.sift(layout, siftings), []
        for task, rarity, sifting, notes in zip(tasks, rarities, siftings, sifted, strict=True):
            rows = surviving_deals(sifting, notes)
            if not task.number and not len(rows):  # a search must not end empty
                lenient = sifting._replace(patience=0)
                rows = surviving_deals(lenient, *processor.sift(layout, [lenient]))
            lengths = play_for_lengths(quest, rows)
            beyond = lengths - state["measured_from"][max(rarity, _USUAL_RARITY)]
            overshoot = int(np.sum(beyond >= 0)), int(np.sum(beyond[beyond >= 0]))
            harvests.append(Harvest(_follow_up(quest, rows, lengths, to_beat), overshoot=overshoot))
        return harvests


def _tail(lengths: Counts) -> list[int]:
    """Give the length that one game in 1, 2, 4, 8, ... reaches.

    A sample cannot show its far tail, which goes on as the part before it.
    """
    longest_first = np.sort(np.append(lengths, 0))[::-1]
    known = [int(longest_first[len(lengths) >> rarity]) for rarity in range(9)]
    further = range(1, _GREATEST_RARITY + _MEASURED_BEYOND + 2 - len(known))
    return known + [known[-1] + (known[-1] - known[-5]) * more // 4 for more in further]


def _follow_up(quest: Quest, rows: Cards, lengths: Counts, to_beat: int) -> list[Candidate]:
    if two_players.LIMITS.allow(quest.rules):
        starts = packed.from_rows(rows, quest.hand_sizes[0])
        best, longer = _rewind_best(quest, starts, lengths, to_beat)
        rows, lengths = rows[lengths == ENDLESS], lengths[lengths == ENDLESS]
    else:  # This search is slower, and may not come back to the deal, so the survivors stay in.
        best, longer = lengthen_best(quest, rows, lengths, quest.hand_sizes)
    rows, lengths = np.concatenate((best, rows)), np.append(longer, lengths)
    return pick(quest, lengths, rows.__getitem__, to_beat)


def _rewind_best(
    quest: Quest, starts: Packed, lengths: Counts, to_beat: int
) -> tuple[Cards, Counts]:
    """Play the finished games backwards, and give the first equal deals of the longest lines.

    Lines that cannot give more than `to_beat` are left out.
    """
    deck, rules, by_tricks = quest.rules.deck, kernel_rules(quest.rules), quest.by == "tricks"
    starts, lengths = np.compress(lengths != ENDLESS, starts, axis=1), lengths[lengths != ENDLESS]
    lines = lengths + packed_walk.depths(starts, rules, by_tricks)
    best = best_first(quest, lines)
    best = best[lines[best] + packed_walk.most_beyond_line(deck, by_tricks) > to_beat]
    starts = starts[:, best].copy()
    lengths = lengths[best] + packed_walk.rewind(starts, rules, by_tricks)
    return packed.to_rows(starts, deck.size), lengths
