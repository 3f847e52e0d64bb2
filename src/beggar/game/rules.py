"""Cards, decks and rule sets."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from beggar.arguments import get_choice, whole_number
from beggar.errors import BeggarError, quoted

ORDINARY = "-"
JOKER = "X"
RANKS = "-JQKAX"
"""Every kind of card. A card's place in this string is the number of cards it demands."""
PENALTY = {rank: penalty for penalty, rank in enumerate(RANKS)}

MAX_PLAYERS = 52
MAX_CARDS = 520


@dataclass(frozen=True)
class Deck:
    """A deck counts the cards of each kind, in the order of `RANKS`. Jokers may be left out."""

    counts: tuple[int, ...]

    def __post_init__(self) -> None:
        given = self.counts if isinstance(self.counts, Iterable) else ()
        counts = tuple(map(whole_number, given))
        if len(counts) not in (5, 6) or any(n is None or n < 0 for n in counts):
            raise BeggarError(
                "a deck needs five or six counts, none negative: ordinary, J, Q, K, A and any X"
            )
        object.__setattr__(self, "counts", (*counts, 0)[: len(RANKS)])
        if not 2 <= self.size <= MAX_CARDS:
            raise BeggarError(f"a deck of {self.size} cards cannot be used: give 2 to {MAX_CARDS}")

    @classmethod
    def parse(cls, spec: str) -> Deck:
        """Read counts such as ``J=2,Q=2,K=2,-=14``, or a preset's, as in ``standard,-=20``.

        A rank left out has no cards, or as many as in the preset.
        """
        parts, counts = _settings_in(str(spec).upper()), {}
        if parts and (preset := PRESETS.get(parts[0].lower())):
            parts, rest = parts[1:], preset.deck.counts
        else:
            rest = (0,) * len(RANKS)
        for part in parts:
            match = re.fullmatch(r"([-JQKAXC.\u2010-\u2015\u2212])=([0-9]{1,9})", part)
            if not match:
                raise BeggarError(
                    f"cannot read {quoted(part)} in the deck: give counts as in J=2,Q=2,K=2,-=14 "
                    "or standard,-=20"
                )
            rank = match[1] if match[1] in RANKS else ORDINARY
            if rank in counts:
                raise BeggarError(f"the deck counts {rank} twice: give each rank once")
            counts[rank] = int(match[2])
        return cls(tuple(map(counts.get, RANKS, rest)))

    @classmethod
    def of(cls, cards: str) -> Deck:
        """Give the deck that these cards make up."""
        return cls(tuple(cards.count(rank) for rank in RANKS))

    def count(self, rank: str) -> int:
        return self.counts[PENALTY[rank]]

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def penalty_cards(self) -> str:
        """Give the penalty cards, jacks first."""
        return "".join(rank * self.count(rank) for rank in RANKS[1:])

    @property
    def deals(self) -> int:
        """Count the distinct orders of these cards."""
        return math.factorial(self.size) // math.prod(map(math.factorial, self.counts))

    def hand_sizes(self, players: int) -> tuple[int, ...]:
        """Count the cards dealt to each seat; the first seats get the extra ones."""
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
        ranks = filter(self.count, RANKS[1:] + ORDINARY)
        return ",".join(f"{rank}={self.count(rank)}" for rank in ranks)

    @property
    def as_typed(self) -> str:
        """Give what follows `--deck` in a command. `get_deck` refuses ordinary cards alone."""
        return str(self) if self.penalty_cards else f"J=0,{self}"


def get_deck(deck: Deck | str) -> Deck:
    """Read a deck as typed. One that names only its ordinary cards was meant to keep the rest."""
    if isinstance(deck, Deck):
        return deck
    cards = Deck.parse(deck)
    if not cards.penalty_cards and len(_settings_in(str(deck))) == 1:
        raise BeggarError(
            f"the deck {cards} has no penalty cards: give standard,{cards} to keep them, or "
            f"{cards.as_typed} to do without"
        )
    return cards


class _HouseRule(NamedTuple):
    field: str
    usual: str
    other: str
    """The rule has this value where the field is true."""


HOUSE_RULES = {
    "pickup": _HouseRule("last_card_first", "first-first", "last-first"),
    "out": _HouseRule("out_at_once", "on-turn", "at-once"),
    "lead": _HouseRule("payer_leads", "taker", "payer"),
}


