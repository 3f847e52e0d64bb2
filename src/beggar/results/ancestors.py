"""What playing a game backwards gives."""

from dataclasses import dataclass
from typing import Any

from beggar.formats.game_json import outcome_json
from beggar.game.engine import Game


@dataclass(frozen=True)
class Ancestors:
    """This is the result of `ancestors`."""

    game: Game
    found: list[Game]
    """The longest come first."""
    positions: int
    """This many were searched."""
    complete: bool

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar ancestors --json` prints it."""
        return outcome_json(self.game) | {
            "deals": [outcome_json(game) for game in self.found],
            "positions": self.positions,
            "complete": self.complete,
        }
