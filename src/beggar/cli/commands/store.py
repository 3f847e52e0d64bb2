"""`beggar store`"""

from collections.abc import Iterator
from glob import glob
from pathlib import Path

import click

from beggar.cli import graphs, options, render
from beggar.cli.parsing import Group
from beggar.errors import BeggarError
from beggar.files import write_file

_FORMATS = {".txt": "text", ".csv": "csv", ".json": "json"}
_file = click.Path(readable=False, path_type=Path)


@click.group(cls=Group)
def command() -> None:
    """List, export and merge what stores hold.

    \b
    Examples:
      beggar store list hunt.db
      beggar store export hunt.db --output finds.csv
      beggar store merge all.db laptop.db desktop.db
    """


@command.command("list")
@click.argument("files", metavar="FILE...", type=_file, nargs=-1, required=True)
@click.option("--all", "whole", is_flag=True, help="Every run and find, not one screen of them.")
@options.plot
@options.as_json
def list_(files: tuple[Path, ...], whole: bool, plots: tuple[Path, ...], as_json: bool) -> None:
    """Show a store's totals, runs and best finds, even while it is in use.

    Several stores are shown as if they were merged.

    \b
    Examples:
      beggar store list hunt.db
      beggar store list laptop.db desktop.db
      beggar store list hunt.db --plot progress.png
    """
    from beggar.cli import store_text
    from beggar.results.combined import read_stores
    from beggar.searching.outlook import MOST_FINDS

    graphs.check_apart(*plots)
    held = read_stores(*_expanded(files), most=None if whole or as_json else MOST_FINDS)
    if plots and not (held.runs and held.runs[0].quest.is_search):
        raise BeggarError(
            "this store holds no search to draw: give --plot to the command that made it"
        )
    with graphs.written(held, plots):
        render.show(held, lambda _: store_text.summary(held, whole), as_json)


@command.command()
@click.argument("file", type=_file)
@click.option(
    "--format",
    "form",
    type=click.Choice([*_FORMATS.values(), "letter"], case_sensitive=False),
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
    from beggar.cli.store_text import exported
    from beggar.results.combined import read_stores

    held = read_stores(file, most=best or (1 if form == "letter" else None))
    text = exported(held, form)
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
    from beggar.cli import store_text
    from beggar.results.combined import merge_stores

    held = merge_stores(target, *_expanded(sources))
    render.show(held, store_text.summary, as_json)


def _expanded(files: tuple[Path, ...]) -> Iterator[Path]:
    """Windows leaves a pattern such as *.db for the program to expand."""
    for file in files:
        matches = [] if file.exists() else sorted(glob(str(file)))
        yield from list(map(Path, matches)) or [file]
