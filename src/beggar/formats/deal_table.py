"""A list as a table: titles, and the rows that fit them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from beggar.errors import BeggarError
from beggar.formats.claims import COUNTS, Claim, Said, field_of, read_claim
from beggar.formats.deal_scan import CARD, is_deal, quick_deal
from beggar.formats.notation import MAX_TEXT
from beggar.formats.reading import REMEMBERED, Line, Reading, Row
from beggar.game.rules import MAX_CARDS

_WIDE, _NARROW = re.compile(r"\S+(?: \S+)*"), re.compile(r"(?i:player|hand) \w\b|\S+")
_SPACED = {"  ": _WIDE, " ": _NARROW}
DELIMITERS = ("\t", ";", ",", "|", *_SPACED)
_DEAL_TITLE = re.compile(
    r"\W*(?:starting|initial)?[ _]?(?:deals?|deck|hands|position|game)\W*", re.I
)
_HAND_TITLE = re.compile(
    r"\W*(?:player|hand|p|deck)[ _]?([0-9]{1,2}|[ab])[ _]?(hand|cards)?\W*", re.I
)
_ONE_CARD = re.compile(rf"[\s']*(?:{CARD}|\.)?\s*", re.IGNORECASE)
_FIRST_ROW_WITHIN = 20


def _split(text: str, delimiter: str) -> list[str]:
    if delimiter in _SPACED:
        return _SPACED[delimiter].findall(text)
    if '"' not in text:
        return text.split(delimiter)
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


@lru_cache(256)
def _is_title(cell: str) -> bool:
    is_field = field_of(cell) and not re.search(r"(?<![(0-9])[0-9]", cell)
    return bool(is_field or _DEAL_TITLE.fullmatch(cell) or _HAND_TITLE.fullmatch(cell))


def _headers(text: str) -> Iterator[tuple[list[str], str]]:
    """The ways to cut a line into titles of which enough are known, with their delimiters."""
    for header in dict.fromkeys((text, text.removeprefix("#"))):
        for delimiter in DELIMITERS:
            titles = _split(header, delimiter)
            # With spaces between them, words may be a sentence or a fact such as "Cards  500".
            is_fact = delimiter in _SPACED and len(titles) == 2 and field_of(titles[0])
            if len(titles) > 1 and sum(map(_is_title, titles)) > bool(delimiter == " " or is_fact):
                yield titles, delimiter


def table_under(line: Line, reading: Reading) -> "Table | None":
    """A line is a header if a row below fits it, or if its known titles leave no doubt."""
    for titles, delimiter in _headers(line.text):
        table = Table(titles, reading, _SPACED if delimiter in _SPACED else [delimiter], line.text)
        for row in reading.peek(_FIRST_ROW_WITHIN):
            if table.fit(row.text):
                return table
            if any(_headers(row.text)):
                break
        if sum(map(_is_title, titles)) >= (len(titles) if delimiter in _SPACED else 2):
            return table
    return None


class Table:
    """Titles. The first row that fits them settles the delimiter and where the deal is."""

    def __init__(
        self, titles: Sequence[str], reading: Reading, delimiters: Iterable[str], header: str = ""
    ) -> None:
        self._titles = [title.strip() for title in titles]
        self._reading, self._delimiters = reading, list(delimiters)
        self._places = [match.span() for match in _WIDE.finditer(header)]
        self._hands: list[int] = []
        self._fields = {at: name for at, name in enumerate(map(field_of, titles)) if name}
        self._claim = lru_cache(REMEMBERED)(self._read_claim)
        self.order = tuple(name for name in self._fields.values() if name in COUNTS)
        """What bare numbers are, in a line that does not fit."""

    def fit(self, text: str) -> bool:
        titles = self._titles
        seats = {
            m[1].lower().zfill(2): at
            for at, t in enumerate(titles)
            if (m := _HAND_TITLE.fullmatch(t))
        }
        hands = [seats[seat] for seat in sorted(seats)]
        for delimiter in self._delimiters:
            if len(cells := self._cells(text, delimiter)) != len(titles):
                continue
            deals = [at for at, cell in enumerate(cells) if is_deal(cell)]
            titled = [at for at in deals if _DEAL_TITLE.fullmatch(titles[at])]
            if deals[1:] and delimiter in _SPACED and not hands and "/" not in cells[deals[0]]:
                continue  # the spaces are those within a deal
            if hands[1:] and not titled and is_deal("/".join(cells[at] for at in hands)):
                self._hands = hands
            elif len(deals := titled or [at for at in deals if at not in self._fields]) == 1:
                self._hands = deals
            else:
                continue
            self._delimiters = [delimiter]
            self._reading.layouts.add("a table")
            self._fields = {at: name for at, name in self._fields.items() if at not in self._hands}
            for at, title in enumerate(titles):
                self._reading.account(title, "deal" if at in self._hands else self._fields.get(at))
            return True
        return False

    def row(self, text: str) -> Row | None:
        """None if the line has no deal where the table has its own."""
        text = self._closed(text) if '"' in text else text
        if not self._hands and not self.fit(text):
            return None
        cells = self._cells(text, self._delimiters[0])
        if len(cells) != len(self._titles):
            if self._delimiters[0] in _SPACED or not is_deal(cells[self._hands[0]]):
                return None
            raise BeggarError(
                f"{len(cells)} cells under {len(self._titles)} titles: quote those like 8,344"
            )
        hands = list(map(cells.__getitem__, self._hands))
        if hands[1:] and all(map(_ONE_CARD.fullmatch, hands)) and (below := self._cards_below()):
            columns = zip(hands, *below, strict=True)
            return self._reading.row("/".join(map(" ".join, columns)), Claim())
        deal = "/".join(hands).rstrip("/ ") if hands[2:] else "/".join(hands)
        if not quick_deal(deal) and not is_deal(deal):
            return None
        return self._reading.row(deal, self._claim(*map(cells.__getitem__, self._fields)))

    def has_counts(self, text: str) -> bool:
        """Whether a line has a number where the rows have their counts."""
        cells = _split(text, self._delimiters[0])
        fits = len(cells) == len(self._titles)
        return fits and any(re.match(r"\W*[0-9]", cells[at]) for at in self._fields)

    def _read_claim(self, *cells: str) -> Claim:
        return read_claim(map(Said, self._fields.values(), cells))

    def _cells(self, text: str, delimiter: str) -> list[str]:
        """A cell for each title if the row has that shape, and otherwise as many as it has."""
        cells, width = _split(text, delimiter), len(self._titles)
        if len(cells) == width:
            return cells
        if delimiter not in _SPACED:
            return cells if "".join(cells[width:]).strip() else (cells + [""] * width)[:width]
        # An empty cell shows only in how the others line up under their titles.
        wide = list(_WIDE.finditer(text))
        under = [[c[0] for c in wide if c.start() < b and a < c.end()] for a, b in self._places]
        lined_up = sum(map(len, under)) == sum(map(bool, under)) == len(wide)
        return list(map("".join, under)) if lined_up else cells

    def _closed(self, text: str) -> str:
        """A row goes on to the next line while a quoted cell is open."""
        delimiter = self._delimiters[0]
        while text.count('"') % 2 and re.search(rf'(?:^|[{delimiter}]) *+"(?:[^"]|"")*+$', text):
            more = self._reading.take()
            text += " " + more.text if more else ""
            # A second deal shows that the cell has run into the next row.
            if (
                not more
                or len(text) > MAX_TEXT
                or sum(map(is_deal, text.split(delimiter))) > max(len(self._hands), 1)
            ):
                raise BeggarError("a quotation mark is never closed: close or remove it")
        return text

    def _cards_below(self) -> list[list[str]]:
        """Take the rows of a table whose hands run down the columns, a card to a cell."""
        below = []
        for line in self._reading.peek(MAX_CARDS):
            cells = dict(enumerate(self._cells(line.text, self._delimiters[0])))
            cards = [cells.get(at, "?") for at in self._hands]
            if not all(map(_ONE_CARD.fullmatch, cards)):
                break
            below.append(cards)
            self._reading.take()
        return below
