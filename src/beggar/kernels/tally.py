"""Summaries of many games, which merge in any grouping to the same total."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from beggar.game.rules import RANKS
from beggar.kernels.arrays import Cards, Counts
from beggar.kernels.jit import kernel
from beggar.kernels.outcomes import LOOP, Outcomes

MAX_LISTED_LOOPS = 100_000


_KINDS = len(RANKS)


class Counting(NamedTuple):
    """This says what a tally is asked for."""

    by: str = "cards"
    """A game's length is measured in this: cards or tricks."""
    odds: bool = False


class Extreme(NamedTuple):
    """This is the shortest or the longest game."""

    length: int
    game: int


@dataclass
class Tally:
    """A tally sums up games, known by index. Ties for shortest and longest go to the lowest."""

    wins: Counts
    """The loops come first, then the wins of each seat."""
    histogram: Counts = field(default_factory=lambda: np.zeros(0, np.int64))
    """This counts finished games by their length, up to the longest."""
    other_total: int = 0
    """This sums their tricks if the lengths are in cards, and otherwise their cards."""
    shortest: Extreme | None = None
    longest: Extreme | None = None
    loops: list[int] = field(default_factory=list)
    """These are the first indices that loop."""
    holdings: Counts | None = None
    """The odds come from this table, which is like that of `new_holdings`."""

    @classmethod
    def empty(cls, players: int) -> Tally:
        return cls(np.zeros(players + 1, np.int64))

    @classmethod
    def of(cls, outcomes: Outcomes, first: int, players: int, by: str = "cards") -> Tally:
        """Sum up the cards, tricks and winners of the games from index `first` on."""
        cards, tricks, winner = outcomes
        lengths, others = (cards, tricks) if by == "cards" else (tricks, cards)
        tally = cls.empty(players)
        histogram, tally.other_total, shortest, longest = _count(
            lengths, others, winner, tally.wins
        )
        if shortest >= 0:
            tally.histogram = histogram
            tally.shortest = Extreme(int(lengths[shortest]), first + shortest)
            tally.longest = Extreme(int(lengths[longest]), first + longest)
        if tally.wins[LOOP]:
            tally.loops = [first + int(game) for game in np.flatnonzero(outcomes.winner == LOOP)]
        return tally

    @property
    def games(self) -> int:
        return int(self.wins.sum())

    def add(self, later: Tally) -> None:
        """Take in other games, whose loops must have higher indices. A copy is not affected."""
        shorter, longer = sorted((self.histogram, later.histogram), key=len)
        self.histogram = longer.copy()
        self.histogram[: len(shorter)] += shorter
        self.wins = self.wins + later.wins
        self.other_total += later.other_total
        ends = [end for one in (self, later) for end in (one.shortest, one.longest) if end]
        self.shortest = min(ends, default=None)
        self.longest = min(ends, key=lambda end: (-end.length, end.game), default=None)
        if more := later.loops[: MAX_LISTED_LOOPS - len(self.loops)]:
            self.loops = self.loops + more
        if later.holdings is not None:
            self.holdings = later.holdings + (0 if self.holdings is None else self.holdings)


@kernel
def _count(
    lengths: Counts, others: Counts, winner: Counts, wins: Counts
) -> tuple[Counts, int, int, int]:
    least, most, shortest, longest = 2**62, -1, -1, -1
    for game in range(len(lengths)):
        length = lengths[game]
        if (length < least or length > most) and winner[game] != LOOP:
            if length < least:
                least, shortest = length, game
            if length > most:
                most, longest = length, game
    histogram = np.zeros(most + 1, np.int64)
    other_total = 0
    for game in range(len(lengths)):
        wins[np.uint64(winner[game])] += 1
        if winner[game] != LOOP:
            histogram[np.uint64(lengths[game])] += 1
            other_total += others[game]
    return histogram, int(other_total), shortest, longest


def new_holdings(hand: int) -> Counts:
    """Make a table of games by a penalty, how many such cards player 1 got, and if they won."""
    return np.zeros((_KINDS, hand + 1, 2), np.int64)


def holdings_of(rows: Cards, hand: int, winner: Counts) -> Counts:
    """Count the games in a table of holdings. The first `hand` cards of each row are player 1's."""
    holdings = new_holdings(hand)
    _count_holdings(rows, hand, winner, holdings)
    return holdings


@kernel
def _count_holdings(rows: Cards, hand: int, winner: Counts, holdings: Counts) -> None:
    for game in range(len(rows)):
        won = int(winner[game] == 1)
        for penalty in range(_KINDS):
            held = 0
            for place in range(hand):
                held += rows[game, place] == penalty
            holdings[penalty, held, won] += 1
