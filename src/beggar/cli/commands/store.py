"""`beggar store`"""

from __future__ import annotations

import json
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import options, render
from beggar.errors import BeggarError
from beggar.files import csv_text, write_file

if TYPE_CHECKING:
    from beggar.results.combined import CombinedRuns

_FORMATS = {".txt": "text", ".csv": "csv", ".json": "json"}
_file = click.Path(path_type=Path)


@click.group()
def command() -> None:
    """List, export and merge what stores hold.

    \b
    Examples:
      beggar store list hunt.db
      beggar store export hunt.db --output finds.csv
      beggar store merge all.db laptop.db desktop.db
    """


def _read(file: Path) -> CombinedRuns:
    from beggar.results.combined import CombinedRuns
    from beggar.results.store import Store

    return CombinedRuns(Store.for_reading(file).runs())


def _show(held: CombinedRuns, as_json: bool) -> None:
    from beggar.cli.search_text import find_line

    if as_json:
        render.print_json(held.to_json())
        return
    numbers = {id(run): number for number, run in enumerate(held.runs, 1)}
    runs = [
        (numbers[id(run)], run.games, render.duration(run.seconds), run.settings.command(run.seed))
        for run in held.runs
    ]
    lines = render.table(("Run", "Games", "Time", "Command"), runs).splitlines()
    lines += [""] + [
        f"{find_line(find.game)}  [run {numbers[id(run)]}]" for run, find in held.finds
    ]
    # A store may come from anyone, and its text must not drive the terminal.
    click.echo("\n".join(line if line.isprintable() else ascii(line) for line in lines))


@command.command("list")
@click.argument("file", type=_file)
@options.as_json
def list_(file: Path, as_json: bool) -> None:
    """Show a store's runs and finds, even while it is in use.

    \b
    Examples:
      beggar store list hunt.db
    """
    _show(_read(file), as_json)


def _row(find: dict[str, Any]) -> dict[str, object]:
    period = find["period"] or {}
    return (
        {name: find[name] for name in ("deal", "status", "cards", "tricks", "winner")}
        | {"period_cards": period.get("cards"), "period_tricks": period.get("tricks")}
        | {name: find[name] for name in ("rules", "published", "command")}
    )


@command.command()
@click.argument("file", type=_file)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS.values())),
    help="[default: by the output's name, or text]",
)
@click.option("--output", type=options.Output(), help="The file to write.  [default: stdout]")
@options.as_json
def export(file: Path, form: str | None, output: Path | None, as_json: bool) -> None:
    """Write a store's finds as text (one deal a line), CSV or JSON.

    \b
    Examples:
      beggar store export hunt.db --format csv
      beggar store export hunt.db --output finds.json
    """
    if output and not (form := form or _FORMATS.get(output.suffix.lower())):
        raise BeggarError(
            "cannot tell the format: end --output in .txt, .csv or .json, or give --format"
        )
    if as_json and not output and form not in (None, "json"):
        raise BeggarError(f"--json and --format {form} both want stdout: add --output FILE")
    if output and output.resolve() == file.resolve():
        raise BeggarError("--output would overwrite the store itself: name another file")
    held = _read(file).to_json()
    finds = held["found"] + held["infinite"] + held["cycles"]
    if form == "csv":
        rows = [_row(find) for find in finds]
        text = csv_text(list(rows[0]) if rows else ["deal"], [list(row.values()) for row in rows])
    elif form == "json":
        text = json.dumps(held) + "\n"
    else:
        text = "".join(f"{find['deal']}\n" for find in finds)
    if output:
        write_file(output, text)
    if as_json:
        render.print_json(held)
    elif not output:
        click.echo(text, nl=False)


@command.command()
@click.argument("target", type=_file)
@click.argument("sources", type=_file, nargs=-1, required=True)
@options.as_json
def merge(target: Path, sources: tuple[Path, ...], as_json: bool) -> None:
    """Add the runs of other stores to TARGET, which may be new.

    Each run keeps its seed, finds and progress, and can be resumed from TARGET.

    \b
    Examples:
      beggar store merge all.db laptop.db desktop.db
    """
    from beggar.results.combined import CombinedRuns
    from beggar.results.store import merge_stores

    files = [file for source in sources for file in _expanded(source)]
    _show(CombinedRuns(merge_stores(target, *files)), as_json)


def _expanded(source: Path) -> list[Path]:
    """Windows leaves a pattern such as *.db for the program to expand."""
    matches = [] if source.exists() else sorted(glob(str(source)))
    return list(map(Path, matches)) or [source]
