"""What a back end must do: play games, and sum them up or select among them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from beggar.arguments import MAX_GAMES
from beggar.errors import BeggarError
from beggar.game.goals import Goal
from beggar.game.limits import Limits
from beggar.kernels.arrays import Counts, Packed
from beggar.kernels.outcomes import ENDLESS
from beggar.quest import Quest

if TYPE_CHECKING:
    from beggar.kernels.dealing.streams import Deals
    from beggar.kernels.sieve.layout import Layout
    from beggar.kernels.sieve.words import Sifting
    from beggar.kernels.tally import Counting, Tally


class Selection(NamedTuple):
    """This says which games of a stream a search looks at more closely. Loops always pass."""

    by: str
    threshold: int
    """Finished games that are at least this long count towards their task's overshoot."""
    task_games: int = MAX_GAMES
    """The games of one call are cut into tasks of this many."""
    to_beat: int = -1
    """A finished game passes if it is longer than this."""

    def passes(self, lengths: Counts) -> Any:
        return (lengths > self.to_beat) | (lengths == ENDLESS)

    def overshoots(self, places: Counts, lengths: Counts, games: int) -> Counts:
        """Count, for each task in so many games, those that reach the threshold and by how much."""
        overshoots = np.zeros((-(-games // self.task_games), 2), np.int64)
        reached = (lengths >= self.threshold) & (lengths != ENDLESS)
        tasks, margins = places[reached] // self.task_games, lengths[reached] - self.threshold
        np.add.at(overshoots, tasks, np.column_stack((np.ones_like(margins), margins)))
        return overshoots


class Selected(NamedTuple):
    """These are the games that passed, in order, and the overshoot of each task."""

    indices: Counts
    lengths: Counts
    overshoots: Counts


class Processor(ABC):
    """A processor plays a task's games, on the CPU or on a GPU. All give the same results."""

    name: ClassVar[str]
    limits: ClassVar[Limits]
    goals: ClassVar[Collection[Goal]] = tuple(Goal)

    @property
    def siftings_at_once(self) -> int:
        """Say how many tasks make one call of `sift` worth its cost."""
        return 1

    def check(self, quest: Quest) -> None:
        """Refuse a quest that is beyond the `goals` or the `limits`."""
        part, fix = f"the {self.name} back end", "choose the cpu back end"
        if quest.is_search and quest.goal not in self.goals:
            raise BeggarError(f"{part} cannot search for {quest.goal} games: {fix}")
        self.limits.check(part, quest.rules, quest.players, fix)

    def check_machine(self) -> None:
        """Refuse to start if this machine lacks the hardware."""

    @abstractmethod
    def games_at_once(self, deals: Deals) -> int:
        """Say how many games make one call of `tally` or `select` worth its cost."""

    @abstractmethod
    def tally(self, deals: Deals, counting: Counting, first: int, games: int) -> Tally:
        """Sum up the games from index `first` on."""

    @abstractmethod
    def select(self, deals: Deals, first: int, games: int, selection: Selection) -> Selected:
        """Find those games from index `first` on that pass."""

    @abstractmethod
    def sift(self, layout: Layout, tasks: Sequence[Sifting]) -> Sequence[Packed]:
        """Play tasks of the sieve, and give each one's notes of its survivors."""
