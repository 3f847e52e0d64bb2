"""Options that mean the same in every command."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.arguments import get_seconds, whole_number
from beggar.errors import BeggarError, quoted
from beggar.files import check_output
from beggar.game.rules import HOUSE_RULES, PRESETS

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

PLOT_FORMATS = (".png", ".svg", ".pdf")


class Count(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A whole number as people write large ones: 5000, 1,000,000, 1e9, 10M."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not (number := whole_number(str(value))):
            self.fail(
                f"{quoted(value)} is not a count: give one like 5000, 1e9 or 10M.", param, ctx
            )
        return number


class Duration(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Seconds, or minutes, hours or days with a letter: 30, 10m, 2h, 7d."""

    name = "seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return get_seconds(str(value))
        except BeggarError as error:
            self.fail(f"{error}.", param, ctx)


class Percent(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """2 or 2%."""

    name = "percent"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number: Any = str(value).strip().removesuffix("%")
        return click.FLOAT.convert(number, param, ctx)


class Players(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A number of players, or a range of them: 4, 2-52."""

    name = "players"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | range:
        number, dash = "([0-9]{1,9})", r"(?:[-\u2010-\u2015]|\.\.)"
        match = re.fullmatch(rf"{number}(?: *{dash} *{number})?", str(value).strip())
        if not match:
            self.fail(f"{quoted(value)} is not a number of players: give 4 or 2-52.", param, ctx)
        if not match[2]:
            return int(match[1])
        if int(match[1]) > int(match[2]):
            self.fail(f"{quoted(value)} runs backwards: give {match[2]}-{match[1]}.", param, ctx)
        return range(int(match[1]), int(match[2]) + 1)


class Output(click.Path):
    """A file to write, checked before the work starts."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        check_output(path, self.suffixes)
        return path


def complete_file(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    """Have the shell offer file names for a value that need not be one."""
    return click.Path().shell_complete(ctx, param, start)


rules = click.option(
    "--rules",
    metavar="RULES",
    default="standard",
    shell_complete=lambda ctx, param, start: [name for name in PRESETS if name.startswith(start)],
    help=f"{', '.join(PRESETS)}; then any house rules, as in standard,lead=payer: "
    + ", ".join(f"{key}={rule.usual}|{rule.other}" for key, rule in HOUSE_RULES.items())
    + ".  [default: standard]",
)
deck = click.option("--deck", metavar="SPEC", help="Another deck, as in J=2,Q=2,K=2,-=14.")
players = click.option("--players", type=int, metavar="N", help="2 to 52.  [default: 2]")
seed = click.option("--seed", type=int, metavar="S", help="Repeat a run.  [default: a fresh one]")
workers = click.option("--workers", type=int, metavar="N", help="Threads.  [default: all cores]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
plot = click.option(
    "--plot", type=Output(*PLOT_FORMATS), help="Draw a graph into a .png, .svg or .pdf file."
)
csv = click.option("--csv", type=Output(), help="Write the graph's numbers into a CSV file.")
