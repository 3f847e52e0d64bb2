"""Playing a quest's deals, and choosing the candidates among them."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from beggar.game.rules import Deck
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, Counts, to_deal
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.general import play_to_last_trick
from beggar.kernels.outcomes import ENDLESS, lengths_of
from beggar.kernels.rules import kernel_rules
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
    quest: Quest,
    lengths: Counts,
    rows_of: Callable[[Counts], Cards],
    to_beat: int = -1,
    most: int | None = None,
) -> list[Candidate]:
    """Give the best games that are longer than `to_beat`, no two merging, and the first loops."""
    worthy = np.flatnonzero(lengths > to_beat)
    ranked = worthy[best_first(quest, lengths[worthy])]
    best = islice(_not_merging(quest, ranked, rows_of), most or quest.keep)
    loops = np.flatnonzero(lengths == ENDLESS)[:_LOOPS_IN_TASK]
    games = np.array([*best, *loops], np.int64)
    sizes = quest.hand_sizes
    return [
        Candidate(to_deal(row, sizes), None if length == ENDLESS else length)
        for row, length in zip(rows_of(games), lengths[games].tolist(), strict=True)
    ]


def _not_merging(quest: Quest, games: Counts, rows_of: Callable[[Counts], Cards]) -> Iterator[int]:
    """Leave out each game that ends as an earlier one does, or it would take another's place."""
    seen, first = set(), 0
    while len(some := games[first : 2 * first + quest.keep]):
        rows, sizes = rows_of(some), np.tile(quest.hand_sizes, (len(some), 1))
        play_to_last_trick(rows, sizes, kernel_rules(quest.rules))
        for game, row, hands in zip(some.tolist(), rows, sizes, strict=True):
            if (ending := row.tobytes() + hands.tobytes()) not in seen:
                seen.add(ending)
                yield game
        first += len(some)
