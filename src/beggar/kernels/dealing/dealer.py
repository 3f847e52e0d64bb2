"""`shuffle.shuffled`, compiled: as rows of cards for any deck, or packed for the vector kernel."""

import numpy as np

from beggar.game import shuffle
from beggar.game.rules import Deck
from beggar.kernels.arrays import Cards, Counts, Packed, Words, signed, to_row
from beggar.kernels.bits import bit_count
from beggar.kernels.jit import kernel, portable
from beggar.kernels.vector import packed
from beggar.kernels.vector.packed import Hand

# Typed, because Numba turns a uint64 that meets a plain integer into something else.
GAMMA, _MIX_1, _MIX_2 = map(np.uint64, (shuffle.GAMMA, shuffle.MIX_1, shuffle.MIX_2))
_1, _2, _27, _30, _31, _32 = map(np.uint64, (1, 2, 27, 30, 31, 32))
_LOW = np.uint64(2**32 - 1)
_BLOCK = 256


def keys_and_ranks(seed: int, deck: Deck) -> tuple[Words, Cards]:
    """What a dealer needs to know of each penalty card."""
    ranks = to_row(deck.penalty_cards)
    return np.array([shuffle.stream_key(seed, n) for n in range(len(ranks))], np.uint64), ranks


@portable
def mix(word: np.uint64) -> np.uint64:
    word = (word ^ word >> _30) * _MIX_1
    word = (word ^ word >> _27) * _MIX_2
    return word ^ word >> _31


@portable
def add_penalty_card(
    mask: np.uint64,
    ranks: np.uint64,
    word: np.uint64,
    last: np.uint64,
    nth: np.uint64,
    rank: np.uint64,
) -> tuple[np.uint64, np.uint64]:
    """Put the `nth` penalty card into a packed deal, at a place up to `last`."""
    place = _1 << ((word >> _32) * (last + _1 & _LOW) >> _32)
    slot = ((word & _LOW) * (nth + _1 & _LOW) >> _32) * _2
    later = ranks >> slot
    return (
        mask | (_1 << last if mask & place else place),
        ranks ^ (later ^ (later << _2 | rank - _1)) << slot,
    )


@kernel
def deal_packed(keys: Words, penalties: Cards, size: int, first: int, starts: Packed) -> None:
    """Fill the columns of `starts` with two-player deals, from index `first` on."""
    masks, ranks = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64)
    half = (size + 1) // 2
    for base in range(0, starts.shape[1], _BLOCK):
        masks[:] = 0
        ranks[:] = 0
        for nth in range(len(keys)):
            counter = keys[nth] + np.uint64(first + base) * GAMMA
            last, rank = np.uint64(size - len(keys) + nth), np.uint64(penalties[nth])
            for game in range(_BLOCK):
                masks[game], ranks[game] = add_penalty_card(
                    masks[game], ranks[game], mix(counter), last, np.uint64(nth), rank
                )
                counter += GAMMA
        for game in range(min(_BLOCK, starts.shape[1] - base)):
            both = Hand(signed(masks[game]), signed(ranks[game]), size, len(keys))
            in_first = len(keys) - bit_count(masks[game] >> np.uint64(half))
            packed.write(starts, base + game, both, half, in_first)


@kernel
def deal_rows(keys: Words, penalties: Cards, indices: Counts, rows: Cards) -> None:
    """Fill `rows` with the shuffled decks of these indices."""
    size = rows.shape[1]
    ranks = np.zeros(len(keys) + 1, np.uint8)
    for game in range(len(rows)):
        for place in range(size):
            rows[game, place] = 0
        for nth in range(len(keys)):
            word = mix(keys[nth] + np.uint64(indices[game]) * GAMMA)
            last = size - len(keys) + nth
            drawn = signed((word >> _32) * np.uint64(last + 1) >> _32)
            rows[game, last if rows[game, drawn] else drawn] = 1
            slot = signed((word & _LOW) * np.uint64(nth + 1) >> _32)
            for later in range(nth, 0, -1):
                ranks[later] = ranks[later - signed(later > slot)]
            ranks[slot] = penalties[nth]
        used = 0
        for place in range(size):
            marked = signed(rows[game, place])
            rows[game, place] = ranks[used] * marked
            used += marked
