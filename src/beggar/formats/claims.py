"""What a list says about a deal, read from columns, JSON keys or the words beside it."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import Deck, get_rules


class Claim(NamedTuple):
    """None stands for whatever is not claimed."""

    status: str | None = None
    cards: int | None = None
    tricks: int | None = None
    winner: int | None = None
    period_cards: int | None = None
    period_tricks: int | None = None
    rules: str | None = None
    deck: Deck | None = None


CHECKED = Claim._fields[:6]
COUNTS = ("cards", "tricks", "winner")

_CARDS = "cards|turns|plays|moves|placecount|length"
_TRICKS = "tricks|hands|rounds"
_LOOPS = r"loops?|looping|infinite|inf|endless|never(?: ends)?|non-?terminating|cycles?|∞"
_TITLES = {
    "status": "status|result|outcome",
    "cards": rf"(?:total|num|numberof|n|claimed|expected|game)?(?:{_CARDS})(?:played|count|cards)?",
    "tricks": rf"(?:total|num|numberof|n|claimed|expected)?(?:{_TRICKS})(?:played|count)?",
    "winner": "winner|wonby",
    "period_cards": rf"(?:period|cycle)(?:{_CARDS})?",
    "period_tricks": rf"(?:period|cycle)(?:{_TRICKS})",
    "rules": "rules|ruleset|preset",
    "deck": "deck",
}
_NOTHING = {"", "-", "--", "?", "n/a", "#n/a", "na", "nan", "null", "none", "\u2013", "\u2014"}
_NUMBER = r"[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9]))+|[0-9]+"
_PLAIN_COUNTS = re.compile(r"([,;\t ])([0-9]+)(?:\1([0-9]+))?(?:\1([0-9]+))?")
_NUMBER_FIRST = re.compile(
    rf"(?<![0-9])(?P<count>{_NUMBER}) ?(?P<title>(?:{_CARDS}|{_TRICKS}|card|trick))\b"
)
_TITLE_FIRST = re.compile(
    rf"\b(?P<title>{_CARDS}|{_TRICKS}|winner) ?[:=]? ?(?:player |p)?(?P<count>{_NUMBER})"
)


@lru_cache(256)
def field_of(title: str) -> str | None:
    """The field of a claim that a column title or a JSON key stands for."""
    name = re.sub(r"[^a-z]", "", title.lower())
    name = {"card": "cards", "trick": "tricks"}.get(name, name)
    return next((field for field, names in _TITLES.items() if re.fullmatch(names, name)), None)


def _folded(text: str) -> str:
    # A no-break space between digits separates thousands, which a plain one need not.
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[\u00a0\u202f](?=\d)", "'", text)).lower()


def claim_of(facts: Mapping[str, object]) -> Claim:
    """What the keys beside a deal in JSON say."""
    cells = ((field_of(key), fact) for key, fact in facts.items())
    return read_claim((name, fact) for name, fact in cells if name and not isinstance(fact, list))


def read_claim(cells: Iterable[tuple[str, object]]) -> Claim:
    """Read pairs of a field and what was written for it."""
    said: dict[str, Any] = {}
    for field, cell in cells:
        said |= _read_cell(field, str(cell))
    return Claim(**said)


@lru_cache(2**13)
def _read_cell(field: str, cell: str) -> dict[str, object]:
    text = _folded(cell).strip().strip("'\"").removesuffix(".")
    if text in _NOTHING:
        return {}
    if field == "rules":
        return {field: get_rules(text).name}
    if field == "deck":
        return {field: Deck.parse(text)} if "=" in text else {}
    if re.fullmatch(_LOOPS, text):
        return {"status": "loop"}
    if field == "status":
        if not re.fullmatch("finished|finite|ends|ended|terminates|won", text):
            raise BeggarError(f"the status {quoted(cell)} is unknown: write finished or loop")
        return {field: "finished"}
    if field == "winner":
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
        "or give the columns titles"
    )


def claim_beside(before: str, after: str, order: tuple[str, ...] = COUNTS) -> Claim:
    """Read the rest of a line that has no header. Bare numbers are `order`.

    If there are numbers on both sides of the deal, those before it are a rank or a year.
    """
    if order == COUNTS and not before and (plain := _PLAIN_COUNTS.fullmatch(after)):
        return read_claim(zip(order, filter(None, plain.groups()[1:]), strict=False))
    cells: list[tuple[str, object]] = []
    bare: list[str] = []
    for side in (_folded(before), _folded(after).partition(" #")[0]):
        if re.search(rf"(?<![\w-])({_LOOPS})(?![\w-])", side):
            cells.append(("status", "loop"))
        side, *period = re.split(r"\bperiod\b", side, maxsplit=1)
        named = _named(side)
        cells += named
        cells += [
            (f"period_{field}", n) for field, n in _named("".join(period)) if field != "winner"
        ]
        cells += [("winner", seat) for seat in re.findall(r"player ([0-9]+) wins", side)]
        if not named:
            bare = _bare_numbers(side) or bare
    if not any(field in COUNTS[:2] for field, _ in cells):
        if len(bare) > len(order):
            raise BeggarError(
                f"cannot tell what {len(bare)} numbers beside the deal mean: "
                "add a header such as deal,cards,tricks, and quote numbers like 8,344"
            )
        cells += zip(order, bare, strict=False)
    return read_claim(cells)


def _named(text: str) -> list[tuple[str, str]]:
    """Counts that say what they are, as in ``8,344 cards`` or ``tricks: 1164``."""
    ways = [list(way.finditer(text)) for way in (_NUMBER_FIRST, _TITLE_FIRST)]
    found = max(ways, key=lambda way: (len(way), -way[0].start() if way else 0))
    return [(field_of(match["title"]) or "", match["count"]) for match in found]


def _bare_numbers(text: str) -> list[str]:
    """The cells that are meant as numbers. An empty one keeps its place, so none shifts."""
    text = text.strip(" ")
    delimiter = next((sign for sign in "\t;|" if sign in text), None)
    if delimiter is None and ", " not in text and "," in (text[:1], text[-1:]):
        delimiter = ","
    if delimiter:
        row = text.removeprefix(delimiter)
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])
    else:
        words = re.split(r",? +|^,|,$|(?<=[0-9]{4}),|(?<=[0-9])/", text)
        cells = [word for word in words if word.strip("-\u2013\u2014:/")]
    cells = [cell.strip(" '\"():") for cell in cells]
    cells = [cell for cell in cells if cell in _NOTHING or re.search(r"^#|(?<!\w)[0-9]", cell)]
    while cells and cells[-1] in _NOTHING:
        cells.pop()
    return cells
