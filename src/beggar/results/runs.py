"""What a search was asked, how far it has come and what it has found."""

from __future__ import annotations

import shlex
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple

from beggar.game.engine import Game
from beggar.game.rules import PRESETS, Deck, Rules
from beggar.strategies.base import full_name

Kind = Literal["found", "loop", "cycle"]
"""What the search was for; a loop met on the way; a position on a cycle."""


@dataclass(frozen=True)
class Settings:
    """Everything but the seed that decides a search's result for a number of games."""

    goal: str
    rules: Rules
    players: int
    by: str = "cards"
    keep: int = 0
    strategy: str = ""
    version: int = 1
    """Of the strategy. It rises whenever the same seed would give other finds."""
    options: dict[str, Any] = field(default_factory=dict)
    """The strategy's own, by the names of their flags."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"rules": asdict(self.rules) | {"deck": str(self.rules.deck)}}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Settings:
        rules = Rules(**saved["rules"] | {"deck": Deck.parse(saved["rules"]["deck"])})
        return replace(cls(**saved), rules=rules)

    def command(self, seed: int | None = None, games: int | None = None) -> str:
        """The command line for this search."""
        preset = PRESETS.get(self.rules.name)
        searching = self.goal != "enumerate"
        flags = {
            "rules": self.rules.name if self.rules.name != "standard" else None,
            "deck": None
            if searching and preset and preset.deck == self.rules.deck
            else self.rules.deck,
            "players": self.players if self.players != 2 else None,
            "by": self.by if self.by != "cards" else None,
            "strategy": full_name(self.strategy, self.version) or None,
            **self.options,
            "keep": self.keep if self.keep not in (0, DEFAULT_KEEP) else None,
            "seed": seed,
            "games": games if searching and games else None,
        }
        given = (
            f"--{flag} {shlex.quote(str(value))}"
            for flag, value in flags.items()
            if value is not None
        )
        return " ".join(["beggar search" if searching else "beggar", self.goal, *given])


DEFAULT_KEEP = 100


class Find(NamedTuple):
    """A deal as the reference engine played it."""

    game: Game
    games: int
    """How many games the search takes to find it."""
    kind: Kind = "found"


class Milestone(NamedTuple):
    """A point on a search's way."""

    games: int
    seconds: float
    best: int | None
    """The best so far, in cards or tricks. For endless games, the longest period."""
    generation: int | None = None
    """The round, from 0, of a strategy that learns."""
    mean: float | None = None
    """Of that generation, where the strategy reports one."""


@dataclass
class Run:
    """One search with one seed, over its whole life."""

    settings: Settings
    seed: int | None
    games: int = 0
    seconds: float = 0.0
    finds: list[Find] = field(default_factory=list)
    history: list[Milestone] = field(default_factory=list)
    checkpoint: dict[str, Any] = field(default_factory=dict)
    """Whatever resuming needs, as JSON values and NumPy arrays."""

    def keep_games(self, *games: Game | None) -> None:
        self.finds = [
            Find(game, self.games, "loop" if game.period else "found")
            for game in dict.fromkeys(games)
            if game
        ]

    def command_for(self, find: Find) -> str:
        return self.settings.command(self.seed, find.games)
