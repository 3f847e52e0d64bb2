"""How short a game can be: by a plain argument, and by the proofs noted in `proofs.csv`."""

import csv
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from beggar.game.deal import Deal
from beggar.game.limits import Limits
from beggar.game.rules import ORDINARY, PENALTY, Deck, Rules, get_rules

LIMITS = Limits(house_rules=("pickup", "out", "lead"))


class Proof(NamedTuple):
    """An exact search has shown that no game at some table has fewer cards than `at_least`."""

    at_least: int
    command: str
    seconds: float
    """The command took this many CPU seconds."""
    release: str


with Path(__file__).with_name("proofs.csv").open(encoding="utf-8", newline="") as _file:
    PROOFS = {
        (get_rules(row["rules"]), int(row["players"])): Proof(
            int(row["at_least"]), row["command"], float(row["seconds"]), row["release"]
        )
        for row in csv.DictReader(_file)
    }


def best_bound(rules: Rules, players: int) -> int:
    """Give the most cards that every game is known to need."""
    proof = PROOFS.get((rules, players))
    return proof.at_least if proof else fewest_cards(rules, players)


def fewest_cards(rules: Rules, players: int) -> int:
    """No game is shorter than this, though there need not be one this short.

    The losers play all their cards. Each turn of the loser on the winner's left, but for an opening
    lead, follows a card of the winner. It lasts at most that card's penalty, or one card. So the
    winner must play cards whose penalties add up to that hand, and at best plays the highest first.
    Where the payer leads, a penalty card can cost that loser one card more.
    """
    LIMITS.check("the bound on short games", rules)
    deck, sizes = rules.deck, rules.deck.hand_sizes(players)
    turns = [PENALTY[card] + rules.payer_leads for card in reversed(deck.penalty_cards)]
    turns += [1] * deck.counts[0]

    def winners_cards(loser: int) -> int:
        forced = accumulate(turns, initial=int(loser == 0))
        return next(cards for cards, total in enumerate(forced) if total >= sizes[loser])

    return min(deck.size - sizes[loser - 1] + winners_cards(loser) for loser in range(players))


def one_trick_deal(deck: Deck, players: int) -> Deal:
    """Deal the ordinary cards round the table, and then the penalty cards.

    They are played in that order, so no debt is ever paid, and no card is played twice.
    """
    cards = ORDINARY * deck.count(ORDINARY) + deck.penalty_cards
    return Deal(tuple(cards[seat::players] for seat in range(players)))
