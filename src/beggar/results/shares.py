"""A count as a share of some games, with its interval where the games are a sample."""

import math
from typing import NamedTuple

Z_95 = 1.96
"""A 95% interval reaches this many standard errors each way."""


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
