"""Lists of deals. A line with content is a deal, a header or a claim, or is given as skipped."""

import csv
import re
from collections.abc import Iterator, Sequence

from beggar.errors import BeggarError
from beggar.formats import deal_json
from beggar.formats.claims import COUNTS, said_in_keys, said_in_words
from beggar.formats.deal_table import DELIMITERS, Table, table_under
from beggar.formats.deal_text import FreeText
from beggar.formats.notation import MAX_TEXT
from beggar.formats.reading import Line, Reading, Row
from beggar.formats.remarks import COMMENT, Skipped, remark, with_claims_around
from beggar.formats.text_file import whole

_RULER = re.compile(r"[-=_+*|:.\s\u2013\u2014]*|```+\w*\s*")
_STARTS = re.compile(
    rf"(?P<json>{deal_json.STARTS})|(?P<play>Deal    \S+$)|(?P<comment>{COMMENT.pattern})"
)
_PLAY_CLAIMS = re.compile(r"(Rules|Deck|Result)  | {8}period ")
_PLAY_GOES_ON = re.compile(r"[^/]*$|\s|[0-9,]+  |(?!Deal )[A-Z][a-z ]{6} \S")
"""No deal, or a position in a row of the trace or after a label."""


def read_list(reading: Reading, columns: Sequence[str] = ()) -> Iterator[Row | Skipped]:
    """Every deal with its claim, and every line that was skipped. An error names its line."""
    try:
        yield from with_claims_around(_items(reading, columns))
    except (BeggarError, csv.Error) as error:
        fix = ": check its quotation marks" if isinstance(error, csv.Error) else ""
        raise BeggarError(f"line {reading.line}: {error}{fix}" if reading.line else error) from None


def _items(reading: Reading, columns: Sequence[str]) -> Iterator[Row | Skipped]:
    free_text = FreeText(reading)
    table = Table(columns, reading, DELIMITERS) if columns else None
    while line := reading.take():
        reading.line, _, text = line
        kind = start.lastgroup if (start := _STARTS.match(text)) else None
        if kind == "json":
            yield from _json(line, reading, free_text)
        elif len(text) > MAX_TEXT:
            raise BeggarError(f"it is over {MAX_TEXT:,} characters long: give one deal a line")
        elif kind == "play" and any(_PLAY_CLAIMS.match(each.text) for each in reading.peek(1)):
            yield from _output_of_play(text, reading)
        elif kind != "comment" and (
            row := (table and table.row(text))
            or free_text.row(line, table.order if table else COUNTS)
        ):
            yield row
        elif headed := table_under(line, reading):
            table = table if columns else headed
        elif not _RULER.fullmatch(text):
            yield remark(line, reading, bool(table and table.has_counts(text)))


def _output_of_play(text: str, reading: Reading) -> Iterator[Row | Skipped]:
    """One game. The positions and counts on the way to its result are no deals and no claims."""
    reading.layouts.add("the output of play")
    claims, rest = "", []
    while (below := reading.peek(1)) and _PLAY_GOES_ON.match(below[0].text):
        reading.take()
        if _PLAY_CLAIMS.match(below[0].text):
            claims += below[0].text + " "
        else:
            rest.append(Skipped(below[0]))
    yield reading.row(text.removeprefix("Deal"), reading.claim(said_in_words(claims)))
    yield from rest


def _json(first: Line, reading: Reading, free_text: FreeText) -> Iterator[Row | Skipped]:
    """An entry that is no object with a deal, such as a string, is read as a line of text."""
    reading.layouts.add("JSON")
    text = whole(_until_closed(first, reading))
    for number, entry in deal_json.entries(text, first.number, reading.deck.size):
        reading.line = number
        if isinstance(entry, str):
            line = Line(number, 0, entry)
            yield free_text.row(line, COUNTS) or remark(line, reading)
            continue
        written = deal_json.unpack(entry)
        for key in written.facts:
            reading.account(key, None)
        yield reading.row(written, reading.claim(said_in_keys(written.facts)))


def _until_closed(line: Line, reading: Reading) -> Iterator[str]:
    depth = deal_json.depth_after(line.text)
    yield line.text
    while depth > 0 and (more := reading.take()):
        yield "\n" * (more.number - line.number - 1) + more.text
        line, depth = more, deal_json.depth_after(more.text, depth)
