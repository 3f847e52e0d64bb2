"""Results as text. Results go to stdout, and messages to stderr."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from beggar.game.engine import Game, Length


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def note(message: str) -> None:
    click.echo(message, err=True)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    units = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}
    unit = next((unit for unit, size in units.items() if seconds >= 2 * size), "seconds")
    number = seconds / units.get(unit, 1)
    return f"{number:.2g} {unit}" if not 10 <= number < 1e9 else f"{number:,.0f} {unit}"


def rate(games: int, seconds: float) -> str:
    each = games / max(seconds, 1e-9)
    return f"{each / 1e6:,.1f} million a second" if each >= 1e6 else f"{each:,.0f} a second"


def length(stretch: Length | Game) -> str:
    return f"{counted(stretch.cards, 'card')}, {counted(stretch.tricks, 'trick')}"


def outcome(game: Game) -> str:
    """One line on how a game goes."""
    if game.period and game.lead_in:
        return f"never ends: lead-in {length(game.lead_in)}; period {length(game.period)}"
    return f"{length(game)}; player {game.winner} wins"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns that never wrap or cut, so that a deal can be copied from them."""
    numeric = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(header))]
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(len(line[i]) for line in lines) for i in range(len(header))]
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


def facts(values: Mapping[str, str | None]) -> str:
    """One labelled line for each value that is not None."""
    shown = {label: value for label, value in values.items() if value is not None}
    width = max(map(len, shown))
    return "\n".join(f"{label:{width}}  {value}" for label, value in shown.items())
