"""`beggar study`"""

from pathlib import Path

import click

from beggar.cli import options, progress, render, signals
from beggar.cli.options import Command
from beggar.errors import quoted


@click.command(cls=Command)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--games",
    type=options.Count(),
    default="1M",
    show_default=True,
    help="For each row of the table. The other parts keep in scale.",
)
@options.seed
@options.workers
@options.as_json
def command(folder: Path, games: int, seed: int | None, workers: int | None, as_json: bool) -> int:
    """Rerun Kingplayer's study into a folder.

    Writes its table, graphs, replays and both genetic searches, with an index.html that shows
    them. FOLDER is made if need be, and an earlier study in it is replaced.

    \b
    Examples:
      beggar study kingplayer --seed 1
      beggar study quick --games 10k
    """
    with signals.ctrl_c() as stop, progress.bar(100, "Studying") as bar:
        from beggar.jobs.study import Study, run_study
        from beggar.page.index import INDEX

        study = run_study(folder, games, seed=seed, workers=workers, progress=bar, stop=stop)
    render.show(study, Study.to_text, as_json)
    render.note(f"Wrote {len(study.files)} files: start with {quoted(folder / INDEX, 200)}.")
    return 0 if study.complete else signals.INTERRUPTED
