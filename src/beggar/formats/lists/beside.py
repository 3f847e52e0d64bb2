"""The text beside a deal. Each piece of it is a claim, is known to be none, or is left unread."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from beggar.formats.claims import (
    CARD_WORDS,
    NAMING,
    NOTHING,
    NUMBERING,
    STATUS,
    TRICK_WORDS,
    field_of,
    folded,
)
from beggar.game.records import REGISTER
from beggar.game.rules import PRESETS

_OPTION = r" --(?:prove\b|[a-z-]+[ =][^\s#;,(]+(?:,[\w-]+=[\w-]+)*+)"
COMMAND = re.compile(rf"\bbeggar search [a-z]+(?:{_OPTION})*+")
"""The command that finds a game holds no claim, nor a deal. It ends with its last option."""

# The parts of the patterns below, which read text in lower case.
_NUMBER = r"(?:[0-9]{1,3}(?:[,.'][0-9]{3}(?![0-9])){1,6}+|[0-9]++)"  # 8,344
_VALUE = rf"(?<![0-9])(?<![a-z]-)(?<![0-9]\.)({_NUMBER})(?![.,]?[0-9])"  # not in 0.5 or x-5
_DECIMAL = rf"(?<![0-9]){_NUMBER}(?:\.[0-9]++){{0,2}}"  # 0.5, or the release 0.3.0
_IS = r"""["']? *+[:=]? *+["']?"""  # between a label and its value
_COUNT = rf"(?:{CARD_WORDS}|{TRICK_WORDS})\b"
_NO_UNIT = rf"(?! ?{_COUNT}(?!{_IS}[0-9]))"  # `7 cards` is a count, but not `7 cards: 90`
_SEAT = r"(?:player |p)?([0-9]+|[ab])\b"  # after a label
_PLAYER = r"(?:(?:player |p)([0-9]+|[ab])|(first|second) player|([ab]))"  # before a verb
_PRESET = f"(?:{'|'.join(PRESETS)})"
_RULES = rf"({_PRESET}(?:,\w+=[\w-]+){{0,3}})"
_UNITS = r"games?|deals?|cycles?|more|tried|seconds?|minutes?|hours?|days?|m?s|threads?|workers?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAYS = (
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
    r"[0-3]?[0-9][./][0-3]?[0-9][./][0-9]{4}",
    rf"(?:[0-9]{{1,2}} {_MONTH}|{_MONTH} [0-9]{{1,2}},) [0-9]{{4}}",
)
_TIME = r"[t ][0-9]{2}(?::[0-9]{2}){1,2}(?:\.[0-9]+)?(?:z|[-+][0-9]{2}:?[0-9]{2})?"
_CREDITS = sorted({re.escape(folded(record.credit)) for record in REGISTER})

_PIECES = (
    # What is claimed of the players, and how the deal is played.
    ("winner", rf"\b(?:winner|won by){_IS}{_SEAT}"),
    ("winner", rf"\b{_PLAYER} (?:wins|won)"),
    ("leader", rf"\b(?:next_)?leader{_IS}{_SEAT}"),
    ("leader", rf"\b{_PLAYER} (?:leads|starts)"),
    ("players", r"\b([0-9]++) players\b(?! *[:=])"),
    ("players", rf"\bplayers{_IS}([0-9]+)"),
    ("rules", rf"\brules{_IS}{_RULES}"),
    ("rules", rf"\b{_RULES} rules"),
    ("rules", rf"(?<=, ){_RULES}(?=, |$)"),  # longest, standard, 2 players
    ("deck", rf"\bdeck[ :=]+((?:{_PRESET},)?(?:[-jqkax]=[0-9]+,?)+)"),
    # What is known to be no claim. The group says why.
    ("none", rf"""\b({NUMBERING}|beggar)\.?{_IS}#?{_DECIMAL}{_NO_UNIT}"""),  # seed 7
    ("none", rf"""\b({NAMING}|id|version)(?:=|": *)(?:"[^"]*"|[^\s,;]*)"""),  # by=Ann7
    ("none", rf"{_DECIMAL} ?({_UNITS})\b(?! *[:=])"),  # 500 games
    ("none", rf"\b(deck|pack|limit) of {_NUMBER}"),
    ("none", r"\b\w++[ -]cards? (deck)"),
    ("none", r"\b(https?)://[^\s,;]+"),
    ("date", rf"\b(?:{'|'.join(_DAYS)})(?:{_TIME})?(?![0-9])"),
    ("credit", rf"\b(?:{'|'.join(_CREDITS)})\b{_NO_UNIT}"),  # as in the register: Collins, 2006
    # These would be misread as counts.
    ("unread", rf"\b(?:over|under|than|least|most|(?:deals?|games) of) {_NUMBER}"),
    ("unread", r"\b(?:(?:player |hand |p)[0-9]++|player [a-h])\b"),
    # Counts, which belong to the stretch of a loop that was last named, and verdicts.
    ("stretch", rf"\b(period|lead[- ]in|(?:cycle|loop) (?:is|of|length))\b"
                rf"(?:(?: of)?{_IS}{_VALUE}(?! ?{_COUNT}))?"),
    ("count", rf"{_VALUE} ?({_COUNT})(?! ?[:=] ?[0-9])"),  # 90 cards
    ("count", rf"\b(?!card |trick )(?<!penalty )({_COUNT})(?: played)?{_IS}{_VALUE}"),  # cards: 90
    ("status", rf"(?<![\w-])({STATUS})(?![\w-]| games| deals)"),
    ("key", rf"\b([a-z]\w*+)(?:[\"']? *+[:=] *+[\"']?{_VALUE}{_NO_UNIT}|=([-+\w.]+))"),
    # A player who is named in some other way.
    ("name", r"\b(?:winner|won by)[ :=]*[a-z]{2,}\b"),
    ("unread", r"\b(?:wins|winner|won by|loses|loser|victory|leader)\b[ :=]*\w*"),
    ("unread", r"\b(?:leads|starts|goes first)\b(?! (?:into|to|at|with|from)\b)"),
    ("unread", r"(?<![\w.'/-])(?:[b-h]|a(?! [a-z]))(?![\w'/-]|\.\w)"),  # a seat's letter
)  # fmt: skip
"""Where several fit at one place, the first is taken. A piece's groups hold its label and value."""
_PIECE = re.compile("|".join(f"(?P<{kind}{n}>{piece})" for n, (kind, piece) in enumerate(_PIECES)))
_SEAT_A = re.compile(r"(?<![.:!?\s])\s+A(?= [a-z])")
"""Within a sentence, a capital A is no article."""
_DIGIT = re.compile("[0-9]")
_ONLY_NUMBERS = re.compile(r"(?:,[0-9]+)+|(?: +[0-9]+)+")
_CELL = re.compile(r"\+?[0-9][0-9,.'\u2019_ ]*(?:e\+?[0-9]+)?")


