"""Counts as shares of some games, with their intervals: any count, and player 1's odds."""

import math
from typing import Any, NamedTuple, TypeAlias

from beggar.game.rules import ORDINARY, PENALTY, Deck
from beggar.kernels.arrays import Counts

Z_95 = 1.96
"""A 95% interval reaches this many standard errors each way."""
ALL = "all"
"""This stands beside the ranks, for the penalty cards of every rank together."""


class Share(NamedTuple):
    """The ends of the interval are None where every deal was played, and all is None if none."""

    share: float | None
    low: float | None
    high: float | None

    def __str__(self) -> str:
        if self.share is None:
            return ""
        if self.low is None or self.high is None:
            return percent(self.share)
        # The last digit shown is about a tenth of the interval's width.
        digits = max(0, 1 - math.floor(math.log10(100 * (self.high - self.low))))
        return f"{self.share:.{digits}%} ({100 * self.low:.{digits}f}-{100 * self.high:.{digits}f})"


def percent(share: float) -> str:
    """Give two decimals, or as many more as a rare event needs to show."""
    digits = max(2, 1 - math.floor(math.log10(100 * share))) if share else 2
    return f"{share:.{digits}%}"


def wilson(count: int, games: int) -> tuple[float, float]:
    """Give Wilson's 95% interval, which is sound even for a handful of games or a count of 0."""
    middle = count + Z_95**2 / 2
    reach = Z_95 * math.sqrt(count * (1 - count / games) + Z_95**2 / 4)
    total = games + Z_95**2
    return (middle - reach) / total if count else 0.0, (
        middle + reach
    ) / total if count < games else 1.0


def share_of(count: int, games: int, sampled: bool) -> Share:
    if not games:
        return Share(None, None, None)
    low, high = wilson(count, games) if sampled else (None, None)
    return Share(count / games, low, high)


class Holding(NamedTuple):
    """In these games player 1 was dealt `held` cards of some kind. Nobody wins a loop."""

    held: int
    games: int
    wins: int

    @property
    def chance(self) -> float:
        return self.wins / self.games

    @property
    def share(self) -> Share:
        return share_of(self.wins, self.games, sampled=True)


class ExactHolding(Holding):
    """This holding is of an enumeration, so its share has no interval."""

    @property
    def share(self) -> Share:
        return share_of(self.wins, self.games, sampled=False)


Odds: TypeAlias = dict[str, tuple[Holding, ...]]
"""Each penalty rank in the deck, and `ALL`, has the holdings that came up, the fewest first."""


def odds_of(holdings: Counts | None, deck: Deck, sampled: bool) -> Odds:
    """From a tally's table, which is None until a game has been played."""
    ranks = dict.fromkeys(deck.penalty_cards)
    if holdings is None:
        return dict.fromkeys([*ranks, ALL], ())
    tables = {rank: holdings[PENALTY[rank]] for rank in ranks}
    # Each ordinary card fewer in the hand is one penalty card more.
    tables[ALL] = holdings[PENALTY[ORDINARY]][::-1]
    kind = Holding if sampled else ExactHolding
    return {
        rank: tuple(
            kind(held, others + wins, wins)
            for held, (others, wins) in enumerate(table.tolist())
            if others + wins
        )
        for rank, table in tables.items()
    }


def odds_json(odds: Odds) -> dict[str, Any]:
    rows = {
        rank: [holding._asdict() | holding.share._asdict() for holding in holdings]
        for rank, holdings in odds.items()
    }
    together = rows.pop(ALL)
    return {"odds": rows, "odds_together": together}
