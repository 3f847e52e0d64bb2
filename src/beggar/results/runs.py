"""What a search was asked, how far it has come and what it has found."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from beggar.errors import BeggarError, quoted
from beggar.game.deal import Deal
from beggar.game.engine import Game, replay
from beggar.game.goals import GOALS, MEASURES, demerit, length_of
from beggar.game.rules import Deck, Rules, get_rules
from beggar.strategies.base import full_name

Kind = Literal["found", "loop", "cycle"]
"""What the search was for; a loop met on the way; a position on a cycle."""
KINDS: tuple[Kind, ...] = get_args(Kind)

DEFAULT_KEEP = 100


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
        settings = replace(cls(**saved), rules=rules)
        if settings.goal not in (*GOALS, "simulate", "enumerate") or settings.by not in MEASURES:
            raise ValueError("its goal or ranking is unknown")
        return settings

    @property
    def contest(self) -> tuple[object, ...]:
        """The finds of two runs compare if this is the same."""
        return self.goal, replace(self.rules, name=""), self.players, self.by

    def is_like(self, other: Settings) -> bool:
        """Whether they are the same but for what the rules are called."""
        return self.contest == other.contest and replace(self, rules=other.rules) == other

    def command(self, seed: int | None = None, games: int | None = None) -> str:
        """The command line for this search."""
        rules = str(self.rules)
        sampling = self.goal != "enumerate"
        flags = {
            "rules": rules if rules != "standard" else None,
            "deck": None
            if sampling and get_rules(rules).deck == self.rules.deck
            else self.rules.deck,
            "players": self.players if self.players != 2 else None,
            "by": self.by if self.by != "cards" else None,
            "strategy": full_name(self.strategy, self.version) or None,
            **self.options,
            "keep": self.keep if self.keep not in (0, DEFAULT_KEEP) else None,
            "seed": seed,
            "games": games if sampling and games else None,
        }
        given = (
            f"--{flag}" if value is True else f"--{flag} {shlex.quote(str(value))}"
            for flag, value in flags.items()
            if value is not None
        )
        return " ".join(["beggar search" if self.goal in GOALS else "beggar", self.goal, *given])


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


class Best(NamedTuple):
    """A moment at which a search's first find became a better one."""

    length: int
    games: int
    seconds: float
    date: str | None


def now() -> str:
    """In ISO 8601 and UTC, so that dates from any machine sort as text."""
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Run:
    """One search or measurement with one seed, over its whole life. Format 1 kept no dates."""

    settings: Settings
    seed: int | None
    games: int = 0
    seconds: float = 0.0
    finds: list[Find] = field(default_factory=list)
    """Those of each kind together, best first."""
    history: list[Milestone] = field(default_factory=list)
    bests: list[Best] = field(default_factory=list)
    tail: tuple[int, int] = (0, 0)
    """The sum of each `Harvest.tail`."""
    checkpoint: dict[str, Any] = field(default_factory=dict)
    """Whatever resuming needs, as JSON values and NumPy arrays."""
    started: str | None = field(default_factory=now)
    saved: str | None = None

    def is_copy_of(self, other: Run) -> bool:
        """Whether this is the same run, however far each has come."""
        return self.seed == other.seed and self.settings.is_like(other.settings)

    def command_for(self, find: Find) -> str:
        return self.settings.command(self.seed, find.games)

    def known_bests(self) -> list[Best]:
        """Format 1 kept none, so there they are made out from the finds, at an even pace."""
        if self.bests or self.settings.goal not in GOALS:
            return self.bests
        found = (find for find in self.finds if find.kind == "found")
        pace = self.seconds / max(self.games, 1)
        candidates = [
            Best(length_of(game, self.settings.by), games, games * pace, None)
            for game, games, _ in sorted(found, key=lambda find: find.games)
        ]
        return improving(self.settings.goal, candidates)


def improving(goal: str, candidates: list[Best]) -> list[Best]:
    """Those that beat all before them."""
    bests: list[Best] = []
    for best in candidates:
        if not bests or demerit(goal, best.length) < demerit(goal, bests[-1].length):
            bests.append(best)
    return bests


class SavedFind(NamedTuple):
    """What a store says of a find."""

    kind: Kind
    deal: str
    cards: int
    tricks: int
    games: int

    @classmethod
    def of(cls, find: Find) -> SavedFind:
        game = find.game
        return cls(find.kind, str(game.deal), game.cards, game.tricks, find.games)


@dataclass
class SavedRun:
    """A run whose finds are yet to be replayed, which for many or long ones takes a while."""

    run: Run
    finds: list[SavedFind] = field(default_factory=list)
    store: str = ""

    def replay(self, most: int | None = None) -> Iterator[Find]:
        """The finds, or the best so many of each kind, as the reference engine plays them."""
        rules = self.run.settings.rules
        for kind in KINDS:
            for find in islice((find for find in self.finds if find.kind == kind), most):
                try:
                    game = replay(Deal.of(find.deal), rules, cards=find.cards, tricks=find.tricks)
                except (BeggarError, RuntimeError) as error:
                    raise damaged(self.store, error) from None
                yield Find(game, find.games, kind)

    def replayed(self, most: int | None = None) -> Run:
        return replace(self.run, finds=list(self.replay(most)))


def damaged(store: str, sign: Exception) -> BeggarError:
    return BeggarError(
        f"the store {store} is damaged ({quoted(sign, 120)}): restore a copy, or name another file"
    )
