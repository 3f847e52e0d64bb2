"""What a search can be for, and which of two games is the better find."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, TypeVar

from beggar.arguments import get_choice
from beggar.game.engine import Game

MEASURES = ("cards", "tricks")

Lengths = TypeVar("Lengths", bound=Any)
"""This is one length, or an array of them."""


class Goal(StrEnum):
    """A goal equals its name, and carries all that the rest of the code may ask about it."""

    LONGEST = "longest", "longest game", True, False
    SHORTEST = "shortest", "shortest game", False, False
    INFINITE = "infinite", "longest period", True, True

    best_is: str
    """These words name its best find."""
    longer_is_better: bool
    endless: bool
    """It wants games that loop, and ranks them by their period."""

    def __new__(cls, name: str, best_is: str, longer_is_better: bool, endless: bool) -> Goal:
        goal = str.__new__(cls, name)
        goal._value_, goal.best_is = name, best_is
        goal.longer_is_better, goal.endless = longer_is_better, endless
        return goal

    @property
    def hunts_the_tail(self) -> bool:
        """Tell whether it wants the rare long games that end, which get rarer at a steady rate."""
        return self.longer_is_better and not self.endless

    def sort_key(self, length: Lengths) -> Lengths:
        """Give a number that sorts the better length first. Applied twice, it gives the length."""
        key: Lengths = -length if self.longer_is_better else length
        return key

    def beats(self, length: int, other: int) -> bool:
        return self.sort_key(length) < self.sort_key(other)


GOALS = {goal.value: goal for goal in Goal}


def get_goal(name: object) -> Goal:
    return GOALS[get_choice(name, GOALS, "cannot search for")]


def get_measure(name: object) -> str:
    return get_choice(name, MEASURES, "cannot measure by")


def length_of(game: Game, by: str) -> int:
    """Give what a game is ranked by: its cards or tricks, or for a loop those of its period."""
    length: int = getattr(game.period or game, by)
    return length
