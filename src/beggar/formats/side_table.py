"""A table on its side: a title at the start of each line, and the values one below the other."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from beggar.formats.claims import CHECKED, DEAL, HAND, field_of
from beggar.formats.deal_scan import find_deal, is_deal
from beggar.formats.deal_text import claim_beside, remark, text_row
from beggar.formats.players import SEAT_LABEL
from beggar.formats.reading import BLANK, Reading, Row, Skipped

_FIRST = re.compile(r"([A-Za-z][^\s/]{0,20}+(?: \S+){0,3}  +)\S+(?: \S+)* *")
_TITLE = re.compile(r"(?:[A-Za-z]\S*(?:(?: \S+)+ )?)? +")  # several words need a wide gap
_MOST_LINES = 200_000


class Fact(NamedTuple):
    line: int
    text: str
    title: str
    """A line that is only indented has the title above it. One that is not aligned has none."""
    value: str
    field: str | None
    """This is the part of a claim that the title names, or ``deal``."""


def take_facts(text: str, reading: Reading) -> list[Fact]:
    """Take the aligned lines from here on, and the paragraphs between a deal and its result."""
    if not (first := _FIRST.fullmatch(text)):
        return []
    facts = [top := _fact(reading.line, text, first.end(1), "")]
    awaits_result, is_play = top.field == "deal", False
    if not awaits_result and find_deal(top.value):
        return []
    for line, below in islice(reading.ahead(), _MOST_LINES):
        fact = _fact(line, below, first.end(1), facts[-1].title)
        is_next_game = fact.field == "deal" and (fact.title == top.title or top.field != "deal")
        is_play = awaits_result and (is_play or not below.strip(BLANK))
        if is_next_game or not (fact.title or is_play):
            break
        facts.append(fact)
        awaits_result &= fact.field not in CHECKED
    facts = list(takewhile(lambda fact: fact.title or not awaits_result, facts))
    facts = [fact for fact in facts if fact.text.strip(BLANK)]
    reading.take(len(facts) - 1)
    return facts if facts[1:] else []


def _fact(line: int, text: str, column: int, title_above: str) -> Fact:
    title, value = text[:column], text[column:]
    if not (_TITLE.fullmatch(title) and value[:1].strip()):
        return Fact(line, text, "", text, None)
    field = field_of(title := title.strip(" :") or title_above)
    if SEAT_LABEL.match(value) and field == "tricks":  # these `Hands` are what the players hold
        field = None
    elif (DEAL.fullmatch(title) or HAND.fullmatch(title)) and is_deal(value):
        field = "deal"
    return Fact(line, text, title, value, field)


def read_facts(facts: list[Fact], reading: Reading) -> Iterator[Row | Skipped | None]:
    """If the first fact is a deal, the others are all about that one."""
    if is_game := facts[0].field == "deal":
        hands = [fact for fact in facts if fact.field == "deal"]
        deal = "\n".join(f"{h.title}: {h.value}" for h in hands) if hands[1:] else hands[0].value
        said = "; ".join(f"{f.field}: {f.value}" for f in facts if f.field not in (None, "deal"))
        yield from (None, reading.row(deal, claim_beside("", said, reading)), None)
    for line, text, title, _, field in facts:
        reading.line = line
        if not is_game:
            yield text_row(text, reading, goes_on=False) or remark(text, reading, not field)
        elif not field:
            yield remark(text, reading, is_apart=True) if title else Skipped(line, text)
