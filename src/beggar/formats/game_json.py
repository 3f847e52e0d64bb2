"""A game as JSON, with what the register knows of it."""

from typing import Any

from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.records import published_as


def describe(game: Game, seed: int | None = None) -> dict[str, Any]:
    """Its result, the published game that it merges with and, for a loop, its cycle."""
    record = published_as(game)
    return game.to_json(seed) | {
        "published": record.credit if record else None,
        "cycle": str(identity(game)) if game.period else None,
    }
