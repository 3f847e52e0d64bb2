"""Two-player games side by side in the CPU's vector registers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from beggar.kernels.arrays import Packed
from beggar.kernels.bits import trailing_zeros
from beggar.kernels.jit import kernel
from beggar.kernels.numba_private import NO_REFERENCE_COUNTS
from beggar.kernels.rules import KernelRules
from beggar.kernels.vector import packed, two_players
from beggar.kernels.vector.lanes import REGISTER, Computed, Emitted

WIDTH = 2 * REGISTER
"""Lanes in a block: two registers, so that one works while the other waits."""
ROUNDS = 8
"""Between refills. Fewer leave finished lanes idle for less time, but refill more often."""
GROUP = 64
"""Lanes whose results fit one word of flags."""
GROUPS = 2
FIELDS = two_players.STATE_FIELDS + packed.FIELDS
RESULT = two_players.STATE_FIELDS - 1


def _compile_burst(last_card_first: bool) -> Callable[..., int]:
    def burst(lanes: Any, block: int, free_card: int) -> int:
        """Play on in one block of lanes, and flag those that have a result."""
        free = Computed(np.full(WIDTH, free_card, np.uint32))
        fields = [Computed(field) for field in lanes[block]]
        state: list[Any] = two_players.burst(
            fields[: RESULT + 1], fields[RESULT + 1 :], free, last_card_first, ROUNDS
        )
        lanes[block, : RESULT + 1] = [field.array for field in state]
        return sum(1 << int(lane) for lane in np.flatnonzero(lanes[block, RESULT]))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        vector = ir.VectorType(word, WIDTH)
        # Registers spill to the stack, at half speed unless something there demands alignment.
        with builder.goto_entry_block():
            anchor = builder.alloca(word)
        anchor.align = 64
        builder.asm(ir.FunctionType(ir.VoidType(), [anchor.type]), "", "r", [anchor], True)
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        first = builder.mul(arguments[1], arguments[1].type(FIELDS))
        block = builder.gep(builder.bitcast(array.data, vector.as_pointer()), [first])
        slots = [builder.gep(block, [word(field)]) for field in range(FIELDS)]
        fields = [Emitted(builder, builder.load(slot, align=4)) for slot in slots]

        def everywhere(number: Any) -> Emitted:
            one = builder.insert_element(vector(None), builder.trunc(number, word), word(0))
            return Emitted(builder, builder.shuffle_vector(one, one, vector(None)))

        free_card = everywhere(arguments[2])
        state: list[Any] = two_players.burst(
            fields[: RESULT + 1], fields[RESULT + 1 :], free_card, last_card_first, ROUNDS
        )
        for field, slot in zip(state, slots, strict=False):
            builder.store(field.value, slot, align=4)
        flags = builder.icmp_unsigned("!=", state[RESULT].value, vector(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    def typed(context: Any, lanes: Any, block: Any, free_card: Any) -> Any:
        return types.int64(lanes, types.int64, types.int64), emit

    emitted = intrinsic(typed)
    overload(burst, strict=False, jit_options=NO_REFERENCE_COUNTS)(
        lambda lanes, block, free_card: (
            lambda lanes, block, free_card: emitted(lanes, block, free_card)
        )
    )
    return burst


_burst_first_card_first = _compile_burst(False)
_burst_last_card_first = _compile_burst(True)


@kernel
def play_packed(starts: Packed, rules: KernelRules, results: Packed) -> None:
    """Play packed positions, one a column, writing a packed result for each."""
    count = len(results)
    size = GROUPS * GROUP * FIELDS
    space = np.zeros(size + 16, np.uint32)
    skip = -(np.int64(space.ctypes.data) // 4) % 16  # to the start of a cache line
    lanes = space[skip : skip + size].reshape(GROUPS * GROUP // WIDTH, FIELDS, WIDTH)
    game_in = np.zeros(GROUPS * GROUP, np.uint64)
    busy = np.zeros(GROUPS, np.uint64)
    one = np.uint64(1)
    free_card = 0 if rules.out_at_once else 1

    dealt = min(count, GROUPS * GROUP)
    for game in range(dealt):
        lanes[game // WIDTH, RESULT, game % WIDTH] = two_players.NEW_GAME
        for field in range(packed.FIELDS):
            lanes[game // WIDTH, RESULT + 1 + field, game % WIDTH] = starts[field, game]
        game_in[game] = game
        busy[game // GROUP] |= one << np.uint64(game % GROUP)

    unfinished = count
    while unfinished:
        for group in range(GROUPS):
            ended = np.uint64(0)
            for first in range(0, GROUP, WIDTH):
                if busy[group] >> np.uint64(first) & np.uint64((1 << WIDTH) - 1):
                    block = (group * GROUP + first) // WIDTH
                    if rules.last_card_first:
                        flags = _burst_last_card_first(lanes, block, free_card)
                    else:
                        flags = _burst_first_card_first(lanes, block, free_card)
                    ended |= np.uint64(flags) << np.uint64(first)
            ended &= busy[group]
            while ended:
                bit = np.uint64(trailing_zeros(ended))
                ended &= ended - one
                lane = np.uint64(group * GROUP) + bit
                row, column = lane // np.uint64(WIDTH), lane % np.uint64(WIDTH)
                results[game_in[lane]] = lanes[row, RESULT, column]
                unfinished -= 1
                if dealt < count:
                    for field in range(packed.FIELDS):
                        lanes[row, RESULT + 1 + field, column] = starts[field, np.uint64(dealt)]
                    game_in[lane] = dealt
                    dealt += 1
                else:
                    busy[group] ^= one << bit
