"""What a list says about a deal, read from columns, JSON keys or the words beside it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import PRESETS, Deck, get_rules


class Claim(NamedTuple):
    """A claim is what a list says of a deal, with None for whatever it does not say.

    `rules`, `deck` and `leader` say how the deal is played, and are not checked.
    """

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
        """Tell whether anything is claimed that playing the deal can check."""
        return _checked_values(self) != _UNCLAIMED


_HOW_PLAYED = ("rules", "deck", "leader")
CHECKED = tuple(field for field in Claim._fields if field not in _HOW_PLAYED)
"""These fields say how the game comes out. They come first in a claim, in this order."""
_checked_values = attrgetter(*CHECKED)
COUNTS = ("cards", "tricks", "winner")
"""Bare numbers beside a deal stand for these, in this order."""
_UNCLAIMED = (None,) * len(CHECKED)

_CARDS = "cards?|turns|plays|moves|placecount|length"
_TRICKS = "tricks?|hands|rounds"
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
_SEAT = r"([0-9]+|[ab])\b"
_RULES = rf"((?:{'|'.join(PRESETS)})(?:,\w+=[\w-]+)*)"
_STATUS = rf"(not? (?:an? )?)?(?:({_LOOPS})|{_ENDS})(?: *[:=] *({'|'.join(_YES)}))?"
_NO_COUNT = r"(over|under|than|least|most|(deck|pack|deals?|games) of) [0-9,]+|\w+ cards? deck"
_NUMBER_FIRST = rf"{_NUMBER} ?(?P<word>{_CARDS}|{_TRICKS})\b(?! ?[:=] ?[0-9])"
_LABEL_FIRST = rf"\b(?!card |trick )(?P<word>{_CARDS}|{_TRICKS})(?: played)? *[:=]? *{_NUMBER}"
_STRETCH = re.compile(r"\b(period|lead[- ]in|(?:cycle|loop) (?:is|of|length))\b[ :=]*")
_PHRASES = (
    ("winner", rf"\bwinner *[:=]? *(?:player |p)?{_SEAT}|\b(?:player |p){_SEAT} (?:wins|won)"),
    ("leader", rf"\bleader *[:=]? *(?:player |p)?{_SEAT}|\b(?:player |p){_SEAT} (?:leads|starts)"),
    ("rules", rf"\b(?:rules|search)(?:[ :=]+|  +\w+, ){_RULES}|\b{_RULES} rules"),
    ("deck", r"\bdeck[ :=]+((?:[-jqkax]=[0-9]+,?)+)"),
    ("status", rf"(?<![\w-])({_STATUS})(?![\w-]| games| deals)"),
)


@lru_cache(256)
def field_of(title: str) -> str | None:
    """Give the field of a claim that a column title or a JSON key stands for."""
    name = re.sub(r"[^a-z]", "", title.lower())
    return next((field for field, names in _TITLES.items() if re.fullmatch(names, name)), None)


def folded(text: str) -> str:
    # A no-break space between digits separates thousands, which a plain one need not.
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[\u00a0\u202f](?=\d)", "'", text)).lower()


def said_in_words(text: str) -> list[tuple[str, str]]:
    """Find each label with its value, as in ``8,344 cards``, ``tricks: 1164`` or ``never ends``."""
    if not re.search(r"[^\W\d]|∞", text):  # as on most lines of a long list
        return []
    text = re.sub(_NO_COUNT, "", folded(text).replace("_", " ").replace('"', ""))
    said = [(field, m[m.lastindex or 0]) for field, way in _PHRASES for m in re.finditer(way, text)]
    game, *stretches = _STRETCH.split(text)
    for name, words in [("", game), *zip(stretches[::2], stretches[1::2], strict=True)]:
        prefix = name and ("lead-in " if name.startswith("lead") else "period ")
        # In "3 cards 1 trick" the numbers come first, and in "cards 3 tricks 1" the labels do.
        ways = (list(re.finditer(way, words)) for way in (_NUMBER_FIRST, _LABEL_FIRST))
        counts = max(ways, key=lambda way: (len(way), -way[0].start() if way else 0))
        said += [(prefix + count["word"], count["value"]) for count in counts]
        if name and not counts and (bare := re.match(_NUMBER, words)):
            said.append((prefix + "cards", bare[0]))
    return said


def claim_of(facts: Iterable[tuple[str, object]]) -> Claim:
    """Give what these columns or keys say. Those that stand for no field are passed over."""
    claim: dict[str, Any] = {}
    for title, fact in facts:
        if (field := field_of(title)) and not isinstance(fact, list | dict | None):
            for name, value in _read(field, str(fact)).items():
                if claim.setdefault(name, value) != value:
                    raise BeggarError(f"the {name} may be {claim[name]} or {value}: give it once")
    return Claim(**claim)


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
    if status := re.fullmatch(_STATUS, text):
        negated, loop_word, answer = status.groups()
        denied = bool(negated) or not _YES.get(answer, True)
        return {"status": "loop" if bool(loop_word) != denied else "finished"}
    if field == "status" and text == "undecided":  # as an export has it, which claims nothing
        return {}
    if field in ("status", "loop"):
        raise BeggarError(f"the status {quoted(cell)} is unknown: write finished or loop")
    if field in ("winner", "leader"):
        text = re.sub(r"^(player|p) ?", "", text)
        text = {"a": "1", "b": "2"}.get(text, text)
    return {field: _count(text, field)}


def _count(text: str, field: str) -> int:
    """Read a whole number with any thousands separator. No count has a fraction: 8.344 is 8344."""
    if re.fullmatch(r"[0-9]{1,3}\.000", text):
        raise BeggarError(f"{quoted(text)} may be a decimal or thousands: write plain digits")
    number = re.sub(rf"^\+| ?({_CARDS}|{_TRICKS})$", "", text)
    if grouped := re.fullmatch(r"([0-9]{1,3}(?:[,.'\u2019_\s][0-9]{3}){1,4})([.,]00?)?", number):
        return int(re.sub(r"[^0-9]", "", grouped[1]))
    is_decimal = re.fullmatch(r"[0-9]{1,15}([.,][0-9]{1,15})?(e\+?0?[0-9])?", number)
    if is_decimal and (value := float(number.replace(",", "."))) % 1 == 0:
        return int(value)
    raise BeggarError(f"{quoted(text)} cannot be the {field}: give a whole number, or --columns")
