"""A vector kernel's games side by side in the CPU's registers."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic

from beggar.kernels.arrays import Packed
from beggar.kernels.bits import trailing_zeros
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.jit import kernel
from beggar.kernels.vector.burst import NEW_GAME, VectorKernel
from beggar.kernels.vector.emitted import REGISTER, Emitted, align_stack
from beggar.kernels.vector.lanes import Computed

GROUP = 64
"""The results of this many lanes fit one word of flags."""
GROUPS = 2


def play(game: VectorKernel, starts: Packed) -> Packed:
    """Play packed positions, one a column, and give a column of results for each."""
    check_abandoned()
    results = np.empty((game.result_words, starts.shape[1]), np.uint32)
    player(game)(starts, results)
    return results


def _burst(game: VectorKernel) -> Callable[[Packed], int]:
    """Make a function that plays on in a block of lanes, and flags those with a result.

    The block holds its state above its starts.
    """
    size = game.state_words

    def computed(block: Packed) -> int:
        fields = [Computed(field) for field in block]
        state: list[Any] = game.burst(fields[:size], fields[size:], game.rounds)
        block[:size] = [field.array for field in state]
        return sum(1 << int(lane) for lane in np.flatnonzero(block[size - 1]))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        vector = ir.VectorType(word, REGISTER)
        align_stack(builder)
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        block = builder.bitcast(array.data, vector.as_pointer())
        slots = [
            [builder.gep(block, [word(game.registers * field + n)]) for n in range(game.registers)]
            for field in range(size + game.start_words)
        ]
        fields = [Emitted(builder, *(builder.load(slot, align=4) for slot in row)) for row in slots]
        state: list[Any] = game.burst(fields[:size], fields[size:], game.rounds)
        for field, row in zip(state, slots, strict=False):
            for part, slot in zip(field.parts, row, strict=True):
                builder.store(part, slot, align=4)
        flags = ir.IntType(64)(0)
        for part in reversed(state[-1].parts):
            ended = builder.bitcast(
                builder.icmp_unsigned("!=", part, vector(None)), ir.IntType(REGISTER)
            )
            flags = builder.or_(
                builder.shl(flags, flags.type(REGISTER)), builder.zext(ended, flags.type)
            )
        return flags

    emitted: Callable[[Packed], int] = intrinsic(lambda context, block: (types.int64(block), emit))
    return computed if config.DISABLE_JIT else emitted


@cache
def player(game: VectorKernel) -> Callable[[Packed, Packed], None]:
    burst, start_words, result_words = _burst(game), game.start_words, game.result_words
    first_start, first_result = game.state_words, game.state_words - result_words
    fields, width = first_start + start_words, game.registers * REGISTER

    def play_all(starts: Packed, results: Packed) -> None:
        count, size = starts.shape[1], GROUPS * GROUP * fields
        space = np.zeros(size + 16, np.uint32)
        skip = -(np.int64(space.ctypes.data) // 4) % 16  # to the start of a cache line
        lanes = space[skip : skip + size].reshape(GROUPS * GROUP // width, fields, width)
        game_in, busy = np.zeros(GROUPS * GROUP, np.uint64), np.zeros(GROUPS, np.uint64)
        one = np.uint64(1)

        dealt, unfinished = min(count, GROUPS * GROUP), count
        for nth in range(dealt):
            lanes[nth // width, first_start - 1, nth % width] = NEW_GAME
            for field in range(start_words):
                lanes[nth // width, first_start + field, nth % width] = starts[field, nth]
            game_in[nth] = nth
            busy[nth // GROUP] |= one << np.uint64(nth % GROUP)

        while unfinished:
            for group in range(GROUPS):
                ended = np.uint64(0)
                for first in range(0, GROUP, width):
                    if busy[group] >> np.uint64(first) & np.uint64((1 << width) - 1):
                        flags = burst(lanes[np.uint64((group * GROUP + first) // width)])
                        ended |= np.uint64(flags) << np.uint64(first)
                ended &= busy[group]
                while ended:
                    bit = np.uint64(trailing_zeros(ended))
                    ended &= ended - one
                    lane = np.uint64(group * GROUP) + bit
                    row, column = lane // np.uint64(width), lane % np.uint64(width)
                    for field in range(result_words):
                        results[field, game_in[lane]] = lanes[row, first_result + field, column]
                    unfinished -= 1
                    if dealt < count:
                        for field in range(start_words):
                            lanes[row, first_start + field, column] = starts[
                                field, np.uint64(dealt)
                            ]
                        game_in[lane] = dealt
                        dealt += 1
                    else:
                        busy[group] ^= one << bit

    play_all.__qualname__ = game.name  # which names its file in the cache
    return kernel(play_all)
