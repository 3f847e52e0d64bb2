"""How often player 1 wins, by the penalty cards that they were dealt."""

import math
from typing import Any, NamedTuple, TypeAlias

from beggar.game.rules import ORDINARY, PENALTY, Deck
from beggar.kernels.arrays import Counts

ALL = "all"
"""This stands beside the ranks, for the penalty cards of every rank together."""
_Z_95 = 1.96


class Holding(NamedTuple):
    """In these games player 1 was dealt `held` cards of some kind. Nobody wins a loop."""

    held: int
    games: int
    wins: int

    @property
    def chance(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the chance, which is sound even for a handful of games."""
        middle = self.wins + _Z_95**2 / 2
        reach = _Z_95 * math.sqrt(self.wins * (1 - self.chance) + _Z_95**2 / 4)
        total = self.games + _Z_95**2
        return (middle - reach) / total, (middle + reach) / total


Odds: TypeAlias = dict[str, tuple[Holding, ...]]
"""Each penalty rank in the deck, and `ALL`, has the holdings that came up, the fewest first."""


def odds_of(holdings: Counts | None, deck: Deck) -> Odds:
    """From a tally's table, which is None until a game has been played."""
    ranks = dict.fromkeys(deck.penalty_cards)
    if holdings is None:
        return dict.fromkeys([*ranks, ALL], ())
    tables = {rank: holdings[PENALTY[rank]] for rank in ranks}
    # Each ordinary card fewer in the hand is one penalty card more.
    tables[ALL] = holdings[PENALTY[ORDINARY]][::-1]
    return {
        rank: tuple(
            Holding(held, others + wins, wins)
            for held, (others, wins) in enumerate(table.tolist())
            if others + wins
        )
        for rank, table in tables.items()
    }


def odds_json(odds: Odds) -> dict[str, Any]:
    rows = {rank: [holding._asdict() for holding in holdings] for rank, holdings in odds.items()}
    together = rows.pop(ALL)
    return {"odds": rows, "odds_together": together}