class Words(NamedTuple):
    said: list[tuple[str, str]]
    """Each label that was understood has its value."""
    bare: list[str]
    """These numbers have no label. An empty cell keeps its place, so that none shifts."""
    unread: list[str]
    no_counts: list[str]
    """These labels, such as ``seed``, show that their values are no counts."""


def read_words(text: str) -> Words:
    """Read `8,344 cards`, `tricks: 1164`, `never ends` and the like, from left to right."""
    if not text or _ONLY_NUMBERS.fullmatch(text):  # as on most lines of a long list
        return Words([], re.findall("[0-9]+", text), [], [])
    words, text, stretch = Words([], [], [], []), folded(_SEAT_A.sub(" player A", text)), ""
    gaps, end, names = [], 0, []
    for piece in _PIECE.finditer(text):
        gaps.append(text[end : piece.start()])
        end = piece.end()
        kind = str(piece.lastgroup).rstrip("0123456789")
        parts = [*filter(None, piece.groups())][1:]
        if kind == "stretch":
            stretch = "lead-in " if parts[0].startswith("lead") else "period "
            words.said.extend((f"{stretch}cards", value) for value in parts[1:])
        elif kind == "count":
            value, label = sorted(parts)  # digits come before letters
            words.said.append((stretch + label, value))
        elif kind == "key" and field_of(parts[0]):
            words.said.append((parts[0], parts[1]))
        elif kind in ("none", "date", "credit"):
            words.no_counts.append(parts[0] if parts else kind)
        elif kind == "name":
            names.append(piece[0])
        elif field_of(kind):
            words.said.append((kind, parts[0]))
        else:
            words.unread.append(piece[0])
    if "winner" not in dict(words.said):  # `play` gives the winner by number and by name
        words.unread.extend(names)
    for cell in _cells(" ".join([*gaps, text[end:]])):
        words.bare.append(cell if _CELL.fullmatch(cell) else "")
        if not words.bare[-1] and _DIGIT.search(cell):
            words.unread.append(cell)
    return words


@lru_cache(2**12)
def may_claim(value: str) -> bool:
    """Tell whether what stands under an unknown title or key might be a claim."""
    if value.isdigit():
        return True
    words = read_words(value)
    return bool(words.said or words.unread or any(words.bare))


def _cells(text: str) -> list[str]:
    """Give the cells that hold a number, and the empty ones before them."""
    # Take off the quotes and brackets that stood around the deal.
    text = re.sub(r"""^ *["'`*)\]]+(?![0-9])""", "", text).strip(" ")
    if not (unopened := text.rstrip("\"'`*([")).endswith(tuple("0123456789")):
        text = unopened.rstrip(" ")
    if gap := re.search(r"[\t;|]", text) or (", " not in text and re.search("^,|,$", text)):
        cells = next(csv.reader([text.removeprefix(gap[0])], delimiter=gap[0]))
    else:
        words = re.split(r",? +|^,|,$|(?<=[0-9]{4}),|(?<=[0-9])/", text)
        cells = [word for word in words if word.strip("-\u2013\u2014:/")]
    cells = [cell.strip(" '\"`*()[]{}:;,").removesuffix(".") for cell in cells]
    cells = [cell for cell in cells if cell in NOTHING or _DIGIT.search(cell)]
    while cells and cells[-1] in NOTHING:
        cells.pop()
    return cells
