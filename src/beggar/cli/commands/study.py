"""`beggar study`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli import options, render, waiting
from beggar.errors import quoted
from beggar.formats.table import Table

if TYPE_CHECKING:
    from beggar.jobs.study import Study


@click.command()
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
    them. FOLDER is made if need be, and files of the same names in it are replaced.

    \b
    Examples:
      beggar study kingplayer --seed 1
      beggar study quick --games 10k
    """
    with waiting.ctrl_c() as stop, waiting.progress_bar(100, "Studying") as progress:
        from beggar.jobs.study import INDEX, SUMMARY, run_study
        from beggar.page.study import study_page

        study = run_study(folder, games, seed=seed, workers=workers, progress=progress, stop=stop)
    parts = _describe(study)
    text = "\n\n".join(
        "\n".join(render.wrapped(part)) if isinstance(part, str) else str(part) for part in parts
    )
    study.write(SUMMARY, text + "\n")
    study.write(INDEX, study_page(parts, study.files))
    if as_json:
        render.print_json(study.to_json())
    else:
        click.echo(text)
    render.note(f"Wrote {len(study.files)} files: start with {quoted(folder / INDEX, 200)}.")
    return 0 if study.complete else waiting.INTERRUPTED


def _describe(study: Study) -> list[str | Table]:
    from beggar.jobs.study import ITS_FINDS, ITS_TABLE

    parts: list[str | Table] = [
        f"Repeat with: beggar study FOLDER --seed {study.seed} --games {study.games}\n"
        "Lengths are in cards, under the kingplayer rules. In brackets: Kingplayer's own."
    ]
    if study.table:
        rows = []
        for result in study.table:
            least, most, mean = result.quantile(0), result.quantile(1), result.mean
            its = [f"({figure:,})" for figure in ITS_TABLE[result.players]]
            rows.append((result.players, result.games, least, its[0], most, its[1], mean, its[2]))
        header = ("Players", "Games", "Shortest", "", "Longest", "", "Mean", "")
        parts.append(Table(header, rows))
        parts.append("Its table dates from before it fixed a bug that ended games early.")
    if finds := [
        (goal, found.games, best.cards, f"({ITS_FINDS[goal].cards:,})", best.deal)
        for found in study.searches
        if (best := found.best) and (goal := found.settings.goal)
    ]:
        parts.append(Table(("Genetic", "Games", "Best", "", "Deal"), finds))
    if study.by_players:
        first, last = study.by_players[0], study.by_players[-1]
        parts.append(
            f"In {render.counted(first.games, 'game')} for each number of players, the mean goes "
            f"from {first.mean:.0f} with {first.players} to {last.mean:.0f} with {last.players}."
        )
    if not study.complete:
        parts.append("Stopped early: the rest was not run.")
    return parts
