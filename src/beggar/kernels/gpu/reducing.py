"""Making a launch's results small on the GPU: a tally, or a short list."""

from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from beggar.game.rules import MAX_PLAYERS
from beggar.kernels.arrays import signed
from beggar.kernels.backward.packed_walk import line_length
from beggar.kernels.gpu.compiler import SIMULATED, THREADS, inlined
from beggar.kernels.gpu.playing import LISTED, PASSED, REACHED
from beggar.kernels.rules import KernelRules
from beggar.kernels.vector.packed import GAVE_UP, MAX_RESULT_CARDS, result_fields

SHORTEST, LONGEST, OTHER_TOTAL = range(3)
TOTALS = OTHER_TOTAL + 1 + MAX_PLAYERS
"""Each player's wins follow these three totals. An extreme is a key: a length, turned so that more
is better, above a place in the launch turned likewise."""
LAST_PLACE = 2**32 - 1
_NEAR = 64 if SIMULATED else 2048
"""Lengths below this, which is nearly all, are first counted in a block's shared memory."""


class DeviceSelection(NamedTuple):
    """This is `backends.base.Selection` in plain numbers. Places count from the launch's start."""

    by_tricks: bool
    threshold: int
    early: int
    task_games: int
    to_beat: int
    backward: bool
    """This says whether a game's line backwards counts towards `to_beat`."""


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


@inlined
def _length(result: int, by_tricks: bool) -> Any:
    cards, tricks, _ = result_fields(result)
    return tricks if by_tricks else cards


def gather(
    results: Any, selection: DeviceSelection, reached: Any, counters: Any, games: int
) -> None:
    """Gather the games that reach `threshold`, were given up on, or are among the first `early`."""
    seen = 0
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result, seen = signed(results[game]), seen + 1
        if (
            _length(result, selection.by_tricks) >= selection.threshold
            or result == GAVE_UP
            or game < selection.early
        ):
            reached[cuda.atomic.add(counters, REACHED, 1)] = game
    cuda.atomic.add(counters, PASSED, seen)


def shortlist(
    results: Any,
    selection: DeviceSelection,
    rules: KernelRules,
    starts: Any,
    reached: Any,
    overshoots: Any,
    listed: Any,
    counters: Any,
    games: int,
) -> None:
    """Add the gathered games to their tasks' overshoots, and list those that may beat `to_beat`.

    This is a pass of its own so that every thread of a warp has a game to play backwards.
    """
    for nth in range(cuda.grid(1), counters[REACHED], cuda.gridsize(1)):
        game = signed(reached[nth])
        result = signed(results[game])
        length = _length(result, selection.by_tricks)
        if result != GAVE_UP and length >= selection.threshold:
            cuda.atomic.add(overshoots, (game // selection.task_games, 0), 1)
            cuda.atomic.add(
                overshoots, (game // selection.task_games, 1), length - selection.threshold
            )
        if result != GAVE_UP and length <= selection.to_beat and selection.backward:
            length += line_length(starts, game, rules, selection.by_tricks)
        if result == GAVE_UP or game < selection.early or length > selection.to_beat:
            _list(listed, counters, game, result)
