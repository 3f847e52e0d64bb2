"""A vector kernel's burst for one game, as a GPU thread plays it: on tuples of words."""

from collections.abc import Callable
from typing import Any

import numpy as np

from beggar.kernels.vector.burst import VectorKernel
from beggar.kernels.vector.lanes import Computed, Emitted

ROUNDS = 6
"""Between refills. Fewer leave finished threads idle for less time, but refill more often."""


def computed_burst(game: VectorKernel) -> Callable[..., Any]:
    """As plain Python, for the CUDA simulator."""

    def burst(state: Any, start: Any) -> Any:
        lanes = ([Computed(np.array([x], np.uint32)) for x in words] for words in (state, start))
        played: list[Any] = game.burst(next(lanes), next(lanes), ROUNDS)
        return tuple(word.array[0] for word in played)

    return burst


def emitted_burst(game: VectorKernel, intrinsic: Any) -> Any:
    """As an `intrinsic` of numba-cuda, or of Numba itself."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        state, start = (
            [Emitted(builder, builder.extract_value(words, i)) for i in range(len(kind))]
            for words, kind in zip(arguments, signature.args, strict=True)
        )
        played: list[Any] = game.burst(state, start, ROUNDS)
        return context.make_tuple(builder, signature.return_type, [word.value for word in played])

    return intrinsic(lambda context, state, start: (state(state, start), emit))
