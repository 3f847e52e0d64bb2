"""Lists of deals. A line with content is a deal, a header or a claim, or is given as skipped."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats import deal_json
from beggar.formats.claims import Claim, said_in_words
from beggar.formats.deal_scan import RULER
from beggar.formats.deal_table import TableReader, header
from beggar.formats.deal_text import text_row
from beggar.formats.notation import MAX_TEXT
from beggar.formats.reading import BLANK, Reading, Row

_JSON = r"""[\s\[]*(?:\{\s*(?:["'\u2018\u201c}]|$)|\[\s*(?:".*[]",]\s*)?$)"""
_NOTE = (
    r'\s*"?(#(?![0-9]|n/a)|//)'
    r"|Check:  | *beggar search |Cycle \S+, entered by|Lengths are in"  # our own headings
    r"|Read as |Not checked: |  line [0-9]+: '"  # the rest are the remarks of verify itself
    r"|Lines? [0-9][^/]*\b(as claimed|in the register|into a cycle)\b"
)
_PLAY = r"Deal    \S+$"
_KIND = re.compile(rf"(?P<blank>[{BLANK}]*$)|(?P<json>{_JSON})|(?P<play>{_PLAY})|(?P<note>{_NOTE})")
_PLAY_CLAIMS = re.compile(r"(Rules|Deck|Result)  | {8}period ")
_PLAY_GOES_ON = re.compile(r"[^/]*$|\s|[0-9,]+  |(?!Deal )[A-Z][a-z ]{6} \S")
"""This matches a line with no deal, or with a position in a row of the trace or after a label."""

# Lines whose numbers are about many deals.
_SUMMARY = (
    r"\W*(?i:mean|median|average)\b"
    r"|(Best|Best known|Standing|Record|Spread|Tail|Loops|Any cycle|Found):?  "
)
_TOTAL_OR_DATE = r"(?i)\W*((grand )?totals?|sum)\b|[-0-9]{10} [:0-9]{5}  "
# What makes a line look like a claim or a deal, though it has no label.
_NUMBERS = r'^(?!\W*(19|20)[0-9][0-9]\W*$)(\w+[,;\t](?! ))?[\s,;|"0-9]+$'  # not a year
_CARDS = r"--[JQKA]|-[JQKA]-|[JQKA]--|([JQKA][^\sJQKA]*+){8}"
_NUMBER_CELL = r'([;\t|]|  |(?<![0-9]),(?! ))[ "]*[0-9][0-9,]*+[ "]*($|[;\t|]|  |(?<=,))'
_MOST_WAITING = 100


class Skipped(NamedTuple):
    line: int
    text: str
    unchecked: bool = False
    """This says whether the line looks like a claim or a deal."""
    claim: Claim = Claim()
    """This is what it would say of a deal nearby."""


def read_list(reading: Reading, columns: list[str] | None = None) -> Iterator[Row | Skipped]:
    """Read every deal with its claim, and every line that was skipped. An error names its line."""
    try:
        yield from _with_claims_around(_items(reading, columns))
    except (BeggarError, csv.Error) as error:
        raise BeggarError(f"line {reading.line}: {error}" if reading.line else error) from None


def _items(reading: Reading, columns: list[str] | None) -> Iterator[Row | Skipped | None]:
    """Give each row and skipped line, and None for the end of a paragraph."""
    table = TableReader(columns, reading) if columns else None
    for number, text in reading.lines:
        reading.line = number
        kind = start.lastgroup if (start := _KIND.match(text)) else None
        if kind == "blank":
            yield None
        elif kind == "json":
            yield from _json(text, reading)
        elif len(text) > MAX_TEXT:
            raise BeggarError(f"it is over {MAX_TEXT:,} characters long: give one deal a line")
        elif kind == "play" and _PLAY_CLAIMS.match(next(reading.below(), "")):
            yield from _output_of_play(text, reading)
        elif kind != "note" and (row := (table and table.row(text)) or text_row(text, reading)):
            yield row
        elif (kind != "note" or text.startswith("#")) and (headed := header(text, reading)):
            table = TableReader(columns, reading) if columns else headed
        elif not RULER.fullmatch(text):
            yield _remark(text, reading, in_table=bool(table))


def _output_of_play(text: str, reading: Reading) -> Iterator[Row | Skipped]:
    """Read one game. The positions and counts on the way to its result are no deals or claims."""
    reading.layouts.add("the output of play")
    lines = [reading.take() for _ in takewhile(_PLAY_GOES_ON.match, reading.below())]
    said = said_in_words(" ".join(line for _, line in lines if _PLAY_CLAIMS.match(line)))
    yield reading.row(text.removeprefix("Deal"), reading.claim(said))
    yield from (Skipped(number, line) for number, line in lines if not _PLAY_CLAIMS.match(line))


def _json(text: str, reading: Reading) -> Iterator[Row | Skipped]:
    """Read JSON. An entry that is no object with a deal, such as a string, is read as a line."""
    reading.layouts.add("JSON")
    more = (line for _, line in reading.lines)
    for number, entry in deal_json.entries(text, more, reading.line, reading.size):
        reading.line = number
        if isinstance(entry, str):
            yield text_row(entry, reading, goes_on=False) or _remark(entry, reading)
        else:
            written = deal_json.unpack(entry)
            yield reading.row(written, reading.claim(written.facts.items()))


def _remark(text: str, reading: Reading, in_table: bool = False) -> Skipped:
    if re.match(f"{_NOTE}|{_SUMMARY}", text):
        return Skipped(reading.line, text)
    if re.search(_CARDS, text):
        return Skipped(reading.line, text, unchecked=True)
    said, ending = said_in_words(text), text.lower().rstrip(" .!")
    # A verdict ends its line, as in "It never ends"; "Endless search" is a title.
    is_title = all(word == "status" and not ending.endswith(value) for word, value in said)
    try:
        claim = reading.claim([] if is_title else said)
    except BeggarError:
        return Skipped(reading.line, text, unchecked=True)
    if claim.rules:
        reading.setting = {"rules": claim.rules, "deck": claim.deck}
    unread = re.search(_NUMBERS, text) or (in_table and re.search(_NUMBER_CELL, text))
    unchecked = claim.is_made or bool(unread and not re.match(_TOTAL_OR_DATE, text))
    return Skipped(reading.line, text, unchecked, claim)


def _with_claims_around(items: Iterator[Row | Skipped | None]) -> Iterator[Row | Skipped]:
    """Give each claim to the deal above it, or else to the one below, within its paragraph."""
    above: Row | None = None
    between: list[Skipped] = []
    for item in chain(items, [None]):
        if isinstance(item, Skipped):
            between.append(item)
            if len(between) < _MOST_WAITING:
                continue
            item = None
        if between:
            above, others = _given(above, between)
            item, others = _given(item, others)
            yield from (line for line in others if line.unchecked or not line.claim.rules)
            between = []
        if above:
            yield above
        above = item


def _given(row: Row | None, lines: list[Skipped]) -> tuple[Row | None, list[Skipped]]:
    """Give the row with each claim that adds to it and contradicts none, and the other lines."""
    others = []
    for line in lines:
        said = {name: part for name, part in line.claim._asdict().items() if part is not None}
        changed = [name for name in said if row and getattr(row.claim, name) != said[name]]
        if row and changed and all(getattr(row.claim, name) is None for name in changed):
            row = row._replace(claim=row.claim._replace(**said))
        else:
            others.append(line)
    return row, others
