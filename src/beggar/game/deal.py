"""Deals: the hands at the start of a game, or between two tricks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from beggar.errors import BeggarError, quoted
from beggar.game.rules import MAX_CARDS, MAX_PLAYERS, RANKS, Deck


@dataclass(frozen=True, order=True)
class Deal:
    """A deal has one hand for each player, top card first. The first hand leads.

    Whoever is out has an empty hand, and is passed over.
    Text is split into hands at each slash, or else cut in half for two players.
    """

    hands: tuple[str, ...]
    names: tuple[tuple[str, ...], ...] | None = field(default=None, compare=False, repr=False)
    """These are the real cards behind `hands` where known, such as ``Queen of hearts`` or ``7``."""

    def __post_init__(self) -> None:
        given: object = self.hands
        if isinstance(given, str):
            half = (len(given) + 1) // 2
            given = given.split("/") if "/" in given else filter(None, (given[:half], given[half:]))
        object.__setattr__(self, "hands", tuple(given) if isinstance(given, Iterable) else ())
        if not 2 <= self.players <= MAX_PLAYERS:
            raise BeggarError(
                f"a deal needs 2 to {MAX_PLAYERS} hands, separated by /, not {self.players}"
            )
        for player, hand in enumerate(self.hands, 1):
            if not isinstance(hand, str):
                raise BeggarError(f"player {player}'s hand is not text: give one like -JQ-")
            if wrong := hand.strip(RANKS):
                raise BeggarError(
                    f"{quoted(wrong[0])} in player {player}'s hand is not a card: "
                    "use J, Q, K, A, X for a joker, and - for any other"
                )
        if self.players - self.hands.count("") < 2:
            raise BeggarError(
                f"player {self.hands.index('') + 1} has an empty hand, which leaves no game: "
                "give at least two players a card"
            )
        if len(self.cards) > MAX_CARDS:
            raise BeggarError(f"the deal has {len(self.cards)} cards: the limit is {MAX_CARDS}")

    @classmethod
    def of(cls, text: str) -> Deal:
        """Read the project's own notation, exactly as `str` writes it."""
        return cls(tuple(str(text).split("/")))

    @classmethod
    def cut(cls, cards: str, players: int = 2) -> Deal:
        """Cut a row of cards into equal hands, the first stretch to player 1."""
        ends = accumulate(Deck.of(cards).hand_sizes(players), initial=0)
        return cls(tuple(cards[start:end] for start, end in pairwise(ends)))

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def cards(self) -> str:
        return "".join(self.hands)

    @property
    def deck(self) -> Deck:
        return Deck.of(self.cards)

    @property
    def is_equal(self) -> bool:
        """Tell whether dealing could give hands of these sizes."""
        sizes = tuple(map(len, self.hands))
        return all(sizes) and sizes == self.deck.hand_sizes(self.players)

    @property
    def is_uneven(self) -> bool:
        """Tell whether no dealer would give such hands, whoever leads."""
        sizes = tuple(map(len, self.hands))
        return not all(sizes) or max(sizes) - min(sizes) > 1

    def is_dealt_to(self, players: int) -> bool:
        return self.players == players and self.is_equal

    def led_by(self, leader: int | None) -> Deal:
        """Turn the table so that the leader, if one is named, is player 1."""
        if leader is None:
            return self
        first, names = leading(self.hands, leader) - 1, self.names
        hands = self.hands[first:] + self.hands[:first]
        return Deal(hands, names and names[first:] + names[:first])

    def still_in(self) -> Deal:
        """Leave out the players who are out."""
        names = self.names and tuple(filter(None, self.names))
        return Deal(tuple(filter(None, self.hands)), names)

    def __str__(self) -> str:
        return "/".join(self.hands)


def leading(hands: Sequence[str], leader: int | None = None) -> int:
    """Say who leads, counting from 1: the player named, or else the first who has cards."""
    if leader is None:
        return next(player for player, hand in enumerate(hands, 1) if hand)
    if not 1 <= leader <= len(hands):
        raise BeggarError(f"there is no player {leader} to lead: give 1 to {len(hands)}")
    if not hands[leader - 1]:
        raise BeggarError(f"player {leader} is out, and cannot lead: name one who has cards")
    return leader
