"""What a strategy is. Subclass `Strategy` and pass an instance to `search` to use your own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from beggar.backends.base import Processor
from beggar.game.deal import Deal
from beggar.game.goals import Goal
from beggar.game.rules import Rules

State: TypeAlias = dict[str, Any]
"""What a strategy has learnt: JSON values and NumPy arrays, so that a store can keep it."""


@dataclass(frozen=True)
class Quest:
    """What is being searched for."""

    goal: Goal
    rules: Rules
    players: int
    by: str
    keep: int
    """How many finds are kept, so a task need not offer more."""
    seed: int
    backend: str = "cpu"

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return self.rules.deck.hand_sizes(self.players)


def processor_of(quest: Quest) -> Processor:
    from beggar.backends.choice import PROCESSORS  # loads Numba, which reading a store need not

    return PROCESSORS[quest.backend]


class Share(NamedTuple):
    """A task, and how many of its games the budget allows."""

    task: int
    games: int


class Candidate(NamedTuple):
    """A deal worth a look. The reference engine replays it before it counts."""

    deal: Deal
    length: int | None
    """Its cards or tricks, as the quest ranks them; None if it loops."""


@dataclass
class Harvest:
    """What one task found."""

    candidates: list[Candidate]
    lesson: Any = None
    """For `Strategy.learn`."""
    mean: float | None = None
    """The mean length, to plot beside the best."""
    tail: tuple[int, int] = field(default=(0, 0))
    """How many fair games passed a fixed length, and by how much in all."""


@dataclass(frozen=True)
class Strategy(ABC):
    """A way of searching, cut into numbered tasks. Its dataclass fields are its options.

    A task's result must depend on nothing but its arguments: draw random numbers from
    `quest.seed` and the task's number. Then threads, a cluster and a resumed run all agree.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it whenever the same seed would give other finds."""
    goals: ClassVar[tuple[str, ...]] = ("longest", "shortest")
    round_tasks: ClassVar[int | None] = None
    """How many tasks share a state before `learn` is called; None if it never is."""

    @classmethod
    def for_goal(cls, goal: str, **options: Any) -> Self:
        """With these options, and for the rest the defaults that suit the goal."""
        return cls(**options)

    @property
    def options(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def start(self, quest: Quest) -> State:
        """The state before the first task. Raise `BeggarError` if the quest does not suit."""
        return {}

    @abstractmethod
    def task_games(self, quest: Quest, task: int) -> int:
        """How many games a task plays in full."""

    @abstractmethod
    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        """Play the first `games` games of a task, leaving `state` unchanged."""

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        """The state for the next round, from this round's lessons in the order of their tasks."""
        return state

    def is_done(self, quest: Quest, state: State) -> bool:
        """Whether nothing is left to try, which ends the search. Asked between rounds."""
        return False

    # The rest lets a strategy hand its games to the back end. Yours need not know of it.

    def check_backend(self, quest: Quest) -> None:
        processor_of(quest).check_search(quest.goal, self.name, streamed=False)

    def tasks_at_once(self, quest: Quest) -> int:
        """How many tasks `work_through` is given."""
        return 1

    def work_through(
        self, quest: Quest, state: State, shares: Sequence[Share], floor: int = -1
    ) -> list[Harvest]:
        """What `work` gives for each of some tasks in a row, less any finds up to `floor` long."""
        return [self.work(quest, state, *share) for share in shares]


def full_name(name: str, version: int) -> str:
    """A strategy as a command names it."""
    return name if version == 1 else f"{name}@{version}"
