"""Some words of games, played until all that they are to deal are decided or have lasted.

A CPU plays as many words as a register holds, a GPU thread one, and NumPy all.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba import types

from beggar.kernels.arrays import Cards, Packed
from beggar.kernels.sieve.burst import STEPS, burst
from beggar.kernels.sieve.hands import (
    BURSTS_TO_SHIFT,
    LEADER_WORDS,
    POOL,
    SHIFT,
    WORDS,
    Pool,
    dealt,
)
from beggar.kernels.sieve.layout import LASTED, OVER, TO_DEAL, Games, Layout
from beggar.kernels.vector.emitted import Emitted, align_stack
from beggar.kernels.vector.lanes import Computed
from beggar.kernels.vector.memory import ComputedFields, EmittedFields

ROOM = 64
"""A word notes this many survivors. Any more are lost, alike on every machine."""
FINISHED = 2**31 - 1
"""This stands for the bursts of a word that has no games left. None plays so many."""
_ALL = 2**32 - 1


class Sifting(NamedTuple):
    """This is one task of the sieve."""

    pools: tuple[Pool, Pool]
    games: int
    """They are shared evenly among the words."""
    patience: int
    """A game survives if it is undecided after this many bursts."""


class Batch(NamedTuple):
    """Some tasks, as the arrays that a GPU is sent. A pool that several share is sent once."""

    leaders: Packed
    others: Packed
    tasks: Packed
    """Each has a row: the places of its two pools, its games and its patience."""

    @classmethod
    def of(cls, tasks: Sequence[Sifting]) -> Self:
        stacks, places = [], []
        for seat in range(2):
            pools = {task.pools[seat].number: task.pools[seat].coded for task in tasks}
            stacks.append(np.stack(list(pools.values())))
            places.append([list(pools).index(task.pools[seat].number) for task in tasks])
        budgets = [(task.games, task.patience) for task in tasks]
        return cls(stacks[0], stacks[1], np.column_stack((*places, budgets)).astype(np.uint32))


def surviving_deals(task: Sifting, survivors: Packed) -> Cards:
    """Give a row of cards for each game that `word_player` noted."""
    counts, notes = survivors[0], survivors[1:]
    words, nth = np.nonzero(counts[:, None] > np.arange(min(counts.max(), len(notes))))
    bursts, bits = np.divmod(notes[nth, words].astype(np.int64), 32)
    return dealt(task.pools, words, bits, bursts)


def computed_burst(layout: Layout, steps: int = STEPS) -> Callable[..., None]:
    def play(
        state: Packed, leaders: Packed, word: int, others: Packed, hand: int, wait: int
    ) -> None:
        width = state.shape[1]
        burst(
            Games(layout, ComputedFields(state).take),
            ComputedFields(leaders[:, word : word + width]),
            ComputedFields(np.repeat(others[hand][:, None], width, axis=1)),
            Computed(np.full(width, wait, np.uint32)),
            steps,
        )

    return play


def emitted_burst(layout: Layout, width: int, intrinsic: Any) -> Any:
    """Give the burst as an `intrinsic` of Numba or of numba-cuda."""
    other_words = layout.penalty_cards - layout.leader_cards + 1

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def at(nth: int, offset: Any) -> Any:
            array = context.make_array(signature.args[nth])(context, builder, arguments[nth])
            return builder.gep(array.data, [offset])

        def in_every_word(value: Any) -> Emitted:
            if width > 1:
                zeros = ir.VectorType(value.type, width)(None)
                first = builder.insert_element(zeros, value, value.type(0))
                value = builder.shuffle_vector(first, zeros, zeros)
            return Emitted(builder, value)

        if width > 1:
            align_stack(builder)
        _, _, word, _, hand, wait = arguments
        state = EmittedFields(builder, at(0, word.type(0)), layout.fields, width, width)
        planes = (layout.leader_cards + 1) * layout.card_bits
        leaders = EmittedFields(builder, at(1, word), planes, LEADER_WORDS, width)
        row = at(3, builder.mul(hand, hand.type(other_words)))
        words: Any = EmittedFields(builder, row, other_words, 1, 1)
        other = [in_every_word(*each.parts) for each in words]
        patience = in_every_word(builder.trunc(wait, ir.IntType(32)))
        burst(Games(layout, state.take), leaders, other, patience, STEPS)

    def typed(
        _: Any, state: Any, leaders: Any, word: Any, others: Any, hand: Any, wait: Any
    ) -> Any:
        return types.void(state, leaders, types.int64, others, types.int64, types.int64), emit

    return intrinsic(typed)


def word_player(
    play_burst: Callable[..., None], width: int, is_any: Callable[[bool], bool]
) -> Callable[..., int]:
    """Give a function, yet to be compiled, that plays `width` words from the `first` on.

    It plays from one burst until another, and gives the burst that it reached, or `FINISHED`.
    A word's survivors fill its column from the second row on, each as 32 times the burst in which
    it was dealt, plus its bit. The first row counts them.
    """

    def play_words(
        state: Packed,
        leaders: Packed,
        others: Packed,
        first: int,
        games: int,
        patience: int,
        survivors: Packed,
        start: int,
        until: int,
    ) -> int:
        if not start:
            for word in range(width):
                state[OVER, word], survivors[0, first + word] = _ALL, 0
                state[TO_DEAL, word] = (games + WORDS - 1 - first - word) // WORDS
        bursts, busy = start, games > first
        while is_any(busy and bursts < until):
            shift = bursts // BURSTS_TO_SHIFT * SHIFT % WORDS
            play_burst(state, leaders, first + shift, others, bursts % POOL, patience)
            lasted = work_left = np.uint32(0)
            for word in range(width):
                lasted |= state[LASTED, word]
                work_left |= state[TO_DEAL, word] | state[OVER, word] ^ _ALL
            if lasted:
                for word in range(width):
                    bits, bit = state[LASTED, word], 0
                    while bits and survivors[0, first + word] < ROOM:
                        if bits & 1:
                            row = survivors[0, first + word] = survivors[0, first + word] + 1
                            survivors[row, first + word] = 32 * (bursts - patience) + bit
                        bits, bit = bits >> 1, bit + 1
            bursts, busy = bursts + 1, work_left != 0
        return bursts if busy else FINISHED

    return play_words
