"""What a user asks of a long job."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from beggar.errors import BeggarError, quoted
from beggar.game.goals import Goal, get_goal, get_measure
from beggar.game.rules import Rules, get_rules

DEFAULT_KEEP = 100
_RETIRED_STRATEGIES, _RETIRED_OPTIONS = {"both-ways", "climb"}, {"one_in"}
"""Stores may hold runs that used these."""


@dataclass(frozen=True)
class Quest:
    """A quest holds all that decides the result of a search or a measurement, but for its size."""

    goal: Goal
    """A measurement has no goal of its own, and lists its longest game first."""
    rules: Rules
    players: int
    by: str = "cards"
    keep: int = 0
    """A search keeps this many finds, so a task need not offer more."""
    seed: int = 0
    backend: str = field(default="cpu", compare=False)
    job: Literal["search", "simulate", "enumerate"] = "search"
    strategy: str = ""
    version: int = 1
    """This is the strategy's `version`."""
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """These are the strategy's options, as JSON values."""
    odds: bool = False
    """A measurement also counts player 1's wins by the cards dealt."""

    def __post_init__(self) -> None:
        if self.odds not in (True, False):
            raise BeggarError(f"odds is True or False, not {quoted(self.odds)}")
        vars(self).update(
            goal=get_goal(self.goal),
            players=len(self.hand_sizes),
            by=get_measure(self.by),
            odds=bool(self.odds),
        )

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return self.rules.deck.hand_sizes(self.players)

    @property
    def is_search(self) -> bool:
        return self.job == "search"

    @property
    def purpose(self) -> str:
        """Give the goal of a search, or the job of a measurement."""
        return self.goal.value if self.is_search else self.job

    @property
    def title(self) -> str:
        """Give the words that follow `beggar` in its command."""
        return f"search {self.goal}" if self.is_search else self.job

    @property
    def seed_used(self) -> int | None:
        """Give the seed, or None for an enumeration, which shuffles nothing."""
        return None if self.job == "enumerate" else self.seed

    @property
    def is_retired(self) -> bool:
        """Tell whether only an earlier release has its strategy, or one of its options."""
        return self.strategy in _RETIRED_STRATEGIES or not _RETIRED_OPTIONS.isdisjoint(self.options)

    def without_strategy(self) -> Quest:
        return replace(self, strategy="", version=1, options={})

    def resuming_command(self) -> str:
        """Give the command that carries a stored run on or, if it is retired, takes its place."""
        return (self.without_strategy() if self.is_retired else self).command()

    def compares_with(self, other: Quest) -> bool:
        """Tell whether the finds of both belong in one ranking."""
        shared = ("purpose", "rules", "players", "by")
        return all(getattr(self, name) == getattr(other, name) for name in shared)

    def is_like(self, other: Quest) -> bool:
        """Tell whether they differ at most in their seeds and in the version of their strategy."""
        return replace(self, seed=other.seed, version=other.version) == other

    def command(self, games: int | None = None) -> str:
        """Give the command line for this quest, which stops after `games` if they are given."""
        rules, shuffles = str(self.rules), self.seed_used is not None
        usual_deck = shuffles and get_rules(rules).deck == self.rules.deck
        values = {
            "rules": None if rules == "standard" else rules,
            "deck": None if usual_deck else self.rules.deck.as_typed,
            "players": None if self.players == 2 else self.players,
            "by": None if self.by == "cards" else self.by,
            "odds": self.odds or None,
            "strategy": self.strategy or None,
            **{flag_name(name): value for name, value in self.options.items()},
            "keep": None if self.keep in (0, DEFAULT_KEEP) else self.keep,
            "seed": self.seed_used,
            "games": games if shuffles and games else None,
        }
        flags = (
            f"--{flag}" if value is True else f"--{flag} {shlex.quote(str(value))}"
            for flag, value in values.items()
            if value is not None and value is not False
        )
        return " ".join(["beggar", self.title, *flags])


def flag_name(option: str) -> str:
    """Spell a strategy's option as the command line does. Python cannot call one `from`."""
    return "from" if option == "around" else option.replace("_", "-")


def option_name(flag: str) -> str:
    return "around" if flag == "from" else flag.replace("-", "_")
