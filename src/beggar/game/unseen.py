"""A table between two tricks, of whose cards only some have been seen."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.game.deal import Deal
from beggar.game.rules import RANKS, Deck

UNSEEN = "?"
_PLURALS = ("ordinary cards", "jacks", "queens", "kings", "aces", "jokers")


class SeenHand(NamedTuple):
    """This is what is known of a hand."""

    cards: str
    """These are its cards from the top, with `UNSEEN` for each that is not known."""
    among: str = ""
    """A hand that is all unseen holds these somewhere."""

    def __str__(self) -> str:
        if self.cards.strip(UNSEEN):
            return self.cards
        return f"{len(self.cards)}:{self.among}".removesuffix(":")


@dataclass(frozen=True)
class SeenTable:
    """The hands hold the whole deck between them. Whoever is out has no cards."""

    hands: tuple[SeenHand, ...]
    deck: Deck
    leader: int
    """Players count from 1."""

    def __post_init__(self) -> None:
        held = sum(len(hand.cards) for hand in self.hands)
        if held != self.deck.size:
            raise BeggarError(
                f"the hands add up to {held} cards, and the deck has {self.deck.size}: count "
                "again once the pile is picked up, or choose another deck"
            )
        for rank, plural in zip(RANKS, _PLURALS, strict=True):
            if (seen := self._seen[rank]) > (most := self.deck.count(rank)):
                kind = plural.removesuffix("s") if seen == 1 else plural
                raise BeggarError(
                    f"the hands hold {seen} {kind}, and the deck has {most or 'none'}: "
                    "correct them, or choose another deck"
                )

    @property
    def _seen(self) -> Counter[str]:
        return Counter("".join(hand.cards + hand.among for hand in self.hands))

    @property
    def rest(self) -> str:
        """Give the cards of the deck that no hand is known to hold."""
        seen = self._seen
        return "".join(rank * (self.deck.count(rank) - seen[rank]) for rank in RANKS)

    @property
    def seats_in_turn(self) -> list[int]:
        """Give the seats, from 0, of those who are still in. The leader is first."""
        seats = list(range(len(self.hands)))
        turned = seats[self.leader - 1 :] + seats[: self.leader - 1]
        return [seat for seat in turned if self.hands[seat].cards]

    def only_deal(self) -> Deal | None:
        """Give the deal, if what has been seen leaves just one."""
        rest, hands = self.rest, []
        for cards, among in self.hands:
            possible = set(among + (rest if cards.count(UNSEEN) > len(among) else ""))
            if len(possible) > 1:
                return None
            hands.append(cards.replace(UNSEEN, "".join(possible)))
        return Deal(tuple(hands))

    def __str__(self) -> str:
        return "/".join(map(str, self.hands))
