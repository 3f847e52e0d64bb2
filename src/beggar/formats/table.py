"""A table of results, for a terminal or a page."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    @property
    def cells(self) -> list[list[str]]:
        return [[_cell(value) for value in row] for row in self.rows]

    def __str__(self) -> str:
        """Give aligned columns that never wrap or cut, so that a deal can be copied from them."""
        columns, lines = range(len(self.header)), [self.header, *self.cells]
        numeric = [any(isinstance(row[i], int | float) for row in self.rows) for i in columns]
        widths = [max(len(line[i]) for line in lines) for i in columns]
        return "\n".join(
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(line, widths, numeric, strict=True)
            ).rstrip()
            for line in lines
        )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value)
