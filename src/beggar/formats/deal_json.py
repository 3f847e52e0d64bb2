"""Deals in JSON: our own results, Kingplayer's saved decks and Exercism's cases."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.cards import SUITS
from beggar.formats.deal_scan import count_cards, is_deal
from beggar.formats.pack import FRENCH, drawn_from, stacked
from beggar.game.engine import Game

MAX_DEPTH = 20
STARTS = r"""[\s\[]*(?:\{\s*(?:["'\u2018\u201c}]|$)|\[\s*(?:".*[]",]\s*)?$)"""
"""A line of a list on which JSON starts."""
_DEAL_KEYS = {"deal", "playera", "player1", "input"}
_NO_DEALS = ("cycle", "skipped", "read_as")
"""Keys of our own results that may look like deals."""
_DEAL_KEY = r'"(?:deal|player[ _]?[a1])"\s*:|"deck"\s*:\s*\['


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


def depth_after(text: str, depth: int = 0) -> int:
    """How many brackets are open at the end of this text."""
    for sign in re.findall(r"[][{}]", re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text)):
        depth += 1 if sign in "[{" else -1
        if depth > MAX_DEPTH:
            raise BeggarError(f"the brackets are nested over {MAX_DEPTH} deep: give just the deal")
    return depth


def load(text: str, first_line: int = 1) -> Any:
    depth_after(text)
    if '"' not in text:
        text = re.sub("['\u2018\u2019\u201c\u201d]", '"', text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BeggarError(f"the JSON breaks at {place} ({error.msg}): mend it") from None
    except ValueError:
        raise BeggarError("a number in the JSON is too long: give just the deal") from None


def entries(text: str, line: int, size: int) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Each object with a deal, and as text the other entries of a list, with their lines."""
    place = 0
    for entry in list(_entries(load(text.rstrip().removesuffix(","), line), {}, size)) or [text]:
        # json keeps no places, so each entry is taken to be where its key or text comes next.
        mark = _DEAL_KEY if isinstance(entry, dict) else re.escape(entry.lstrip("[{").split(",")[0])
        if found := re.compile(mark, re.IGNORECASE).search(text, place):
            line, place = line + text.count("\n", place, found.start()), found.start() + 1
        yield line, entry


def _entries(data: Any, shared: dict[str, Any], size: int) -> Iterator[dict[str, Any] | str]:
    if isinstance(data, dict):
        keys = {_key(key): value for key, value in data.items() if key not in _NO_DEALS}
        shared = shared | {"rules": keys["rules"]} if keys.get("rules") else shared
        if _DEAL_KEYS & set(keys) or isinstance(keys.get("deck"), list):
            yield shared | data
            # A game holds positions too, which are no deals unless they say so.
            inner = (item for items in keys.values() if isinstance(items, list) for item in items)
            games = [item for item in inner if isinstance(item, dict) and "deal" in item]
            yield from _entries(games, shared, size)
        else:
            found = [entry for value in keys.values() for entry in _entries(value, shared, size)]
            plain = [value for value in keys.values() if not isinstance(value, dict)]
            is_row = all(isinstance(entry, str) for entry in found) and _is_one_row(plain, size)
            yield from [json.dumps(shared | keys, ensure_ascii=False)] if is_row else found
    elif _is_one_row(data if isinstance(data, list) else [data], size):
        yield json.dumps(data, ensure_ascii=False)
    elif isinstance(data, list):
        each = [list(_entries(item, shared, size)) for item in data]
        for item, found in zip(data, each, strict=True) if any(each) else ():
            yield from found or [json.dumps(item)]


def _is_one_row(values: list[Any], size: int) -> bool:
    """Whether these are one deal, whole or in hands or cards, and at most its counts besides."""
    inner = [item for value in values if isinstance(value, list) for item in value]
    texts = [value for value in values + inner if isinstance(value, str)]
    parts = [text for text in texts if is_deal(text)]
    if not texts or any(isinstance(value, dict) for value in values + inner):
        return False
    if not parts:  # then it may be a card to a string
        return len(inner) < 2 * size and is_deal(json.dumps(values, ensure_ascii=False))
    return not parts[1:] or (sum(map(count_cards, parts)) <= size and "/" not in "".join(parts))


def _key(key: str) -> str:
    return re.sub(r"[\s_]", "", key.lower())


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
            name = _key(key)
            if name in ("input", "expected", "best"):
                facts |= _flat(value)
            elif name in ("period", "leadin") and isinstance(value, dict):
                facts |= {name + part: count for part, count in _flat(value).items()}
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
    cards = (name.partition(" of ") for name in stacked(deal, drawn_from(FRENCH, deal)))
    deck = [
        {"suit": suit, "type": int(kind) if kind.isdigit() else kind} for kind, _, suit in cards
    ]
    saved = {"placeCount": game.cards, "players": deal.players, "rules": str(game.rules)}
    return json.dumps({"deck": deck, **saved}) + "\n"
