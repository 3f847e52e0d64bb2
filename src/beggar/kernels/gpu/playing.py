"""Playing on the GPU: any vector kernel, the hand-over from one to the other, and the sieve."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from beggar.kernels.arrays import signed
from beggar.kernels.gpu.compiler import THREADS, any_in_warp, inlined, make_burst, make_sieve_burst
from beggar.kernels.sieve.hands import WORDS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import word_player
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.burst import NEW_GAME, VectorKernel
from beggar.kernels.vector.packed import PLAYING, Hand

COUNTERS = 2
PASSED, LISTED = range(COUNTERS)
"""A launch counts the games that each pass dealt with, and the lengths of two lists."""
RESIDENT_BLOCKS = 1
"""That leaves each thread 255 registers, which hold all of its games."""


@inlined
def _next_game(taken: Any) -> Any:
    """Claim a game. Blocks own stripes of the games, so the whole device shares no counter."""
    ticket = np.int64(cuda.atomic.add(taken, 0, 1))
    return (ticket // THREADS * cuda.gridDim.x + cuda.blockIdx.x) * THREADS + ticket % THREADS


@cache
def player(kernel: VectorKernel) -> Callable[..., None]:
    burst, no_game = make_burst(kernel), (np.uint32(NEW_GAME),) * kernel.state_words
    result_words, first_result = kernel.result_words, kernel.state_words - kernel.result_words

    def play(starts: Any, results: Any, counters: Any, games: int) -> None:
        """Play the games. A thread takes a new deal when its game ends, so none is held up."""
        taken = cuda.shared.array(1, np.int32)
        if cuda.threadIdx.x == 0:
            taken[0] = 0
        cuda.syncthreads()
        state, game, finished = no_game, _next_game(taken), 0
        # The vote brings a warp together for every burst. A thread with no game left plays along.
        while any_in_warp(game < games):
            state = burst(state, starts, min(game, games - 1))
            if state[-1] != PLAYING and game < games:
                for field in range(result_words):
                    results[field, game] = state[first_result + field]
                game, finished = _next_game(taken), finished + 1
        cuda.atomic.add(counters, PASSED, finished)

    return play


def hand_over(stops: Any, cards: int, starts: Any, games: int) -> None:
    """Do what `planes.hand_over` does, on the GPU."""
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        mask, low, high = planes.penalty_cards(stops, game, cards)
        left, ranks, penalties = mask, 0, signed(cuda.popc(mask))
        for nth in range(penalties):
            left, ranks = planes.queue_next(left, low, high, ranks, nth)
        size = planes.leader_size(stops, game)
        in_first = penalties - signed(cuda.popc(mask >> size))
        packed.write(starts, game, Hand(mask, ranks, cards, penalties), size, in_first)


def join_results(stops: Any, cards: int, finals: Any, games: int) -> None:
    """Do what `planes.join_results` does, on the GPU."""
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        finals[game] = planes.whole_result(stops, game, signed(finals[game]), cards)


@cache
def sifter(layout: Layout) -> Callable[..., None]:
    play_word = inlined(word_player(make_sieve_burst(layout), 1, any_in_warp))
    fields, shape = layout.fields, (layout.fields, 1)

    def sift(
        leaders: Any,
        others: Any,
        tasks: Any,
        start: int,
        until: int,
        kept: Any,
        progress: Any,
        survivors: Any,
        words: int,
    ) -> None:
        """Play a span of bursts. Between launches, each word's games are `kept`."""
        state = cuda.local.array(shape, np.uint32)
        for word in range(cuda.grid(1), words, cuda.gridsize(1)):
            task = word // WORDS
            leader, other, games, patience = tasks[task]
            # At fixed distances, the fields' addresses take no registers.
            own = kept[task * fields * WORDS + word % WORDS :]
            for field in range(fields):
                state[field, 0] = own[field * WORDS]
            progress[word] = play_word(
                state,
                leaders[leader],
                others[other],
                word % WORDS,
                games,
                patience,
                survivors[task],
                start,
                until,
            )
            for field in range(fields):
                own[field * WORDS] = state[field, 0]

    return sift
