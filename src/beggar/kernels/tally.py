"""Summaries of many games, which merge in any grouping to the same total."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from beggar.kernels.arrays import Counts
from beggar.kernels.jit import kernel
from beggar.kernels.outcomes import LOOP, Outcomes

MAX_LISTED_LOOPS = 100_000


class Extreme(NamedTuple):
    """The shortest or the longest game."""

    cards: int
    game: int


@dataclass
class Tally:
    """Games are known by their index. Ties for shortest and longest go to the lowest."""

    wins: Counts
    """Loops first, then the wins of each seat."""
    histogram: Counts = field(default_factory=lambda: np.zeros(0, np.int64))
    """Finished games by their cards, up to the longest."""
    tricks: int = 0
    shortest: Extreme | None = None
    longest: Extreme | None = None
    loops: list[int] = field(default_factory=list)
    """The first indices that loop."""

    @classmethod
    def empty(cls, players: int) -> Tally:
        return cls(np.zeros(players + 1, np.int64))

    @classmethod
    def of(cls, outcomes: Outcomes, first: int, players: int) -> Tally:
        """Sum up the cards, tricks and winners of the games from index `first` on."""
        tally = cls.empty(players)
        histogram, tally.tricks, shortest, longest = _count(outcomes, tally.wins)
        if shortest >= 0:
            tally.histogram = histogram
            tally.shortest = Extreme(int(outcomes.cards[shortest]), first + shortest)
            tally.longest = Extreme(int(outcomes.cards[longest]), first + longest)
        if tally.wins[LOOP]:
            tally.loops = [first + int(game) for game in np.flatnonzero(outcomes.winner == LOOP)]
        return tally

    @property
    def games(self) -> int:
        return int(self.wins.sum())

    def add(self, later: Tally) -> None:
        """Take in other games, whose loops must have higher indices."""
        shorter, longer = sorted((self.histogram, later.histogram), key=len)
        self.histogram = longer.copy()
        self.histogram[: len(shorter)] += shorter
        self.wins = self.wins + later.wins
        self.tricks += later.tricks
        ends = [end for one in (self, later) for end in (one.shortest, one.longest) if end]
        self.shortest = min(ends, default=None)
        self.longest = min(ends, key=lambda end: (-end.cards, end.game), default=None)
        self.loops += later.loops[: MAX_LISTED_LOOPS - len(self.loops)]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"wins": self.wins.tolist(), "histogram": self.histogram.tolist()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Tally:
        arrays: dict[str, Any] = {
            name: np.array(saved[name], np.int64) for name in ("wins", "histogram")
        }
        ends: dict[str, Any] = {
            name: saved[name] and Extreme(*saved[name]) for name in ("shortest", "longest")
        }
        return cls(**saved | arrays | ends)


@kernel
def _count(outcomes: Outcomes, wins: Counts) -> tuple[Counts, int, int, int]:
    fewest, most, shortest, longest = 2**62, -1, -1, -1
    for game in range(len(outcomes.cards)):
        cards = outcomes.cards[game]
        if (cards < fewest or cards > most) and outcomes.winner[game] != LOOP:
            if cards < fewest:
                fewest, shortest = cards, game
            if cards > most:
                most, longest = cards, game
    histogram = np.zeros(most + 1, np.int64)
    tricks = 0
    for game in range(len(outcomes.cards)):
        wins[np.uint64(outcomes.winner[game])] += 1
        if outcomes.winner[game] != LOOP:
            histogram[np.uint64(outcomes.cards[game])] += 1
            tricks += outcomes.tricks[game]
    return histogram, int(tricks), shortest, longest
