"""How a kernel, a strategy or a back end says which games it takes."""

from collections.abc import Collection
from dataclasses import dataclass

from beggar.errors import BeggarError
from beggar.game.rules import HOUSE_RULES, JOKER, MAX_CARDS, MAX_PLAYERS, ORDINARY, Rules


@dataclass(frozen=True)
class Limits:
    """These are the games that one part of the program takes."""

    house_rules: Collection[str]
    """It plays these either way. Any other must be as usual, so a new rule is refused until the
    part is taught it."""
    players: int = MAX_PLAYERS
    cards: int = MAX_CARDS
    ordinary_cards: int = MAX_CARDS
    fewest_ordinary_cards: int = 0
    penalty_cards: range = range(MAX_CARDS + 1)
    jokers: bool = True

    def exceeded(self, rules: Rules, players: int = 2) -> str | None:
        """Name the first limit that a game is beyond, in words that follow "takes"."""
        deck, penalties = rules.deck, self.penalty_cards
        for key, rule in HOUSE_RULES.items():
            if key not in self.house_rules and getattr(rules, rule.field):
                return f"only {key}={rule.usual}, not {key}={rule.other}"
        if deck.count(JOKER) and not self.jokers:
            return "no jokers"
        if players > self.players:
            return f"up to {self.players} players"
        if deck.size > self.cards:
            return f"decks of up to {self.cards} cards"
        if deck.count(ORDINARY) > self.ordinary_cards:
            return f"up to {self.ordinary_cards} ordinary cards"
        if deck.count(ORDINARY) < self.fewest_ordinary_cards:
            return f"at least {self.fewest_ordinary_cards} ordinary cards"
        if len(deck.penalty_cards) not in penalties:
            return f"{penalties[0]} to {min(penalties[-1], self.cards)} penalty cards"
        return None

    def allow(self, rules: Rules, players: int = 2) -> bool:
        return not self.exceeded(rules, players)

    def check(self, part: str, rules: Rules, players: int = 2, fix: str = "") -> None:
        """Refuse a game that is beyond these limits, naming the `part` that has them."""
        if limit := self.exceeded(rules, players):
            raise BeggarError(f"{part} takes {limit}: {fix or 'choose other rules'}")
