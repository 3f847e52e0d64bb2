"""Making a launch's results small on the GPU: a tally, the odds, or a short list."""

from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from beggar.game.rules import MAX_PLAYERS, RANKS
from beggar.kernels.arrays import signed
from beggar.kernels.gpu.compiler import SIMULATED, THREADS, inlined
from beggar.kernels.gpu.playing import LISTED, PASSED
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.packed import GAVE_UP, MAX_RESULT_CARDS, result_fields

SHORTEST, LONGEST, OTHER_TOTAL = range(3)
TOTALS = OTHER_TOTAL + 1 + MAX_PLAYERS
"""Each player's wins follow these three totals. An extreme is a key: a length, turned so that more
is better, above a place in the launch turned likewise."""
LAST_PLACE = 2**32 - 1
_NEAR = 64 if SIMULATED else 2048
"""Lengths below this, which is nearly all, are first counted in a block's shared memory."""
_KINDS = len(RANKS)
_LARGEST_HAND = 32
"""A hand fills at most half of a plane."""
_TABLE = (_KINDS, _LARGEST_HAND + 1, 2)


class DeviceSelection(NamedTuple):
    """This is `backends.base.Selection` in plain numbers."""

    by_tricks: bool
    threshold: int
    task_games: int
    to_beat: int


@inlined
def _list(listed: Any, counters: Any, game: int, result: int) -> None:
    listed[cuda.atomic.add(counters, LISTED, 1)] = signed(game) << 32 | result


def tally(
    results: Any,
    by_tricks: bool,
    histogram: Any,
    totals: Any,
    listed: Any,
    counters: Any,
    games: int,
) -> None:
    """Sum up the finished games, and list those that were given up on."""
    near = cuda.shared.array(_NEAR, np.int32)
    block = cuda.shared.array(TOTALS, np.int64)
    for length in range(cuda.threadIdx.x, _NEAR, THREADS):
        near[length] = 0
    for total in range(cuda.threadIdx.x, TOTALS, THREADS):
        block[total] = 0
    cuda.syncthreads()

    seen = first_wins = second_wins = other_total = shortest = longest = 0
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result, seen = signed(results[game]), seen + 1
        if result == GAVE_UP:
            _list(listed, counters, game, result)
            continue
        cards, tricks, winner = result_fields(result)
        length = tricks if by_tricks else cards
        if length < _NEAR:
            cuda.atomic.add(near, length, 1)
        else:
            cuda.atomic.add(histogram, length, 1)
        # Were these two counted like the rest, two-player games would queue for them.
        first_wins, second_wins = first_wins + (winner == 1), second_wins + (winner == 2)
        if winner > 2:
            cuda.atomic.add(block, OTHER_TOTAL + winner, 1)
        other_total += cards if by_tricks else tricks
        shortest = max(shortest, MAX_RESULT_CARDS - length << 32 | LAST_PLACE - game)
        longest = max(longest, length << 32 | LAST_PLACE - game)
    cuda.atomic.add(counters, PASSED, seen)
    cuda.atomic.max(block, SHORTEST, shortest)
    cuda.atomic.max(block, LONGEST, longest)
    cuda.atomic.add(block, OTHER_TOTAL, other_total)
    cuda.atomic.add(block, OTHER_TOTAL + 1, first_wins)
    cuda.atomic.add(block, OTHER_TOTAL + 2, second_wins)
    cuda.syncthreads()

    for length in range(cuda.threadIdx.x, _NEAR, THREADS):
        if near[length]:
            cuda.atomic.add(histogram, length, near[length])
    for total in range(cuda.threadIdx.x, TOTALS, THREADS):
        if total < OTHER_TOTAL:
            cuda.atomic.max(totals, total, block[total])
        elif block[total]:
            cuda.atomic.add(totals, total, block[total])


def shortlist(
    results: Any,
    selection: DeviceSelection,
    overshoots: Any,
    listed: Any,
    counters: Any,
    games: int,
) -> None:
    """Add up each task's overshoot, and list the games that the CPU has to look at."""
    seen = 0
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result, seen = signed(results[game]), seen + 1
        cards, tricks, _ = result_fields(result)
        length = tricks if selection.by_tricks else cards
        if result != GAVE_UP and length >= selection.threshold:
            task = game // selection.task_games
            cuda.atomic.add(overshoots, (task, 0), 1)
            cuda.atomic.add(overshoots, (task, 1), length - selection.threshold)
        if result == GAVE_UP or length > selection.to_beat:
            _list(listed, counters, game, result)
    cuda.atomic.add(counters, PASSED, seen)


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
