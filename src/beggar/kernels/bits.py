"""Single instructions that Numba has no name for. Each also runs as plain Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from beggar.kernels.jit import Function


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[Function], Function]:
    def typed(context: Any, word: Any) -> Any:
        return types.int64(types.uint64), lambda _, builder, __, args: emit(builder, args[0])

    def register(plain: Function) -> Function:
        emitted = intrinsic(typed)
        overload(plain, strict=False)(lambda word: lambda word: emitted(word))
        return plain

    return register


@_instruction(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
def trailing_zeros(word: np.uint64) -> int:
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@_instruction(
    lambda builder, word: builder.sub(word.type(64), builder.ctlz(word, ir.IntType(1)(0)))
)
def bit_length(word: np.uint64) -> int:
    return int(word).bit_length()


@_instruction(lambda builder, word: builder.ctpop(word))
def bit_count(word: int) -> int:
    return int(word).bit_count()