@dataclass(frozen=True, init=False)
class Rules:
    """Rules are a way to play. `str` gives them as `--rules` takes them, without the deck.

    Args:
        name: Any label. Rules that differ only in it are equal.
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
        pickup: ``"first-first"`` or ``"last-first"``: which card of the pile goes under the hand
            first.
        out: ``"on-turn"``: you are out when your turn finds you without a card. ``"at-once"``:
            on playing your last card, unless you are owed.
        lead: ``"taker"`` of the pile, or ``"payer"``: whoever paid its last card, or the next
            player who is still in.
        last_card_first, out_at_once, payer_leads: The same three, as true or false.
    """

    name: str = field(compare=False)
    deck: Deck
    last_card_first: bool = False
    out_at_once: bool = False
    payer_leads: bool = False

    def __init__(
        self,
        name: str,
        deck: Deck | str,
        last_card_first: bool = False,
        out_at_once: bool = False,
        payer_leads: bool = False,
        *,
        pickup: str | None = None,
        out: str | None = None,
        lead: str | None = None,
    ) -> None:
        vars(self).update(name=str(name), deck=deck if isinstance(deck, Deck) else Deck.parse(deck))
        given = zip((last_card_first, out_at_once, payer_leads), (pickup, out, lead), strict=True)
        for (key, rule), (flag, word) in zip(HOUSE_RULES.items(), given, strict=True):
            if flag not in (True, False):
                raise BeggarError(f"{rule.field} is True or False, not {quoted(flag)}")
            if word is not None:
                flag = get_choice(word, (rule.usual, rule.other), f"{key} cannot be") == rule.other
            vars(self)[rule.field] = bool(flag)

    def _word(self, key: str) -> str:
        rule = HOUSE_RULES[key]
        return rule.other if getattr(self, rule.field) else rule.usual

    @property
    def pickup(self) -> str:
        return self._word("pickup")

    @property
    def out(self) -> str:
        return self._word("out")

    @property
    def lead(self) -> str:
        return self._word("lead")

    def _changes_from(self, preset: Rules) -> list[str]:
        changed = (key for key in HOUSE_RULES if self._word(key) != preset._word(key))
        return [f"{key}={self._word(key)}" for key in changed]

    def __str__(self) -> str:
        preset = PRESETS.get(self.name) or min(
            PRESETS.values(),
            key=lambda each: (each.deck != self.deck, len(self._changes_from(each))),
        )
        return ",".join([preset.name, *self._changes_from(preset)])


FULL_DECK = Deck((36, 4, 4, 4, 4))
STANDARD = Rules("standard", FULL_DECK)
KINGPLAYER = Rules("kingplayer", FULL_DECK, pickup="last-first", out="at-once")
CAMICIA = Rules("camicia", Deck((28, 4, 4, 4, 0)))
BATAILLE = Rules("bataille", Deck((36, 4, 4, 4, 4, 2)))
PRESETS = {rules.name: rules for rules in (STANDARD, KINGPLAYER, CAMICIA, BATAILLE)}


def get_rules(rules: Rules | str = STANDARD, deck: Deck | str | None = None) -> Rules:
    """Read a preset and any changes to it, and give it another deck if one is named."""
    if not isinstance(rules, Rules):
        rules = _parse_rules(str(rules))
    return rules if deck is None else replace(rules, deck=get_deck(deck))


def _parse_rules(text: str) -> Rules:
    """Read ``standard,pickup=last-first,lead=payer``. Without a preset it is the standard."""
    parts = _settings_in(text.lower()) or [""]
    name = STANDARD.name if "=" in parts[0] else parts.pop(0)
    preset = PRESETS[get_choice(name, PRESETS, "no rules called")]
    changes: dict[str, Any] = {}
    for key, _, word in (part.partition("=") for part in parts):
        if get_choice(key, HOUSE_RULES, "no house rule called") in changes:
            raise BeggarError(f"the rules set {key} twice: give it once")
        changes[key] = word
    return replace(preset, **changes)


def _settings_in(text: str) -> list[str]:
    """Give the parts of ``a=1, b : 2``, without their spaces."""
    return re.findall(r"[^\s,;]+", re.sub(r"\s*[=:]\s*", "=", text.strip().strip("'\"")))
