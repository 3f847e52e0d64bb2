"""Options that mean the same in every command, and how a command's words are told apart."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from beggar.arguments import get_seconds, whole_number
from beggar.errors import BeggarError, quoted
from beggar.files import check_output
from beggar.formats.notation import DEALT
from beggar.game.goals import MEASURES
from beggar.game.rules import HOUSE_RULES, MAX_PLAYERS, PRESETS

PLOT_FORMATS = (".png", ".svg", ".pdf")
# An option is words joined by single dashes, unless they are all of card letters.
_OPTION = re.compile(r"-[0-9]+|--?(?![-jqkaxc]*$)[a-z]+(-[a-z]+)*(=.*)?", re.DOTALL | re.IGNORECASE)


class Count(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """This is a whole number as people write large ones: 5000, 1,000,000, 1e9, 10M."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not (number := whole_number(str(value))):
            self.fail(
                f"{quoted(value)} is not a count: give one like 5000, 1e9 or 10M.", param, ctx
            )
        return number


class Duration(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """This is seconds, or minutes, hours or days with a letter: 30, 10m, 2h, 7d."""

    name = "seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return get_seconds(str(value))
        except BeggarError as error:
            self.fail(f"{error}.", param, ctx)


class Players(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """This is a number of players, or several: 4, 2-52, 2,3,4."""

    name = "players"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | Sequence[int]:
        parts = [self._one_or_range(part, param, ctx) for part in str(value).split(",")]
        if len(parts) == 1:
            return parts[0]
        # Whatever is cut from a range here, enough is left for it to be refused.
        each = ([part] if isinstance(part, int) else part[: MAX_PLAYERS + 1] for part in parts)
        return list(dict.fromkeys(chain.from_iterable(each)))

    def _one_or_range(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | range:
        number, dash = "([0-9]{1,9})", r"(?:[-\u2010-\u2015]|\.\.)"
        match = re.fullmatch(rf"{number}(?: *{dash} *{number})?", value.strip())
        if not match:
            self.fail(
                f"{quoted(value)} is not a number of players: give 4, 2-52 or 2,3,4.", param, ctx
            )
        if not match[2]:
            return int(match[1])
        if int(match[1]) > int(match[2]):
            self.fail(f"{quoted(value)} runs backwards: give {match[2]}-{match[1]}.", param, ctx)
        return range(int(match[1]), int(match[2]) + 1)


class Output(click.Path):
    """This is a file to write, checked before the work starts."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        check_output(path, self.suffixes)
        return path


class GameName(click.Path):
    """This is a game as the library takes it: a file that is there as a `Path`, or else text."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return Path(value) if value == "-" or os.path.exists(value) else value


def completing(names: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda ctx, param, start: [name for name in names if name.startswith(start)]


def given(**values: Any) -> dict[str, Any]:
    """Keep the options that were given, so that the library's defaults hold for the rest."""
    return {name: value for name, value in values.items() if value is not None}


rules = click.option(
    "--rules",
    metavar="RULES",
    shell_complete=completing(PRESETS),
    help=f"{', '.join(PRESETS)}; then any house rules, as in standard,lead=payer: "
    + ", ".join(f"{key}={rule.usual}|{rule.other}" for key, rule in HOUSE_RULES.items())
    + ".  [default: standard]",
)
deck = click.option(
    "--deck", metavar="SPEC", help="Another deck, as in J=2,Q=2,K=2,-=14 or standard,-=20."
)
players = click.option("--players", type=int, metavar="N", help="2 to 52.  [default: 2]")
dealt = click.option(
    "--dealt",
    type=click.Choice(DEALT, case_sensitive=False),
    help="How a flat list of cards was dealt: a stretch to each player (the default), "
    "or in turn, with the first or the last card on top.",
)
by = click.option(
    "--by",
    type=click.Choice(MEASURES, case_sensitive=False),
    help="What to measure lengths in.  [default: cards]",
)
odds = click.option(
    "--odds", is_flag=True, help="Player 1's chance of winning, by the penalty cards dealt."
)
seed = click.option("--seed", type=int, metavar="S", help="Repeat a run.  [default: a fresh one]")
time = click.option(
    "--time", "seconds", type=Duration(), help="Stop after this long, as in 30, 10m or 2h."
)
store = click.option(
    "--store",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the progress in an SQLite file; the same command resumes.",
)
machine = click.option("--machine", metavar="NAME", help="Note in the store where this run plays.")
finder = click.option("--finder", metavar="NAME", help="Note in the store whom to credit.")
workers = click.option("--workers", type=int, metavar="N", help="Threads.  [default: all cores]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
plot = click.option(
    "--plot",
    "plots",
    type=Output(*PLOT_FORMATS),
    multiple=True,
    help="Draw a graph into a .png, .svg or .pdf file. It may be repeated.",
)
width = click.option(
    "--width",
    type=click.FloatRange(3, 30),
    metavar="INCHES",
    help="The graph's width, as in 3.4 for a journal's column.  [default: 10]",
)
csv = click.option("--csv", type=Output(), help="Write the graph's numbers into a CSV file.")


class Command(click.Command):
    """This takes deals anywhere among its options, and refuses a value that would be dropped."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, click.Option)]
        with_values = {flag: each for each in options if not each.is_flag for flag in each.opts}
        named: list[str] = []
        others: list[str] = []
        seen, words = set(), iter(args)
        for word in words:
            if word == "--":
                others += words
            elif not _OPTION.fullmatch(word):
                others.append(word)
            else:
                named.append(word)
                flag = word.partition("=")[0]
                if flag in seen and not (with_values[flag].multiple or ctx.resilient_parsing):
                    raise click.UsageError(f"{flag} is given twice: give it once.", ctx)
                seen |= {flag} & with_values.keys()
                if word in with_values:
                    if (value := next(words, None)) is None:
                        return super().parse_args(ctx, named)  # which says what is missing
                    named.append(value)
        return super().parse_args(ctx, [*named, "--", *others] if others else named)


class Group(click.Group):
    command_class = Command
