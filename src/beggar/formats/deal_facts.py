"""A table on its side: a title at the start of each line, and the values one below the other."""

import re
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple

from beggar.formats.beside import read_words
from beggar.formats.claims import CHECKED, field_of
from beggar.formats.deal_scan import find_deal, is_deal
from beggar.formats.deal_table import DEAL, HAND
from beggar.formats.reading import Reading, Row

_FIRST_FACT = re.compile(r"[A-Za-z]\S*(?: \S+){0,3}  +(?=\S)")
_MOST_LINES_OF_PLAY = 200_000


class Fact(NamedTuple):
    line: int
    text: str
    title: str
    """A line that has none goes on with the fact above, and has its title."""
    value: str

    @property
    def is_deal(self) -> bool:
        is_titled = DEAL.fullmatch(self.title) or HAND.fullmatch(self.title)
        return bool(is_titled) and is_deal(self.value)

    @property
    def is_known(self) -> bool:
        """Tell whether its title names a part of a claim. `Hands` may be tricks, or else cards."""
        field = field_of(self.title)
        return bool(field) and not (field == "tricks" and find_deal(self.value))


def take_facts(text: str, reading: Reading) -> list[Fact]:
    """Take the facts that start on this line, if there are at least two."""
    if not (first := _FIRST_FACT.match(text)) or "  " in text[first.end() :].rstrip():
        return []
    facts = _block(reading.line, text, reading, first.end())
    return _taken(facts, reading) if facts[1:] else []


def game_of(facts: list[Fact], reading: Reading) -> tuple[Row, list[tuple[int, str]], list[Fact]]:
    """Give the row of facts that name their deal, the lines of its play, and the unknown facts."""
    hands, play = [fact for fact in facts if fact.is_deal], list[tuple[int, str]]()
    if not any(field_of(fact.title) in CHECKED for fact in facts if fact.is_known):
        play, result = _take_result(hands[0], reading)
        facts = facts + result
    said: list[tuple[str, str]] = []
    unread: list[str] = []
    known = [fact for fact in facts if fact.is_known and not fact.is_deal]
    for title, lines in groupby(known, attrgetter("title")):
        words = read_words(f"{title}: {' '.join(line.value for line in lines)}")
        said, unread = said + words.said, unread + words.unread + words.bare
    claim = reading.claim(said)
    # A winner may be given twice, by number and by name.
    unread = [each for each in unread if each and not (claim.winner and each.startswith("winner"))]
    reading.layouts.add("titled lines")
    deal = "\n".join(f"{fact.title}: {fact.value}" if hands[1:] else fact.value for fact in hands)
    row = reading.row(deal, claim._replace(unread=tuple(unread)))
    return row, play, [fact for fact in facts if not (fact.is_known or fact.is_deal)]


def _take_result(deal: Fact, reading: Reading) -> tuple[list[tuple[int, str]], list[Fact]]:
    """Take the lines up to the result of a deal that has none yet, and the facts from there on.

    The lines between show the play, so they hold no deals or claims of their own.
    """
    column = len(deal.text) - len(deal.value)
    for between, text in enumerate(islice(reading.below(), _MOST_LINES_OF_PLAY)):
        fact = _fact(0, text, column, "")
        if fact and fact.is_deal:
            break
        if fact and field_of(fact.title) == "status":
            lines = [reading.take() for _ in range(between)]
            return lines, _taken(_block(*reading.take(), reading, column), reading)
    return [], []


def _block(line: int, text: str, reading: Reading, column: int) -> list[Fact]:
    facts: list[Fact] = []
    for number, each in chain([(line, text)], reading.ahead()):
        fact = _fact(number, each, column, facts[-1].title if facts else "")
        if not fact or (facts and fact.is_deal and not _is_next_hand(fact, facts)):
            break
        facts.append(fact)
    return facts


def _is_next_hand(fact: Fact, facts: list[Fact]) -> bool:
    follows_hands = all(each.is_deal and each.title != fact.title for each in facts)
    return follows_hands and bool(HAND.fullmatch(fact.title))


def _fact(line: int, text: str, column: int, above: str) -> Fact | None:
    title, value = text[:column], text[column:]
    fits = re.fullmatch(r"(?:[A-Za-z]\S*(?: \S+)*)? +", title) and value[:1].strip()
    return Fact(line, text, title.strip(" :") or above, value) if fits else None


def _taken(facts: list[Fact], reading: Reading) -> list[Fact]:
    for _ in facts[1:]:
        reading.take()
    return facts
