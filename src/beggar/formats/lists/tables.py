"""A list as a table: titles above the rows that fit them or, on its side, one before each line."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED, DEAL, HAND, claim_of, field_of, is_no_claim
from beggar.formats.deal_scan import RULER, count_cards, find_deal, is_deal
from beggar.formats.lists.beside import may_claim, read_words
from beggar.formats.lists.reading import BLANK, COMMON, REMEMBERED, Reading, Row, Skipped
from beggar.formats.lists.text import claim_beside, remark, text_row
from beggar.formats.players import SEAT_LABEL

_SPACED = {"  ": re.compile(r"\S+(?: \S+)*"), " ": re.compile(r"(?i:player|hand) \w\b|\S+")}
_GAPS = ("\t", ";", ",", "|", *_SPACED)
_NUMBER_OR_CLAIM = re.compile(r"(?<![\w#])\d|[:=] *(\w|$)")


def _split(text: str, gap: str, more: Iterable[str] = ()) -> list[str]:
    """Split a line into cells. A quoted cell may go on into `more` lines."""
    if gap in _SPACED:
        return _SPACED[gap].findall(text)
    if '"' not in text:
        return text.split(gap)
    return next(csv.reader(chain([text], more), delimiter=gap, skipinitialspace=True))


def header(text: str, reading: Reading, above: "TitledRows | None") -> "TitledRows | None":
    """Give the table that this line heads, if it has known titles or the shape of the row below."""
    below = next((line for line in reading.below() if not RULER.fullmatch(line)), "")
    plain = text.removeprefix("# ")
    for gap in _GAPS:
        titles = _split(plain, gap)
        others = (title for title in titles if not HAND.fullmatch(title))
        if not titles[1:] or any(map(_NUMBER_OR_CLAIM.search, others)):
            continue
        if not titles[2:] and {"winner", "leader"} & {*dict(read_words(" ".join(titles)).said)}:
            continue  # as in `winner,B`
        # Any sentence has cells between single spaces, so there half of the titles must be known.
        enough = {" ": max(2, len(titles) / 2), "  ": 2}.get(gap, 1)
        if sum(map(_is_title, titles)) >= enough:
            is_either = gap in _SPACED and titles == _split(plain, " ")
            return TitledRows(titles, reading, [*_SPACED] if is_either else [gap], text)
        is_new = gap != " " and not (above and above.fits(below))
        if is_new and _is_shaped_like(text, below, gap, reading):
            return TitledRows(titles, reading, [gap], text)
    return None


def _is_title(cell: str) -> bool:
    """Tell whether a cell is a title. A status is not, since a verdict uses the same words."""
    is_field = field_of(cell) not in (None, "status", "loop")
    return bool(is_field or DEAL.fullmatch(cell) or HAND.fullmatch(cell))


def _is_shaped_like(text: str, row: str, gap: str, reading: Reading) -> bool:
    titles, cells = _split(text, gap), _split(row, gap)
    # A spreadsheet pads the title above a table with empty cells, and a sentence spaces its commas.
    is_padded = not all(title.strip() for title in titles[1 : -1 if gap == "|" else None])
    is_sentence = gap in ",;" and f"{gap} " in text and f"{gap} " not in row
    is_alike = len(cells) == len(titles) and not (is_padded or is_sentence)
    return is_alike and any(map(reading.is_deal, cells))


class TitledRows:
    """This reads rows under titles. The first that fits settles the gap and the deal's place."""

    def __init__(
        self, titles: list[str], reading: Reading, gaps: Sequence[str] = _GAPS, header: str = ""
    ) -> None:
        self._titles, self._reading = [title.strip() for title in titles], reading
        self._gaps, self._gap = gaps, gaps[0]
        self._places = [range(*title.span()) for title in _SPACED["  "].finditer(header)]
        self._hands: list[int] = []
        self._fields = {at: title for at, title in enumerate(titles) if field_of(title)}
        self._unknown: list[int] = []
        self._from_zero = False
        self._claim = lru_cache(REMEMBERED)(
            lambda *cells: claim_of(zip(self._fields.values(), cells, strict=True))
        )

    def fits(self, text: str) -> bool:
        return any(len(_split(text, gap)) == len(self._titles) for gap in self._gaps)

    def row(self, text: str) -> Row | Skipped | None:
        """Read a line, or give None if it has no deal where the table has its own."""
        if not self._hands and {"trick", "pile"} <= {*self._titles} and self.fits(text):
            return Skipped(self._reading.line, text)  # these are the positions of one game
        if not self._hands and not any(self._settle(text, gap) for gap in self._gaps):
            return None
        if not (cells := self._cells(text, self._rest_of_cell() if '"' in text else ())):
            return None
        hands = [*map(cells.__getitem__, self._hands)]
        if hands[1:] and self._has_a_card_each(text):  # the hands run down the columns
            down = [*map(self._cells, takewhile(self._has_a_card_each, self._reading.below()))]
            hands = [" ".join(row[at] for row in (cells, *down)) for at in self._hands]
            self._reading.take(len(down))
        deal = "/".join(hands).strip(" '")
        if hands[1:]:  # a row may have fewer players than the table
            deal = deal.rstrip("/ ")
        if not (common := COMMON.fullmatch(deal)) and not self._reading.is_deal(deal):
            return None
        if "".join(cells[len(self._titles) :]).strip():
            raise BeggarError(f"{len(cells)} cells under {len(self._titles)} titles: add quotes")
        claim = self._claim(*map(cells.__getitem__, self._fields))
        if self._unknown and (unread := tuple(self._unread(cells))):
            claim = claim._replace(unread=unread)
        if self._from_zero:
            claim = claim._replace(from_zero=True)
        return self._reading.row(deal, claim, bool(common))

    def _unread(self, cells: list[str]) -> Iterator[str]:
        """Give what may be a claim under an unknown title. Row numbers start their rows."""
        for at in self._unknown:
            cell = cells[at].strip()
            is_first = cell.isdigit() and not "".join(cells[:at]).strip()
            if not (is_first and self._reading.is_in_run(cell)) and may_claim(cell):
                yield f"{self._titles[at]}: {cell}"

    def _settle(self, text: str, gap: str) -> bool:
        """Find the deal: a hand under each player, or under its title, or else by its content."""
        self._gap, titles = gap, self._titles
        cells = self._cells(text)[: len(titles)]
        deals = [at for at, cell in enumerate(cells) if self._reading.is_deal(cell)]
        titled = [at for at in deals if DEAL.fullmatch(titles[at])]
        seats = {m[1].zfill(2): at for at, m in enumerate(map(HAND.fullmatch, titles)) if m}
        hands = [seats[seat] for seat in sorted(seats) if cells]
        if hands[1:] and not titled and self._reading.is_deal("/".join(cells[at] for at in hands)):
            self._hands, self._from_zero = hands, "00" in seats
        elif len(titled) == 1 and (gap != " " or "/" in cells[titled[0]]):
            self._hands = titled
        elif len(deals) == 1 or sum(count_cards(cells[at]) for at in deals) == self._reading.size:
            self._hands = deals
        for at, title in enumerate(titles) if self._hands else ():
            self._reading.layouts.add("a table")
            self._reading.account(title, "deal" if at in self._hands else field_of(title))
            if not (at in self._hands or field_of(title) or is_no_claim(title, of_column=True)):
                self._unknown.append(at)
                self._reading.unknown = self._reading.unknown or title
        self._fields = {at: title for at, title in self._fields.items() if at not in self._hands}
        return bool(self._hands)

    def _cells(self, text: str, more: Iterable[str] = ()) -> list[str]:
        """Give a cell for each title at least, or none if spaces hide which cell is empty."""
        cells = _split(text, self._gap, more)
        if not (missing := len(self._titles) - len(cells)):
            return cells
        if self._gap not in _SPACED:
            return cells + [""] * missing
        # In an aligned table, each cell stands under its title.
        found = list(_SPACED["  "].finditer(text))
        under = [
            [m[0] for m in found if m.start() < at.stop and at.start < m.end()]
            for at in self._places
        ]
        is_aligned = len(under) == len(self._titles) and [*chain(*under)] == cells
        return [" ".join(each) for each in under] if is_aligned else []

    def _rest_of_cell(self) -> Iterator[str]:
        """Give the lines below while a quoted cell needs them. A deal starts the next row."""
        for text in takewhile(lambda text: not find_deal(text), self._reading.below()):
            self._reading.take(1)
            yield text
        raise BeggarError("a quotation mark is never closed: close or remove it")

    def _has_a_card_each(self, text: str) -> bool:
        cells = self._cells(text)
        return bool(cells) and all(count_cards(cells[at]) <= 1 for at in self._hands)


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
        # What is told of the play stands in paragraphs of its own.
        is_beside_result = fact.field and not facts[-1].title and facts[-1].text.strip(BLANK)
        if is_next_game or is_beside_result or not (fact.title or is_play):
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
        yield from (None, reading.row(deal, claim_beside("", said, reading)))
    # A search's summary is about the search, and not about the deal that it started from.
    is_summary = not is_game and any(fact.title == "Started from" for fact in facts)
    for line, text, title, _, field in facts:
        reading.line = line
        if not is_game and (row := text_row(text, reading, goes_on=False)):
            yield row
        elif not field and not title:
            yield Skipped(line, text, is_known=True)
        elif not field:
            yield remark(text, reading, title, is_listed=is_summary or is_no_claim(title))
        elif not is_game:
            yield remark(text, reading)
