"""Counting player 1's wins on the GPU, by the cards that they were dealt."""

from typing import Any

import numpy as np
from numba import cuda

from beggar.game.rules import RANKS
from beggar.kernels.arrays import signed
from beggar.kernels.gpu.compiler import THREADS, inlined
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.packed import GAVE_UP, result_fields

_KINDS = len(RANKS)
_LARGEST_HAND = 32
"""A hand fills at most half of a plane."""
_TABLE = (_KINDS, _LARGEST_HAND + 1, 2)


@inlined
def _first_hand(starts: Any, is_packed: bool, hand: int, game: int) -> Any:
    """Count player 1's cards of each kind, in a byte for each demand."""
    counts = signed(0)
    if is_packed:
        leader, _ = packed.read(starts, game)
        counts += hand - leader.penalties
        for nth in range(leader.penalties):
            counts += 1 << 8 * ((leader.ranks >> 2 * nth & 3) + 1)
    else:
        cards = planes.read(starts, game)
        for place in range(hand):
            counts += 1 << 8 * planes.card_at(cards, place)
    return counts


def count_holdings(
    starts: Any, is_packed: bool, hand: int, results: Any, holdings: Any, games: int
) -> None:
    """Add the finished games to a table from `tally.new_holdings`, by way of each block's own."""
    block = cuda.shared.array(_TABLE, np.int32)
    for held in range(cuda.threadIdx.x, hand + 1, THREADS):
        for kind in range(_KINDS):
            block[kind, held, 0] = block[kind, held, 1] = 0
    cuda.syncthreads()

    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result = signed(results[game])
        if result != GAVE_UP:
            _, _, winner = result_fields(result)
            counts, won = _first_hand(starts, is_packed, hand, game), signed(winner == 1)
            for kind in range(_KINDS):
                cuda.atomic.add(block, (kind, counts >> 8 * kind & 255, won), 1)
    cuda.syncthreads()

    for held in range(cuda.threadIdx.x, hand + 1, THREADS):
        for kind in range(_KINDS):
            for won in range(2):
                cuda.atomic.add(holdings, (kind, held, won), block[kind, held, won])
