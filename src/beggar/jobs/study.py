"""Kingplayer's study, run again: its games, its table, its graphs and its genetic searches."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beggar import plot
from beggar.arguments import MAX_GAMES, Stop, get_count, never
from beggar.files import check_output, write_file
from beggar.formats.deal_json import kingplayer_json
from beggar.formats.game_json import outcome_json
from beggar.formats.table import Table
from beggar.formats.transcript import transcript
from beggar.formats.wording import counted, with_release, wrapped
from beggar.game.engine import Game, play
from beggar.game.goals import Goal, length_of
from beggar.game.records import found_by
from beggar.game.rules import KINGPLAYER, MAX_PLAYERS
from beggar.game.shuffle import get_seed, shuffled
from beggar.game.standing import records_for
from beggar.jobs.gallery import claim_folder
from beggar.jobs.measure import sweep
from beggar.page.any_game import PAGE, PAGE_LINK, any_game_page
from beggar.page.index import INDEX, Graph, Heading, Link, Part, index_page
from beggar.page.replay import replay_page
from beggar.results.distribution import Distribution
from beggar.results.tables import range_row, to_csv
from beggar.running.threads import get_workers
from beggar.searching.result import SearchResult
from beggar.searching.search import search
from beggar.searching.strategies.genetic import KINGPLAYER_SETTINGS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FULL_SIZE = 1_000_000
ITS_TABLE = {2: (35, 2620, 223), 3: (46, 2912, 284), 4: (47, 2498, 312)}
"""Kingplayer published these: the shortest, longest and mean for each number of players."""
ITS_FINDS = {record.goal: record.game for record in found_by("Benton")}
[ENDLESS, *_] = records_for(Goal.INFINITE, KINGPLAYER, 2)
SUMMARY = "summary.txt"

_GENERATIONS = {"shortest": 50, "longest": 2000}
_COUNTS = range(2, MAX_PLAYERS + 1)
TITLE = "Kingplayer's study, run again"
# Titles, by the name of their files without the ending.
GAMES = {
    **{f"game-{n}-players": f"A shuffled game for {n} players" for n in (2, 5, 52)},
    "evolved-shortest": "The shortest game that this run bred",
    "evolved-longest": "The longest game that this run bred",
    "kingplayer-shortest": "Kingplayer's shortest saved game",
    "kingplayer-longest": "Kingplayer's longest saved game",
    "endless": "A game that never ends",
}
GRAPHS = {
    **{f"lengths-{n}-players": f"How long games last with {n} players" for n in (2, 3, 4)},
    "players": "Lengths by the number of players",
    "genetic-shortest": "The genetic search for a short game",
    "genetic-longest": "The genetic search for a long game",
    **GAMES,
}


@dataclass
class Study:
    """A study holds what has been run so far, and the files written."""

    folder: Path
    games: int
    seed: int
    table: list[Distribution] = field(default_factory=list)
    by_players: list[Distribution] = field(default_factory=list)
    searches: list[SearchResult] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    complete: bool = False

    def write(self, name: str, text: str) -> None:
        check_output(self.folder / name)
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
        self.write(f"{name}.html", replay_page(game, title=GAMES[name], back=Link(TITLE, INDEX)))

    def summary(self) -> list[str | Table]:
        parts: list[str | Table] = [
            f"Repeat with: beggar study FOLDER --seed {self.seed} --games {self.games}\n"
            "Lengths are in cards, under the kingplayer rules. In brackets: Kingplayer's own."
        ]
        if self.table:
            rows = []
            for result in self.table:
                least, most, mean = result.quantile(0), result.quantile(1), result.mean
                its = [f"({figure:,})" for figure in ITS_TABLE[result.players]]
                rows.append(
                    (result.players, result.games, least, its[0], most, its[1], mean, its[2])
                )
            header = ("Players", "Games", "Shortest", "", "Longest", "", "Mean", "")
            parts.append(Table(header, rows))
            parts.append("Its table dates from before it fixed a bug that ended games early.")
        if finds := [
            (goal, found.games, best.cards, f"({ITS_FINDS[goal].cards:,})", best.deal)
            for found in self.searches
            if (best := found.best) and (goal := found.quest.goal)
        ]:
            parts.append(Table(("Genetic", "Games", "Best", "", "Deal"), finds))
        if self.by_players:
            first, last = self.by_players[0], self.by_players[-1]
            parts.append(
                f"In {counted(first.games, 'game')} for each number of players, the mean goes "
                f"from {first.mean:.0f} with {first.players} "
                f"to {last.mean:.0f} with {last.players}."
            )
        parts.append(
            "Its open question was whether a game can go on for ever. It can: this deal comes "
            f"round every {length_of(ENDLESS.game, 'cards')} cards. We know of no earlier one.\n"
            f"{ENDLESS.deal}\nTo find it: {with_release(ENDLESS.source, ENDLESS.release)}"
        )
        if not self.complete:
            parts.append("Stopped early: the rest was not run.")
        return parts

    def to_text(self) -> str:
        parts = self.summary()
        return "\n\n".join("\n".join(wrapped(p)) if isinstance(p, str) else str(p) for p in parts)

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar study --json` prints it."""
        return {
            "rules": KINGPLAYER.name,
            "deck": str(KINGPLAYER.deck),
            "players": [result.players for result in self.by_players],
            "seed": self.seed,
            "games": self.games,
            "complete": self.complete,
            "table": [result.to_json() for result in self.table],
            "by_players": [range_row(result) for result in self.by_players],
            "searches": {result.quest.goal: result.to_json() for result in self.searches},
            "endless": outcome_json(ENDLESS.game)
            | {"command": ENDLESS.source, "release": ENDLESS.release},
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
    claim_folder(study.folder, file_names(), "study")
    for percent in _parts(study, {"workers": workers, "stop": stop}):
        progress(percent)
        if stop():
            break
    else:
        study.complete = True
    if results := study.by_players:
        study.write_graph("players", plot.players_figure(results), to_csv(results))
    study.write(SUMMARY, study.to_text() + "\n")
    study.write(PAGE, any_game_page())
    study.write(INDEX, _study_page(study.summary(), study.files))
    return study


def file_names() -> list[str]:
    """Name every file of a complete study."""
    graphs = [f"{name}.{ending}" for name in GRAPHS for ending in ("csv", "png")]
    games = [f"{name}.{ending}" for name in GAMES for ending in ("txt", "json", "html")]
    return [*graphs, *games, SUMMARY, PAGE, INDEX]


def _parts(study: Study, where: dict[str, Any]) -> Iterator[int]:
    """Do one part after another, and give the rough percentage done after each."""
    seed = study.seed
    for players in (2, 5, MAX_PLAYERS):
        game = play(shuffled(seed, 0, players=players), KINGPLAYER)
        study.write_game(f"game-{players}-players", game)
    for goal, game in ITS_FINDS.items():
        study.write_game(f"kingplayer-{goal}", game)
    study.write_game("endless", ENDLESS.game)
    yield 5

    for result in sweep(
        [(KINGPLAYER, n) for n in ITS_TABLE], games=study.games, seed=seed, **where
    ):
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

    for result in sweep([(KINGPLAYER, n) for n in _COUNTS], games=study.games, seed=seed, **where):
        study.by_players.append(result)
        yield 30 + 70 * len(study.by_players) // len(_COUNTS)


def _titled(table: Table) -> Table:
    """A column without a title has Kingplayer's figure for the one before it."""
    pairs = pairwise(["", *table.header])
    return table._replace(header=[title or f"Its {before.lower()}" for before, title in pairs])


def _study_page(summary: Sequence[str | Table], files: Collection[str]) -> str:
    """Give the page of a study's summary, with the replays and graphs that it got to write."""
    parts: list[Part] = [_titled(part) if isinstance(part, Table) else part for part in summary]
    games = [
        (Link(title, f"{name}.html"), Link("Text", f"{name}.txt"), Link("JSON", f"{name}.json"))
        for name, title in GAMES.items()
        if f"{name}.html" in files
    ]
    parts += [Heading("Games to watch"), Table(("Replay", "Transcript", "Deck"), games)]
    parts.append(Heading("Graphs"))
    parts += [
        Graph(title, f"{name}.png", f"{name}.csv")
        for name, title in GRAPHS.items()
        if f"{name}.png" in files
    ]
    return index_page("study", TITLE, [PAGE_LINK, *parts])
