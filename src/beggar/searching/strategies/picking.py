"""Playing a quest's deals, and choosing the candidates among them."""

from collections.abc import Callable

import numpy as np

from beggar.game.rules import Deck
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, Counts, to_deal
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.outcomes import ENDLESS, lengths_of
from beggar.quest import Quest
from beggar.runs import Candidate

_LOOPS_IN_TASK = 10


def unit_of_games(deck: Deck, players: int) -> int:
    """Give what tasks of shuffled deals are multiples of. A change would change what seeds find."""
    ordinary = deck.counts[0]
    if players == 2 and ordinary <= 36 and 0 < deck.size - ordinary <= 16:
        return 2**16
    return 2**14 // (1 + deck.size // 64) ** 2


def shuffled_deals(quest: Quest) -> Shuffled:
    return Shuffled(quest.rules, quest.players, quest.seed)


def play_for_lengths(quest: Quest, rows: Cards) -> Counts:
    return lengths_of(batch.play_rows(rows, quest.hand_sizes, quest.rules), quest.by)


def sort_keys(quest: Quest, lengths: Counts) -> Counts:
    """Give numbers that sort the better games first, and the loops last."""
    return np.where(lengths == ENDLESS, 2**62, quest.goal.sort_key(lengths))


def best_first(quest: Quest, lengths: Counts) -> Counts:
    return np.argsort(sort_keys(quest, lengths), kind="stable")


def pick(
    quest: Quest, lengths: Counts, rows_of: Callable[[Counts], Cards], most: int | None = None
) -> list[Candidate]:
    """Give the best games and the first few loops."""
    best = best_first(quest, lengths)[: most or quest.keep]
    loops = np.flatnonzero(lengths == ENDLESS)[:_LOOPS_IN_TASK]
    games = np.concatenate((best[lengths[best] != ENDLESS], loops))
    sizes = quest.hand_sizes
    return [
        Candidate(to_deal(row, sizes), None if length == ENDLESS else length)
        for row, length in zip(rows_of(games), lengths[games].tolist(), strict=True)
    ]
