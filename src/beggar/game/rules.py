"""Cards, decks and rule sets."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from beggar.arguments import get_choice, whole_number
from beggar.errors import BeggarError, quoted

ORDINARY = "-"
RANKS = "-JQKA"
"""Every kind of card. A card's place in this string is the number of cards it demands."""
PENALTY = {rank: penalty for penalty, rank in enumerate(RANKS)}

MAX_PLAYERS = 52
MAX_CARDS = 520


@dataclass(frozen=True)
class Deck:
    """How many cards there are of each kind, in the order of `RANKS`."""

    counts: tuple[int, ...]

    def __post_init__(self) -> None:
        given = self.counts if isinstance(self.counts, Iterable) else ()
        counts = tuple(map(whole_number, given))
        if len(counts) != len(RANKS) or any(n is None or n < 0 for n in counts):
            raise BeggarError("a deck needs five counts, none negative: ordinary, J, Q, K and A")
        object.__setattr__(self, "counts", counts)
        if not 2 <= self.size <= MAX_CARDS:
            raise BeggarError(f"a deck of {self.size} cards cannot be used: give 2 to {MAX_CARDS}")

    @classmethod
    def parse(cls, spec: str) -> Deck:
        """Read counts such as ``J=2,Q=2,K=2,-=14``. A rank left out has no cards."""
        counts: dict[str, int] = {}
        tidy = re.sub(r"\s*([=:])\s*", "=", str(spec).strip().strip("'\"").upper())
        for part in filter(None, re.split(r"[\s,;]+", tidy)):
            match = re.fullmatch(r"([-JQKAC.\u2010-\u2015\u2212])=([0-9]{1,9})", part)
            if not match:
                raise BeggarError(
                    f"cannot read {quoted(part)} in the deck: give counts as in J=2,Q=2,K=2,-=14"
                )
            rank = match[1] if match[1] in RANKS else ORDINARY
            if rank in counts:
                raise BeggarError(f"the deck counts {rank} twice: give each rank once")
            counts[rank] = int(match[2])
        return cls(tuple(counts.get(rank, 0) for rank in RANKS))

    @classmethod
    def of(cls, cards: str) -> Deck:
        """The deck that these cards make up."""
        return cls(tuple(cards.count(rank) for rank in RANKS))

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def penalty_cards(self) -> str:
        """The penalty cards, jacks first."""
        return "".join(rank * n for rank, n in zip(RANKS[1:], self.counts[1:], strict=True))

    @property
    def deals(self) -> int:
        """The number of distinct orders of these cards."""
        return math.factorial(self.size) // math.prod(map(math.factorial, self.counts))

    def hand_sizes(self, players: int) -> tuple[int, ...]:
        """Cards dealt to each seat; the first seats get the extra ones."""
        given, players = players, whole_number(players) or 0
        if not 2 <= players <= MAX_PLAYERS:
            raise BeggarError(f"cannot seat {given} players: choose 2 to {MAX_PLAYERS}")
        if players > self.size:
            raise BeggarError(
                f"{players} players cannot share {self.size} cards: seat fewer or add cards"
            )
        each, extra = divmod(self.size, players)
        return tuple(each + (seat < extra) for seat in range(players))

    def __str__(self) -> str:
        counts = {rank: self.counts[PENALTY[rank]] for rank in "JQKA-"}
        return ",".join(f"{rank}={n}" for rank, n in counts.items() if n)


def get_deck(deck: Deck | str) -> Deck:
    return deck if isinstance(deck, Deck) else Deck.parse(deck)


@dataclass(frozen=True)
class Rules:
    """A way to play. The presets differ only in these fields."""

    name: str
    deck: Deck
    last_card_first: bool = False
    """The pile goes under the hand last card played first, rather than first card first."""
    out_at_once: bool = False
    """Playing your last card puts you out, unless you are owed; otherwise your next turn does."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", str(self.name))
        object.__setattr__(self, "deck", get_deck(self.deck))
        for name in ("last_card_first", "out_at_once"):
            if (value := getattr(self, name)) not in (True, False):
                raise BeggarError(f"{name} is True or False, not {quoted(value)}")
            object.__setattr__(self, name, bool(value))


FULL_DECK = Deck((36, 4, 4, 4, 4))
STANDARD = Rules("standard", FULL_DECK)
KINGPLAYER = Rules("kingplayer", FULL_DECK, last_card_first=True, out_at_once=True)
CAMICIA = Rules("camicia", Deck((28, 4, 4, 4, 0)))
PRESETS = {rules.name: rules for rules in (STANDARD, KINGPLAYER, CAMICIA)}


def get_rules(rules: Rules | str = STANDARD, deck: Deck | str | None = None) -> Rules:
    """Look a preset up by name, and give it another deck if one is named."""
    if not isinstance(rules, Rules):
        rules = PRESETS[get_choice(rules, PRESETS, "no rules called")]
    return rules if deck is None else replace(rules, deck=get_deck(deck))
