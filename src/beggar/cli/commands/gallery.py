"""`beggar gallery`"""

from pathlib import Path
from typing import Any

import click

from beggar.cli import options, progress, render
from beggar.cli.options import Command
from beggar.errors import BeggarError, quoted
from beggar.files import is_database
from beggar.formats.wording import counted


@click.command(cls=Command)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=options.GameName())
@click.option("--title", metavar="TEXT", help="The heading of the index.")
@click.option("--finder", metavar="NAME", help="Whom to credit for games that name nobody.")
@click.option(
    "--best",
    type=options.Count(),
    metavar="N",
    help="Only so many finds of each kind from each store.  [default: all]",
)
@click.option(
    "--shuffled",
    "to_guess",
    type=options.Count(),
    metavar="N",
    help="Add shuffled games to guess, without their results.",
)
@options.players
@options.seed
@options.rules
@options.deck
@options.as_json
def command(folder: Path, sources: tuple[str | Path, ...], as_json: bool, **asked: Any) -> None:
    """Write a site of games, each with its replay.

    A SOURCE is a store, a list, a deal or a finder in beggar records. With none, and without
    --shuffled, the gallery shows the register. FOLDER is made if need be, and needs no network.

    \b
    Examples:
      beggar gallery records
      beggar gallery site hunt.db finds.csv --best 10 --title "Our longest games"
      beggar gallery lesson --shuffled 6 --players 3
    """
    for flag in ("players", "seed"):
        if asked[flag] is not None and not asked["to_guess"]:
            raise BeggarError(f"--{flag} is for shuffled games: add --shuffled N, or leave it out")
    if asked["best"] and not any(isinstance(one, Path) and is_database(one) for one in sources):
        raise BeggarError("--best chooses among the finds of a store: name one, or leave it out")
    with progress.bar(100, "Writing") as bar:
        from beggar.jobs.gallery import write_gallery
        from beggar.page.index import INDEX

        gallery = write_gallery(folder, sources, progress=bar, **options.given(**asked))
    games = counted(len(gallery.games) + len(gallery.to_guess), "game")
    seed = "" if gallery.seed is None else f", shuffling with seed {gallery.seed}"
    told = f"Wrote a gallery of {games}{seed}: open {quoted(folder / INDEX, 200)}."
    render.show(gallery, lambda _: told, as_json)
