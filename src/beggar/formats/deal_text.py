"""A list as free text, in which a deal takes the counts beside it."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import NOTHING, Claim, Said, folded, said_in_words
from beggar.formats.deal_scan import CARD, LABEL, Cut, count_cards, find_deal
from beggar.formats.notation import UVA_LINE
from beggar.formats.reading import REMEMBERED, Line, Reading, Row
from beggar.game.rules import MAX_PLAYERS

_ONLY_CARDS = re.compile(
    rf"(?:{CARD}(?!\w)|[\s,;/|]|[-0-9JQKAXC.\u2013\u2014]++(?!\w))++", re.IGNORECASE
)
_LABELLED = re.compile(rf"{LABEL}(?P<cards>{_ONLY_CARDS.pattern})[^:/]*$", re.IGNORECASE)
_CLEAN = re.compile(r"([-JQKAX]{8,260}+/[-JQKAX]{8,260}+)((?:[,;\t ][0-9]{1,9}+)*+)")
"""Nearly every line of a long list. The general way reads it the same, several times slower."""
_ROW_NUMBER = re.compile(r"\W*?(?P<listed>#[0-9]+|[0-9]+[.)](?![0-9]))|\W*(?P<alone>[0-9]+)\W*$")
_NO_GAME_IS_LONGER = 10**6


class _Part(NamedTuple):
    """One line of a deal that takes several."""

    text: str
    seat: str | None
    size: int


class FreeText:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._size = reading, reading.deck.size
        self._whole = re.compile(rf"[-\w./]{{{self._size}}}|[-\w]/[-\w].*[0-9]")
        """A line that cannot be part of a longer deal: it has a deck's worth, or counts."""
        self._numbered: bool | None = None
        """Whether a number before a deal only names its row. The first such number tells."""
        self._claim = lru_cache(REMEMBERED)(self._read_claim)
        self._part = lru_cache(256)(self._read_part)

    def row(self, line: Line, order: tuple[str, ...]) -> Row | None:
        """The deal that starts on this line, if any. Bare numbers are `order`."""
        text, reading = line.text, self._reading
        if clean := _CLEAN.fullmatch(text):
            return reading.row(clean[1], self._claim("", clean[2], order), line.paragraph)
        cut = None if self._whole.search(text) else self._over_lines(text)
        uva = cut is not None and bool(UVA_LINE.fullmatch(text.strip()))
        if not (cut := cut or find_deal(text, self._size)):
            return None
        claim = self._claim(self._without_row_number(cut), cut.after, order)
        row = reading.row(cut.deal, claim, line.paragraph)
        return row._replace(uva=True) if uva else row

    def _read_part(self, text: str) -> _Part | None:
        """The cards of a line, if they may be part of a deal and no claim is lost with the rest."""
        seat = None
        if labelled := _LABELLED.search(text):
            seat, cards = labelled["seat"], labelled["cards"].strip()
        elif _ONLY_CARDS.fullmatch(text):
            cards = text.strip()
        elif (cut := find_deal(text)) and not re.search("[0-9]", cut.before + cut.after):
            cards = "" if said_in_words(cut.before + cut.after) else cut.deal
        else:
            return None
        size = count_cards(cards)
        is_part = 0 < size < self._size and not (seat and "/" in cards)
        return _Part(text if seat else cards, seat, size) if is_part else None

    def _parts(self, first: _Part) -> list[_Part]:
        """Hands with a label each, or else lines without one until they add up to the deck."""
        parts = [first]
        for line in self._reading.peek(MAX_PLAYERS):
            if not first.seat and sum(part.size for part in parts) >= self._size:
                break
            below = self._part(line.text)
            if not below or bool(below.seat) != bool(first.seat):
                break
            if below.seat and below.seat in (part.seat for part in parts):
                break
            parts.append(below)
        return parts

    def _over_lines(self, text: str) -> Cut | None:
        """Take the lines below that go on with this one's deal."""
        if not (first := self._part(text)):
            return None
        parts = self._parts(first)
        if UVA_LINE.fullmatch(first.text) and [part.size for part in parts] != [13] * 4:
            raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
        joined = "\n".join(part.text for part in parts)
        if first.seat:
            cut = find_deal(joined, self._size)
        else:
            short_deals = sum("/" in part.text.strip("/ ") for part in parts) > 1
            is_deck = sum(part.size for part in parts) == self._size and not short_deals
            cut = Cut("", joined, "") if is_deck else None
        if not cut or "\n" not in cut.deal:
            return None
        for _ in parts[1:]:
            self._reading.take()
        return cut

    def _without_row_number(self, cut: Cut) -> str:
        number = _ROW_NUMBER.match(cut.before)
        if number and self._numbered is None:
            least = min(self._size / 2, *map(len, cut.deal.split("/"))) / 2
            self._numbered = not least < float(number["alone"] or 0) < _NO_GAME_IS_LONGER
        if not number or not (number["listed"] or self._numbered):
            return cut.before
        self._reading.account("row numbers", None)
        return cut.before[number.end() :]

    def _read_claim(self, before: str, after: str, order: tuple[str, ...]) -> Claim:
        """Without labelled counts, take the bare numbers after the deal, or else before it."""
        self._reading.layouts.add("free text")
        after = after.partition(" #")[0]
        said = said_in_words(before) + said_in_words(after)
        if not any(part.field.endswith(("cards", "tricks")) for part in said):
            numbers = _bare_numbers(after) or _bare_numbers(before)
            cells = dict(zip(order, numbers, strict=False))
            if len(numbers) > len(order) or re.fullmatch("[0-9]{3,}", cells.get("winner", "")):
                raise BeggarError(
                    f"cannot tell what {len(numbers)} numbers beside the deal are: name the "
                    "columns, as in --columns deal,year,cards, and quote numbers like 8,344"
                )
            said += [Said(*cell, f"number {n}") for n, cell in enumerate(cells.items(), 1)]
        return self._reading.claim(said)


def _bare_numbers(text: str) -> list[str]:
    """The cells that are meant as numbers. An empty one keeps its place, so that none shifts."""
    wrapping = r"""^["'`*)\]]+(?![0-9])|(?<![0-9])["'`*(\[]+$|(player|winner)[ :=]*[0-9]+"""
    text = re.sub(wrapping, "", folded(text)).strip(" ")
    delimiter = next((sign for sign in "\t;|" if sign in text), None)
    if delimiter is None and ", " not in text and "," in (text[:1], text[-1:]):
        delimiter = ","
    if delimiter:
        row = text.removeprefix(delimiter)
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])
    else:
        words = re.split(r",? +|^,|,$|(?<=[0-9]{4}),|(?<=[0-9])/", text)
        cells = [word for word in words if word.strip("-\u2013\u2014:/")]
    cells = [cell.strip(" '\"()[]:") for cell in cells]
    cells = [cell for cell in cells if cell in NOTHING or re.search(r"^#|(?<!\w)[0-9]", cell)]
    while cells and cells[-1] in NOTHING:
        cells.pop()
    return cells
