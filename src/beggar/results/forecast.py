"""Who wins from a table and how long that takes, in figures and in words.

In words a number has two figures at most, and its step is no finer than twice its standard error.
"""

import math
from dataclasses import dataclass
from itertools import accumulate, count
from typing import Any, NamedTuple

from beggar.arguments import real_number
from beggar.errors import BeggarError, quoted
from beggar.formats.wording import counted
from beggar.game.rules import Rules
from beggar.game.unseen import SeenTable

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)
FEW_GAMES = 100
"""With fewer games than this, a percentage or "one in 20" would say more than is known."""
HALF, MOST = 0.5, 0.95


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


def chance_in_words(result: Forecast, seat: int) -> str:
    """Give the chance of a seat, counted from 0."""
    if not result.table.hands[seat].cards:
        return "out"
    if not result.finished:
        return "no win"
    if result.is_certain:
        return "wins" if result.wins[seat] else "loses"
    return _share(result.wins[seat], result.finished)


def _share(some: int, games: int) -> str:
    if games < FEW_GAMES:
        return f"{some} of {games}"
    # This is twice the standard error of an even chance, which no other exceeds.
    percent, margin = 100 * some / games, 100 / math.sqrt(games)
    step = next(step for step in (0.1, 1, 5, 10) if step >= max(margin, percent >= 10))
    rounded = round(percent / step) * step
    # No sample shows that a thing is impossible.
    if not 0 < rounded < 100:
        return f"over {100 - step:g}%" if rounded else f"under {step:g}%"
    return f"{'about ' if step > 1 else ''}{rounded:g}%"


def time_within(result: Forecast, share: float) -> tuple[int, str]:
    """Give the time in which a share of the games are over, as a number and its unit."""
    spread = 2 * math.sqrt(share * (1 - share) / result.finished)
    shares = (max(share - spread, 0), share, min(share + spread, 1))
    low, seconds, high = ((result.quantile(each) or 0) * result.pace for each in shares)
    unit, size = ("second", 1) if seconds < 60 else ("minute", 60)
    number, margin = seconds / size, (high - low) / 2 / size
    steps = (first * 10**power for power in count() for first in (1, 5))
    step = next(step for step in steps if step >= max(min(margin, number / 2), number / 100))
    return max(round(number / step), 1) * step, unit


def has_one_in_20(result: Forecast) -> bool:
    """Tell whether the games are many enough, and varied enough, to say what one in 20 outlasts."""
    return (
        result.finished >= FEW_GAMES
        and result.quantile(MOST) != result.quantile(0.975)
        and time_within(result, MOST) != time_within(result, HALF)
    )


def how_long(result: Forecast) -> str:
    """Say in a sentence or two when it will be over."""
    if not result.finished:
        return "Nobody wins: " + ("this game goes on." if result.is_certain else "no game ended.")
    half, unit = time_within(result, HALF)
    if result.is_certain:
        cards = counted(min(result.histogram), "card")
        return f"It is over in {counted(half, unit)}, after {cards}."
    games = "those that end" if result.loops else "such games"
    said = f"Half of {games} are over in {counted(half, unit)}"
    if has_one_in_20(result):
        most, its_unit = time_within(result, MOST)
        length = f"{most:,}" if its_unit == unit else counted(most, its_unit)
        said += f", and one in 20 lasts over {length}"
    if result.loops:
        endless = _share(result.loops, result.games)
        return f"Of such games, {endless} never end; the chances are for the rest. {said}."
    return f"{said}."


def pace_in_words(result: Forecast) -> str:
    return f"{result.pace:g} second{'' if result.pace == 1 else 's'} a card"
