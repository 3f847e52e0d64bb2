"""The hands that the sieve deals. They come in pools, so dealing costs next to nothing.

Each player has half of the penalty cards and half of the jacks, which makes long games likelier.
Where the pile goes under first card first, each hand also ends as a trick does: the sieve's codes
need that, and so does playing backwards. How the other ranks are shared changes from time to time,
and any rank may end a hand, which gives a standard deck about 1e18 starts.
"""

from functools import lru_cache
from itertools import product
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from beggar.game.rules import PENALTY, Rules
from beggar.game.shuffle import stream_key
from beggar.kernels.arrays import Cards, Counts, Packed, Words, signed, to_row
from beggar.kernels.jit import helper, kernel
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
LONGEST_SERIES = _LEADER_POOLS * _OTHER_POOLS
_FIRST_STREAM = 2**33
"""The pools' streams start here, clear of those of the dice."""
_DRAWN = 2**24 - 1
"""These bits of a draw count."""


class Pool(NamedTuple):
    number: int
    """No other pool of a hunt has this number."""
    rows: Cards
    """Each hand has a row of its cards."""
    coded: Packed
    """This is how `burst` reads them. The leader's are planes: of the cards in the order of the
    queue, and then of the code for the cards on top. Each of the other's is a row: the ordinary
    cards on top, with one more to pay the jack that starts a game, and then the cards."""


