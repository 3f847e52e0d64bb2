"""`shuffle.shuffled`, compiled: as rows of cards for any deck, or packed for a vector kernel.

The packed dealers take a block of games through each penalty card together, so that the compiler
vectorises them.
"""

import numpy as np

from beggar.game import shuffle
from beggar.game.rules import Deck
from beggar.kernels.arrays import Cards, Counts, Packed, Words, signed, to_row, unsigned
from beggar.kernels.bits import bit_count
from beggar.kernels.jit import kernel, portable
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.packed import Hand
from beggar.kernels.vector.planes import HandLayout, Planes

# Typed, because Numba turns a uint64 that meets a plain integer into something else.
GAMMA, _MIX_1, _MIX_2 = map(np.uint64, (shuffle.GAMMA, shuffle.MIX_1, shuffle.MIX_2))
_1, _27, _30, _31, _32 = map(np.uint64, (1, 27, 30, 31, 32))
_LOW = np.uint64(2**32 - 1)
_BLOCK = 256


def keys_and_ranks(seed: int, deck: Deck) -> tuple[Words, Cards]:
    """Give what a dealer needs to know of each penalty card."""
    ranks = to_row(deck.penalty_cards)
    return np.array([shuffle.stream_key(seed, n) for n in range(len(ranks))], np.uint64), ranks


@portable
def mix(word: np.uint64) -> np.uint64:
    word = (word ^ word >> _30) * _MIX_1
    word = (word ^ word >> _27) * _MIX_2
    return word ^ word >> _31


@portable
def draw(counter: np.uint64, last: int, nth: int) -> tuple[int, int]:
    """Draw a place up to `last` for the `nth` penalty card, and a slot among the ranks so far."""
    word = mix(counter)
    place = (word >> _32) * (np.uint64(last + 1) & _LOW) >> _32
    return signed(place), signed((word & _LOW) * (np.uint64(nth + 1) & _LOW) >> _32)


@portable
def mark(mask: int, place: int, last: int) -> int:
    """Add a place to a mask or, if it is taken, the last one."""
    return mask | (1 << last if mask & 1 << place else 1 << place)


@portable
def insert(queue: int, slot: int, width: int, value: int) -> int:
    """Put a value of so many bits into a queue of the like."""
    later = queue & -1 << slot * width
    return queue ^ later | later << width | value << slot * width


@portable
def insert_demand(queue: Planes, slot: int, demand: int) -> Planes:
    return Planes(
        insert(queue.ones, slot, 1, demand & 1),
        insert(queue.twos, slot, 1, demand >> 1 & 1),
        insert(queue.fours, slot, 1, demand >> 2),
    )


@portable
def lay_next(left: int, queue: Planes, nth: int, cards: Planes) -> tuple[int, Planes]:
    """Put the `nth` demand of a queue at the topmost of the places `left`."""
    top, bit = left & -left, 1 << nth
    return left ^ top, Planes(
        cards.ones | (top if queue.ones & bit else 0),
        cards.twos | (top if queue.twos & bit else 0),
        cards.fours | (top if queue.fours & bit else 0),
    )


@kernel
def deal_packed(keys: Words, penalties: Cards, size: int, first: int, starts: Packed) -> None:
    """Fill the columns of `starts` with two-player deals, from index `first` on."""
    masks, ranks = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64)
    half = (size + 1) // 2
    for base in range(0, starts.shape[1], _BLOCK):
        masks[:] = 0
        ranks[:] = 0
        for nth in range(len(keys)):
            counter = keys[nth] + np.uint64(first + base) * GAMMA
            last, rank = size - len(keys) + nth, signed(penalties[nth]) - 1
            for game in range(_BLOCK):
                place, slot = draw(counter, last, nth)
                masks[game] = mark(masks[game], place, last)
                ranks[game] = insert(ranks[game], slot, 2, rank)
                counter += GAMMA
        for game in range(min(_BLOCK, starts.shape[1] - base)):
            both = Hand(masks[game], ranks[game], size, len(keys))
            in_first = len(keys) - bit_count(masks[game] >> half)
            packed.write(starts, unsigned(base + game), both, half, in_first)


@kernel
def deal_planes(
    keys: Words, penalties: Cards, size: int, layout: HandLayout, first: int, starts: Packed
) -> None:
    """Fill the columns of `starts` with deals for any table, from index `first` on."""
    masks, (queues, cards) = np.empty(_BLOCK, np.int64), np.empty((2, 3, _BLOCK), np.int64)
    for base in range(0, starts.shape[1], _BLOCK):
        masks[:] = 0
        queues[:] = 0
        cards[:] = 0
        for nth in range(len(keys)):
            counter = keys[nth] + np.uint64(first + base) * GAMMA
            last, demand = size - len(keys) + nth, signed(penalties[nth])
            for game in range(_BLOCK):
                place, slot = draw(counter, last, nth)
                masks[game] = mark(masks[game], place, last)
                _put(queues, game, insert_demand(_get(queues, game), slot, demand))
                counter += GAMMA
        for nth in range(len(keys)):
            for game in range(_BLOCK):
                masks[game], laid = lay_next(
                    masks[game], _get(queues, game), nth, _get(cards, game)
                )
                _put(cards, game, laid)
        for game in range(min(_BLOCK, starts.shape[1] - base)):
            planes.write(starts, unsigned(base + game), _get(cards, game), layout)


@portable
def _get(block: Counts, game: int) -> Planes:
    return Planes(ones=block[0, game], twos=block[1, game], fours=block[2, game])


@portable
def _put(block: Counts, game: int, value: Planes) -> None:
    block[0, game], block[1, game], block[2, game] = value


@kernel
def deal_rows(keys: Words, penalties: Cards, indices: Counts, rows: Cards) -> None:
    """Fill `rows` with the shuffled decks of these indices."""
    size = rows.shape[1]
    ranks = np.zeros(len(keys) + 1, np.uint8)
    for game in range(len(rows)):
        for place in range(size):
            rows[game, place] = 0
        for nth in range(len(keys)):
            last = size - len(keys) + nth
            drawn, slot = draw(keys[nth] + np.uint64(indices[game]) * GAMMA, last, nth)
            rows[game, last if rows[game, drawn] else drawn] = 1
            for later in range(nth, 0, -1):
                ranks[later] = ranks[later - signed(later > slot)]
            ranks[slot] = penalties[nth]
        used = 0
        for place in range(size):
            marked = signed(rows[game, place])
            rows[game, place] = ranks[used] * marked
            used += marked
