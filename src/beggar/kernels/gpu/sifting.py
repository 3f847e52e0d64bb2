"""The sieve on the GPU, where a thread plays one word of 32 games."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from beggar.kernels.gpu.compiler import any_in_warp, inlined, make_sieve_burst
from beggar.kernels.sieve.hands import WORDS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import Sifting, word_player

RESIDENT_BLOCKS = 1
"""That leaves each thread 255 registers, which hold all of its games."""


def prepare(tasks: Sequence[Sifting]) -> dict[str, Any]:
    """Give the kernel's inputs by name. Neighbouring tasks share pools, which are sent once."""
    inputs, places = {}, []
    for seat, name in enumerate(("leaders", "others")):
        pools = {task.pools[seat].number: task.pools[seat].coded for task in tasks}
        inputs[name] = np.stack(list(pools.values()))
        places.append([list(pools).index(task.pools[seat].number) for task in tasks])
    budgets = [(task.games, task.patience) for task in tasks]
    return inputs | {"tasks": np.column_stack((*places, budgets)).astype(np.int64)}


@cache
def sifter(layout: Layout) -> Callable[..., None]:
    play_word = inlined(word_player(make_sieve_burst(layout), 1, any_in_warp))
    shape = layout.fields, 1

    def sift(leaders: Any, others: Any, tasks: Any, survivors: Any, words: int) -> None:
        state = cuda.local.array(shape, np.uint32)
        for word in range(cuda.grid(1), words, cuda.gridsize(1)):
            task = word // WORDS
            leader, other, games, patience = tasks[task]
            play_word(
                state,
                leaders[leader],
                others[other],
                word % WORDS,
                games,
                patience,
                survivors[task],
            )

    return sift
