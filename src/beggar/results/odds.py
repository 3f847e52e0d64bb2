"""How often player 1 wins, by the penalty cards that they were dealt."""

from typing import Any, NamedTuple, TypeAlias

from beggar.game.rules import ORDINARY, PENALTY, Deck
from beggar.kernels.arrays import Counts
from beggar.results.shares import Share, share_of

ALL = "all"
"""This stands beside the ranks, for the penalty cards of every rank together."""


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
