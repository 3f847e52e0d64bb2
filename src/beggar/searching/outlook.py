"""What a hunt for long games is likely to find if it goes on.

Long games get rarer by a steady factor for each card. The many games that pass a fixed length give
that factor, and the best finds so far say where the hunt stands on that slope.
"""

from __future__ import annotations

import math
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

from beggar.game.goals import length_of
from beggar.game.long_games import fit_decay
from beggar.runs import Run

DAY, WEEK = 86_400, 7 * 86_400
_MOST_ERROR = 0.2
"""A forecast is steady once the error in the slope would change it by less than this share."""
_FEWEST_FINDS, MOST_FINDS = 5, 50
"""So many of the best finds are used. With more than two players it is the fewest, since only the
longest few games are seated."""
_DEALS_FOR_GAME = 1000
"""Once a hunt has played one in so many of a deck's deals, it mostly finds the same games again."""


class Outlook(NamedTuple):
    """This is a hunt's forecast, at its present rate."""

    seconds_to_best_known: float | None
    """This is the mean wait for a longer game than the register's best, if it has one."""
    day: int
    """After another day, the best is as likely to be longer than this as shorter."""
    week: int


@dataclass(frozen=True)
class Prospects:
    """A hunt has made `finds` finds of at least `length` in so many `games`."""

    games: int
    finds: int
    length: int
    decay: float
    """A game this much longer is e times rarer."""
    measured: int
    """The decay comes of this many games."""
    bar: float | None
    """Games of about this length are played backwards too. Any start that lies further than this
    from the end finds its whole line, so a longer line has more chances."""

    @classmethod
    def of(cls, run: Run) -> Prospects | None:
        """Give them for a search for the longest game that has played and kept enough."""
        quest, (reached, excess) = run.quest, run.overshoot
        lengths = [length_of(find.game, quest.by) for find in run.finds if find.kind == "found"]
        lengths = lengths[: MOST_FINDS if quest.players == 2 else _FEWEST_FINDS]
        if len(lengths) < _FEWEST_FINDS:
            return None
        plays_backwards = reached and quest.strategy != "random"
        rarity = math.log(run.games / reached) if plays_backwards else None
        if reached < len(lengths):  # so the finds themselves show the slope better
            reached, excess = len(lengths), sum(lengths) - len(lengths) * lengths[-1]
        if not (decay := fit_decay(reached, excess)):
            return None
        return cls(run.games, len(lengths), lengths[-1], decay, reached, rarity and rarity * decay)

    def games_to_reach(self, length: int) -> float:
        """Give the mean number of games between finds that are at least this long."""
        rarer = math.exp(min((length - self.length) / self.decay, 600))
        return self.games / self.finds * rarer * self._chances(self.length) / self._chances(length)

    def _chances(self, length: int) -> float:
        return 1 if self.bar is None else max(length - self.bar, 0) + self.decay

    def likely_best(self, games: float) -> int:
        """Give the median of the best that so many more games would find."""
        lengths = range(self.length + round(100 * self.decay))
        return bisect(lengths, games / math.log(2), key=self.games_to_reach)

    def is_steady(self, length: int) -> bool:
        return abs(length - self.length) / self.decay <= _MOST_ERROR * math.sqrt(self.measured)


def seconds_to_pass(run: Run, length: int | None) -> float | None:
    """Give the mean wait for a longer game than this. Early in a hunt it is very rough."""
    if not (length and _is_hunt(run)):
        return None
    if _best(run) > length:
        return 0.0
    prospects = Prospects.of(run)
    return prospects.games_to_reach(length + 1) / run.rate if prospects and run.rate else None


def outlook_of(run: Run, best_known: int | None) -> Outlook | None:
    """Give the forecast, or None until it is steady."""
    prospects = Prospects.of(run) if _is_hunt(run) else None
    fresh_games = run.quest.rules.deck.deals // _DEALS_FOR_GAME - run.games
    if not prospects or fresh_games <= 0:
        return None
    day, week = (prospects.likely_best(min(run.rate * span, fresh_games)) for span in (DAY, WEEK))
    if not prospects.is_steady(max(week, best_known or 0)):
        return None
    return Outlook(seconds_to_pass(run, best_known), max(day, _best(run)), max(week, _best(run)))


def _is_hunt(run: Run) -> bool:
    return (
        run.quest.is_search
        and run.quest.goal.hunts_the_tail
        and not run.quest.options.get("around")
    )


def _best(run: Run) -> int:
    found = (length_of(find.game, run.quest.by) for find in run.finds if find.kind == "found")
    return next(found, 0)