def games_in_task(rules: Rules) -> int:
    """Take as many as a pair of pools can deal. Games lengthen as the penalty cards squared."""
    in_word = min(2**23 // len(rules.deck.penalty_cards) ** 2, 2**15)
    return WORDS << in_word.bit_length() - 1


@lru_cache(maxsize=8)
def starts_by_split(rules: Rules) -> list[int]:
    """Count the different deals that the sieve can start from, for each way to share the ranks."""
    _, jacks, *others = rules.deck.counts
    held, sizes = (len(rules.deck.penalty_cards) + 1) // 2, rules.deck.hand_sizes(2)
    starts = []
    for taken in product(*(range(count + 1) for count in others)):
        if sum(leaders := [(jacks + 1) // 2, *taken]) == held:
            rest = [count - mine for count, mine in zip([jacks, *others], leaders, strict=True)]
            starts.append(_hands(rules, leaders, sizes[0]) * _hands(rules, rest, sizes[1]))
    return starts


def _hands(rules: Rules, share: list[int], size: int) -> int:
    """Count the hands that `_shuffle` can make of so many penalty cards of each rank."""
    held = sum(share)
    orders = factorial(held) // prod(map(factorial, share))
    if rules.last_card_first:
        return orders * comb(size, held)
    ends = [(demand, n) for demand, n in enumerate(share, 1) if demand < size]
    return sum(orders * n // held * comb(size - 1 - demand, held - 1) for demand, n in ends)


@lru_cache(maxsize=8)
def tasks_in_series(rules: Rules) -> int:
    """Say how many tasks keep one split of the ranks: too few to use up a quarter of its starts."""
    starts = starts_by_split(rules)
    tasks = sum(starts) // len(starts) // (4 * games_in_task(rules))
    return min(1 << max(tasks.bit_length() - 1, 0), LONGEST_SERIES)


def pools_of(rules: Rules, seed: int, task: int) -> tuple[Pool, Pool]:
    tasks = tasks_in_series(rules)
    series, place = divmod(task, tasks)
    other, leader = divmod(place, min(1 << tasks.bit_length() // 2, _LEADER_POOLS))
    return _pool(rules, seed, series, 0, leader), _pool(rules, seed, series, 1, other)


def dealt(pools: tuple[Pool, Pool], words: Counts, bits: Counts, bursts: Counts) -> Cards:
    """Give the deals that started in these bits of these words, at these bursts."""
    leaders = (words + bursts // BURSTS_TO_SHIFT * SHIFT) % WORDS * 32 + bits
    return np.concatenate((pools[0].rows[leaders], pools[1].rows[bursts % POOL]), axis=1)


@lru_cache(maxsize=2 * _LEADER_POOLS)
def _pool(rules: Rules, seed: int, series: int, seat: int, nth: int) -> Pool:
    first = _FIRST_STREAM + series * (1 + _LEADER_POOLS + _OTHER_POOLS)
    stream, size = first + 1 + seat * _LEADER_POOLS + nth, rules.deck.hand_sizes(2)[seat]
    share, key = _shares(rules, stream_key(seed, first))[seat], stream_key(seed, stream)
    layout, rows = Layout.of(rules), np.zeros((POOL, size), np.uint8)
    numbers = np.zeros((POOL, len(share) + 1), np.uint32)
    draws = _draws(key, POOL, len(share)), _draws(key + 1, POOL, size)
    _shuffle(share, *draws, not layout.last_card_first, np.empty_like(share), rows)
    _code(rows, seat, layout.demand_bits, layout.last_card_first, numbers)
    return Pool(stream, rows, numbers if seat else _planes(numbers, layout.card_bits))


def _draws(key: int, rows: int, length: int) -> Words:
    """NumPy keeps this generator's raw stream fixed."""
    return np.random.PCG64(key).random_raw((rows, length))


def _shares(rules: Rules, key: int) -> tuple[Cards, Cards]:
    cards = to_row(rules.deck.penalty_cards)
    jacks, rest = cards[cards == PENALTY["J"]], cards[cards != PENALTY["J"]]
    order = np.argsort(_draws(key, 1, len(rest))[0] & _DRAWN, kind="stable")
    cards = np.concatenate((jacks, rest[order]))
    return cards[0::2].copy(), cards[1::2].copy()


@helper
def _lower_draws(draws: Words, hand: int, nth: int, among: int) -> int:
    """Count how many of a hand's first draws come before this one. Ties go to the earlier."""
    own, lower = signed(draws[hand, nth]) & _DRAWN, 0
    for other in range(among):
        lower += signed(draws[hand, other]) & _DRAWN < own + (other < nth)
    return lower


@kernel
def _shuffle(
    share: Cards, for_ranks: Words, for_places: Words, as_trick: bool, demands: Cards, rows: Cards
) -> None:
    """Put the penalty cards in the order of their draws, into the places with the lowest draws.

    `demands` is room to work in: to allocate it here would take longer to compile than the rest.
    """
    held, size = len(share), rows.shape[1]
    for hand in range(len(rows)):
        for nth in range(held):
            demands[_lower_draws(for_ranks, hand, nth, held)] = share[nth]
        cards, room, nth = held, size, 0
        if as_trick:
            cards, room = held - 1, size - 1 - signed(demands[held - 1])
            rows[hand, room] = demands[held - 1]
        for place in range(room):
            if _lower_draws(for_places, hand, place, room) < cards:
                rows[hand, place], nth = demands[nth], nth + 1


@kernel
def _code(rows: Cards, seat: int, bits: int, last_card_first: bool, numbers: Packed) -> None:
    """Code hands as if they had been won in tricks. `Pool.coded` says in what order."""
    held, size, first_code = numbers.shape[1] - 1, rows.shape[1], 1 << bits
    for hand in range(len(rows)):
        gap, nth, above, pile = 0, 0, 1, seat
        for place in range(size + 1):
            demand = signed(rows[hand, place]) if place < size else 0
            if not demand and place < size:
                gap += 1
                continue
            # These ordinary cards were paid for the card above, or if turned over, the one below.
            paid_for = demand if last_card_first else above
            code = gap if gap < paid_for else gap - paid_for + first_code
            if not nth:
                numbers[hand, 0 if seat else held] = gap + 1 if seat else code
            if not last_card_first:
                if demand:
                    numbers[hand, seat + nth] = code << bits | demand - 1
            elif nth:
                # The queue holds each pile as it was played, which is the reverse of the hand.
                for later in range(seat + nth - 1, pile, -1):
                    numbers[hand, later] = numbers[hand, later - 1]
                numbers[hand, pile] = code << bits | above - 1
                if code >= first_code or nth == seat:  # the payer's next card is not in the queue
                    pile = seat + nth
            gap, nth, above = 0, nth + 1, demand


def _planes(numbers: Packed, bits: int) -> Packed:
    """Give a plane for each bit of each of a hand's numbers."""
    ones = numbers.T[:, None] >> np.arange(bits, dtype=np.uint32)[:, None] & 1
    words = np.packbits(ones.reshape(-1, POOL), axis=1, bitorder="little").view("<u4")
    return np.ascontiguousarray(np.tile(words, 2)[:, :LEADER_WORDS], np.uint32)
