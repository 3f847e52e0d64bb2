"""Deals in JSON: our own results, Kingplayer's saved decks and Exercism's cases."""

import json
import re
from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.cards import FACES, SUITS
from beggar.game.engine import Game

MAX_DEPTH = 20


class Written(NamedTuple):
    """A deal taken out of its JSON, but not yet read."""

    text: str
    facts: dict[str, Any]
    """The keys beside the deal, in lower case."""
    dealt: str | None = None
    digits: bool = True
    """False where 2, 3 and 4 are always ranks."""


def is_json(text: str) -> bool:
    """Whether this starts an object, or a list of them. Other lists are read as plain text."""
    return bool(re.match(r"[\s\[]*\{", text))


def check_depth(text: str) -> None:
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text)
    steps = (1 if sign in "[{" else -1 for sign in re.findall(r"[][{}]", outside_strings))
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise BeggarError(f"the brackets are nested over {MAX_DEPTH} deep: give just the deal")


def load(text: str) -> Any:
    check_depth(text)
    if '"' not in text:
        text = re.sub("['\u2018\u2019\u201c\u201d]", '"', text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BeggarError(
            f"the JSON breaks at line {error.lineno}, column {error.colno} ({error.msg}): mend it"
        ) from None
    except ValueError:
        raise BeggarError("a number in the JSON is too long: give just the deal") from None


def unpack(data: Any) -> Written:
    """Find the deal in a JSON value."""
    if isinstance(data, list):
        data = data[0] if len(data) == 1 else {"deck": data}
    facts = _flat(data)
    if isinstance(facts.get("deal"), str):
        return Written(facts.pop("deal"), facts)
    for seats in (("playera", "playerb"), ("player1", "player2")):
        if all(seat in facts for seat in seats):
            return Written("/".join(_row(facts.pop(seat)) for seat in seats), facts, digits=False)
    deck = facts.get("deck")
    if isinstance(deck, list) and any(isinstance(card, dict) for card in deck):
        return Written(_row(facts.pop("deck")), facts, "last-on-top", digits=False)
    if isinstance(deck, list) or (isinstance(deck, str) and "=" not in deck):
        return Written(_row(facts.pop("deck")), facts)
    raise BeggarError(
        'the JSON holds no single deal: give it "deal", "deck", or "playerA" and "playerB"'
    )


def _flat(data: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if isinstance(data, dict):
        for key, value in data.items():
            name = re.sub(r"[\s_]", "", key.lower())
            if name in ("input", "expected", "best"):
                facts |= _flat(value)
            elif name == "period" and isinstance(value, dict):
                facts |= {f"period{part}": count for part, count in _flat(value).items()}
            elif value is not None:
                facts[name] = value
    return facts


def _row(cards: Any) -> str:
    return " ".join(map(_card, cards)) if isinstance(cards, list) else _card(cards)


def _card(card: Any) -> str:
    if isinstance(card, dict):
        parts = _flat(card)
        rank = parts.get("type", parts.get("rank"))
        suit = str(parts.get("suit", "")).strip().lower()
        if rank is not None and suit in SUITS.values():
            return f"{_card(rank)} of {suit}"
        if rank is not None and len(suit) < 2:
            return _card(rank) + suit
    elif isinstance(card, str | int | float) and str(card).strip():
        return str(card).strip().removesuffix(".0")
    raise BeggarError(
        f"{quoted(json.dumps(card))} is not a card: give a rank such as 7 or Queen, "
        "and any suit in English"
    )


def kingplayer_json(game: Game) -> str:
    """The deal as a deck that Kingplayer loads. Cards with no name get one from the pack."""
    deal = game.deal
    if not deal.is_equal:
        raise BeggarError(
            "a saved deck is dealt evenly and these hands are not: use --json instead"
        )
    names = deal.names or tuple(("",) * len(hand) for hand in deal.hands)
    used = Counter(name for hand in names for name in hand if " of " in name)
    hands = []
    for hand, known in zip(deal.hands, names, strict=True):
        cards = []
        for rank, name in zip(hand, known, strict=True):
            if " of " not in name:
                kinds = [name or FACES[rank]] if name or rank in FACES else map(str, range(2, 11))
                pack = (f"{kind} of {suit}" for kind in kinds for suit in SUITS.values())
                name = min(pack, key=used.__getitem__)
                used[name] += 1
            kind, suit = name.split(" of ")
            cards.append({"suit": suit, "type": int(kind) if kind.isdigit() else kind})
        hands.append(cards)
    deck = [hands[place % deal.players].pop() for place in range(len(deal.cards))]
    saved = {"placeCount": game.cards, "players": deal.players, "rules": game.rules.name}
    return json.dumps({"deck": deck, **saved}) + "\n"
