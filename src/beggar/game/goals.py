"""What a search can be for, and which of two games is the better find."""

from typing import Any, TypeVar

from beggar.game.engine import Game

GOALS = ("longest", "shortest", "infinite")
MEASURES = ("cards", "tricks")

Lengths = TypeVar("Lengths", bound=Any)
"""One length, or an array of them."""


def length_of(game: Game, by: str) -> int:
    """What a game is ranked by: its cards or tricks, or for a loop those of its period."""
    length: int = getattr(game.period or game, by)
    return length


def demerit(goal: str, length: Lengths) -> Lengths:
    """Lower is better, whatever the goal."""
    signed: Lengths = length if goal == "shortest" else -length
    return signed
