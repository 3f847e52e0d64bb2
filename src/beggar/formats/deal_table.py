"""A list as a table: titles, and the rows that fit them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile

from beggar.errors import BeggarError
from beggar.formats.claims import claim_of, field_of
from beggar.formats.deal_scan import RULER, count_cards, find_deal, is_deal
from beggar.formats.reading import COMMON, REMEMBERED, Reading, Row

_SPACED = {"  ": re.compile(r"\S+(?: \S+)*"), " ": re.compile(r"(?i:player|hand) \w\b|\S+")}
_DELIMITERS = ("\t", ";", ",", "|", *_SPACED)
DEAL = re.compile(r"(?i)\W*(starting|initial)?[ _]?(deals?|deck|hands|position|game)\W*")
HAND = re.compile(r"(?i)\W*(?:player|hand|p|deck)[ _]?([0-9]{1,2}|[ab])[ _]?(hand|cards)?\W*")


def split(text: str, delimiter: str, more: Iterable[str] = ()) -> list[str]:
    """Split a line into cells. A quoted cell may go on into `more` lines."""
    if delimiter in _SPACED:
        return _SPACED[delimiter].findall(text)
    if '"' not in text:
        return text.split(delimiter)
    return next(csv.reader(chain([text], more), delimiter=delimiter, skipinitialspace=True))


def header(text: str, reading: Reading, above: "TableReader | None") -> "TableReader | None":
    """Give a reader for the table that this line heads, if it is a header.

    A header holds no number or claim. It has a known title, or else as many cells as the deal's
    row below it, where that is no row of the table `above`. Any sentence has cells between single
    spaces, so there half of the titles must be known.
    """
    below = next((line for line in reading.below() if not RULER.fullmatch(line)), "")
    by_shape = not (above and above.fits(below))
    for delimiter in _DELIMITERS:
        titles = split(text.removeprefix("# "), delimiter)
        others = [title for title in titles if not HAND.fullmatch(title)]
        if not titles[1:] or any(
            re.search(r"(?<![\w#])\d|[:=] *(\w|$)", title) for title in others
        ):
            continue
        ways = [*_SPACED] if delimiter in _SPACED else [delimiter]
        if sum(map(_is_title, titles)) >= {" ": max(2, len(titles) / 2), "  ": 2}.get(delimiter, 1):
            return TableReader(titles, reading, ways, text)
        cells = split(below, delimiter) if by_shape and delimiter != " " else []
        # A spreadsheet pads the title above a table with empty cells.
        is_filled = all(title.strip() for title in titles[1 : -1 if delimiter == "|" else None])
        if len(cells) == len(titles) and is_filled and any(map(is_deal, cells)):
            return TableReader(titles, reading, [delimiter], text)
    return None


def _is_title(cell: str) -> bool:
    """Tell whether a cell is a title. A status is not, since a verdict uses the same words."""
    is_field = field_of(cell) not in (None, "status", "loop")
    return bool(is_field or DEAL.fullmatch(cell) or HAND.fullmatch(cell))


class TableReader:
    """This reads rows under titles. The first that fits settles the delimiter and deal's place."""

    def __init__(
        self, titles: list[str], reading: Reading, ways: Sequence[str] = _DELIMITERS, line: str = ""
    ) -> None:
        self._titles, self._reading = [title.strip() for title in titles], reading
        self._ways, self._delimiter = ways, ways[0]
        self._places = [range(*title.span()) for title in _SPACED["  "].finditer(line)]
        self._hands: list[int] = []
        self._fields = {at: title for at, title in enumerate(titles) if field_of(title)}
        self._claim = lru_cache(REMEMBERED)(
            lambda *cells: claim_of(zip(self._fields.values(), cells, strict=True))
        )

    def fits(self, text: str) -> bool:
        return any(len(split(text, way)) == len(self._titles) for way in self._ways)

    def row(self, text: str) -> Row | None:
        """Read a line, or give None if it has no deal where the table has its own."""
        if not self._hands and not any(self._settle(text, way) for way in self._ways):
            return None
        if not (cells := self._cells(text, self._rest_of_cell() if '"' in text else ())):
            return None
        hands = [*map(cells.__getitem__, self._hands)]
        if hands[1:] and self._has_a_card_each(text):  # the hands run down the columns
            for _ in takewhile(self._has_a_card_each, self._reading.below()):
                below = self._cells(self._reading.take()[1])
                hands = [f"{hand} {below[at]}" for hand, at in zip(hands, self._hands, strict=True)]
        deal = "/".join(hands).strip(" '").removesuffix("/")
        if not (common := COMMON.fullmatch(deal)) and not is_deal(deal):
            return None
        if "".join(cells[len(self._titles) :]).strip():
            raise BeggarError(f"{len(cells)} cells under {len(self._titles)} titles: add quotes")
        claim = self._claim(*map(cells.__getitem__, self._fields))
        return self._reading.row(deal, claim, bool(common))

    def _settle(self, text: str, delimiter: str) -> bool:
        """Find the deal: under its title, or a hand under each player, or in the only such cell."""
        self._delimiter, titles = delimiter, self._titles
        cells = self._cells(text)[: len(titles)]
        deals = [at for at, cell in enumerate(cells) if is_deal(cell)]
        seats = {m[1].zfill(2): at for at, m in enumerate(map(HAND.fullmatch, titles)) if m}
        hands = [seats[seat] for seat in sorted(seats) if cells]
        titled = [at for at in deals if DEAL.fullmatch(titles[at])]
        if hands[1:] and not titled and is_deal("/".join(cells[at] for at in hands)):
            self._hands = hands
        elif len(deals) == 1 or (
            len(titled) == 1 and (delimiter != " " or "/" in cells[titled[0]])
        ):
            self._hands = titled or deals
        elif sum(count_cards(cells[at]) for at in deals) == self._reading.size:
            self._hands = deals
        for at, title in enumerate(titles) if self._hands else ():
            self._reading.layouts.add("a table")
            self._reading.account(title, "deal" if at in self._hands else field_of(title))
        self._fields = {at: title for at, title in self._fields.items() if at not in self._hands}
        return bool(self._hands)

    def _cells(self, text: str, more: Iterable[str] = ()) -> list[str]:
        """Give a cell for each title at least, or none if spaces hide which cell is empty."""
        cells = split(text, self._delimiter, more)
        if not (missing := len(self._titles) - len(cells)):
            return cells
        if self._delimiter not in _SPACED:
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
        for _ in takewhile(lambda text: not find_deal(text), self._reading.below()):
            yield self._reading.take()[1]
        raise BeggarError("a quotation mark is never closed: close or remove it")

    def _has_a_card_each(self, text: str) -> bool:
        cells = self._cells(text)
        return bool(cells) and all(count_cards(cells[at]) <= 1 for at in self._hands)
