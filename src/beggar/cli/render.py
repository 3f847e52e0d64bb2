"""Results as text. Results go to stdout, and messages to stderr."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import click

from beggar.errors import UnsavedError
from beggar.formats.table import Table
from beggar.formats.wording import counted, wrapped
from beggar.game.engine import Game, Length

_SECONDS_IN = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def show(result: Any, describe: Callable[[Any], str], as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        click.echo(describe(result))


def unsaved_result(error: UnsavedError) -> Any:
    """Give what a job had found when a save failed. The command fails once that is printed."""

    def fail() -> None:
        raise error

    click.get_current_context().call_on_close(fail)
    return error.result


def note(message: str) -> None:
    click.echo(message, err=True)


def fitted(lines: Iterable[str]) -> list[str]:
    """Break lines to fit the terminal. In a file or a pipe, each game keeps to one line."""
    if not sys.stdout.isatty():
        return list(lines)
    width = max(shutil.get_terminal_size().columns - 2, 1)
    return ["\n  ".join(wrapped(line, width)) for line in lines]


def duration(seconds: float) -> str:
    number, unit = _in_units(seconds)
    amount = f"{number:,.0f}" if 10 <= number < 1e9 else f"{number:.2g}"
    return "1 second" if amount == "1" else f"{amount} {unit}"


def rough_duration(seconds: float) -> str:
    """Give a duration to one figure."""
    number, unit = _in_units(seconds)
    return duration(float(f"{number:.1g}") * _SECONDS_IN[unit])


def _in_units(seconds: float) -> tuple[float, str]:
    unit = next((unit for unit, size in _SECONDS_IN.items() if seconds >= 2 * size), "seconds")
    return seconds / _SECONDS_IN[unit], unit


def rate(games: float, seconds: float) -> str:
    each = games / max(seconds, 1e-9)
    return f"{each / 1e6:,.1f} million a second" if each >= 1e6 else f"{each:,.0f} a second"


def length(stretch: Length | Game) -> str:
    return f"{counted(stretch.cards, 'card')}, {counted(stretch.tricks, 'trick')}"


def outcome(game: Game) -> str:
    """Say in one line how a game goes."""
    if game.period and game.lead_in:
        return f"never ends: lead-in {length(game.lead_in)}; period {length(game.period)}"
    if game.is_undecided:
        return f"undecided: no end, and no proof of a loop, in {length(game)}"
    return f"{length(game)}; player {game.winner} wins"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return str(Table(header, rows))


def facts(values: Mapping[str, str | None]) -> str:
    """Give one labelled line for each value that is not None. A value may have more lines."""
    shown = {label: value for label, value in values.items() if value is not None}
    width = max(map(len, shown))
    indented = "\n" + " " * (width + 2)
    lines = (f"{label:{width}}  {value}" for label, value in shown.items())
    return "\n".join(line.replace("\n", indented) for line in lines)


def around(values: Mapping[str, str | None], parts: Iterable[str]) -> str:
    """Put long parts after the first of some facts, which says what they are about."""
    heading, rest = facts(values).split("\n", 1)
    middle = "".join(f"\n{part}\n" for part in parts if part)
    return f"{heading}\n{middle}\n{rest}" if middle else f"{heading}\n{rest}"
