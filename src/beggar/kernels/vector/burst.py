"""What a vector kernel is, and one burst of it: a few steps in every lane between two refills."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from beggar.kernels.rules import KernelRules
from beggar.kernels.vector.lanes import Computed, Lanes
from beggar.kernels.vector.packed import PLAYING

NEW_GAME = 2**32 - 1
"""Any result but `PLAYING` makes a lane begin again."""


@dataclass(frozen=True)
class VectorKernel(ABC):
    """This plays a game in lanes. Its rules are fixed before compiling, so they cost nothing."""

    rules: KernelRules
    start_words: ClassVar[int]
    result_words: ClassVar[int] = 1
    registers: ClassVar[int]
    """This many registers of games take turns, so that one works while another waits."""
    rounds: ClassVar[int]
    """A burst calls `play_on` this many times. Fewer leave finished lanes idle for less time, but
    refill more."""

    @abstractmethod
    def begin(self, start: Sequence[Lanes]) -> Sequence[Lanes]:
        """Give all that a game keeps, from the words of its packed position."""

    @abstractmethod
    def play_on(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        """Play a step or two. That must be harmless in a lane whose game is over."""

    @abstractmethod
    def results(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        """Give the game's result words, of which the last is a packed result."""

    def burst(self, state: Sequence[Lanes], start: Sequence[Lanes], times: int) -> list[Lanes]:
        """Play on, and give the new state: a lane's game as 32-bit words, then its results."""
        playing, fresh = state[-1].equals(PLAYING), self.begin(start)
        words = (playing.choose(old, new) for old, new in zip(state, to_words(fresh), strict=False))
        game = [next(words).widen(next(words)) if like.is_wide else next(words) for like in fresh]
        played = playing.repeat(times, self.play_on, game)
        return [*to_words(played), *self.results(played)]

    @cached_property
    def state_words(self) -> int:
        blank = [Computed(np.zeros(1, np.uint32))] * self.start_words
        return len(to_words(self.begin(blank))) + self.result_words

    @property
    def name(self) -> str:
        return type(self).__name__ + "".join(f"_{rule:d}" for rule in self.rules)


def to_words(game: Sequence[Lanes]) -> list[Lanes]:
    return [word for value in game for word in (value.halves() if value.is_wide else [value])]


def unflatten(game: Sequence[Lanes], *kinds: Any) -> list[Any]:
    """Give a game's values as named tuples of these kinds, one after another."""
    values = iter(game)
    return [kind(*islice(values, len(kind._fields))) for kind in kinds]
