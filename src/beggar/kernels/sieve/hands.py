"""The hands that the sieve deals. They come in pools, so dealing costs next to nothing.

Each player has half of the penalty cards and half of the jacks, which makes long games likelier.
Where the pile goes under first card first, each hand also ends as a trick does: the sieve's codes
need that, and so does playing backwards. How the other ranks are shared changes from time to time,
and any rank may end a hand, which gives a standard deck about 1e18 starts.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from beggar.game.rules import PENALTY, Rules
from beggar.game.shuffle import stream_key
from beggar.kernels.arrays import Cards, Counts, Packed, to_row
from beggar.kernels.sieve.layout import Layout

WORDS = 256
"""A task plays on this many words of 32 games."""
POOL = 32 * WORDS
"""A pool holds this many hands for one player."""
SHIFT, BURSTS_TO_SHIFT = 16, 32
"""Words move on to other leaders' hands, or those with the worst would finish long before others."""
LEADER_WORDS = 2 * WORDS - SHIFT
"""The leaders' words are repeated to this length, so that a shift never has to wrap round."""
_SIDE = 32
"""So many pools for each player meet each other, in a square of tasks."""
_FIRST_STREAM = 2**33
"""The pools' streams start here, clear of those of the dice."""


class Pool(NamedTuple):
    number: int
    rows: Cards
    """Each hand has a row of its cards."""
    coded: Packed
    """This is how `burst` reads them: as planes for the leader, and a row each for the other."""


def pools_of(rules: Rules, seed: int, task: int) -> tuple[Pool, Pool]:
    square, place = divmod(task, _SIDE**2)
    leader, other = divmod(place, _SIDE)
    return _pool(rules, seed, square, 0, leader), _pool(rules, seed, square, 1, other)


def dealt(pools: tuple[Pool, Pool], words: Counts, bits: Counts, bursts: Counts) -> Cards:
    """Give the deals that started in these bits of these words, at these bursts."""
    leaders = (words + bursts // BURSTS_TO_SHIFT * SHIFT) % WORDS * 32 + bits
    return np.concatenate((pools[0].rows[leaders], pools[1].rows[bursts % POOL]), axis=1)


@lru_cache(maxsize=_SIDE + 8)
def _pool(rules: Rules, seed: int, square: int, seat: int, number: int) -> Pool:
    streams = _FIRST_STREAM + square * (2 * _SIDE + 1)
    share = _shares(rules, stream_key(seed, streams))[seat]
    key = stream_key(seed, streams + 1 + seat * _SIDE + number)
    size = rules.deck.hand_sizes(2)[seat]
    demands, places = _shuffled_hands(share, size, not rules.last_card_first, key)
    rows = np.zeros((POOL, size), np.uint8)
    np.put_along_axis(rows, places, demands, axis=1)
    return Pool(square * _SIDE + number, rows, code_hands(Layout.of(rules), seat, rows))


def _orders(key: int, rows: int, length: int) -> Counts:
    """Give random orders of so many places. NumPy keeps this generator's raw stream fixed."""
    draws = np.random.PCG64(key).random_raw((rows, length)).astype(np.uint32)
    # The place, in the low bits, breaks ties alike whatever way NumPy sorts.
    return (np.sort(draws << 8 | np.arange(length, dtype=np.uint32)) & 255).astype(np.int64)


def _shares(rules: Rules, key: int) -> tuple[Cards, Cards]:
    cards = to_row(rules.deck.penalty_cards)
    jacks, rest = cards[cards == PENALTY["J"]], cards[cards != PENALTY["J"]]
    cards = np.concatenate((jacks, rest[_orders(key, 1, len(rest))[0]]))
    return cards[0::2], cards[1::2]


def _shuffled_hands(share: Cards, size: int, as_trick: bool, key: int) -> tuple[Cards, Counts]:
    """Give each hand's penalty cards from the top down, and their places."""
    demands = share[_orders(key, POOL, len(share))]
    places = _orders(key + 1, POOL, size)
    if not as_trick:
        return demands, np.sort(places[:, : len(share)])
    last = size - 1 - demands[:, -1:].astype(np.int64)
    above = places < last
    above &= above.cumsum(axis=1, dtype=np.uint8) < len(share)
    return demands, np.hstack((np.sort(places[above].reshape(POOL, len(share) - 1)), last))


def code_hands(layout: Layout, seat: int, rows: Cards) -> Packed:
    """Code a pool of hands as if they had been won in tricks."""
    places = np.nonzero(rows)[1].reshape(len(rows), -1)
    demands = np.take_along_axis(rows, places, axis=1).astype(np.int64)
    gaps = np.diff(places, prepend=-1, append=rows.shape[1]) - 1

    def coded(gaps: Counts, demands: Counts) -> Counts:
        return np.where(gaps < demands, gaps, gaps - demands + layout.first_code)

    if layout.last_card_first:
        codes = coded(gaps, np.pad(demands, ((0, 0), (0, 1))))
        on_top, cards = codes[:, :1], codes[:, 1:] << layout.demand_bits | demands - 1
        # The queue holds each pile as it was played, which is the hand's order turned round.
        piles = np.cumsum(codes[:, :-1] >= layout.first_code, axis=1)
        order = (piles + 1) * places.shape[1] - np.arange(places.shape[1])
        order[:, :seat] = 0  # the payer's next card is not in the queue
        cards = np.take_along_axis(cards, np.argsort(order), axis=1)
    else:
        codes = coded(gaps[:, :-1], np.pad(demands[:, :-1], ((0, 0), (1, 0)), constant_values=1))
        on_top, cards = codes[:, :0], codes << layout.demand_bits | demands - 1
    if seat:
        return np.hstack((gaps[:, :1] + 1, cards)).astype(np.uint32)

    numbers = np.hstack((cards, on_top)).T.astype(np.uint16)
    bits = numbers[:, None] >> np.arange(layout.card_bits, dtype=np.uint16)[:, None] & 1
    planes = np.packbits(bits.reshape(-1, len(rows)), axis=1, bitorder="little")
    return np.ascontiguousarray(np.tile(planes, 2).view("<u4")[:, :LEADER_WORDS], np.uint32)
