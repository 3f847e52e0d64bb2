"""What a list says about a deal, read from columns, JSON keys or the words beside it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import PRESETS, Deck, get_rules


class Claim(NamedTuple):
    """None stands for whatever is not claimed. The last three say how the deal is played."""

    status: str | None = None
    cards: int | None = None
    tricks: int | None = None
    winner: int | None = None
    period_cards: int | None = None
    period_tricks: int | None = None
    lead_in_cards: int | None = None
    lead_in_tricks: int | None = None
    rules: str | None = None
    deck: Deck | None = None
    leader: int | None = None

    @property
    def is_made(self) -> bool:
        return self[: len(CHECKED)] != _UNCLAIMED


CHECKED = Claim._fields[:-3]
COUNTS = ("cards", "tricks", "winner")
"""What bare numbers beside a deal are, in this order."""
_UNCLAIMED = (None,) * len(CHECKED)

_CARDS = "cards|turns|plays|moves|placecount|length"
_TRICKS = "tricks|hands|rounds"
_LOOPS = r"loops?|looping|infinit[eoa]|inf|endless|never(?: ends)?|non-?terminating|cycles?|∞"
_ENDS = r"finished|finit[eoa]|ends|ended|terminat(?:e[sd]|[oa])|won"
_TITLES = {
    "status": "status|result|outcome",
    "loop": "(?:is)?(?:loop|looping|infinite|endless)",
    "cards": rf"(?:total|num|numberof|n|claimed|expected|game)?(?:{_CARDS})(?:played|count|cards)?",
    "tricks": rf"(?:total|num|numberof|n|claimed|expected)?(?:{_TRICKS})(?:played|count)?",
    "winner": "winner|wonby",
    "period_cards": rf"(?:period|cycle)(?:{_CARDS})?",
    "period_tricks": rf"(?:period|cycle)(?:{_TRICKS})",
    "lead_in_cards": rf"leadin(?:{_CARDS})?",
    "lead_in_tricks": rf"leadin(?:{_TRICKS})",
    "rules": "rules|ruleset|preset",
    "deck": "deck",
    "leader": "leader|leads|starter|(?:first|starting)player",
}
NOTHING = {"", "-", "--", "?", "n/a", "#n/a", "na", "nan", "null", "none", "\u2013", "\u2014"}
_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_NUMBER = r"(?<![0-9])(?<![a-z]-)(?P<value>[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9]))+|[0-9]++)"
_SEAT = r"(?P<value>[0-9]+|[ab])\b"
_RULES = rf"(?P<value>(?:{'|'.join(PRESETS)})(?:,\w+=[\w-]+)*)"
_NO_COUNT = r"(over|under|than|least|most|(deck|pack|deals?|games) of) [0-9,]+|\w+ cards? deck"
_COUNTS = (
    re.compile(rf"{_NUMBER} ?(?P<word>{_CARDS}|{_TRICKS}|card|trick)\b(?! ?[:=] ?[0-9])"),
    re.compile(rf"\b(?P<word>{_CARDS}|{_TRICKS})(?: played)? *[:=]? *{_NUMBER}"),
)
_STRETCH = re.compile(r"\b(period|lead[- ]in|(?:cycle|loop) (?:is|of|length))\b[ :=]*")
_PHRASES = (
    ("winner", rf"\b(?P<word>winner) *[:=]? *(?:player |p)?{_SEAT}"),
    ("winner", rf"\b(?:player |p){_SEAT} (?P<word>wins|won)"),
    ("leader", rf"\b(?P<word>leader) *[:=]? *(?:player |p)?{_SEAT}"),
    ("leader", rf"\b(?:player |p){_SEAT} (?P<word>leads|starts)"),
    ("rules", rf"\b(?P<word>rules|search)(?:[ :=]+|  +\w+, ){_RULES}"),
    ("rules", rf"\b{_RULES} (?P<word>rules)"),
    ("deck", r"\b(?P<word>deck)[ :=]+(?P<value>(?:[-jqkax]=[0-9]+,?)+)"),
    ("status", rf"(?<![\w-])(?P<value>(?:not? (?:an? )?)?(?P<word>{_LOOPS}|{_ENDS})"
               rf"(?: *[:=] *(?:{'|'.join(_YES)}))?)(?![\w-]| games| deals)"),
)  # fmt: skip


@lru_cache(256)
def field_of(title: str) -> str | None:
    """The field of a claim that a column title or a JSON key stands for."""
    name = re.sub(r"[^a-z]", "", title.lower())
    name = {"card": "cards", "trick": "tricks"}.get(name, name)
    return next((field for field, names in _TITLES.items() if re.fullmatch(names, name)), None)


def folded(text: str) -> str:
    # A no-break space between digits separates thousands, which a plain one need not.
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[\u00a0\u202f](?=\d)", "'", text)).lower()


class Said(NamedTuple):
    """One part of a claim as it is written, with the word that labels it."""

    field: str
    value: object
    word: str = ""


def said_in_keys(facts: Mapping[str, object]) -> list[Said]:
    """What the keys beside a deal in JSON say."""
    plain = {key: fact for key, fact in facts.items() if not isinstance(fact, list | dict | None)}
    return [Said(field, fact, key) for key, fact in plain.items() if (field := field_of(key))]


def claim_of(facts: Mapping[str, object]) -> Claim:
    return read_claim(said_in_keys(facts))


def said_in_words(text: str) -> list[Said]:
    """What labels itself, as in ``8,344 cards``, ``tricks: 1164`` or ``never ends``."""
    if not re.search(r"[^\W\d]|∞", text):
        return []
    text = re.sub(_NO_COUNT, "", folded(text).replace("_", " ").replace('"', ""))
    said = [
        Said(field, match["value"], match["word"])
        for field, phrase in _PHRASES
        for match in re.finditer(phrase, text)
    ]
    game, *stretches = _STRETCH.split(text)
    for name, words in [("", game), *zip(stretches[::2], stretches[1::2], strict=True)]:
        prefix = name and ("lead_in_" if name.startswith("lead") else "period_")
        # In "3 cards 1 trick" the numbers come first, and in "cards 3 tricks 1" the labels do.
        ways = (list(way.finditer(words)) for way in _COUNTS)
        counts = max(ways, key=lambda way: (len(way), -way[0].start() if way else 0))
        said += [Said(f"{prefix}{field_of(n['word'])}", n["value"], n["word"]) for n in counts]
        if name and not counts and (bare := re.match(_NUMBER, words)):
            said.append(Said(f"{prefix}cards", bare[0], name))
    return said


def read_claim(said: Iterable[Said]) -> Claim:
    claim: dict[str, Any] = {}
    for written in said:
        for field, value in _read(written.field, str(written.value)).items():
            if claim.setdefault(field, value) != value:
                raise BeggarError(f"the {field} may be {claim[field]} or {value}: give it once")
    return Claim(**claim)


@lru_cache(2**13)
def _read(field: str, cell: str) -> dict[str, object]:
    text = folded(cell).strip().strip("'\"").removesuffix(".")
    # Our own results give a cycle as one of its positions, which is no count.
    if text in NOTHING or (field == "period_cards" and re.fullmatch(r"[-a-z]+/[-a-z/]+", text)):
        return {}
    if field == "rules":
        return {field: str(get_rules(text))}
    if field == "deck":
        return {field: Deck.parse(text)} if "=" in text else {}
    text = f"loop={text}" if field == "loop" and text in _YES else text
    if status := re.fullmatch(rf"(not? (?:an? )?)?(?:({_LOOPS})|{_ENDS})(?: *[:=] *(\w+))?", text):
        negated, loop_word, answer = status.groups()
        denied = bool(negated) or not _YES.get(answer, True)
        return {"status": "loop" if bool(loop_word) != denied else "finished"}
    if field in ("status", "loop"):
        raise BeggarError(f"the status {quoted(cell)} is unknown: write finished or loop")
    if field in ("winner", "leader"):
        text = re.sub(r"^(player|p) ?", "", text)
        text = {"a": "1", "b": "2"}.get(text, text)
    return {field: _count(text, field)}


def _count(text: str, field: str) -> int:
    """A whole number with any thousands separator. No count has a fraction, so 8.344 is 8344."""
    if re.fullmatch(r"[0-9]{1,3}\.000", text):
        raise BeggarError(f"{quoted(text)} may be a decimal or thousands: write plain digits")
    match = re.fullmatch(
        r"\+?([0-9]{1,15}|[0-9]{1,3}(?:[,.'\u2019_\s][0-9]{3}){1,4})(?:[.,]0{1,2}|[.,]0{4,9})?",
        re.sub(rf" ?({_CARDS}|{_TRICKS})$", "", text),
    )
    if match:
        return int(re.sub(r"[^0-9]", "", match[1]))
    if re.fullmatch(r"[0-9](\.[0-9]{1,15})?e\+?0?[0-9]", text) and Decimal(text) % 1 == 0:
        return int(Decimal(text))
    raise BeggarError(
        f"{quoted(text)} cannot be the {field.replace('_', ' ')}: write a whole number, "
        "or name the columns with --columns"
    )
