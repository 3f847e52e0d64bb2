"""Ask of each game only whether it lasts, and play the few that do exactly and backwards.

Play backwards ends as unpredictably as play forwards, and as slowly. A random deal is long only if
it happens to lie at the start of a long line of play; here, any point early in that line will do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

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
_FOLLOWED_TOGETHER = 16
"""Late in a hunt, one task has too few survivors to fill a vector kernel."""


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
        sifted = processor_for(quest).sift(Layout.of(quest.rules), siftings)
        tail_starts = [state["measured_from"][max(rarity, _USUAL_RARITY)] for rarity in rarities]
        harvests: list[Harvest] = []
        for first in range(0, len(tasks), _FOLLOWED_TOGETHER):
            some = slice(first, first + _FOLLOWED_TOGETHER)
            survivors = map(partial(_survivors, quest), tasks[some], siftings[some], sifted[some])
            harvests += _harvests(quest, list(survivors), tail_starts[some], to_beat)
        return harvests


def _survivors(quest: Quest, task: Task, sifting: Sifting, notes: Packed) -> Cards:
    rows = surviving_deals(sifting, notes)
    if task.number or len(rows):
        return rows
    lenient = sifting._replace(patience=0)  # a search must not end empty
    return surviving_deals(lenient, *processor_for(quest).sift(Layout.of(quest.rules), [lenient]))


def _tail(lengths: Counts) -> list[int]:
    """Give the length that one game in 1, 2, 4, 8, ... reaches.

    A sample cannot show its far tail, which goes on as the part before it.
    """
    longest_first = np.sort(np.append(lengths, 0))[::-1]
    known = [int(longest_first[len(lengths) >> rarity]) for rarity in range(9)]
    further = range(1, _GREATEST_RARITY + _MEASURED_BEYOND + 2 - len(known))
    return known + [known[-1] + (known[-1] - known[-5]) * more // 4 for more in further]


def _harvests(
    quest: Quest, survivors: list[Cards], tail_starts: list[int], to_beat: int
) -> Iterator[Harvest]:
    """Play the survivors of some tasks together, and give each task what it would find alone."""
    rows = np.concatenate(survivors)
    task_of = np.repeat(np.arange(len(survivors)), [len(own) for own in survivors])
    lengths = play_for_lengths(quest, rows)
    found = _follow_up(quest, rows, lengths, task_of, to_beat)
    for task, tail_start in enumerate(tail_starts):
        beyond = lengths[(task_of == task) & (lengths >= tail_start)] - tail_start
        yield Harvest(found.get(task, []), overshoot=(len(beyond), int(beyond.sum())))


def _follow_up(
    quest: Quest, rows: Cards, lengths: Counts, task_of: Counts, to_beat: int
) -> dict[int, list[Candidate]]:
    """Give the candidates of each task that may have any. `task_of` says whose each row is."""
    can_rewind, found = two_players.LIMITS.allow(quest.rules), {}
    if can_rewind:
        games, rows, lengths = _rewind_best(quest, rows, lengths, to_beat)
        task_of = task_of[games]
    for task in set(task_of.tolist()):
        own, own_lengths = rows[task_of == task], lengths[task_of == task]
        if not can_rewind:
            # This search is slower, and may not come back to the deal, so the survivors stay in.
            best, longer = lengthen_best(quest, own, own_lengths, quest.hand_sizes)
            own, own_lengths = np.concatenate((best, own)), np.append(longer, own_lengths)
        found[task] = pick(quest, own_lengths, own.__getitem__, to_beat)
    return found


def _rewind_best(
    quest: Quest, rows: Cards, lengths: Counts, to_beat: int
) -> tuple[Counts, Cards, Counts]:
    """Play the finished games backwards, to the first equal deals of their lines.

    Give the places, deals and lengths of those that may pass `to_beat`, and then of the loops.
    """
    deck, rules, by_tricks = quest.rules.deck, kernel_rules(quest.rules), quest.by == "tricks"
    finished, loops = np.flatnonzero(lengths != ENDLESS), np.flatnonzero(lengths == ENDLESS)
    starts = packed.from_rows(rows[finished], quest.hand_sizes[0])
    lines = lengths[finished] + packed_walk.depths(starts, rules, by_tricks)
    hopeful = np.flatnonzero(lines + packed_walk.most_beyond_line(deck, by_tricks) > to_beat)
    best = hopeful[best_first(quest, lines[hopeful])]
    starts, games = starts[:, best].copy(), np.append(finished[best], loops)
    rows, lengths = rows[games], lengths[games]
    lengths[: len(best)] += packed_walk.rewind(starts, rules, by_tricks)
    rows[: len(best)] = packed.to_rows(starts, deck.size)
    return games, rows, lengths
