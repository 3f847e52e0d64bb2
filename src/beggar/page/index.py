"""The front page of a folder, for a gallery or a study: paragraphs, tables and graphs."""

from collections.abc import Sequence
from typing import NamedTuple

from beggar.formats.table import Table
from beggar.game.deal import Deal
from beggar.page import filled

INDEX = "index.html"


class Link(NamedTuple):
    text: str
    target: str


class Code(str):
    """This text is set in a fixed-width font."""


class Heading(NamedTuple):
    text: str


class Graph(NamedTuple):
    title: str
    image: str
    numbers: str


Part = str | Heading | Table | Graph
"""A table's cell may also hold a `Link`, a `Code`, a `Deal`, or a `Deal` and a `Code` in a list."""


class _Cell(NamedTuple):
    title: str
    kind: str
    pieces: Sequence[object]


def index_page(command: str, title: str, parts: Sequence[Part]) -> str:
    shown = [_cells(part) if isinstance(part, Table) else part for part in parts]
    return filled("index.html", command=command, title=title, parts=shown)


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
        case [Deal() as deal, Code() as note]:
            return _Cell(title, "deal", [Code(deal), note])
    return _Cell(title, "text" if isinstance(value, str) else "number", [text] if text else [])
