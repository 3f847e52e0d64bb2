"""The lines of a list that hold no deal. Each claims something of a deal nearby, or is skipped."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED, Claim, said_in_words
from beggar.formats.reading import Line, Reading, Row

COMMENT = re.compile(
    r'\s*"?(#(?![0-9]|n/a)|//)'
    r"|Check:  | *beggar search |Cycle \S+, entered by"  # our own commands and headings
    r"|Read as |Not checked: |  line [0-9]+: '"  # the rest are the remarks of verify itself
    r"|Lines? [0-9][^/]*\b(as claimed|merges with|would be number|into a cycle)\b"
)
_SUMMARY = re.compile(
    r"\W*(?i:mean|median|average)\b|(Best|Record|Spread|Tail|Loops|Any cycle|Found):?  "
)
"""Counts of all the deals together, such as our searches and simulations print."""
_TOTAL = re.compile(r"\W*((grand )?totals?|sum)\b", re.IGNORECASE)
_NUMBERS = re.compile(r'(?!\W*(19|20)[0-9][0-9]\W*$)[\s,;|"0-9]+')
_MISTYPED = re.compile(r"(?:[JQKA][^\sJQKA]*+){8}")
"""A deal with some other sign for its ordinary cards."""
_VERDICT = re.compile(
    r"(?i)^\W*(never |loop )?\w+\W*$|(: ?|=|\b(is|be|it|this|deal|game) )[\w ]{2,14}\W*$"
)
"""A line that gives a game's status, unlike prose that speaks of loops."""
_MOST_WAITING = 100
_FAR = 2


class Skipped(NamedTuple):
    line: Line
    unchecked: bool = False
    """It looks like a claim or a deal."""
    claim: Claim = Claim()
    """What it would say of a deal nearby."""


def remark(line: Line, reading: Reading, in_columns: bool = False) -> Skipped:
    """`in_columns` if the line has a number where a table has its counts."""
    if COMMENT.match(line.text) or _SUMMARY.match(line.text):
        return Skipped(line)
    said = said_in_words(line.text)
    if all(part.field == "status" for part in said) and not _VERDICT.search(line.text):
        said = []
    try:
        claim = reading.claim(said)
    except BeggarError:
        return Skipped(line, unchecked=True)
    if claim.rules:
        reading.setting = {"rules": claim.rules, "deck": claim.deck}
    bare = _NUMBERS.fullmatch(line.text) or (in_columns and not _TOTAL.match(line.text))
    return Skipped(line, claim.is_made or bool(bare or _MISTYPED.search(line.text)), claim)


def with_claims_around(items: Iterator[Row | Skipped]) -> Iterator[Row | Skipped]:
    """Give each line that claims something to the deal above or below it."""
    last: Row | None = None
    between: list[Skipped] = []
    downwards: dict[bool, bool] = {}
    for item in chain(items, [None]):
        if isinstance(item, Skipped):
            between.append(item)
            if len(between) < _MOST_WAITING:
                continue
            item = None
        if between:
            rows = [last, item]
            between = [each for each in between if not _give(each, rows, downwards)]
            last, item = rows
        if last:
            yield last
        if between:
            yield from between
            between = []
        last = item


def _give(skipped: Skipped, rows: list[Row | None], downwards: dict[bool, bool]) -> bool:
    """Add to the claim of the deal in the nearer paragraph, unless that says otherwise.

    If neither is nearer, a claim goes the way that the list's first one had to. Counts reach into
    the next paragraph. Rules need not, since they hold for all the deals below them anyway.
    """
    said = {name: part for name, part in skipped.claim._asdict().items() if part is not None}
    if not said or _MISTYPED.search(skipped.line.text):
        return False
    is_count, here = skipped.claim.is_made, skipped.line.paragraph
    down = downwards.setdefault(is_count, rows[0] is None)
    above, below = (
        abs(row.paragraph - here) if row and row.paragraph and here else _FAR for row in rows
    )
    side = down if above == below else below < above
    if not (row := rows[side]) or min(above, below) > is_count:
        return not is_count and bool(skipped.claim.rules)
    if any(getattr(row.claim, name) not in (None, said[name]) for name in CHECKED if name in said):
        return False
    rows[side] = row._replace(claim=row.claim._replace(**said))
    return True
