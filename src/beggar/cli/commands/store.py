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
from beggar.game.goals import GOALS

if TYPE_CHECKING:
    from beggar.results.combined import CombinedRuns

_FORMATS = {".txt": "text", ".csv": "csv", ".json": "json"}


def _file(word: str) -> Path:
    """Without the space that shields a word with a leading dash from click."""
    return Path(word[1:] if word.startswith(" -") else word)


@click.group()
def command() -> None:
    """List, export and merge what stores hold.

    \b
    Examples:
      beggar store list hunt.db
      beggar store export hunt.db --output finds.csv
      beggar store merge all.db laptop.db desktop.db
    """


def _read(file: Path, most: int | None) -> CombinedRuns:
    """Replaying finds takes time, so read no more than the `most` of each kind that are needed."""
    from beggar.results.combined import CombinedRuns
    from beggar.results.store import Store

    return CombinedRuns(Store.for_reading(file).runs(most), most)


def _show(held: CombinedRuns, file: Path, as_json: bool, whole: bool = False) -> None:
    from beggar.cli import store_text

    if as_json:
        render.print_json(held.to_json())
    else:
        click.echo(store_text.summary(held, file, whole))


@command.command("list")
@click.argument("file", type=_file)
@click.option("--all", "whole", is_flag=True, help="Every run and find, not one screen of them.")
@options.plot
@options.as_json
def list_(file: Path, whole: bool, plot: Path | None, as_json: bool) -> None:
    """Show a store's totals, runs and best finds, even while it is in use.

    \b
    Examples:
      beggar store list hunt.db
      beggar store list hunt.db --plot progress.png
    """
    from beggar.results.search_result import ANCHOR

    held = _read(file, None if whole or as_json else ANCHOR)
    if plot and not (held.runs and held.runs[0].settings.goal in GOALS):
        raise BeggarError(
            "this store holds no search to draw: give --plot to the command that made it"
        )
    try:
        _show(held, file, as_json, whole)
    finally:
        if plot:
            from beggar.plot import progress, save

            save(progress.store_figure(held), plot)


def _row(find: dict[str, Any]) -> dict[str, object]:
    period = find["period"] or {}
    return (
        {name: find[name] for name in ("deal", "status", "cards", "tricks", "winner")}
        | {"period_cards": period.get("cards"), "period_tricks": period.get("tricks")}
        | {name: find[name] for name in ("rules", "published", "command")}
    )


def _exported(held: CombinedRuns, form: str | None) -> str:
    from beggar.cli.store_text import letter
    from beggar.results.search_result import describe_find

    if form == "csv":
        rows = [_row(describe_find(*entry)) for entry in held.finds]
        return csv_text(list(rows[0]) if rows else ["deal"], [list(row.values()) for row in rows])
    if form == "json":
        return json.dumps(held.to_json()) + "\n"
    if form == "letter":
        return "\n".join(letter(*entry) for entry in held.finds)
    return "".join(f"{find.game.deal}\n" for _, find in held.finds)


@command.command()
@click.argument("file", type=_file)
@click.option(
    "--format",
    "form",
    type=click.Choice([*_FORMATS.values(), "letter"]),
    help="[default: by the output's name, or text]",
)
@click.option(
    "--best",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Only so many finds of each kind.  [default: all, or 1 in a letter]",
)
@click.option("--output", type=options.Output(), help="The file to write.  [default: stdout]")
@options.as_json
def export(
    file: Path, form: str | None, best: int | None, output: Path | None, as_json: bool
) -> None:
    """Write a store's finds as text (one deal a line), CSV or JSON.

    A letter gives a find in a few lines, ready to send to the keeper of the records.

    \b
    Examples:
      beggar store export hunt.db --format csv
      beggar store export hunt.db --output finds.json
      beggar store export hunt.db --format letter
    """
    if output and not (form := form or _FORMATS.get(output.suffix.lower())):
        raise BeggarError(
            "cannot tell the format: end --output in .txt, .csv or .json, or give --format"
        )
    if as_json and not output and form not in (None, "json"):
        raise BeggarError(f"--json and --format {form} both want stdout: add --output FILE")
    held = _read(file, best or (1 if form == "letter" else None))
    text = _exported(held, form)
    if output:
        write_file(output, text)
    if as_json:
        render.print_json(held.to_json())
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
    _show(CombinedRuns(merge_stores(target, *files)), target, as_json)


def _expanded(source: Path) -> list[Path]:
    """Windows leaves a pattern such as *.db for the program to expand."""
    matches = [] if source.exists() else sorted(glob(str(source)))
    return list(map(Path, matches)) or [source]
