"""How long many games lasted."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from beggar.arguments import real_number
from beggar.errors import BeggarError
from beggar.game.engine import Game
from beggar.game.rules import Rules

QUANTILES = (0.5, 0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999)
_TAIL_SHARE, _TAIL_GAMES = 0.01, 100


class Tail(NamedTuple):
    """An exponential fit: a `share` of games reach `start` cards, and e times fewer for each
    further `decay` cards."""

    start: int
    share: float
    decay: float

    def chance(self, cards: float) -> float:
        """That one game lasts at least this long."""
        return self.share * math.exp(-max(cards - self.start, 0) / self.decay)


def fit_decay(games: int, excess: int) -> float | None:
    """The likeliest decay, given how far in all some games ran past a starting length."""
    return 1 / math.log1p(games / excess) if excess > 0 else None


@dataclass(frozen=True)
class Distribution:
    """The result of `simulate` or `enumerate_deals`. Lengths are of finished games, in cards."""

    rules: Rules
    players: int
    seed: int | None
    """None when the deals were enumerated."""
    games: int
    loops: int
    histogram: dict[int, int] = field(repr=False)
    """Games by length, shortest first."""
    wins: tuple[int, ...]
    tricks: int
    """In all finished games together."""
    shortest: Game | None
    longest: Game | None
    infinite: tuple[Game, ...] = field(repr=False)
    """Looping deals: the first 10 of a simulation, or the first 100,000 of an enumeration."""
    seconds: float = field(compare=False)

    @property
    def finished(self) -> int:
        return self.games - self.loops

    def _power_sum(self, power: int) -> int:
        return sum(cards**power * games for cards, games in self.histogram.items())

    @property
    def mean(self) -> float | None:
        return self._power_sum(1) / self.finished if self.finished else None

    @property
    def mean_tricks(self) -> float | None:
        return self.tricks / self.finished if self.finished else None

    @property
    def standard_error(self) -> float | None:
        """Of the mean. None where there is no sample: an enumeration, or under two games."""
        n = self.finished
        if self.seed is None or n < 2:
            return None
        return math.sqrt((n * self._power_sum(2) - self._power_sum(1) ** 2) / (n * n * (n - 1)))

    @property
    def median(self) -> int | None:
        return self.quantile(0.5)

    def quantile(self, share: float) -> int | None:
        """The fewest cards within which this share of games have ended."""
        if not 0 <= real_number(share) <= 1:
            raise BeggarError(f"a quantile takes a share from 0 to 1, not {share}")
        needed = Fraction(str(float(share))) * self.finished
        ended = zip(self.histogram, accumulate(self.histogram.values()), strict=True)
        return next((cards for cards, games in ended if games >= needed), None)

    @property
    def quantiles(self) -> dict[float, int | None]:
        """The median, and the tail quantiles that this many games can show."""
        shown = (
            share for share in QUANTILES if share == 0.5 or round((1 - share) * self.finished) >= 1
        )
        return {share: self.quantile(share) for share in shown}

    @property
    def tail(self) -> Tail | None:
        """Fitted to the longest hundredth of the games, or the longest 100 if that is more."""
        if self.finished < 2 * _TAIL_GAMES:
            return None
        start = self.quantile(1 - max(_TAIL_SHARE, _TAIL_GAMES / self.finished)) or 0
        beyond = {cards - start: n for cards, n in self.histogram.items() if cards >= start}
        games = sum(beyond.values())
        decay = fit_decay(games, sum(excess * n for excess, n in beyond.items()))
        return Tail(start, games / self.games, decay) if decay else None

    def to_json(self) -> dict[str, Any]:
        """The result as `beggar simulate --json` prints it."""
        tail = self.tail
        return {
            "rules": self.rules.name,
            "deck": str(self.rules.deck),
            "players": self.players,
            "seed": self.seed,
            "games": self.games,
            "loops": self.loops,
            "mean": self.mean,
            "standard_error": self.standard_error,
            "median": self.median,
            "quantiles": {str(share): cards for share, cards in self.quantiles.items()},
            "mean_tricks": self.mean_tricks,
            "wins": list(self.wins),
            "tail": tail._asdict() if tail else None,
            "shortest": self.shortest.to_json(self.seed) if self.shortest else None,
            "longest": self.longest.to_json(self.seed) if self.longest else None,
            "infinite": [game.to_json(self.seed) for game in self.infinite],
            "histogram": {str(cards): games for cards, games in self.histogram.items()},
            "seconds": self.seconds,
        }
