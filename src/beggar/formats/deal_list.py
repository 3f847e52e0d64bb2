"""Lists of deals: one a line, tables with a header, UVa 162 decks or JSON."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.formats import deal_json
from beggar.formats.claims import COUNTS, Claim, claim_beside, claim_of, field_of, read_claim
from beggar.formats.deal_scan import find_deal, looks_like_deal, quick_deal
from beggar.formats.notation import MAX_TEXT, UVA_LINE, Entry, parse_entry, read_written
from beggar.formats.text_file import whole
from beggar.game.rules import FULL_DECK, MAX_PLAYERS, Deck

MAX_TITLE_LINES = 1000

_DEAL_TITLE = re.compile(r"(?:starting|initial)?(?:deals?|deck|hands|position|game)")
_HAND_TITLE = re.compile(r"(?:player|hand|p|deck)(?:[0-9]{1,2}|[ab])(?:hand|cards)?")
_HAND_LINE = re.compile(r"\s*(?:(?:player|hand|p) ?)?([0-9]{1,2}|[a-z]) ?:([^/|:]*)", re.IGNORECASE)
_NO_ROW = re.compile(
    r'\s*"?(#(?![0-9]|n/a)|//|(grand )?totals?\b|sum\b)|[\s,;"]*$|[-=_+|: ]*$', re.IGNORECASE
)
_CLEAN_ROW = re.compile(r"([-JQKA]{8,260}+/[-JQKA]{8,260}+)((?:[,;\t ][0-9]{1,9}+)*+)")
"""Nearly every line of a long list. The general way reads it the same, several times slower."""
_REMEMBERED = 2**14


class Row(NamedTuple):
    line: int
    deal: str
    """In our own notation. A `Deal` for each row would cost more than playing it."""
    claim: Claim
    text: str = ""
    """The deal as written."""
    uva: bool = False


@dataclass
class ListReader:
    """Reads rows one by one. An error names the line that it is on."""

    players: int | None = None
    dealt: str = "halves"
    deck: Deck = FULL_DECK
    line: int = field(default=0, init=False)
    unchecked: list[str] = field(default_factory=list, init=False)
    """Titles of the columns that hold neither the deal nor a claim."""

    def rows(self, lines: Iterator[str]) -> Iterator[Row]:
        try:
            yield from self._rows(self._counted(lines))
        except (BeggarError, csv.Error) as error:
            fix = ": check its quotation marks" if isinstance(error, csv.Error) else ""
            raise BeggarError(f"line {self.line}: {error}{fix}" if self.line else error) from None

    def _counted(self, lines: Iterator[str]) -> Iterator[tuple[int, str]]:
        try:
            yield from enumerate(lines, 1)
        except BeggarError:
            self.line = 0  # the fault is the whole file's
            raise

    def _rows(self, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
        header = ""
        for number, text in islice(lines, MAX_TITLE_LINES):
            if deal_json.is_json(text) or text.strip() == "[":
                return self._json(chain([(number, text)], lines))
            if _is_row(text[:MAX_TEXT]) and looks_like_deal(text):
                break
            if any(_titles(text[:MAX_TEXT], sign) for sign in "\t;,| "):
                header = text.lstrip("# ")
        else:
            raise BeggarError("found no deal: give one a line, like -JQ-/K--A,33,5")
        lines = chain([(number, text)], lines)
        for delimiter in "\t;,|":
            if delimiter in text and (titles := _titles(header, delimiter)):
                return self._table(lines, delimiter, titles)
        order = tuple(name for name in map(field_of, header.split()) if name in COUNTS)
        return self._loose(lines, order or COUNTS, header)

    def _entry(self, text: str) -> Entry:
        return parse_entry(text, players=self.players, dealt=self.dealt, deck=self.deck)

    def _deal(self, text: str) -> str:
        quick = self.players in (None, 2) and quick_deal(text, self.dealt)
        return quick or str(self._entry(text).deal)

    def _table(
        self, lines: Iterator[tuple[int, str]], delimiter: str, titles: list[str]
    ) -> Iterator[Row]:
        @lru_cache(_REMEMBERED)
        def claim(*cells: str) -> Claim:
            return read_claim(zip(fields.values(), cells, strict=True))

        rows = self._cells(lines, delimiter)
        first = next(rows)
        hands = _deal_columns(titles, first)
        named = {at: field_of(title) for at, title in enumerate(titles) if at not in hands}
        fields = {at: name for at, name in named.items() if name}
        if len(set(fields.values())) < len(fields):
            raise BeggarError("two columns claim the same thing: rename or remove one")
        self.unchecked = [titles[at] for at in named if at not in fields and titles[at]]
        for cells in chain([first], rows):
            if len(cells) != len(titles):
                if "".join(cells[len(titles) :]).strip() and _is_row(cells[0]):
                    raise BeggarError(
                        f"{len(cells)} cells under {len(titles)} titles: quote numbers like 8,344"
                    )
                cells += [""] * (len(titles) - len(cells))
            text = cells[hands[0]] if len(hands) == 1 else "/".join([cells[at] for at in hands])
            deal = self.players in (None, 2) and quick_deal(text, self.dealt)
            if not deal:
                if not _is_row(delimiter.join(cells)) or list(map(str.strip, cells)) == titles:
                    continue
                deal = str(self._entry(text).deal)
            yield Row(self.line, deal, claim(*map(cells.__getitem__, fields)), text)

    def _cells(self, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[list[str]]:
        """The cells of each row, which goes on to the next line while a quoted cell is open."""
        open_cell = re.compile(rf'(?:^|{re.escape(delimiter)}) *+"(?:[^"]|"")*+$')
        for self.line, text in lines:
            if '"' not in text:
                yield text.split(delimiter)
                continue
            while text.count('"') % 2 and open_cell.search(text):
                more = next(lines, None)
                if more is None or len(text) > MAX_TEXT:
                    raise BeggarError("a quotation mark is never closed: close or remove it")
                text += " " + more[1]
            yield next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))

    def _loose(
        self, lines: Iterator[tuple[int, str]], order: tuple[str, ...], header: str
    ) -> Iterator[Row]:
        start = list(islice(lines, 1 + self.deck.size))
        if len(start) <= self.deck.size and (row := self._only_deal(start)):
            yield row
            return
        claim = lru_cache(_REMEMBERED)(claim_beside)
        uva, joined = False, self._joined(chain(start, lines))
        for_two = self.players in (None, 2)
        for self.line, text, rest in joined:
            if for_two and (clean := _CLEAN_ROW.fullmatch(text)):
                deal, after = clean.groups()
                yield Row(self.line, deal, claim("", after, order), deal)
            elif rest:
                uva = bool(UVA_LINE.fullmatch(text.strip()))
                text = "\n".join([text, *rest])
                yield Row(self.line, self._deal(text), Claim(), text, uva)
            elif _is_row(text) and text != header:
                before, deal, after = find_deal(text)
                yield Row(self.line, self._deal(deal), claim(before, after, order), deal)
            elif uva and text.strip() == "#":
                return

    def _only_deal(self, lines: list[tuple[int, str]]) -> Row | None:
        """A short file may be one full deck spread over its lines."""
        texts = [text for _, text in lines if _is_row(text)]
        if len(texts) < 2 or UVA_LINE.fullmatch(texts[0].strip()):
            return None
        try:
            deal = self._entry(text := "\n".join(texts)).deal
        except BeggarError:
            return None
        return Row(lines[0][0], str(deal), Claim(), text) if deal.deck == self.deck else None

    def _joined(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, list[str]]]:
        """Each line, with the lines after it that belong to the same deal."""
        ahead = next(lines, None)
        while ahead:
            number, text = ahead
            rest: list[str] = []
            ahead = next(lines, None)
            if "/" in text:
                pass
            elif UVA_LINE.fullmatch(text.strip()):
                while ahead and len(rest) < 3:
                    if ahead[1].strip():
                        rest.append(ahead[1])
                    ahead = next(lines, None)
                if len(rest) < 3 or not all(len(line.split()) == 13 for line in rest):
                    self.line = number
                    raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
            elif self._seat(text) == 1:
                while ahead and len(rest) < MAX_PLAYERS and self._seat(ahead[1]) == len(rest) + 2:
                    rest.append(ahead[1])
                    ahead = next(lines, None)
            elif ahead and self._is_half(text) and self._is_half(ahead[1]):
                rest, ahead = [ahead[1]], next(lines, None)
            yield number, text, rest

    def _seat(self, text: str) -> int | None:
        """The seat of a line like ``2: --J-``, unless the number just counts whole deals."""
        match = _HAND_LINE.fullmatch(text)
        if not match or re.search(
            rf"(?:[-\w.]\s?){{{self.deck.size}}}", match[2].replace("10", "T")
        ):
            return None
        return int(match[1]) if match[1].isdigit() else ord(match[1].upper()) - ord("@")

    def _is_half(self, text: str) -> bool:
        return len(text := text.strip()) * 2 == self.deck.size and not re.search(r"[\s,;|/]", text)

    def _json(self, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
        start = list(islice(((n, text) for n, text in lines if text.strip()), 2))
        if len(start) == 2 and all(re.fullmatch(r"\{.*\}", text.strip()) for _, text in start):
            for self.line, text in chain(start, lines):
                if text.strip():
                    yield self._object(deal_json.load(text))
            return
        (top, first), (below, second) = start[0], (start[1] if start[1:] else (start[0][0] + 1, ""))
        head = ["\n" * (top - 1) + first, "\n" * (below - top - 1) + second]
        document = whole(chain(head, (text for _, text in lines)))
        # json keeps no places, so each deal is taken to be where the next key for one is.
        keys = re.finditer(r'"(?:deal|playerA)"\s*:|"deck"\s*:\s*\[', document)
        line, place = 1, 0
        for data in _objects(deal_json.load(document)):
            if key := next(keys, None):
                line, place = line + document.count("\n", place, key.start()), key.start()
            self.line = line
            yield self._object(data)

    def _object(self, data: Any) -> Row:
        entry = read_written(deal_json.unpack(data), self.players, self.dealt, self.deck)
        return Row(self.line, str(entry.deal), claim_of(entry.facts), str(entry.deal))


def _objects(data: Any) -> Iterator[Any]:
    """Every object that holds a deal, in the order written."""
    if isinstance(data, list):
        for item in data:
            yield from _objects(item)
    elif isinstance(data, dict):
        keys = {key.lower(): value for key, value in data.items()}
        if {"deal", "playera", "player1", "input"} & set(keys) or isinstance(
            keys.get("deck"), list
        ):
            yield data
        else:
            yield from _objects(list(data.values()))


def _is_row(text: str) -> bool:
    return not _NO_ROW.match(text)


def _key(title: str) -> str:
    return re.sub(r"[^a-z0-9]", "", title.lower())


def _titles(line: str, delimiter: str) -> list[str]:
    """The column titles, if this line is a header."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    known = [
        field_of(cell) or _DEAL_TITLE.fullmatch(_key(cell)) or _HAND_TITLE.fullmatch(_key(cell))
        for cell in cells
    ]
    enough = any(known) and len(cells) > 1 and (delimiter != " " or all(known))
    return [cell.strip() for cell in cells] if enough else []


def _deal_columns(titles: list[str], first: list[str]) -> list[int]:
    """Where the deal is, or each of its hands. The first row decides between rival titles."""
    keys = [_key(title) for title in titles[: len(first)]]
    dealish = [at for at in range(len(keys)) if looks_like_deal(first[at])]
    named = [at for at in dealish if _DEAL_TITLE.fullmatch(keys[at])]
    hands = [at for at, key in enumerate(keys) if _HAND_TITLE.fullmatch(key)]
    if "deal" in keys:
        return [keys.index("deal")]
    if len(hands) > 1 and not named:
        return sorted(hands, key=lambda at: (len(keys[at]), keys[at]))
    if len(named or dealish) != 1:
        raise BeggarError("cannot tell which column holds the deal: give it the title deal")
    return named or dealish
