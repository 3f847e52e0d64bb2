"""Deals in JSON: our own results, Kingplayer's saved decks and Exercism's cases."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, takewhile
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.claims import CHECKED, field_of, is_no_claim
from beggar.formats.deal_scan import count_cards, find_deal, is_deal
from beggar.formats.pack import FRENCH, drawn_from, stacked
from beggar.formats.players import SEAT_LABEL, without_pile
from beggar.game.engine import Game

MAX_JSON, MAX_DEPTH = 2**22, 20
_TOO_LONG = f"the JSON is over {MAX_JSON:,} characters long: give a deal a line"
_NO_DEAL = 'the JSON holds no single deal: give "deal", "deck", or "playerA", "playerB"'
_text = json.JSONEncoder(ensure_ascii=False).encode
_SEAT_KEY = re.compile(r"(?:player|hand|p)(?:[0-9]{1,2}|[a-z])|[ab]")
_DEAL_KEY = re.compile(r'(?i)"(deal|(player|hand|p)[ _]?[a1]|a)"\s*:|"deck"\s*:\s*(\[|"[^="]*")')
_NO_DEALS = ("cycle", "lines", "skipped", "readas", "command", "wins")
"""These keys of our own results may look like deals."""
_OUR_KEYS = {"rules", "deck", "players", "seed"}
"""Each of our results has these. Apart from its games, it holds totals and no claims."""


class Written(NamedTuple):
    """This is a deal taken out of its JSON, but not yet read."""

    text: str
    facts: dict[str, Any]
    """These are the keys beside the deal, in lower case."""
    dealt: str | None = None
    digits: bool = True
    """This is false where 2, 3 and 4 are always ranks."""
    has_player_0: bool = False

    @property
    def counts_from_zero(self) -> bool:
        return self.has_player_0 or "0" in SEAT_LABEL.findall(self.text)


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
    facts = {_plain(key): v for key, v in keys.items() if v is not None or key in _OUR_KEYS}
    for key, group in [each for each in facts.items() if isinstance(each[1], dict)]:
        if key in ("input", "expected", "period", "leadin"):
            prefix = key if field_of(key) else ""
            facts |= {prefix + name: value for name, value in facts.pop(key).items()}
        # A result of `verify` quotes the claim that failed, and does not make it.
        elif key not in _NO_DEALS and "holds_under" not in keys and not _holds_deal(group):
            lacking = set(CHECKED) - set(map(field_of, facts))
            facts |= {name: group.pop(name) for name in [*group] if field_of(name) in lacking}
    return facts


@lru_cache(256)  # every row of a list has the same keys
def _plain(key: str) -> str:
    return re.sub(r"[\s_]", "", key.lower())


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


def _parts(value: Any, size: int, is_ours: bool = False) -> Iterator[Part]:
    """Go down to the objects that hold a deal, and to the values that hold at most one."""
    inner = value
    is_ours = is_ours or (isinstance(value, dict) and value.keys() >= _OUR_KEYS)
    if isinstance(value, dict) and (written := _deal_of(value, size, is_ours, in_list=True)):
        groups = [key for key, each in written.facts.items() if isinstance(each, list | dict)]
        inner = [written.facts.pop(key) for key in groups if _DEAL_KEY.search(_text(value[key]))]
        yield written
    elif is_ours and not _holds_deal(value):
        return
    elif not isinstance(value, list | dict) or _is_one_row(value, size):
        yield _text(value)
        return
    elif isinstance(value, dict):
        keys = {key for key in value if key not in _NO_DEALS and _holds_deal(value[key])}
        if keys & {"playera", "player1"} or not (keys or is_ours or "cycle" in value):
            raise BeggarError(_NO_DEAL)
        if keys:
            others = (key for key in value if key not in keys and (field_of(key) or not is_ours))
            yield {key: value[key] for key in others}
        inner = [each for key, each in value.items() if key in keys]
    for each in inner:
        yield from _parts(each, size, is_ours)


def _is_one_row(value: list[Any] | dict[str, Any], size: int) -> bool:
    """Tell whether to read this as a line of text. The keys beside a deal never are."""
    text = _text(value)
    cut = find_deal(re.sub(r'"\w+":|[]["]', "", text), size)
    is_several = (cut and count_cards(cut.deal) > size) or re.findall(r'"[^"/]*/', text)[1:]
    has_keys = (cut and '":' in text) or _DEAL_KEY.search(text) or '"cycle": "' in text
    return not (is_several or has_keys)


def unpack(value: Any, size: int) -> Written:
    """Find the one deal of an object, or of a list of cards. Of a search, it is the best find."""
    if isinstance(value, list):
        value = value[0] if len(value) == 1 else {"deck": value}
    for each in (value.get("best"), value) if isinstance(value, dict) else ():
        if isinstance(each, dict) and (written := _deal_of(each, size, each.keys() >= _OUR_KEYS)):
            for key, fact in written.facts.items():
                if not (field_of(key) or is_no_claim(key) or fact == {}):
                    raise BeggarError(f"the key {quoted(key)} would not be used: remove it")
            return written
    raise BeggarError(_NO_DEAL)


def _deal_of(
    facts: dict[str, Any], size: int, is_ours: bool, in_list: bool = False
) -> Written | None:
    """Find the deal under ``deal``, or a hand under each player, or ``deck``, or by its cards."""
    cards = {key: v for key, v in facts.items() if isinstance(v, str | list) and "=" not in v}
    seats = sorted((key for key in cards if _SEAT_KEY.fullmatch(key)), key=lambda k: (len(k), k))
    keys = ["deal"] if "deal" in cards else seats if seats[1:] else ["deck"]
    first = cards.get(keys[0])
    is_word = keys[0] in ("deck", "a") and isinstance(first, str) and not is_deal(first)
    if first is None or (in_list and is_word):  # as in "deck": "standard", above the deals
        keys = [] if is_ours or seats else _keys_of_cards(cards, size)
    if not keys:
        return None
    text = "/".join(_cards(cards[key]) for key in keys)
    others = {key: fact for key, fact in facts.items() if key not in keys}
    if "hands" not in others and others.get("pile"):  # with the hands, it is how a game ended
        without_pile(f"pile: {_cards(others['pile'])}")
    if not keys[1:] and any(isinstance(card, dict) for card in cards[keys[0]]):
        return Written(text, others, "last-on-top", digits=False)
    has_zero = bool(re.search("(?<!1)0", text))  # which no rank has
    has_player_0 = keys == seats and bool(re.search("[a-z]0$", keys[0]))
    return Written(text, others, None, not keys[1:] or has_zero, has_player_0)


def _keys_of_cards(values: dict[str, str | list[Any]], size: int) -> list[str]:
    """Give the one key that holds a deal, or those whose hands make up the deck."""
    sizes = {}
    for key, value in values.items():
        text = value if isinstance(value, str) else re.sub(r'[]["]', "", _text(value))
        if key not in (*_NO_DEALS, "pile") and "{" not in text and is_deal(text):
            sizes[key] = count_cards(text)
    is_one_text = len(sizes) == 1 and isinstance(values[min(sizes)], str)
    return [*sizes] if is_one_text or sum(sizes.values()) == size else []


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
