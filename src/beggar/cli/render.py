"""Results as text. Results go to stdout, and messages to stderr."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import click

from beggar.formats.table import Table
from beggar.formats.wording import counted as counted
from beggar.game.engine import Game, Length

WIDTH = 80
_TIE = "\0"
"""Stands for a space at which no line may break."""


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def note(message: str) -> None:
    click.echo(message, err=True)


def wrapped(text: str, width: int = WIDTH) -> list[str]:
    """Text in lines that fit. A deal stays whole, and a number stays with the word after it."""
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    tied = re.sub(r"(?<=[0-9]) (?=[a-z])|(?<=[0-9]:) ", _TIE, text)
    return [line.replace(_TIE, " ") for given in tied.splitlines() for line in wrapper.wrap(given)]


def duration(seconds: float) -> str:
    units = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}
    unit = next((unit for unit, size in units.items() if seconds >= 2 * size), "seconds")
    number = seconds / units.get(unit, 1)
    amount = f"{number:,.0f}" if 10 <= number < 1e9 else f"{number:.2g}"
    return "1 second" if amount == "1" else f"{amount} {unit}"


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
    return str(Table(header, rows))


def facts(values: Mapping[str, str | None]) -> str:
    """One labelled line for each value that is not None."""
    shown = {label: value for label, value in values.items() if value is not None}
    width = max(map(len, shown))
    return "\n".join(f"{label:{width}}  {value}" for label, value in shown.items())
