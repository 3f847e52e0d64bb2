"""A back end: a pool that runs tasks, and a processor that plays their games."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np

from beggar.arguments import MAX_GAMES
from beggar.game.goals import demerit
from beggar.game.rules import Rules
from beggar.kernels.arrays import Counts
from beggar.kernels.outcomes import ENDLESS

if TYPE_CHECKING:
    from beggar.kernels.dealing.streams import Deals
    from beggar.kernels.tally import Counting, Tally

Result = TypeVar("Result")
Stop = Callable[[], bool]
Merge = Callable[[Result, Result], None]


def never() -> bool:
    return False


class Pool(Protocol):
    """Threads, or a Dask cluster."""

    def map(
        self,
        work: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        merge: Merge[Result] | None = None,
    ) -> Generator[Result, None, None]:
        """Give `work(*task)` for each task, in order, with a bounded number under way.

        The tasks may never end. Closing the generator drops those not yet given, and a pool that
        is told to stop may end early. Bind what the tasks share into `work`, which travels once.
        With `merge`, which adds a later result to an earlier one, neighbours may come as one.
        """


class Bar(NamedTuple):
    """Which games of a stream a search looks at more closely."""

    goal: str
    by: str
    demerit: int
    """The most that a finished game may have. Loops always pass."""
    early: int = 0
    """So do all games with a lower index than this."""
    task_games: int = MAX_GAMES
    """The games of one call are cut into tasks of this many, each with a tail of its own."""
    floor: int = -1
    """A finished game that is no longer than this may be left out, but for its task's tail. The
    length of a `Paired` deal is taken with the line of play that leads to it."""

    def is_reached_by(self, lengths: Counts) -> Any:
        return (demerit(self.goal, lengths) <= self.demerit) & (lengths != ENDLESS)

    def passes(self, indices: Counts, lengths: Counts) -> Any:
        return self.is_reached_by(lengths) | (lengths == ENDLESS) | (indices < self.early)

    def tails(self, places: Counts, lengths: Counts, games: int) -> Counts:
        """For each task in so many games: how many of these reach the bar, and by how much."""
        tails = np.zeros((-(-games // self.task_games), 2), np.int64)
        reached = self.is_reached_by(lengths)
        tasks, excess = (
            places[reached] // self.task_games,
            self.demerit - demerit(self.goal, lengths[reached]),
        )
        np.add.at(tails, tasks, np.column_stack((np.ones_like(excess), excess)))
        return tails


class Sifted(NamedTuple):
    """The games that passed a bar, in order, and `Bar.tails`."""

    indices: Counts
    lengths: Counts
    tails: Counts


class Processor(ABC):
    """The CPU or a GPU, wherever a task runs. All give the same results."""

    def check_game(self, rules: Rules, players: int) -> None:
        """Refuse games that this cannot play."""

    def check_search(self, goal: str, strategy: str, streamed: bool) -> None:
        """Refuse a search that this cannot run. A `streamed` one plays through `sift`."""

    def check_machine(self) -> None:
        """Refuse to start if this machine lacks the hardware."""

    @abstractmethod
    def games_at_once(self, deals: Deals) -> int:
        """How many games make one call of `tally` or `sift` worth its cost."""

    @abstractmethod
    def tally(self, deals: Deals, counting: Counting, first: int, games: int) -> Tally:
        """Sum up the games from index `first` on."""

    @abstractmethod
    def sift(self, deals: Deals, first: int, games: int, bar: Bar) -> Sifted:
        """Those games from index `first` on that pass a bar."""


class Backend(NamedTuple):
    pool: Pool
    processor: Processor
