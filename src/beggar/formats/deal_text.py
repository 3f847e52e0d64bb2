"""A list as free text, in which a deal takes the counts beside it."""

import csv
import re
from functools import lru_cache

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


class FreeText:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._size = reading, reading.deck.size
        self._whole = re.compile(rf"[-\w./]{{{self._size}}}|[-\w]/[-\w].*[0-9]")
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

    def _read_part(self, text: str) -> tuple[str | None, str, int]:
        """A line's seat, its cards and their number, which is 0 unless it is part of a deal."""
        if part := _LABELLED.search(text):
            seat, cards = part["seat"], part["cards"].strip()
        elif _ONLY_CARDS.fullmatch(text):
            seat, cards = None, text.strip()
        elif (cut := find_deal(text)) and not re.search("[0-9]", cut.before + cut.after):
            seat, cards = None, cut.deal
        else:
            return None, "", 0
        count = count_cards(cards)
        whole = count >= self._size or (seat and "/" in cards)
        return seat, cards, 0 if whole else count

    def _over_lines(self, text: str) -> Cut | None:
        """A deal that goes on below: hands with a label each, or lines that add up to the deck."""
        seat, cards, count = self._part(text)
        texts, seats = [text if seat else cards], {seat}
        while count and (seat or count < self._size) and len(texts) <= MAX_PLAYERS:
            below = self._reading.peek(len(texts))[len(texts) - 1 :]
            label, cards, more = self._part(below[0].text if below else "")
            if not more or (label in seats if seat else label) or (seat and not label):
                break
            texts.append(below[0].text if seat else cards)
            seats, count = seats | {label}, count + more
        if UVA_LINE.fullmatch(text.strip()) and (len(texts), count) != (4, 52):
            raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
        if sum("/" in text.strip("/ ") for text in texts) > 1:
            return None
        joined = "\n".join(texts)
        cut = find_deal(joined, self._size) if seat else Cut("", joined, "")
        if not cut or "\n" not in cut.deal or not (seat or count == self._size):
            return None
        for _ in texts[1:]:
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
