"""What a strategy is. Subclass `Strategy` and pass an instance to `search` to use your own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

from beggar.game.limits import Limits
from beggar.game.rules import HOUSE_RULES
from beggar.quest import Quest
from beggar.runs import Candidate, State


class Task(NamedTuple):
    """A task has a number, and plays as many of its games as the budget allows."""

    number: int
    games: int


@dataclass
class Harvest:
    """A harvest is what one task found."""

    candidates: list[Candidate]
    lesson: Any = None
    """`Strategy.learn` gets this. Unless it is made as a `State` is, a store redoes the round."""
    mean: float | None = None
    """A plot shows this mean length beside the best."""
    overshoot: tuple[int, int] = (0, 0)
    """This many fair games passed a fixed length, and by this much in all."""


@dataclass(frozen=True)
class Strategy(ABC):
    """A strategy is a way of searching, cut into numbered tasks. Its fields are its options.

    A task's result must depend on nothing but its arguments: draw random numbers from
    `quest.seed` and the task's number. Then threads, a cluster and a resumed run all agree.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it whenever the same seed would give other finds. A store then begins a new run."""
    goals: ClassVar[tuple[str, ...]] = ("longest", "shortest")
    limits: ClassVar[Limits] = Limits(HOUSE_RULES)
    """It takes these games. The default is all that the reference engine plays."""
    backends: ClassVar[tuple[str, ...]] = ("cpu",)
    round_tasks: ClassVar[int | None] = None
    """This many tasks share a state before `learn` is called. With None it never is."""

    @classmethod
    def takes(cls, quest: Quest) -> bool:
        return quest.goal in cls.goals and cls.limits.allow(quest.rules, quest.players)

    @classmethod
    def for_goal(cls, goal: str, **options: Any) -> Self:
        """Make one with these options, and for the rest the defaults that suit the goal."""
        return cls(**options)

    @property
    def options(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def version_for(self, quest: Quest) -> int:
        """Give the `version`, which may have been raised for only some decks."""
        return self.version

    def starts(self, quest: Quest) -> tuple[int, str] | None:
        """Say how many different games it can start from, and what to use once those are played."""
        return None

    def start(self, quest: Quest) -> State:
        """Give the state before the first task. Raise `BeggarError` if the quest does not suit."""
        return {}

    @abstractmethod
    def task_games(self, quest: Quest, task: int) -> int:
        """Say how many games a task plays in full."""

    @abstractmethod
    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        """Play the first `games` games of a task, leaving `state` unchanged."""

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        """Give the next round's state, from this round's lessons in the order of their tasks."""
        return state

    def is_done(self, quest: Quest, state: State) -> bool:
        """Tell, between two rounds, whether nothing is left to try. That ends the search."""
        return False

    def at_least(self, quest: Quest, state: State) -> int:
        """Give a length that, as this state shows, no game is shorter than."""
        return 0

    # The rest lets a strategy hand many tasks to a GPU at once. Yours need not know of it.

    def tasks_at_once(self, quest: Quest) -> int:
        """Say how many tasks `work_through` is given."""
        return 1

    def work_through(
        self, quest: Quest, state: State, tasks: Sequence[Task], to_beat: int = -1
    ) -> list[Harvest]:
        """Do some tasks in a row. Finds that are no longer than `to_beat` may be left out."""
        return [self.work(quest, state, *task) for task in tasks]
