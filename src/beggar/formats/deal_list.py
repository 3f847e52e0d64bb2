"""Lists of deals. A line with content is a deal, a header or a claim, or is given as skipped."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats import deal_json
from beggar.formats.beside import YEAR, read_words
from beggar.formats.claims import CHECKED, Claim, field_of
from beggar.formats.deal_facts import Fact, game_of, take_facts
from beggar.formats.deal_scan import RULER
from beggar.formats.deal_table import TableReader, header
from beggar.formats.deal_text import COMMAND, hands_row, text_row
from beggar.formats.notation import MAX_TEXT
from beggar.formats.reading import BLANK, Reading, Row, leader_first

_JSON = r"""[\s\[]*(?:\{\s*(?:["'\u2018\u201c}]|$)|\[\s*(?:".*[]",]\s*)?$)"""
_COMMENT = r'\s*"?#(?![0-9]|n/a)'
_ABOUT_A_LINE = r"(?i: *lines? [0-9][0-9,]*(?:: '.*'$|(?!.*[-JQKAX]/[-JQKAX])))"
_KIND = re.compile(
    rf"(?P<blank>[{BLANK}]*$)|(?P<json>{_JSON})|(?P<comment>{_COMMENT})|(?P<remark>{_ABOUT_A_LINE})"
)
_TOTAL = re.compile(r"(?i)\W*((grand )?totals?|sum|mean|median|average) *[,;\t|]")
_CARDS = re.compile(r"--[JQKA]|-[JQKA]-|[JQKA]--|([JQKA][^\sJQKA]*+){8}")
_MOST_WAITING = 100


class Skipped(NamedTuple):
    line: int
    text: str
    unchecked: bool = False
    """This says whether the line may be a claim or a deal."""
    claim: Claim = Claim()
    """This is what it would say of a deal nearby."""
    is_apart: bool = False
    """Its title shows that it is about something else."""


Item = Row | Skipped | None
"""None stands for the end of a paragraph."""


def read_list(reading: Reading, columns: list[str] | None = None) -> Iterator[Row | Skipped]:
    """Read every deal with its claim, and every line that was skipped. An error names its line."""
    try:
        yield from _with_claims_around(_items(reading, columns), reading)
    except (BeggarError, csv.Error) as error:
        raise BeggarError(f"line {reading.line}: {error}" if reading.line else error) from None


def _items(reading: Reading, columns: list[str] | None) -> Iterator[Item]:
    table, is_heading = TableReader(columns, reading) if columns else None, True
    for number, text in reading.lines:
        reading.line = number
        kind = start.lastgroup if (start := _KIND.match(text)) else None
        if kind == "blank":
            is_heading = True
            yield None
        elif kind == "json" and _is_json(text, reading):
            yield from _json(text, reading)
        elif len(text) > MAX_TEXT:
            raise BeggarError(f"it is over {MAX_TEXT:,} characters long: give one deal a line")
        elif kind == "remark":
            yield _remark(text, reading, is_apart=True)
        elif kind != "comment" and (row := (table and table.row(text)) or hands_row(text, reading)):
            is_heading = False
            yield row
        elif "  " in text and (facts := take_facts(text, reading)):
            yield from _facts(facts, reading)
        elif kind != "comment" and (row := text_row(text, reading)):
            is_heading = False
            yield row
        elif RULER.fullmatch(text):
            continue
        elif headed := header(text, reading, table):
            table = TableReader(columns, reading) if columns else headed
        elif kind == "comment":
            yield Skipped(number, text)
        else:
            yield _remark(text, reading, is_heading, is_apart=bool(_TOTAL.match(text)))


def _facts(facts: list[Fact], reading: Reading) -> Iterator[Item]:
    """Read a table on its side. If a title names its deal, it is all about that one."""
    if is_one_game := any(fact.is_deal for fact in facts):
        row, play, facts = game_of(facts, reading)
        yield from (None, row, None, *(Skipped(*line) for line in play))
    for fact in facts:
        reading.line = fact.line
        other = None if is_one_game else text_row(fact.text, reading, goes_on=False)
        yield other or _remark(fact.text, reading, is_apart=not fact.is_known)


def _is_json(text: str, reading: Reading) -> bool:
    """A brace on a line of its own may as well open a block of source code."""
    return text.strip() != "{" or bool(re.match(r"\s*[\"'}]", next(reading.below(), "")))


def _json(text: str, reading: Reading) -> Iterator[Item]:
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


def _remark(
    text: str, reading: Reading, is_heading: bool = False, is_apart: bool = False
) -> Skipped:
    """Read a line that has no deal."""
    plain = COMMAND.sub("", text)
    if _CARDS.search(plain):
        return Skipped(reading.line, text, unchecked=not is_apart)
    said, bare, unread = read_words(plain, is_heading or plain.endswith(":"))
    unread += [number for number in bare if number and not YEAR.fullmatch(number)]
    # A verdict ends its line, as in "It never ends"; "Endless search" is a title.
    counts = [value for label, value in said if field_of(label) in CHECKED[1:]]
    if not counts:
        ending = plain.lower().rstrip(" .!")
        said = [
            (label, value) for label, value in said if label != "status" or ending.endswith(value)
        ]
    if is_apart:
        unread += counts
        said = [(label, value) for label, value in said if label in ("rules", "deck")]
    try:
        claim = reading.claim(said)._replace(unread=tuple(unread))
    except BeggarError:
        return Skipped(reading.line, text, unchecked=not is_apart)
    if claim.rules:
        reading.follow(claim)
    return Skipped(reading.line, text, claim=claim, is_apart=is_apart)


def _with_claims_around(items: Iterator[Item], reading: Reading) -> Iterator[Row | Skipped]:
    """Give each claim to the deal above it, or else to the one below, within its paragraph.

    A claim that no deal takes is unchecked. So is any other number that was not read, on a line in
    a deal's paragraph, or anywhere below a deal that has no claim.
    """
    above: Row | None = None
    last: Row | None = None
    between: list[Skipped] = []
    for item in chain(items, [None]):
        if isinstance(item, Skipped):
            between.append(item)
            if len(between) < _MOST_WAITING:
                continue
            item = None
        if between:
            above, others = _given(above, between, rules_too=not item)
            item, others = _given(item, others)
            last = above or last
            is_wanted = last and not last.claim.is_made
            for line in others:
                goes_with = is_wanted or ((above or item) and not line.is_apart)
                if line.unchecked or line.claim.is_made or (line.claim.unread and goes_with):
                    yield line._replace(unchecked=True)
                elif not line.claim.rules:
                    yield line
            between = []
        if above:
            last, reading.line = above, above.line
            yield leader_first(above) if above.claim.leader else above
            if above.claim.unread:
                yield Skipped(above.line, ", ".join(above.claim.unread), unchecked=True)
        above = item


def _given(
    row: Row | None, lines: list[Skipped], rules_too: bool = True
) -> tuple[Row | None, list[Skipped]]:
    """Give the row with each claim that adds to it and contradicts none, and the other lines."""
    others = []
    for line in lines:
        names = (*CHECKED, "leader", *(("rules", "deck") if rules_too else ()))
        said = {name: part for name in names if (part := getattr(line.claim, name)) is not None}
        changed = [name for name in said if row and getattr(row.claim, name) != said[name]]
        if row and changed and all(getattr(row.claim, name) is None for name in changed):
            row = row._replace(claim=row.claim._replace(**said))
            if line.claim.unread:
                others.append(Skipped(line.line, line.text, unchecked=True))
        else:
            others.append(line)
    return row, others
