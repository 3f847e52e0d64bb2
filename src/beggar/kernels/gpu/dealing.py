"""Dealing on the GPU: a kernel for each stream of deals, and what the CPU sends it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from beggar.kernels import batch
from beggar.kernels.arrays import signed
from beggar.kernels.dealing import dealer
from beggar.kernels.dealing.dealer import GAMMA
from beggar.kernels.dealing.streams import Deals, Shuffled
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.packed import Hand
from beggar.kernels.vector.planes import HandLayout

_0, _1, _8, _BYTE = map(np.uint64, (0, 1, 8, 255))


class Dealing(NamedTuple):
    kernel: Callable[..., None]
    arguments: tuple[Any, ...]
    """These are all but the last two, which are the starts to fill and the number of games."""


def prepare(deals: Deals, first: int, games: int) -> Dealing:
    """Prepare a launch's dealing. That needs no device, so it can be done while another runs."""
    deck, layout = deals.rules.deck, batch.hand_layout(deals.hand_sizes, deals.rules)
    if isinstance(deals, Shuffled):
        cards = *dealer.keys_and_ranks(deals.seed, deck), deck.size
        if deals.is_packed:
            return Dealing(_deal_packed, (*cards, first))
        return Dealing(_deal_planes, (*cards, *layout, first))
    # A GPU has no divider. These divisions are exact, so a shift and a product do instead.
    twos = {left: (left & -left).bit_length() - 1 for left in range(deck.size, 0, -1)}
    divisors = np.array([(n, pow(left >> n, -1, 2**64)) for left, n in twos.items()], np.uint64)
    counts = int.from_bytes(bytes(deck.counts), "little")
    return Dealing(_deal_ordered, (divisors, counts, deck.deals, *layout, first))


def _deal_packed(keys: Any, penalties: Any, size: int, first: int, starts: Any, games: int) -> None:
    half = (size + 1) // 2
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        mask, ranks, offset = 0, 0, np.uint64(first + game) * GAMMA
        for nth in range(len(keys)):
            last = size - len(keys) + nth
            place, slot = dealer.draw(keys[nth] + offset, last, nth)
            mask = dealer.mark(mask, place, last)
            ranks = dealer.insert(ranks, slot, 2, signed(penalties[nth]) - 1)
        in_first = len(keys) - signed(cuda.popc(mask >> half))
        packed.write(starts, game, Hand(mask, ranks, size, len(keys)), half, in_first)


def _deal_planes(
    keys: Any, penalties: Any, size: int, tops: int, shape: int, first: int, starts: Any, games: int
) -> None:
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        mask, offset = 0, np.uint64(first + game) * GAMMA
        queue = cards = planes.no_cards()
        for nth in range(len(keys)):
            last = size - len(keys) + nth
            place, slot = dealer.draw(keys[nth] + offset, last, nth)
            mask = dealer.mark(mask, place, last)
            queue = dealer.insert_demand(queue, slot, signed(penalties[nth]))
        for nth in range(len(keys)):
            mask, cards = dealer.lay_next(mask, queue, nth, cards)
        planes.write(starts, game, cards, HandLayout(tops, shape))


def _deal_ordered(
    divisors: Any, deck: int, deals: int, tops: int, shape: int, first: int, starts: Any, games: int
) -> None:
    """Deal as `shuffle.ordered` does, with the deck's counts as bytes.

    The arithmetic is exact, since 1e15 deals times 63 fit in 64 bits.
    """
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        index, counts, orders = np.uint64(first + game), np.uint64(deck), np.uint64(deals)
        cards = planes.no_cards()
        for place in range(len(divisors)):
            twos, inverse, rank = divisors[place, 0], divisors[place, 1], _0
            starting_so = (orders * (counts & _BYTE) >> twos) * inverse
            while index >= starting_so:
                index -= starting_so
                rank += _1
                starting_so = (orders * (counts >> rank * _8 & _BYTE) >> twos) * inverse
            counts -= _1 << rank * _8
            cards, orders = planes.with_card(cards, place, signed(rank)), starting_so
        planes.write(starts, game, cards, HandLayout(tops, shape))
