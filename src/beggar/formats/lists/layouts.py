"""Lists of deals. A line with content is a deal, a header or a claim, or is given as skipped."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from beggar.errors import BeggarError
from beggar.formats import deal_json
from beggar.formats.claims import Claim
from beggar.formats.deal_scan import RULER
from beggar.formats.lists.beside import COMMAND
from beggar.formats.lists.reading import BLANK, COMMON, Reading, Row, Skipped
from beggar.formats.lists.tables import TitledRows, header, read_facts, take_facts
from beggar.formats.lists.text import remark, text_row
from beggar.formats.notation import MAX_TEXT
from beggar.formats.players import PILE, is_empty_pile

_JSON = r"""[\s\[]*(?:\{\s*(?:["'\u2018\u201c}]|$)|\[\s*(?:".*[]",]\s*)?$)"""
_HANDS_IN_BRACKETS = r"\s*\[[^][]*\][\s,]*[^\s,]"
_COMMENT = rf'\s*+(?:"?#(?![0-9]|n/a)|```[a-z]+$|{COMMAND.pattern}\s*(?:#|$))'
_ABOUT_A_LINE = r"""(?i: *lines? [0-9][0-9,]*(?:: ['"].*['"]$|(?!.*[-JQKAX]/[-JQKAX])))"""
_KIND = re.compile(
    rf"(?P<blank>[{BLANK}]*$)|(?P<json>(?!{_HANDS_IN_BRACKETS}){_JSON})"
    rf"|(?P<comment>{_COMMENT})|(?P<about>{_ABOUT_A_LINE})|(?P<pile> *+(?i:{PILE.pattern}))"
)
_TOTAL = re.compile(r"(?i)\W*((grand )?totals?|sum|mean|median|average) *[,;\t|]")
_LEADER = re.compile(r"(.+) (?:leads|starts|goes first)|leader[ :=]++(.+)")
_MOST_WAITING = 100
"""So many lines without a deal end a paragraph, which keeps memory flat."""


def read_list(reading: Reading, columns: list[str] | None = None) -> Iterator[Row | Skipped]:
    """Read every deal with its claim, and every line that was skipped. An error names its line."""
    try:
        yield from _with_claims_around(_lines(reading, columns), reading)
    except (BeggarError, csv.Error) as error:
        raise BeggarError(f"line {reading.line}: {error}" if reading.line else error) from None


def _lines(reading: Reading, columns: list[str] | None) -> Iterator[Row | Skipped | None]:
    """Read each line in the first layout that fits it. None stands for the end of a paragraph."""
    table = TitledRows(columns, reading) if columns else None
    for number, text in reading.lines:
        reading.line = number
        kind = start.lastgroup if (start := _KIND.match(text)) else None
        if kind == "json" and _is_json(text, reading):
            yield from _json(text, reading)
        elif len(text) > MAX_TEXT:
            raise BeggarError(f"it is over {MAX_TEXT:,} characters long: give one deal a line")
        elif kind == "blank":
            yield None
        elif kind == "about":
            yield remark(text, reading, title="")
        elif kind == "pile":
            yield Skipped(number, text, unchecked=not is_empty_pile(text), is_known=True)
        elif table and not kind and (row := table.row(text)):
            yield row
        elif "  " in text and (facts := take_facts(text, reading)):
            yield from read_facts(facts, reading)
        elif kind != "comment" and (row := text_row(text, reading)):
            yield row
        elif RULER.fullmatch(text):
            continue
        elif headed := header(text, reading, table):
            table = TitledRows(columns, reading) if columns else headed
        elif kind == "comment":
            yield Skipped(number, text, is_known=True)
        elif table and (total := _TOTAL.match(text)):
            reading.account(total[1], None)
            yield Skipped(number, text, is_known=True)
        else:
            yield remark(text, reading)


def _is_json(text: str, reading: Reading) -> bool:
    """A brace on a line of its own may as well open a block of source code."""
    return text.strip() != "{" or bool(re.match(r"\s*[\"'}]", next(reading.below(), "")))


def _json(text: str, reading: Reading) -> Iterator[Row | Skipped | None]:
    """Read JSON. An entry that is no object with a deal, such as a string, is read as a line."""
    reading.layouts.add("JSON")
    lines = chain([(reading.line, text)], reading.lines)
    for number, entry in deal_json.entries(lines, reading.size):
        reading.line = number
        if isinstance(entry, str):
            yield text_row(entry, reading, goes_on=False) or remark(entry, reading)
        elif not isinstance(entry, dict):
            is_common = entry.digits and bool(COMMON.fullmatch(entry.text))
            claim = reading.claim(entry.facts.items())
            yield reading.row(entry.text if is_common else entry, claim, is_common)
        elif (claim := reading.claim(entry.items())) != Claim():
            reading.follow(claim)
            yield from (None, Skipped(number, ", ".join(entry), claim=claim))


def _with_claims_around(
    items: Iterator[Row | Skipped | None], reading: Reading
) -> Iterator[Row | Skipped]:
    """Give each claim to the deal above it, or else to the one below, within its paragraph."""
    above: Row | None = None
    last: Row | None = None
    between: list[Skipped] = []
    for below in chain(items, [None]):
        if isinstance(below, Skipped):
            between.append(below)
            if len(between) < _MOST_WAITING:
                continue
            below = None
        for line in between:
            if line.claim.unread and (near := above or below) and near.entry:
                line = _with_leader_by_name(line, near.entry.names)
            if above and not (below and line.claim.rules) and (row := above.taking(line.claim)):
                above = row
            elif below and (row := below.taking(line.claim)):
                below = row
            elif line.unchecked or _is_left_over(line, above or below, above or last):
                yield line._replace(unchecked=True)
                if above:
                    above = above._replace(has_unread_line=True)
                elif below:
                    below = below._replace(has_unread_line=True)
            elif not line.claim.rules:  # which were followed
                yield line
        if above:
            last, reading.line = above, above.line
            has_own_seats = above.claim.leader is not None or above.claim.from_zero
            yield above.in_our_seats() if has_own_seats else above
            if above.claim.unread:
                yield Skipped(above.line, ", ".join(above.claim.unread), unchecked=True)
        above, between = below, []


def _with_leader_by_name(line: Skipped, names: tuple[str, ...]) -> Skipped:
    named = _LEADER.fullmatch(line.text.strip(" .").lower())
    seats = [seat for seat, name in enumerate(names, 1) if named and name.lower() in named.groups()]
    return line._replace(claim=Claim(leader=seats[0])) if seats else line


def _is_left_over(line: Skipped, near: Row | None, last: Row | None) -> bool:
    """Tell whether a line that no deal took is unchecked, given the deal in its paragraph.

    A count or a leader always is, and a verdict unless it heads the list. A number that was not
    read is, in a deal's paragraph or anywhere below a deal with no claim.
    """
    if line.claim._replace(status=None).is_made or (line.claim.status and (near or last)):
        return True
    if line.claim.leader is not None:
        return True
    if near and near.dealt and line.claim.players not in (None, near.deal.count("/") + 1):
        return True  # the list above was dealt already
    goes_with_deal = near or (last and not last.claim.is_made)
    return bool(line.claim.unread and goes_with_deal)
