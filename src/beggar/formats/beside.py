"""The text beside a deal. Each piece of it is a claim, is known to be none, or is left unread."""

import re
from typing import NamedTuple

from beggar.formats.claims import CARD_WORDS, NOTHING, STATUS, TRICK_WORDS, field_of, folded
from beggar.game.rules import PRESETS

YEAR = re.compile(r"(?:19[7-9]|20[0-4])[0-9]")

_NUMBER = r"(?:[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9]))+|[0-9]++)"
_VALUE = rf"(?<![0-9])(?<![a-z]-)(?<![0-9]\.)({_NUMBER})(?![.,]?[0-9])"
_IS = r"""["']? *[:=]? *["']?"""
_SEAT = r"(?:player |p)?([0-9]+|[ab])\b"
_PLAYER = r"(?:(?:player |p)([0-9]+|[ab])|(first|second) player)"
_COUNT = rf"(?:{CARD_WORDS}|{TRICK_WORDS})\b"
_RULES = rf"((?:{'|'.join(PRESETS)})(?:,\w+=[\w-]+)*)"
_NOT_A_UNIT = rf"(?! ?{_COUNT}(?!{_IS}[0-9]))"
"""A number belongs to the count that follows it, unless that has a number of its own."""
_NAMES = "seed|command|by|name|author|finder|source|strategy|version|release|date|year|id|index"
_PLACES = r"seed|line|row|page|deal|game|rank|no\.|year|id|index|version|release|beggar"
_UNITS = r"games?|deals?|cycles?|more|tried|seconds?|minutes?|hours?|days?|m?s|threads?|workers?"
_NO_COUNTS = (
    rf"""\b(?:{_NAMES})(?:=|": *)(?:"[^"]*"|[^\s,;]*)""",
    r"\b(?:command: .*?(?=  |$)|https?://\S+)",
    rf"\b(?:{_PLACES}){_IS}#?[0-9][0-9,.]*+{_NOT_A_UNIT}",
    rf"[0-9][0-9,.]* ?(?:{_UNITS})\b(?! *[:=])",
    r"\b(?:deck|pack|limit) of [0-9,]+|\b\w+[ -]cards? deck",
    r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[t ][0-9]{2}:[0-9:+.z]+)?",
    rf"(?:(?<=[a-z] )|(?<=[a-z], )){YEAR.pattern}\b(?![.,]?[0-9]){_NOT_A_UNIT}|\({YEAR.pattern}\)",
)
_BOUND = rf"(?:over|under|than|least|most|(?:deals?|games) of) {_NUMBER}"
_STRETCH = r"period|lead[- ]in|(?:cycle|loop) (?:is|of|length)"
_PIECES = {
    "winner": rf"\b(?:winner|won by){_IS}{_SEAT}|\b{_PLAYER} (?:wins|won)",
    "leader": rf"\bleader{_IS}{_SEAT}|\b{_PLAYER} (?:leads|starts)",
    "players": rf"\b([0-9]+) players\b(?! *[:=])|\bplayers{_IS}([0-9]+)",
    "rules": rf"\brules{_IS}{_RULES}|\b{_RULES} rules|(?<=, ){_RULES}(?=, |$)",
    "deck": r"\bdeck[ :=]+((?:[-jqkax]=[0-9]+,?)+)",
    "no_count": "|".join(_NO_COUNTS),
    "vague": rf"\b(?:{_BOUND}|(?:player|hand) [0-9]+:)",
    "stretch": rf"\b({_STRETCH})\b(?:(?: of)?{_IS}{_VALUE}(?! ?{_COUNT}))?",
    "number_first": rf"{_VALUE} ?({_COUNT})(?! ?[:=] ?[0-9])",
    "label_first": rf"\b(?!card |trick )(?<!penalty )({_COUNT})(?: played)?{_IS}{_VALUE}",
    "status": rf"(?<![\w-])({STATUS})(?![\w-]| games| deals)",
    "key": rf"\b([a-z]\w*)(?:[\"']? *[:=] *[\"']?{_VALUE}{_NOT_A_UNIT}|=([-+\w.]+))",
    "unknown": r"\b(?:wins|winner|won by)\b[ :=]*\w*",
}
"""Where several fit at one place, the first is taken. A piece's groups hold its label and value."""
_PIECE = re.compile("|".join(f"(?P<{kind}>{piece})" for kind, piece in _PIECES.items()))
_HAS_NUMBER = re.compile(r"(?<!\w)[0-9]|[0-9]{3}")
_PLAIN = re.compile(r"(?:,[0-9]+)+|(?: +[0-9]+)+")
_CELL = re.compile(r"\+?[0-9][0-9,.'\u2019_ ]*(?:e\+?[0-9]+)?")


class Words(NamedTuple):
    said: list[tuple[str, str]]
    """Each label that was understood has its value."""
    bare: list[str]
    """These numbers have no label. An empty cell keeps its place, so that none shifts."""
    unread: list[str]


def read_words(text: str, is_heading: bool = False) -> Words:
    """Read `8,344 cards`, `tricks: 1164`, `never ends` and the like, from left to right.

    A heading may give a bound, as in "games over 5000 cards", without claiming it of any deal.
    """
    if not text or _PLAIN.fullmatch(text):  # as on most lines of a long list
        return Words([], re.findall("[0-9]+", text), [])
    said: list[tuple[str, str]] = []
    unread: list[str] = []
    stretch = ""

    def take(piece: re.Match[str]) -> str:
        nonlocal stretch
        kind, parts = str(piece.lastgroup), [part for part in piece.groups() if part][1:]
        if kind == "stretch":
            stretch = "lead-in " if parts[0].startswith("lead") else "period "
            said.extend((f"{stretch}cards", value) for value in parts[1:])
        elif kind in ("number_first", "label_first"):
            value, label = sorted(parts)
            said.append((stretch + label, value))
        elif kind == "key" and field_of(parts[0]):
            said.append((parts[0], parts[1]))
        elif field_of(kind):
            said.append((kind, parts[0]))
        elif kind in ("key", "unknown") or (kind == "vague" and not is_heading):
            unread.append(piece[0])
        return " "

    cells = _cells(_PIECE.sub(take, folded(text)))
    unread += [c for c in cells if _HAS_NUMBER.search(YEAR.sub("", c)) and not _CELL.fullmatch(c)]
    return Words(said, [cell if _CELL.fullmatch(cell) else "" for cell in cells], unread)


def _cells(text: str) -> list[str]:
    """Give the cells that hold a number, and the empty ones before them."""
    text = re.sub(r"""^["'`*)\]]+(?![0-9])|(?<![0-9])["'`*(\[]+$""", "", text.strip(" ")).strip(" ")
    if delimiter := re.search(r"[\t;|]", text) or (", " not in text and re.search("^,|,$", text)):
        cells = re.findall(
            rf'(?:^|\{delimiter[0]})( *"[^"]*" *|[^{delimiter[0]}]*)',
            text.removeprefix(delimiter[0]),
        )
    else:
        words = re.split(r",? +|^,|,$|(?<=[0-9]{4}),|(?<=[0-9])/", text)
        cells = [word for word in words if word.strip("-\u2013\u2014:/")]
    cells = [cell.strip(" '\"`*()[]{}:;,").removesuffix(".") for cell in cells]
    cells = [cell for cell in cells if cell in NOTHING or _HAS_NUMBER.search(cell)]
    while cells and cells[-1] in NOTHING:
        cells.pop()
    return cells
