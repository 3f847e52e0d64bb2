"""Playing a quest's deals, and choosing the candidates among them."""

from collections.abc import Callable

import numpy as np

from beggar.game.goals import demerit
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, Counts, to_deal
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.outcomes import ENDLESS, lengths_of
from beggar.strategies.base import Candidate, Quest

LOOPS_IN_TASK = 10


def shuffled_deals(quest: Quest) -> Shuffled:
    return Shuffled(quest.rules, quest.players, quest.seed)


def play_for_lengths(quest: Quest, rows: Cards) -> Counts:
    return lengths_of(batch.play_rows(rows, quest.hand_sizes, quest.rules), quest.by)


def demerits(quest: Quest, lengths: Counts) -> Counts:
    """Lower is better, and a loop is worst of all."""
    return np.where(lengths == ENDLESS, 2**62, demerit(quest.goal, lengths))


def best_first(quest: Quest, lengths: Counts) -> Counts:
    return np.argsort(demerits(quest, lengths), kind="stable")


def pick(
    quest: Quest, lengths: Counts, rows_of: Callable[[Counts], Cards], most: int | None = None
) -> list[Candidate]:
    """The best games and the first few loops."""
    best = best_first(quest, lengths)[: most or quest.keep]
    loops = np.flatnonzero(lengths == ENDLESS)[:LOOPS_IN_TASK]
    games = np.concatenate((best[lengths[best] != ENDLESS], loops))
    sizes = quest.hand_sizes
    return [
        Candidate(to_deal(row, sizes), None if length == ENDLESS else length)
        for row, length in zip(rows_of(games), lengths[games].tolist(), strict=True)
    ]
