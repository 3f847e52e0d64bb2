"""How long many games lasted."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from beggar.arguments import real_number
from beggar.errors import BeggarError
from beggar.formats.game_json import length_json, outcome_json
from beggar.formats.wording import counted, one_in
from beggar.game.deal import Deal
from beggar.game.engine import Game
from beggar.game.goals import Goal
from beggar.game.long_games import fit_decay
from beggar.game.rules import Rules
from beggar.game.standing import published_record
from beggar.results.shares import Z_95, Odds, Share, odds_json, share_of

QUANTILES = (0.5, 0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999)
_TAIL_SHARE, _TAIL_GAMES = 0.01, 100


class Tail(NamedTuple):
    """By this fit a `share` of all games reach the length `start`, and e times fewer for each
    further `decay` cards or tricks."""

    start: int
    share: float
    decay: float

    def chance(self, cards: float) -> float:
        """Give the chance that one game lasts at least this long."""
        return self.share * math.exp(-max(cards - self.start, 0) / self.decay)

    @property
    def tenfold(self) -> float:
        """Say how much longer the games are that come ten times more rarely."""
        return self.decay * math.log(10)

    def in_words(self, by: str) -> str:
        digits = 0 if self.tenfold >= 100 else 1
        return f"ten times rarer every {self.tenfold:,.{digits}f} {by}"


class RecordOdds(NamedTuple):
    """This is what the fitted tail says of the published record."""

    record: int
    chance: float
    """One random deal lasts at least as long with this chance."""

    def __str__(self) -> str:
        # One figure is all that a fit so far beyond the data is good for.
        return one_in(self.chance)


@dataclass(frozen=True, repr=False)
class Distribution:
    """`simulate` and `enumerate_deals` give this. Lengths are of finished games only."""

    rules: Rules
    players: int
    seed: int | None
    """This is None when the deals were enumerated."""
    games: int
    loops: int
    histogram: dict[int, int]
    """This counts games by length, shortest first."""
    wins: tuple[int, ...]
    tricks: int
    """This many were played in all finished games together."""
    shortest: Game | None
    longest: Game | None
    infinite: tuple[Game, ...]
    """These are the first 10 loops of a simulation, or the first 100,000 of an enumeration."""
    seconds: float = field(compare=False)
    cycles: dict[Deal, list[Game]] = field(default_factory=dict)
    """This groups `infinite` by the cycle that each enters, which is known by its identity."""
    by: str = "cards"
    """The lengths count ``"cards"`` or ``"tricks"``."""
    cards: int | None = None
    """This is like `tricks`. It may be left out where the lengths are in cards."""
    odds: Odds | None = None
    """This gives player 1's wins by the cards dealt to them, if that was asked for."""

    def __repr__(self) -> str:
        mean = "none finished" if self.mean is None else f"mean {self.mean:,.2f} {self.by}"
        games = f"{counted(self.games, 'game')}, {mean}, {counted(self.loops, 'loop')}"
        return f"<Distribution: {self.rules}, {self.players} players, {games}>"

    @property
    def finished(self) -> int:
        return self.games - self.loops

    @property
    def is_sample(self) -> bool:
        return self.seed is not None

    def share(self, games: int) -> Share:
        """Give so many games as a share of all that were played, the endless ones included."""
        return share_of(games, self.games, self.is_sample)

    @property
    def win_shares(self) -> list[Share]:
        """Give each seat's wins. With `loop_share` they add up to 1."""
        return list(map(self.share, self.wins))

    @property
    def loop_share(self) -> Share:
        return self.share(self.loops)

    def _power_sum(self, power: int) -> int:
        return sum(length**power * games for length, games in self.histogram.items())

    @property
    def mean(self) -> float | None:
        return self._power_sum(1) / self.finished if self.finished else None

    @property
    def mean_cards(self) -> float | None:
        if self.cards is None:
            return self.mean
        return self.cards / self.finished if self.finished else None

    @property
    def mean_tricks(self) -> float | None:
        return self.tricks / self.finished if self.finished else None

    @property
    def standard_deviation(self) -> float | None:
        """This is exact for an enumeration, and for a sample it is estimated with n - 1."""
        n = self.finished
        freedom = n if self.seed is None else n - 1
        return math.sqrt(self._spread / (n * freedom)) if freedom > 0 else None

    @property
    def _spread(self) -> int:
        """Sum the squared distances from the mean, times the games, as an exact integer."""
        return self.finished * self._power_sum(2) - self._power_sum(1) ** 2

    @property
    def standard_error(self) -> float | None:
        """Give that of the mean, or None for an enumeration or for under two games."""
        n = self.finished
        if self.seed is None or n < 2:
            return None
        return math.sqrt(self._spread / (n * n * (n - 1)))

    @property
    def median(self) -> int | None:
        return self.quantile(0.5)

    def quantile(self, share: float) -> int | None:
        """Give the least length within which this share of games have ended."""
        if not 0 <= real_number(share) <= 1:
            raise BeggarError(f"a quantile takes a share from 0 to 1, not {share}")
        needed = Fraction(str(float(share))) * self.finished
        ended = zip(self.histogram, accumulate(self.histogram.values()), strict=True)
        return next((length for length, games in ended if games >= needed), None)

    @property
    def quantiles(self) -> dict[float, int | None]:
        """Give the median, and the tail quantiles that this many games can show."""
        shown = (
            share for share in QUANTILES if share == 0.5 or round((1 - share) * self.finished) >= 1
        )
        return {share: self.quantile(share) for share in shown}

    @property
    def tail(self) -> Tail | None:
        """Fit the longest hundredth of the games, or the longest 100 if that is more."""
        if self.finished < 2 * _TAIL_GAMES:
            return None
        start = self.quantile(1 - max(_TAIL_SHARE, _TAIL_GAMES / self.finished)) or 0
        beyond = {cards - start: n for cards, n in self.histogram.items() if cards >= start}
        games = sum(beyond.values())
        decay = fit_decay(games, sum(excess * n for excess, n in beyond.items()))
        return Tail(start, games / self.games, decay) if decay else None

    @property
    def tail_interval(self) -> tuple[Tail, Tail] | None:
        """Give the steepest and the flattest fit within a sample's 95% interval."""
        if not (self.is_sample and (tail := self.tail)):
            return None
        # A decay that is fitted to n games has a relative standard error of 1 / sqrt(n).
        factor = math.exp(Z_95 / math.sqrt(tail.share * self.games))
        return tail._replace(decay=tail.decay / factor), tail._replace(decay=tail.decay * factor)

    @property
    def record_odds(self) -> RecordOdds | None:
        record, tail = published_record(Goal.LONGEST, self.rules, self.players, self.by), self.tail
        if record and tail and (chance := tail.chance(record)):
            return RecordOdds(record, chance)
        return None

    @property
    def record_odds_interval(self) -> tuple[float, float] | None:
        """Give the chances of the record by the two ends of `tail_interval`."""
        if not ((odds := self.record_odds) and (fits := self.tail_interval)):
            return None
        return fits[0].chance(odds.record), fits[1].chance(odds.record)

    def _tail_json(self) -> dict[str, Any] | None:
        if not (tail := self.tail):
            return None
        fits, share = self.tail_interval, self.share(round(tail.share * self.games))
        return tail._asdict() | {
            "tenfold": tail.tenfold,
            "tenfold_interval": fits and [fit.tenfold for fit in fits],
            "share_interval": fits and [share.low, share.high],
        }

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar simulate --json` or `beggar enumerate --json` prints it."""
        record_odds, interval = self.record_odds, self.record_odds_interval
        asked = {} if self.odds is None else odds_json(self.odds)
        enumerated = {"deals": self.rules.deck.deals} if self.seed is None else {}
        cycle_of = {game.deal: str(cycle) for cycle, games in self.cycles.items() for game in games}
        return {
            "rules": str(self.rules),
            "deck": str(self.rules.deck),
            "players": self.players,
            "seed": self.seed,
            "games": self.games,
            "loops": self.loops,
            "by": self.by,
            "mean": self.mean,
            "standard_deviation": self.standard_deviation,
            "standard_error": self.standard_error,
            "median": self.median,
            "quantiles": {str(share): cards for share, cards in self.quantiles.items()},
            "mean_cards": self.mean_cards,
            "mean_tricks": self.mean_tricks,
            "wins": list(self.wins),
            "win_shares": [share._asdict() for share in self.win_shares],
            "loop_share": self.loop_share._asdict(),
            "tail": self._tail_json(),
            "record_odds": record_odds._asdict() if record_odds else None,
            "record_odds_interval": interval and list(interval),
            "shortest": outcome_json(self.shortest, self.seed) if self.shortest else None,
            "longest": outcome_json(self.longest, self.seed) if self.longest else None,
            "infinite": [
                outcome_json(game, self.seed) | {"cycle": cycle_of.get(game.deal)}
                for game in self.infinite
            ],
            "cycles": [_cycle_json(cycle, games) for cycle, games in self.cycles.items()],
            "histogram": {str(cards): games for cards, games in self.histogram.items()},
            "seconds": self.seconds,
            **asked,
            **enumerated,
        }


def _cycle_json(cycle: Deal, games: list[Game]) -> dict[str, Any]:
    return {
        "cycle": str(cycle),
        "period": length_json(games[0].period),
        "deals": len(games),
        "distinct_deals": len(set(games)),
    }


def at_least(result: Distribution) -> dict[int, Share]:
    """Give, for each length that came up, the share of all games that ended there or later."""
    before = accumulate(result.histogram.values(), initial=0)
    return {
        length: result.share(result.finished - shorter)
        for length, shorter in zip(result.histogram, before, strict=False)
    }


def bin_width(span: int, most: int) -> int:
    """Give the least round width that covers a span in at most so many bins."""
    widths = (step * 10**power for power in range(19) for step in (1, 2, 5))
    return int(next(width for width in widths if width * most >= span))


def binned(result: Distribution, width: int) -> dict[int, int]:
    """Count games by the first length of each bin, empty bins included."""
    first, last = (pick(result.histogram) // width * width for pick in (min, max))
    bins = dict.fromkeys(range(first, last + 1, width), 0)
    for length, games in result.histogram.items():
        bins[length // width * width] += games
    return bins
