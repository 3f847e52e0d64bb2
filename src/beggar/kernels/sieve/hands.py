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
"""Words move on to other leaders' hands, or those with the worst would finish far too soon."""
LEADER_WORDS = 2 * WORDS - SHIFT
"""The leaders' words are repeated to this length, so that a shift never has to wrap round."""
_LEADER_POOLS, _OTHER_POOLS = 32, 1024
"""In a series of tasks, each of so many pools for the leader meets each of those for the other."""
_FIRST_STREAM = 2**33
"""The pools' streams start here, clear of those of the dice."""


class Pool(NamedTuple):
    number: int
    """No other pool of a hunt has this number."""
    rows: Cards
    """Each hand has a row of its cards."""
    coded: Packed
    """This is how `burst` reads them. The leader's are planes: of the cards in the order of the
    queue, and then of the code for the cards on top. Each of the other's is a row: the ordinary
    cards on top, with one more to pay the jack that starts a game, and then the cards."""


def pools_of(rules: Rules, seed: int, task: int) -> tuple[Pool, Pool]:
    series, place = divmod(task, _LEADER_POOLS * _OTHER_POOLS)
    other, leader = divmod(place, _LEADER_POOLS)
    return _pool(rules, seed, series, 0, leader), _pool(rules, seed, series, 1, other)


def dealt(pools: tuple[Pool, Pool], words: Counts, bits: Counts, bursts: Counts) -> Cards:
    """Give the deals that started in these bits of these words, at these bursts."""
    leaders = (words + bursts // BURSTS_TO_SHIFT * SHIFT) % WORDS * 32 + bits
    return np.concatenate((pools[0].rows[leaders], pools[1].rows[bursts % POOL]), axis=1)


@lru_cache(maxsize=2 * _LEADER_POOLS)
def _pool(rules: Rules, seed: int, series: int, seat: int, nth: int) -> Pool:
    first = _FIRST_STREAM + series * (1 + _LEADER_POOLS + _OTHER_POOLS)
    stream, size = first + 1 + seat * _LEADER_POOLS + nth, rules.deck.hand_sizes(2)[seat]
    share = _shares(rules, stream_key(seed, first))[seat]
    as_trick = not rules.last_card_first
    demands, places = _shuffled_hands(share, size, as_trick, stream_key(seed, stream))
    rows = np.zeros((POOL, size), np.uint8)
    np.put_along_axis(rows, places, demands, axis=1)
    gaps = np.diff(places, prepend=-1, append=size) - 1
    coded = _coded(Layout.of(rules), seat, demands.astype(np.int16), gaps.astype(np.int16))
    return Pool(stream, rows, coded)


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


def _coded(layout: Layout, seat: int, demands: Counts, gaps: Counts) -> Packed:
    """Code hands as if won in tricks, from their penalty cards and the `gaps` around those."""
    held = demands.shape[1]

    def coded(gaps: Counts, demands: Counts) -> Counts:
        return np.where(gaps < demands, gaps, gaps - demands + layout.first_code)

    if layout.last_card_first:
        codes = coded(gaps, np.pad(demands, ((0, 0), (0, 1))))
        on_top, cards = codes[:, :1], codes[:, 1:] << layout.demand_bits | demands - 1
        # The queue holds each pile as it was played, which is the hand's order turned round.
        piles = np.cumsum(codes[:, :-1] >= layout.first_code, axis=1)
        order = (piles + 1) * held - np.arange(held)
        order[:, :seat] = 0  # the payer's next card is not in the queue
        cards = np.take_along_axis(cards, np.argsort(order), axis=1)
    else:
        codes = coded(gaps[:, :-1], np.pad(demands[:, :-1], ((0, 0), (1, 0)), constant_values=1))
        on_top, cards = codes[:, :0], codes << layout.demand_bits | demands - 1
    if seat:
        return np.hstack((gaps[:, :1] + 1, cards)).astype(np.uint32)

    numbers = np.hstack((cards, on_top)).T.astype(np.uint16)
    bits = numbers[:, None] >> np.arange(layout.card_bits, dtype=np.uint16)[:, None] & 1
    planes = np.packbits(bits.reshape(-1, POOL), axis=1, bitorder="little")
    return np.ascontiguousarray(np.tile(planes, 2).view("<u4")[:, :LEADER_WORDS], np.uint32)
