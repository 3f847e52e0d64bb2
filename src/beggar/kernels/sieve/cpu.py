"""The sieve on the CPU, a register of words at a time."""

from collections.abc import Callable
from dataclasses import astuple
from functools import cache

import numpy as np
from numba import config
from numba.extending import intrinsic

from beggar.kernels.arrays import Packed
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.jit import kernel, spliced
from beggar.kernels.sieve.hands import WORDS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import (
    FINISHED,
    ROOM,
    Sifting,
    computed_burst,
    emitted_burst,
    word_player,
)
from beggar.kernels.vector.emitted import REGISTER

WIDTH = WORDS if config.DISABLE_JIT else REGISTER
_CACHE_LINE = 64


def sift(layout: Layout, task: Sifting, width: int = WIDTH) -> Packed:
    """Give a task's survivors, as `word_player` notes them."""
    play, size = player(layout, width), layout.fields * width
    space = np.zeros(size + _CACHE_LINE, np.uint32)
    state = space[-space.ctypes.data % _CACHE_LINE // 4 :][:size].reshape(-1, width)
    survivors = np.empty((1 + ROOM, WORDS), np.uint32)
    leaders, others = (pool.coded for pool in task.pools)
    check_abandoned()
    play(state, leaders, others, task.games, task.patience, survivors)
    return survivors


@cache
def player(layout: Layout, width: int) -> Callable[..., None]:
    if config.DISABLE_JIT:
        burst = computed_burst(layout)
    else:
        burst = emitted_burst(layout, width, intrinsic)
    play_words = spliced(word_player(burst, width, bool))

    def play_task(
        state: Packed, leaders: Packed, others: Packed, games: int, patience: int, survivors: Packed
    ) -> None:
        """Play it all in one call: each return waits for the GIL while finds are being replayed."""
        for first in range(0, WORDS, width):
            play_words(state, leaders, others, first, games, patience, survivors, 0, FINISHED)

    play_task.__qualname__ = "_".join(map(str, ("sieve", *astuple(layout), width)))  # its file
    return kernel(play_task)
