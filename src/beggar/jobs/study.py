"""Kingplayer's study, run again: its games, its table, its graphs and its genetic searches."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beggar import plot
from beggar.arguments import MAX_GAMES, get_count
from beggar.backends.base import Stop, never
from beggar.backends.threads import get_workers
from beggar.errors import BeggarError, quoted
from beggar.files import check_output, write_file
from beggar.formats.deal_json import kingplayer_json
from beggar.formats.transcript import transcript
from beggar.game.engine import Game, play
from beggar.game.records import PUBLISHED
from beggar.game.rules import KINGPLAYER, MAX_PLAYERS
from beggar.game.shuffle import get_seed, shuffled
from beggar.jobs.search import search
from beggar.jobs.sweep import sweep
from beggar.page.replay import replay_page
from beggar.results.distribution import Distribution
from beggar.results.search_result import SearchResult
from beggar.results.tables import summary, to_csv
from beggar.strategies.genetic import KINGPLAYER_SETTINGS

if TYPE_CHECKING:  # or Matplotlib would load before `plot` can guard against a bad MPLBACKEND
    from matplotlib.figure import Figure

FULL_SIZE = 1_000_000
ITS_TABLE = {2: (35, 2620, 223), 3: (46, 2912, 284), 4: (47, 2498, 312)}
"""Shortest, longest and mean by number of players, as Kingplayer published them."""
_ITS_GAMES = [record.game for record in PUBLISHED if record.by == "Benton"]
ITS_FINDS = dict(zip(("shortest", "longest"), _ITS_GAMES, strict=True))
SUMMARY = "summary.txt"
INDEX = "index.html"

_GENERATIONS = {"shortest": 50, "longest": 2000}
_COUNTS = range(2, MAX_PLAYERS + 1)


@dataclass
class Study:
    """What has been run so far, and the files written."""

    folder: Path
    games: int
    seed: int
    table: list[Distribution] = field(default_factory=list)
    by_players: list[Distribution] = field(default_factory=list)
    searches: list[SearchResult] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    complete: bool = False

    def write(self, name: str, text: str) -> None:
        write_file(self.folder / name, text)
        self.files.append(name)

    def write_graph(self, name: str, figure: "Figure", numbers: str) -> None:
        self.write(f"{name}.csv", numbers)
        plot.save(figure, self.folder / f"{name}.png")
        self.files.append(f"{name}.png")

    def write_game(self, name: str, game: Game) -> None:
        self.write_graph(name, plot.game_figure(game), to_csv(game))
        self.write(f"{name}.txt", "\n".join(transcript(game)) + "\n")
        self.write(f"{name}.json", kingplayer_json(game))
        self.write(f"{name}.html", replay_page(game))

    def to_json(self) -> dict[str, Any]:
        """The result as `beggar study --json` prints it."""
        return {
            "rules": KINGPLAYER.name,
            "deck": str(KINGPLAYER.deck),
            "players": [result.players for result in self.by_players],
            "seed": self.seed,
            "games": self.games,
            "complete": self.complete,
            "table": [result.to_json() for result in self.table],
            "by_players": [summary(result)._asdict() for result in self.by_players],
            "searches": {result.settings.goal: result.to_json() for result in self.searches},
            "folder": str(self.folder),
            "files": self.files,
        }


def run_study(
    folder: str | os.PathLike[str],
    games: float = FULL_SIZE,
    *,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
) -> Study:
    """Run the study into a folder. `games` is for a row of the table; the rest keeps in scale.

    `progress` is told the percentage done. Once `stop` returns true, what is done is returned.
    """
    study = Study(Path(folder), get_count(games, "games", MAX_GAMES // 10), get_seed(seed))
    workers = get_workers(workers)  # before there is a folder to leave behind
    _make_folder(study.folder)
    for percent in _parts(study, {"workers": workers, "stop": stop}):
        progress(percent)
        if stop():
            break
    else:
        study.complete = True
    if results := study.by_players:
        study.write_graph("players", plot.players_figure(results), to_csv(results))
    return study


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BeggarError(
            f"cannot make the folder {quoted(folder, 200)}: {error.strerror}; "
            "name a folder inside one that you may write to"
        ) from None
    check_output(folder / SUMMARY)


def _parts(study: Study, where: dict[str, Any]) -> Iterator[int]:
    """Do one part after another, and give the rough percentage done after each."""
    seed = study.seed
    for players in (2, 5, MAX_PLAYERS):
        game = play(shuffled(seed, 0, players=players), KINGPLAYER)
        study.write_game(f"game-{players}-players", game)
    for goal, game in ITS_FINDS.items():
        study.write_game(f"kingplayer-{goal}", game)
    yield 5

    for result in sweep(study.games, KINGPLAYER, list(ITS_TABLE), seed, **where):
        study.table.append(result)
        figure, numbers = plot.distribution_figure(result), to_csv(result)
        study.write_graph(f"lengths-{result.players}-players", figure, numbers)
        yield 5 + 4 * len(study.table)

    for goal, percent in (("shortest", 20), ("longest", 30)):
        population, elite, _, _ = KINGPLAYER_SETTINGS[goal]
        generations = max(_GENERATIONS[goal] * study.games // FULL_SIZE, 1)
        games = population + generations * (population - elite)
        found = search(
            goal, KINGPLAYER, strategy="genetic", games=games, keep=1, seed=seed, **where
        )
        study.searches.append(found)
        study.write_graph(f"genetic-{goal}", plot.search_figure(found), to_csv(found))
        if found.best:
            study.write_game(f"evolved-{goal}", found.best)
        yield percent

    for result in sweep(study.games, KINGPLAYER, _COUNTS, seed, **where):
        study.by_players.append(result)
        yield 30 + 70 * len(study.by_players) // len(_COUNTS)
