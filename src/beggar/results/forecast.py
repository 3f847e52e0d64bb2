"""Who wins from a table, and how long that takes."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from beggar.arguments import real_number
from beggar.errors import BeggarError, quoted
from beggar.formats.wording import counted
from beggar.game.rules import Rules
from beggar.game.unseen import SeenTable

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)


class Minutes(NamedTuple):
    mean: float | None
    median: float | None


@dataclass(frozen=True, repr=False)
class Forecast:
    """`forecast` gives this. Chances and lengths are of the games that end."""

    table: SeenTable
    rules: Rules
    names: tuple[str, ...]
    scoop: bool
    pace: float
    """A card takes this many seconds."""
    seed: int | None
    """This is None where nothing was left to chance, so that one game told all."""
    wins: tuple[int, ...]
    loops: int
    """This many games never end, or are undecided."""
    histogram: dict[int, int]
    """This counts games by the cards still to be played, the shortest first."""

    def __repr__(self) -> str:
        return f"<Forecast {self.table}: {self.rules}, {counted(self.games, 'game')}>"

    @property
    def is_certain(self) -> bool:
        return self.seed is None

    @property
    def finished(self) -> int:
        return sum(self.wins)

    @property
    def games(self) -> int:
        return self.finished + self.loops

    @property
    def chances(self) -> tuple[float, ...]:
        """Give each seat's share of the wins."""
        return tuple(wins / (self.finished or 1) for wins in self.wins)

    @property
    def mean(self) -> float | None:
        """Give the cards still to be played, on average."""
        cards = sum(length * games for length, games in self.histogram.items())
        return cards / self.finished if self.finished else None

    def quantile(self, share: float) -> int | None:
        """Give the fewest cards within which this `share` of the games are over."""
        if not 0 <= real_number(share) <= 1:
            raise BeggarError(f"a share is a number from 0 to 1, not {quoted(share)}")
        over = zip(self.histogram, accumulate(self.histogram.values()), strict=True)
        return next((n for n, games in over if games / self.finished >= float(share)), None)

    @property
    def minutes(self) -> Minutes:
        lengths = (self.mean, self.quantile(0.5))
        return Minutes(*(None if n is None else n * self.pace / 60 for n in lengths))

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar forecast --json` prints it."""
        return {
            "table": str(self.table),
            "rules": str(self.rules),
            "deck": str(self.rules.deck),
            "players": len(self.names),
            "names": list(self.names),
            "leader": self.table.leader,
            "scoop": self.scoop,
            "pace": self.pace,
            "seed": self.seed,
            "games": self.games,
            "loops": self.loops,
            "wins": list(self.wins),
            "chances": list(self.chances),
            "mean": self.mean,
            "quantiles": {str(share): self.quantile(share) for share in QUANTILES},
            "minutes": self.minutes._asdict(),
        }
