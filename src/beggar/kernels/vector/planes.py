"""How a deal for any number of players is packed into 32-bit words, and handed over to two.

The whole table is one string of bits: the hands in seating order, the leader's top card lowest.
Three 64-bit planes hold the ones, twos and fours of each card's demand, and a fourth marks each
hand's top card. A position is a column of those eight words and a shape of three bytes: the cards,
the hands, and how many hands are left when the kernel is to stop.

The kernel gives back the three planes, a word of two bytes (the leader's cards, and the player
after the leader) and a packed result, whose winner is the leader.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Packed, signed, unsigned
from beggar.kernels.bits import bit_count
from beggar.kernels.jit import kernel, portable
from beggar.kernels.vector import packed
from beggar.kernels.vector.packed import GAVE_UP, Hand, result_fields, result_word

ONES, TWOS, FOURS, TOPS, SHAPE = range(0, 10, 2)
FIELDS = SHAPE + 1
FINALISTS, RESULT = TOPS, TOPS + 1
RESULT_FIELDS = RESULT + 1
_BLOCK = 256


class Planes(NamedTuple):
    ones: Any
    twos: Any
    fours: Any


class HandLayout(NamedTuple):
    """The deals of one call share this: where each hand begins, and their shape word."""

    tops: int
    shape: int


def hand_layout(sizes: Sequence[int], stop_at: int) -> HandLayout:
    tops = sum(1 << place for place in accumulate(sizes[:-1]))
    return HandLayout(tops, sum(sizes) | len(sizes) << 8 | stop_at << 16)


def shape_fields(shape: Any) -> tuple[Any, Any, Any]:
    return shape & 255, shape >> 8 & 255, shape >> 16


def finalists_word(leader_size: Any, other_player: Any) -> Any:
    return leader_size | other_player << 8


@portable
def _write_plane(starts: Packed, field: int, column: int, plane: int) -> None:
    starts[field, column], starts[field + 1, column] = plane & 0xFFFFFFFF, plane >> 32


@portable
def _read_plane(stops: Packed, field: int, column: int) -> int:
    return signed(stops[field, column]) | signed(stops[field + 1, column]) << 32


@portable
def write(starts: Packed, column: int, cards: Planes, layout: HandLayout) -> None:
    _write_plane(starts, ONES, column, cards.ones)
    _write_plane(starts, TWOS, column, cards.twos)
    _write_plane(starts, FOURS, column, cards.fours)
    _write_plane(starts, TOPS, column, layout.tops)
    starts[SHAPE, column] = layout.shape


@portable
def read(starts: Packed, column: int) -> Planes:
    ones, twos = _read_plane(starts, ONES, column), _read_plane(starts, TWOS, column)
    return Planes(ones, twos, _read_plane(starts, FOURS, column))


@portable
def card_at(cards: Planes, place: int) -> Any:
    """Give the demand of the card at this place."""
    return (
        cards.ones >> place & 1 | (cards.twos >> place & 1) << 1 | (cards.fours >> place & 1) << 2
    )


@portable
def no_cards() -> Planes:
    return Planes(signed(0), signed(0), signed(0))


@portable
def with_card(cards: Planes, place: int, demand: int) -> Planes:
    return Planes(
        cards.ones | (demand & 1) << place,
        cards.twos | (demand >> 1 & 1) << place,
        cards.fours | (demand >> 2) << place,
    )


@kernel
def from_rows(rows: Cards, layout: HandLayout) -> Packed:
    starts = np.empty((FIELDS, len(rows)), np.uint32)
    for game in range(len(rows)):
        cards = no_cards()
        for place in range(rows.shape[1]):
            cards = with_card(cards, place, signed(rows[game, place]))
        write(starts, game, cards, layout)
    return starts


@portable
def penalty_cards(stops: Packed, column: int, cards: int) -> tuple[int, int, int]:
    """Give where the penalty cards lie, and the low and high bit of each one's demand less one."""
    ones, twos, fours = read(stops, column)
    return (ones | twos | fours) & ~(-1 << cards), ~ones, fours | ones & twos


@portable
def queue_next(left: int, low: int, high: int, ranks: int, nth: int) -> tuple[int, int]:
    """Move the topmost of the penalty cards `left` into the `nth` place of a queue of ranks."""
    top = left & -left
    rank = (1 if low & top else 0) | (2 if high & top else 0)
    return left ^ top, ranks | rank << 2 * nth


@portable
def leader_size(stops: Packed, column: int) -> int:
    return signed(stops[FINALISTS, column]) & 255


@kernel
def hand_over(stops: Packed, cards: int, most_penalties: int) -> Packed:
    """Pack the positions at which two were left, for the two-player kernel.

    Where a game is over the leader holds every card, so that kernel has nothing to play.
    """
    games = stops.shape[1]
    starts = np.empty((packed.FIELDS, games), np.uint32)
    mask, left, low, high, ranks = np.zeros((5, _BLOCK), np.int64)
    # A block of games goes through each stage together, so that the compiler vectorises it.
    for base in range(0, games, _BLOCK):
        count = min(_BLOCK, games - base)
        for game in range(count):
            mask[game], low[game], high[game] = penalty_cards(stops, unsigned(base + game), cards)
            left[game], ranks[game] = mask[game], 0
        for nth in range(most_penalties):
            for game in range(_BLOCK):
                left[game], ranks[game] = queue_next(
                    left[game], low[game], high[game], ranks[game], nth
                )
        for game in range(count):
            column = unsigned(base + game)
            size = leader_size(stops, column)
            both = Hand(mask[game], ranks[game], cards, bit_count(mask[game]))
            packed.write(starts, column, both, size, bit_count(mask[game] & (1 << size) - 1))
    return starts


@portable
def whole_result(stops: Packed, column: int, final: int, cards: int) -> int:
    """Give a game's result, from the `final` one of its last two players."""
    first = signed(stops[RESULT, column])
    if leader_size(stops, column) == cards:
        return first
    if final == GAVE_UP:
        return final
    played, tricks, leader = result_fields(first)
    more, more_tricks, winner = result_fields(final)
    other = signed(stops[FINALISTS, column]) >> 8
    return signed(
        result_word(played + more, tricks + more_tricks, leader if winner == 1 else other)
    )


@kernel
def join_results(stops: Packed, finals: Packed, cards: int) -> None:
    for game in range(len(finals)):
        finals[game] = whole_result(stops, game, signed(finals[game]), cards)
