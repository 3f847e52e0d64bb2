"""What a list says about a deal, read from columns, JSON keys or the words beside it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import Deck, get_rules


class Claim(NamedTuple):
    """A claim is what a list says of a deal, with None for whatever it does not say.

    `rules`, `deck`, `players` and `leader` say how the deal is played, and are not checked.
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
    players: int | None = None
    leader: int | None = None
    bare: tuple[str, ...] = ()
    """These fields come of numbers without a label, which may be no counts at all."""
    unread: tuple[str, ...] = ()
    """These pieces of the text might be claims, but were not understood."""
    from_zero: bool = False
    """The hands are labelled from 0, so the text calls each player one less than we do."""

    @property
    def is_made(self) -> bool:
        """Tell whether anything is claimed that playing the deal can check."""
        return _checked_values(self) != _UNCLAIMED


CHECKED = Claim._fields[: Claim._fields.index("rules")]
"""These fields say how the game comes out."""
_checked_values = attrgetter(*CHECKED)
COUNTS = ("cards", "tricks", "winner")
"""Bare numbers beside a deal stand for these, in this order."""
_UNCLAIMED = (None,) * len(CHECKED)

CARD_WORDS = "cards?|turns|plays|moves|placecount|length"
TRICK_WORDS = "tricks?|hands|rounds"
_LOOPS = r"loops?|looping|infinit[eoa]|inf|endless|never(?: ends)?|non-?terminating|cycles?|∞"
_ENDS = r"finished|finit[eoa]|ends|ended|terminat(?:e[sd]|[oa])|won"
_HOW_MANY = "total|num|numberof|n|claimed|expected"
_TITLES = {
    "status": "status|result|outcome",
    "loop": "(?:is)?(?:loop|looping|infinite|endless)",
    "cards": rf"(?:{_HOW_MANY}|game)?(?:{CARD_WORDS})(?:played|count|cards)?",
    "tricks": rf"(?:{_HOW_MANY})?(?:{TRICK_WORDS})(?:played|count)?",
    "winner": "winner|wonby",
    "period_cards": rf"(?:period|cycle)(?:{CARD_WORDS})?",
    "period_tricks": rf"(?:period|cycle)(?:{TRICK_WORDS})",
    "lead_in_cards": rf"leadin(?:{CARD_WORDS})?",
    "lead_in_tricks": rf"leadin(?:{TRICK_WORDS})",
    "rules": "rules|ruleset|preset",
    "deck": "deck",
    "players": "(?:num|numberof|n)?players",
    "leader": "(?:next|first)?leader|leads|starter|(?:first|starting|next)player",
}
NUMBERING = "seed|index|id|no|nr|line|row|page|rank|run|game|deal|year|version|release"
NAMING = "by|name|author|finder|source|date|strategy|command|machine|published|known"
"""Under these titles and labels, and only these, a number is no claim about a game."""
_BESIDE_OUR_GAMES = (
    # as `play` prints a game, and as a letter gives it
    "dealt|names|return|repeats|exact|hands|pile|record|bestknown|standing|proven|playedtwice"
    "|inthestore|found|startedfrom|repeat|check"
    # around the shortest and longest games of `simulate` and `enumerate`
    "|games|loops|winsbyseat|lengths|mean|spread|median|quantiles|tail|undecided|resume"
    # in our JSON, and in Exercism's
    "|uneven|beats|periodtoldapart|returntoldapart|transcript|trace|stack|deals|positions|complete"
    "|strategyversion|goal|from|atleast|proof|ok|claim|holdsunder|uva|uuid|description|property"
)
"""These label a line or are a key. Above a column, they may as well mean the deal's own count."""
DEAL = re.compile(r"(?i)\W*(starting|initial)?[ _]?(deals?|deck|hands|position|game)\W*")
HAND = re.compile(
    r"(?i)\W*(?:player|hand|p|deck)[ _]?([0-9]{1,2}|[ab])(?:['\u2019]s)?[ _]?(hand|cards)?\W*"
)
NOTHING = {"", "-", "--", "?", "n/a", "#n/a", "na", "nan", "null", "none", "\u2013", "\u2014"}
_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
STATUS = rf"(not? (?:an? )?)?(?:({_LOOPS})|{_ENDS})(?:\"? *[:=] *({'|'.join(_YES)}))?"
_SEATS = {"a": "1", "b": "2", "first": "1", "second": "2"}


@lru_cache(256)
def field_of(title: str) -> str | None:
    """Give the field of a claim that a column title or a JSON key stands for."""
    name = re.sub(r"[^a-z]", "", title.lower())
    return next((field for field, names in _TITLES.items() if re.fullmatch(names, name)), None)


@lru_cache(256)
def is_no_claim(title: str, of_column: bool = False) -> bool:
    """Tell whether a title or a key is listed as one under which nothing is claimed."""
    listed = f"{NUMBERING}|{NAMING}" + ("" if of_column else f"|{_BESIDE_OUR_GAMES}")
    return title == "-" or bool(re.fullmatch(listed, re.sub(r"[\W_]", "", title.lower())))


def folded(text: str) -> str:
    # A no-break space between digits separates thousands, which a plain one need not.
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[\u00a0\u202f](?=\d)", "'", text)).lower()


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
    if field in COUNTS and cell.isascii() and cell.isdigit() and len(cell) < 10:
        return {field: int(cell)}
    text = folded(cell).strip().strip("'\"").removesuffix(".")
    # Our own results give a cycle as one of its positions, which is no count.
    if text in NOTHING or (field == "period_cards" and re.fullmatch(r"[-a-z]+/[-a-z/]+", text)):
        return {}
    if field == "rules":
        return {field: str(get_rules(text))}
    if field == "deck":
        return {field: Deck.parse(text)} if "=" in text else {}
    text = f"loop={text}" if field == "loop" and text in _YES else text
    if status := re.fullmatch(STATUS, text):
        negated, loop_word, answer = status.groups()
        denied = bool(negated) or not _YES.get(answer, True)
        return {"status": "loop" if bool(loop_word) != denied else "finished"}
    if field == "status" and text == "undecided":  # as an export has it, which claims nothing
        return {}
    if field in ("status", "loop"):
        raise BeggarError(f"the status {quoted(cell)} is unknown: write finished or loop")
    if field in ("winner", "leader"):
        text = re.sub(r"^(player|p) ?", "", text)
        text = _SEATS.get(text, text)
    return {field: _count(text, field)}


def _count(text: str, field: str) -> int:
    """Read a whole number with any thousands separator. No count has a fraction: 8.344 is 8344."""
    if re.fullmatch(r"[0-9]{1,3}\.000", text):
        raise BeggarError(f"{quoted(text)} may be a decimal or thousands: write plain digits")
    number = re.sub(rf"^\+| ?({CARD_WORDS}|{TRICK_WORDS})$", "", text)
    if grouped := re.fullmatch(r"([0-9]{1,3}(?:[,.'\u2019_\s][0-9]{3}){1,4})([.,]00?)?", number):
        return int(re.sub(r"[^0-9]", "", grouped[1]))
    is_decimal = re.fullmatch(r"[0-9]{1,15}([.,][0-9]{1,15})?(e\+?0?[0-9])?", number)
    if is_decimal and (value := float(number.replace(",", "."))) % 1 == 0:
        return int(value)
    raise BeggarError(f"{quoted(text)} cannot be the {field}: give a whole number, or --columns")
