"""Deals in JSON: our own results, Kingplayer's saved decks and Exercism's cases."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.claims import CHECKED, field_of
from beggar.formats.deal_scan import count_cards, find_deal, is_deal
from beggar.formats.pack import FRENCH, drawn_from, stacked
from beggar.game.engine import Game

MAX_JSON, MAX_DEPTH = 2**22, 20
_text = json.JSONEncoder(ensure_ascii=False).encode
_DEAL_KEY = re.compile(r'(?i)"(?:deal|player[ _]?[a1]|a)"\s*:|"deck"\s*:\s*(?:\[|"[^="]*")')
_NO_DEALS = ("cycle", "skipped", "read_as", "command", "wins")
"""These keys of our own results may look like deals."""


class Written(NamedTuple):
    """This is a deal taken out of its JSON, but not yet read."""

    text: str
    facts: dict[str, Any]
    """These are the keys beside the deal, in lower case."""
    dealt: str | None = None
    digits: bool = True
    """This is false where 2, 3 and 4 are always ranks."""


def whole(lines: Iterable[str]) -> str:
    """Join the lines of one deal or one JSON value."""
    text = io.StringIO()
    for line in lines:
        text.write(line + "\n")
        if text.tell() > MAX_JSON:
            raise BeggarError(f"the text is over {MAX_JSON:,} characters long: give a deal a line")
    return text.getvalue().rstrip()


def load(text: str, first_line: int = 1) -> Any:
    signs = re.findall(r"[][{}]", re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text))
    if max(accumulate(1 if sign in "[{" else -1 for sign in signs), default=0) > MAX_DEPTH:
        raise BeggarError(f"the brackets are nested over {MAX_DEPTH} deep: give just the deal")
    try:
        return json.loads(text if '"' in text else re.sub("['\u2018\u2019\u201c\u201d]", '"', text))
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BeggarError(f"the JSON breaks at {place} ({error.msg}): mend it") from None
    except ValueError:
        raise BeggarError("a number in the JSON is too long: give just the deal") from None


def entries(text: str, more: Iterable[str], line: int, size: int) -> Iterator[tuple[int, Any]]:
    """Give each object with a deal, and as text the other entries of a list, with their lines."""
    try:
        data = load(text.rstrip().removesuffix(","), line)
    except BeggarError:  # unless it is a line of its own, JSON runs to the end of the file
        lines, length = [text], len(text)
        for each in more:
            lines.append(each)
            if (length := length + len(each) + 1) > MAX_JSON:
                yield from _line_by_line(chain(lines, more), line, size)
                return
        data = load(text := "\n".join(lines), line)
    place = 0
    for entry in _entries(data, size):
        # json keeps no places, so each entry is taken to be where its key or text comes next.
        mark = _DEAL_KEY if isinstance(entry, dict) else re.escape(entry.lstrip("[{").split(",")[0])
        if found := re.compile(mark).search(text, place):
            line, place = line + text.count("\n", place, found.start()), found.start() + 1
        yield line, entry


def _line_by_line(lines: Iterable[str], first: int, size: int) -> Iterator[tuple[int, Any]]:
    """Read JSON that is too long to load, which must have a line for each entry of its arrays."""
    key = ""
    for line, text in enumerate(lines, first):
        if opened := re.search(r'(?:"(\w+)": *)?\[$', text.rstrip()):
            key = opened[1]
        if key in _NO_DEALS:
            continue
        if re.fullmatch(r'\s*[\[{"].*[]}"],?\s*', text) and not re.match(r'\s*"\w+":', text):
            yield from entries(text, (), line, size)
        elif find_deal(text):
            raise BeggarError(f"the JSON is over {MAX_JSON:,} characters long: give a deal a line")


def _entries(data: Any, size: int) -> Iterator[dict[str, Any] | str]:
    """Go down to the objects that name a deal, and to the values that hold at most one."""
    keys, inner = _flat(data), data
    if _names_deal(keys):
        yield data
        inner = [v for v in data.values() if isinstance(v, list) and _DEAL_KEY.search(_text(v))]
    elif not isinstance(data, list | dict) or _is_one_row(_text(data), size):
        yield _text(data)
        return
    elif isinstance(data, dict):
        if any(isinstance(keys.get(count), list) for count in ("cards", "tricks", "winners")):
            raise BeggarError("the counts are in lists of their own: put each beside its deal")
        if "rules" in keys:
            yield _text({"rules": keys["rules"]})
        values = (value for key, value in data.items() if key not in _NO_DEALS)
        inner = [v for v in values if _DEAL_KEY.search(_text(v)) or find_deal(_text(v))]
    for value in inner:
        yield from _entries(value, size)


def _names_deal(keys: dict[str, Any]) -> bool:
    flat = keys.get("deck", keys.get("a"))
    is_cards = isinstance(flat, list) or (
        isinstance(flat, str) and "=" not in flat and is_deal(flat)
    )
    return is_cards or bool({"deal", "playera", "player1"} & set(keys))


def _is_one_row(text: str, size: int) -> bool:
    cut = find_deal(re.sub(r'[]["]', "", text), size)
    is_several = (cut and count_cards(cut.deal) > size) or re.findall(r'"[^"/]*/', text)[1:]
    return not (is_several or _DEAL_KEY.search(text) or '"cycle": "' in text)


def unpack(data: Any) -> Written:
    """Find the deal in a JSON value."""
    if isinstance(data, list):
        data = data[0] if len(data) == 1 else {"deck": data}
    facts = _flat(data)
    facts |= _flat(facts.pop("best", None))
    for group in [_flat(value) for value in facts.values()]:  # such as "stats": {"cards": 5}
        lacking = set(CHECKED) - set(map(field_of, facts))
        facts |= {name: value for name, value in group.items() if field_of(name) in lacking}
    if isinstance(facts.get("deal"), str):
        return Written(facts.pop("deal"), facts)
    for seats in (("playera", "playerb"), ("player1", "player2"), ("a", "b")):
        if all(seat in facts for seat in seats):
            return Written("/".join(_cards(facts.pop(seat)) for seat in seats), facts, digits=False)
    deck = facts.pop("deck", "=")
    if isinstance(deck, list) and any(isinstance(card, dict) for card in deck):
        return Written(_cards(deck), facts, "last-on-top", digits=False)
    if isinstance(deck, list | str) and "=" not in deck:
        return Written(_cards(deck), facts)
    raise BeggarError('the JSON holds no single deal: give "deal", "deck", or "playerA", "playerB"')


def _flat(data: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for key, value in data.items() if isinstance(data, dict) else ():
        name = re.sub(r"[\s_]", "", key.lower())
        if name in ("input", "expected"):
            facts |= _flat(value)
        elif name in ("period", "leadin") and isinstance(value, dict):
            facts |= {name + part: count for part, count in _flat(value).items()}
        elif value is not None:
            facts[name] = value
    # An object that holds one deal further in is about that deal, if it has a count of its own.
    if "deal" in facts or not any(field_of(name) in CHECKED for name in facts):
        return facts
    inner = {name: keys for name, value in facts.items() if _names_deal(keys := _flat(value))}
    if len(inner) != 1:
        return facts
    [(key, deal)] = inner.items()
    return {"../" * (name in deal) + name: facts[name] for name in facts if name != key} | deal


def _cards(card: Any) -> str:
    """Give the text of a card, a list of them, or a list of such hands."""
    if isinstance(card, list):
        gap = "/" if any(isinstance(each, list) for each in card) else " "
        return gap.join(map(_cards, card))
    parts = _flat(card)
    rank, suit = parts.get("type", parts.get("rank", card)), str(parts.get("suit", "")).strip()
    if not isinstance(rank, str | int | float) or not str(rank).strip():
        raise BeggarError(f"{quoted(json.dumps(card))} is not a card: give a rank such as 7 or Q")
    return str(rank).strip().removesuffix(".0") + (f" of {suit}" if suit[1:] else suit)


def kingplayer_json(game: Game) -> str:
    """Give the deal as a deck that Kingplayer loads. Cards with no name get one from the pack."""
    cards = (name.partition(" of ") for name in stacked(game.deal, drawn_from(FRENCH, game.deal)))
    deck = [{"suit": of, "type": int(kind) if kind.isdigit() else kind} for kind, _, of in cards]
    saved = {"placeCount": game.cards, "players": game.deal.players, "rules": str(game.rules)}
    return json.dumps({"deck": deck, **saved}) + "\n"
