"""Deals in JSON: our own results, Kingplayer's saved decks and Exercism's cases."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain, takewhile
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.claims import CHECKED, field_of
from beggar.formats.deal_scan import count_cards, find_deal, is_deal
from beggar.formats.pack import FRENCH, drawn_from, stacked
from beggar.game.engine import Game

MAX_JSON, MAX_DEPTH = 2**22, 20
_TOO_LONG = f"the JSON is over {MAX_JSON:,} characters long: give a deal a line"
_NO_DEAL = 'the JSON holds no single deal: give "deal", "deck", or "playerA", "playerB"'
_text = json.JSONEncoder(ensure_ascii=False).encode
_SEAT_KEY = re.compile(r"(?:player|hand|p)(?:[0-9]{1,2}|[a-z])|[ab]")
_DEAL_KEY = re.compile(r'(?i)"(deal|(player|hand|p)[ _]?[a1]|a)"\s*:|"deck"\s*:\s*(\[|"[^="]*")')
_NO_DEALS = ("cycle", "lines", "skipped", "readas", "command", "wins")
"""These keys of our own results may look like deals."""


class Written(NamedTuple):
    """This is a deal taken out of its JSON, but not yet read."""

    text: str
    facts: dict[str, Any]
    """These are the keys beside the deal, in lower case."""
    dealt: str | None = None
    digits: bool = True
    """This is false where 2, 3 and 4 are always ranks."""


Part = Written | dict[str, Any] | str
"""A list falls into deals, what an object says of the deals in it, and lines of text."""


def load(text: str, first_line: int = 1) -> Any:
    if len(text) > MAX_JSON:
        raise BeggarError(_TOO_LONG)
    signs = re.findall(r"[][{}]", re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text))
    if max(accumulate(1 if sign in "[{" else -1 for sign in signs), default=0) > MAX_DEPTH:
        raise BeggarError(f"the brackets are nested over {MAX_DEPTH} deep: give just the deal")
    text = text if '"' in text else re.sub("['\u2018\u2019\u201c\u201d]", '"', text)
    try:
        return json.loads(text, object_hook=_facts)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BeggarError(f"the JSON breaks at {place} ({error.msg}): mend it") from None
    except ValueError:
        raise BeggarError("a number in the JSON is too long: give just the deal") from None


def _facts(keys: dict[str, Any]) -> dict[str, Any]:
    """Give an object plain keys, and the counts of groups such as ``"stats": {"cards": 5}``."""
    facts = {re.sub(r"[\s_]", "", key.lower()): v for key, v in keys.items() if v is not None}
    for key, group in [each for each in facts.items() if isinstance(each[1], dict)]:
        if key in ("input", "expected", "period", "leadin"):
            prefix = key if field_of(key) else ""
            facts |= {prefix + name: value for name, value in facts.pop(key).items()}
        # A result of `verify` quotes the claim that failed, and does not make it.
        elif key not in _NO_DEALS and "holds_under" not in keys and not _holds_deal(group):
            lacking = set(CHECKED) - set(map(field_of, facts))
            facts |= {name: value for name, value in group.items() if field_of(name) in lacking}
    return facts


def _holds_deal(value: Any) -> bool:
    return bool(_DEAL_KEY.search(text := _text(value)) or find_deal(text))


def entries(lines: Iterator[tuple[int, str]], size: int) -> Iterator[tuple[int, Part]]:
    """Read the JSON that starts here. Unless it is a line of its own, it ends the file or block."""
    line, text = next(lines)
    try:
        value = load(text.rstrip().removesuffix(","))
    except BeggarError:
        head, length = [(line, text)], len(text)
        for more in takewhile(lambda each: not each[1].startswith("```"), lines):
            head.append(more)
            if (length := length + len(more[1]) + 1) > MAX_JSON:
                yield from _line_by_line(chain(head, lines), size)
                return
        value = load(text := "\n".join(each for _, each in head), line)
    place = 0
    for entry in _parts(value, size):
        # json keeps no places, so each entry is taken to be where its key or text comes next.
        mark = re.escape(entry.lstrip("[{").split(",")[0]) if isinstance(entry, str) else _DEAL_KEY
        if not isinstance(entry, dict) and (found := re.compile(mark).search(text, place)):
            line, place = line + text.count("\n", place, found.start()), found.start() + 1
        yield line, entry


def _line_by_line(lines: Iterator[tuple[int, str]], size: int) -> Iterator[tuple[int, Part]]:
    """Read JSON that is too long to load, which must have a line for each entry of its arrays."""
    key = ""
    for line, text in lines:
        if opened := re.search(r'(?:"(\w+)": *)?\[$', text.rstrip()):
            key = opened[1]
        if key in _NO_DEALS:
            continue
        if re.fullmatch(r'\s*(?!"\w+":)[\[{"].*[]}"],?\s*', text):
            yield from entries(iter([(line, text)]), size)
        elif find_deal(text):
            raise BeggarError(_TOO_LONG)


def _parts(value: Any, size: int) -> Iterator[Part]:
    """Go down to the objects that name a deal, and to the values that hold at most one."""
    inner = value
    if isinstance(value, dict) and (written := _named_deal(value, in_list=True)):
        yield written
        inner = [each for each in written.facts.values() if isinstance(each, list | dict)]
        inner = [each for each in inner if _DEAL_KEY.search(_text(each))]
    elif not isinstance(value, list | dict) or _is_one_row(_text(value), size):
        yield _text(value)
        return
    elif isinstance(value, dict):
        keys = {key for key in value if key not in _NO_DEALS and _holds_deal(value[key])}
        if keys & {"playera", "player1"} or not (keys or "cycle" in value):
            raise BeggarError(_NO_DEAL)
        if keys:
            yield {key: each for key, each in value.items() if key not in keys}
        inner = [each for key, each in value.items() if key in keys]
    for each in inner:
        yield from _parts(each, size)


def _is_one_row(text: str, size: int) -> bool:
    cut = find_deal(re.sub(r'"\w+":|[]["]', "", text), size)
    is_several = (cut and count_cards(cut.deal) > size) or re.findall(r'"[^"/]*/', text)[1:]
    return not (is_several or _DEAL_KEY.search(text) or '"cycle": "' in text)


def unpack(value: Any) -> Written:
    """Find the one deal of an object, or of a list of cards. Of a search, it is the best find."""
    if isinstance(value, list):
        value = value[0] if len(value) == 1 else {"deck": value}
    for each in (value.get("best"), value) if isinstance(value, dict) else ():
        if isinstance(each, dict) and (written := _named_deal(each)):
            return written
    raise BeggarError(_NO_DEAL)


def _named_deal(facts: dict[str, Any], in_list: bool = False) -> Written | None:
    """Find the deal under ``deal``, or a hand under each player, or else cards under ``deck``."""
    cards = {key: v for key, v in facts.items() if isinstance(v, str | list) and "=" not in v}
    seats = sorted((key for key in cards if _SEAT_KEY.fullmatch(key)), key=lambda k: (len(k), k))
    keys = ["deal"] if "deal" in cards else seats if seats[1:] else ["deck"]
    if keys[0] not in cards:
        return None
    first = cards[keys[0]]
    if in_list and keys[0] in ("deck", "a") and isinstance(first, str) and not is_deal(first):
        return None  # as in "deck": "standard", above the deals
    text = "/".join(_cards(cards[key]) for key in keys)
    others = {key: fact for key, fact in facts.items() if key not in keys}
    if keys == ["deck"] and any(isinstance(card, dict) for card in cards["deck"]):
        return Written(text, others, "last-on-top", digits=False)
    has_zero = bool(re.search("(?<!1)0", text))  # which no rank has
    return Written(text, others, digits=not keys[1:] or has_zero)


def _cards(card: Any) -> str:
    """Give the text of a card, a list of them, or a list of such hands."""
    if isinstance(card, list):
        gap = "/" if any(isinstance(each, list) for each in card) else " "
        return gap.join(map(_cards, card))
    parts = card if isinstance(card, dict) else {}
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
