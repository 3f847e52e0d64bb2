"""How a two-player position, and a game's result, are packed into 32-bit words.

A position is a column of four words: a mask of where the penalty cards lie (low and high word), a
queue of their demands less one at two bits each, and a shape of four bytes: the cards of each
hand, then the bits of the queue that each holds. The leader's top card is lowest throughout.
A result is one word: `winner << 26 | tricks << 14 | cards`.

Functions that use only operators also work on arrays and `Lanes`.
"""

from typing import Any, NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Packed, signed
from beggar.kernels.jit import kernel, portable
from beggar.kernels.outcomes import UNSETTLED, Outcomes, new_outcomes

FIELDS = 4
MASK_LOW, MASK_HIGH, RANKS, SHAPE = range(FIELDS)

MAX_RESULT_CARDS = 2**14 - 1
PLAYING = 0
"""This is the result of a game that is not over."""
GAVE_UP = 63 << 26
"""This is the result of a game that the general kernel must play."""


class Hand(NamedTuple):
    """This is one packed hand, or both hands one after the other."""

    mask: int
    ranks: int
    size: int
    penalties: int


def new_starts(games: int) -> Packed:
    return np.empty((FIELDS, games), np.uint32)


@portable
def shape_fields(shape: Any) -> tuple[Any, Any, Any, Any]:
    """Give the cards of the leader and of the other, then their bits of ranks."""
    return shape & 255, shape >> 8 & 255, shape >> 16 & 255, shape >> 24


@portable
def on_top_of(top: Hand, hand: Hand) -> Hand:
    return Hand(
        top.mask | hand.mask << top.size,
        top.ranks | hand.ranks << 2 * top.penalties,
        top.size + hand.size,
        top.penalties + hand.penalties,
    )


@portable
def top_of(hand: Hand, size: int, penalties: int) -> Hand:
    """Give the first `size` cards, of which `penalties` must be penalty cards."""
    return Hand(hand.mask & (1 << size) - 1, hand.ranks & (1 << 2 * penalties) - 1, size, penalties)


@portable
def write(starts: Packed, column: int, both: Hand, size: int, penalties: int) -> None:
    """Store a position whose leader has the first `size` cards, `penalties` among them."""
    sizes = size | both.size - size << 8
    starts[MASK_LOW, column], starts[MASK_HIGH, column] = both.mask & 0xFFFFFFFF, both.mask >> 32
    starts[RANKS, column] = both.ranks
    starts[SHAPE, column] = sizes | 2 * penalties << 16 | 2 * (both.penalties - penalties) << 24


@portable
def read(starts: Packed, column: int) -> tuple[Hand, Hand]:
    """Read the leader's hand and the other."""
    mask = signed(starts[MASK_LOW, column]) | signed(starts[MASK_HIGH, column]) << 32
    ranks = signed(starts[RANKS, column])
    size, other_size, bits, other_bits = shape_fields(signed(starts[SHAPE, column]))
    leader = top_of(Hand(mask, ranks, size, bits >> 1), size, bits >> 1)
    return leader, Hand(mask >> size, ranks >> bits, other_size, other_bits >> 1)


def from_rows(rows: Cards, size: int) -> Packed:
    """Pack positions in which the leader has the first `size` cards."""
    starts = new_starts(len(rows))
    _pack(rows, size, starts)
    return starts


@kernel
def _pack(rows: Cards, size: int, starts: Packed) -> None:
    for game in range(len(rows)):
        mask = ranks = count = in_first = signed(0)
        for place in range(rows.shape[1]):
            card = signed(rows[game, place])
            penalty = signed(card > 0)
            mask |= penalty << place
            ranks |= card - penalty << 2 * count
            count += penalty
            in_first += penalty & (place < size)
        write(starts, signed(game), Hand(mask, ranks, rows.shape[1], count), size, in_first)


def to_rows(starts: Packed, cards: int) -> Cards:
    low, high, ranks, _ = starts[:, :, None].astype(np.int64)
    marked = (low | high << 32) >> np.arange(cards) & 1
    demands = (ranks >> 2 * (marked.cumsum(1) - marked) & 3) + 1
    return np.ascontiguousarray(marked * demands, np.uint8)


@portable
def result_word(cards: Any, tricks: Any, winner: Any) -> Any:
    return winner << 26 | tricks << 14 | cards


@portable
def result_fields(result: Any) -> tuple[Any, Any, Any]:
    """Unpack a result into its cards, tricks and winner."""
    return result & MAX_RESULT_CARDS, result >> 14 & 0xFFF, result >> 26


def to_outcomes(results: Packed) -> Outcomes:
    outcomes = new_outcomes(len(results))
    _spread(results, outcomes)
    return outcomes


@kernel
def _spread(results: Packed, outcomes: Outcomes) -> None:
    for game in range(len(results)):
        cards, tricks, winner = result_fields(signed(results[game]))
        outcomes.cards[game], outcomes.tricks[game] = cards, tricks
        outcomes.winner[game] = UNSETTLED if results[game] == GAVE_UP else winner
