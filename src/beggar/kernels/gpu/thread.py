"""`two_players.burst` for one game, as a GPU thread plays it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from beggar.kernels.vector import packed, two_players
from beggar.kernels.vector.lanes import Computed, Emitted

ROUNDS = 6
"""Between refills. Fewer leave finished threads idle for less time, but refill more often."""
NO_GAME = (np.uint32(two_players.NEW_GAME),) * two_players.STATE_FIELDS
RESULT = two_players.STATE_FIELDS - 1


def _burst(words: list[Any], last_card_first: bool) -> list[Any]:
    *fields, free_card = words
    state, start = fields[: two_players.STATE_FIELDS], fields[two_players.STATE_FIELDS :]
    return two_players.burst(state, start, free_card, last_card_first, ROUNDS)


def computed_burst(last_card_first: bool) -> Callable[..., Any]:
    """As plain Python, for the CUDA simulator."""

    def burst(state: Any, start: Any, free_card: Any) -> Any:
        words = [Computed(np.array([x], np.uint32)) for x in (*state, *start, free_card)]
        return tuple(word.array[0] for word in _burst(words, last_card_first))

    return burst


def emitted_burst(last_card_first: bool, intrinsic: Any, types: Any) -> Any:
    """As an intrinsic of the compiler that these two belong to: numba-cuda, or Numba itself."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tuples = zip(arguments, (two_players.STATE_FIELDS, packed.FIELDS), strict=False)
        values = [builder.extract_value(words, i) for words, size in tuples for i in range(size)]
        state = _burst([Emitted(builder, x) for x in (*values, *arguments[2:])], last_card_first)
        return context.make_tuple(builder, signature.return_type, [word.value for word in state])

    def burst(context: Any, state: Any, start: Any, free_card: Any) -> Any:
        word = types.uint32
        state, start = (types.UniTuple(word, n) for n in (two_players.STATE_FIELDS, packed.FIELDS))
        return state(state, start, word), emit

    return intrinsic(burst)
