"""The front page of a folder, for a gallery or a study: paragraphs, tables and graphs."""

from collections.abc import Sequence
from typing import NamedTuple

from beggar.formats.table import Table
from beggar.game.deal import Deal
from beggar.page import filled

INDEX = "index.html"
_MARKS = (
    '<meta name="generator" content="beggar gallery">',
    '<meta name="generator" content="beggar study">',
    "<title>Kingplayer\u2019s study, run again</title>",  # In 0.1.0 it had no other mark.
)


class Link(NamedTuple):
    text: str
    target: str


class Code(str):
    """This text is set in a fixed-width font."""


class Row(NamedTuple):
    """A row has a name, to which a link can lead. The reader may choose its rules and players."""

    name: str
    rules: str
    players: int


class Listing(NamedTuple):
    """A listing is a table of games with a heading, which goes when none of its rows is chosen."""

    heading: str
    table: Table
    rows: Sequence[Row]
    is_narrow: bool = False
    """It fits a phone as it is."""


class Heading(NamedTuple):
    text: str


class Folded(NamedTuple):
    """These paragraphs show when the reader opens them."""

    title: str
    paragraphs: Sequence[str]


class Graph(NamedTuple):
    title: str
    image: str
    numbers: str


Part = str | Link | Heading | Folded | Table | Listing | Graph
"""A table's cell may also hold a `Link`, a `Code`, a `Deal`, or a list of such pieces and text."""


class _Cell(NamedTuple):
    title: str
    kind: str
    pieces: Sequence[object]


def index_page(command: str, title: str, parts: Sequence[Part]) -> str:
    rows = [row for part in parts if isinstance(part, Listing) for row in part.rows]
    choices = {
        "rules": list(dict.fromkeys(row.rules for row in rows)),
        "players": sorted({row.players for row in rows}),
    }
    return filled(
        "index.html", command=command, title=title, parts=parts, cells=_cells, choices=choices
    )


def is_our_index(page: str) -> bool:
    return any(mark in page for mark in _MARKS)


def _cells(table: Table) -> list[list[_Cell]]:
    return [
        [_cell(*each) for each in zip(table.header, values, texts, strict=True)]
        for values, texts in zip(table.rows, table.cells, strict=True)
    ]


def _cell(title: str, value: object, text: str) -> _Cell:
    match value:
        case Deal():
            return _Cell(title, "deal", [Code(text)])
        case Link() | Code():
            return _Cell(title, "text", [value])
        case [Deal() as deal, *notes]:
            return _Cell(title, "deal", [Code(deal), *notes])
        case [*pieces]:
            return _Cell(title, "text", pieces)
    return _Cell(title, "text" if isinstance(value, str) else "number", [text] if text else [])
