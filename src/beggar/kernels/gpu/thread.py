"""A vector kernel's burst for one game, as a GPU thread plays it.

It takes the state as a tuple of words, the array of starts and a column, and gives the new state.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from beggar.kernels.vector.burst import VectorKernel
from beggar.kernels.vector.emitted import Emitted
from beggar.kernels.vector.lanes import Computed

ROUNDS = 6
"""A thread plays this many rounds between refills. Fewer leave finished threads idle for less time,
but refill more often."""


def computed_burst(game: VectorKernel) -> Callable[..., Any]:
    """Give the burst as plain Python, for the CUDA simulator."""

    def burst(state: Any, starts: Any, column: int) -> Any:
        start = [starts[field, column] for field in range(game.start_words)]
        lanes = [Computed(np.array([word], np.uint32)) for word in (*state, *start)]
        played: list[Any] = game.burst(lanes[: len(state)], lanes[len(state) :], ROUNDS)
        return tuple(word.array[0] for word in played)

    return burst


def emitted_burst(game: VectorKernel, intrinsic: Any) -> Any:
    """Give the burst as an `intrinsic` of numba-cuda, or of Numba itself."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, array, column = arguments
        starts = context.make_array(signature.args[1])(context, builder, array)
        columns = builder.extract_value(starts.shape, 1)

        def start_word(field: int) -> Emitted:
            place = builder.add(column, builder.mul(columns, columns.type(field)))
            return Emitted(builder, builder.load(builder.gep(starts.data, [place])))

        state = [Emitted(builder, builder.extract_value(words, n)) for n in range(game.state_words)]
        start = [start_word(field) for field in range(game.start_words)]
        played: list[Any] = game.burst(state, start, ROUNDS)
        return context.make_tuple(builder, signature.return_type, [x.parts[0] for x in played])

    return intrinsic(lambda context, state, starts, column: (state(state, starts, column), emit))
