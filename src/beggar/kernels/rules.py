"""The rules as kernels take them, and how a kernel says which games it plays."""

from dataclasses import dataclass
from typing import NamedTuple

from beggar.game.rules import JOKER, MAX_CARDS, MAX_PLAYERS, Rules


class KernelRules(NamedTuple):
    """The fields of `Rules` that change the play, in a form that Numba can read."""

    last_card_first: bool
    out_at_once: bool
    payer_leads: bool


def kernel_rules(rules: Rules) -> KernelRules:
    return KernelRules(rules.last_card_first, rules.out_at_once, rules.payer_leads)


@dataclass(frozen=True)
class Limits:
    """The games that a kernel takes. Each kernel with any limit has one of these, as `LIMITS`."""

    players: int = MAX_PLAYERS
    cards: int = MAX_CARDS
    ordinary_cards: int = MAX_CARDS
    penalty_cards: range = range(MAX_CARDS + 1)
    jokers: bool = False
    payer_leads: bool = False

    def exceeded(self, rules: Rules, players: int = 2) -> str | None:
        """The first limit that a game is beyond, in words that follow "takes"."""
        deck, penalties = rules.deck, self.penalty_cards
        if rules.payer_leads and not self.payer_leads:
            return "only rules with lead=taker"
        if deck.count(JOKER) and not self.jokers:
            return "no jokers"
        if players > self.players:
            return f"up to {self.players} players"
        if deck.size > self.cards:
            return f"decks of up to {self.cards} cards"
        if deck.counts[0] > self.ordinary_cards:
            return f"up to {self.ordinary_cards} ordinary cards"
        if len(deck.penalty_cards) not in penalties:
            return f"{penalties[0]} to {min(penalties[-1], self.cards)} penalty cards"
        return None

    def allow(self, rules: Rules, players: int = 2) -> bool:
        return not self.exceeded(rules, players)
