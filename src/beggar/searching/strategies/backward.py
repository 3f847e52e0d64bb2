"""Random deals, and for the longest of them a search of every game that merges with each."""

from dataclasses import dataclass

import numpy as np

from beggar.game import backward
from beggar.kernels.arrays import Cards, Counts
from beggar.kernels.backward.general_walk import lengthen
from beggar.kernels.outcomes import ENDLESS
from beggar.kernels.rules import kernel_rules
from beggar.quest import Quest
from beggar.runs import Candidate
from beggar.searching.strategies.picking import best_first, pick, shuffled_deals
from beggar.searching.strategies.random import Random

_MOST_TREES = 512
_AHEAD = 150
"""This many cards are played before turning back. Most deals have no predecessor, but they soon
join a line."""


def lengthen_best(
    quest: Quest, rows: Cards, lengths: Counts, sizes: tuple[int, ...]
) -> tuple[Cards, Counts]:
    """Find the longest deals for the table that merge with the best of these positions."""
    # As many trees as take about a fifth of a task's time. More players make them far larger.
    trees, room = {2: (32, 20_000), 3: (2, 20_000)}.get(quest.players, (1, 60_000))
    if quest.rules.last_card_first and quest.players < 4:
        trees *= _MOST_TREES // 32
    best = best_first(quest, lengths)[:trees]
    best = best[lengths[best] != ENDLESS]
    rows = rows[best]
    gains, found = lengthen(
        rows,
        np.array(sizes),
        quest.players,
        _AHEAD,
        room,
        kernel_rules(quest.rules),
        quest.by == "tricks",
    )
    return rows[found > 0], (lengths[best] + gains)[found > 0]


@dataclass(frozen=True)
class Backward(Random):
    name = "backward"
    goals = ("longest",)
    limits = backward.LIMITS

    def games_must_beat(self, threshold: int, to_beat: int) -> int:
        """A game that is too short to keep may merge with a far longer one."""
        return min(to_beat, threshold - 1)

    def follow_up(
        self, quest: Quest, games: Counts, lengths: Counts, threshold: int, to_beat: int
    ) -> list[Candidate]:
        deals = shuffled_deals(quest)
        # Which other games come depends on `to_beat`, but the first task always gets them all.
        tried = (lengths >= threshold) | (games < self.task_games(quest, 0))
        best = np.flatnonzero(tried)[best_first(quest, lengths[tried])[:_MOST_TREES]]
        sizes = quest.hand_sizes
        found, longer = lengthen_best(quest, deals.rows(games[best]), lengths[best], sizes)

        def rows_of(nths: Counts) -> Cards:
            """The deals found backwards follow the games, which are dealt only as needed."""
            rows = deals.rows(games.take(nths, mode="clip"))
            rows[nths >= len(games)] = found[nths[nths >= len(games)] - len(games)]
            return rows

        return pick(quest, np.append(lengths, longer), rows_of, to_beat)
