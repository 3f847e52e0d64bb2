"""`beggar store`"""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import graphs, options, render
from beggar.cli.commands import search
from beggar.cli.options import Group
from beggar.errors import BeggarError, printable
from beggar.files import write_file
from beggar.formats.table import csv_text
from beggar.formats.wording import counted, with_release
from beggar.game.engine import Game
from beggar.game.standing import standing_of
from beggar.searching.strategies import is_built_in

if TYPE_CHECKING:
    from beggar.results.combined import CombinedRuns
    from beggar.runs import Find, Run
    from beggar.searching.result import SearchResult

_FORMATS = {".txt": "text", ".csv": "csv", ".json": "json"}
_file = click.Path(readable=False, path_type=Path)
_RUNS, _FINDS, _BESTS = 3, 5, 4
"""These many rows of each table fit on one screen together."""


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
    from beggar.results.combined import read_stores
    from beggar.searching.outlook import MOST_FINDS

    graphs.check_apart(*plots)
    held = read_stores(*_expanded(files), most=None if whole or as_json else MOST_FINDS)
    if plots and not (held.runs and held.runs[0].quest.is_search):
        raise BeggarError(
            "this store holds no search to draw: give --plot to the command that made it"
        )
    with graphs.written(held, plots):
        render.show(held, lambda _: _summary(held, whole), as_json)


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
    from beggar.results.combined import read_stores

    held = read_stores(file, most=best or (1 if form == "letter" else None))
    text = _exported(held, form)
    if output:
        write_file(output, text)
    if as_json:
        render.print_json(held.to_json())
    elif not output:
        click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)  # UTF-8, as a file is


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
    from beggar.results.combined import merge_stores

    held = merge_stores(target, *_expanded(sources))
    render.show(held, _summary, as_json)


def _expanded(files: tuple[Path, ...]) -> Iterator[Path]:
    """Windows leaves a pattern such as *.db for the program to expand."""
    for file in files:
        matches = [] if file.exists() else sorted(glob(str(file)))
        yield from list(map(Path, matches)) or [file]


def _summary(held: CombinedRuns, whole: bool = False) -> str:
    """Give the totals, the latest runs, the best finds and how the best came about."""
    if not held.runs:
        return "This store holds no run yet."
    runs = sorted(held.runs, key=lambda run: run.saved or "", reverse=True)
    run_rows = [
        (
            held.number(run),
            run.games,
            render.duration(run.seconds),
            round(run.rate),
            _date(run.saved),
            _how(run),
        )
        for run in runs
    ]
    finds = [(find.game, held.number(run)) for run, find in held.finds]
    finished = [_find_row(game, number) for game, number in finds if not game.period]
    endless = [_find_row(game, number) for game, number in finds if game.period]
    of_each = _FINDS // 2 if finished and endless else _FINDS
    total = held.total()
    bests = [(_date(best.date), best.length) for best in reversed(total.bests)]

    def table(header: Sequence[str], rows: Sequence[Sequence[object]], most: int) -> list[str]:
        return [render.table(header, rows if whole else rows[:most])] if rows else []

    loop_header = ("Endless", "Period cards", "Period tricks", "Run", "Known")
    parts = [
        render.facts(_totals(held, total)),
        *table(("Run", "Games", "Time", "A second", "Last saved", "With"), run_rows, _RUNS),
        *table(("Deal", "Cards", "Tricks", "Run", "Known"), finished, of_each),
        *table(loop_header, endless, of_each),
        search.undecided_games(total.undecided, None if whole else 1),
        *table(("New best on", total.quest.by.capitalize()), bests, _BESTS),
    ]
    return _harmless("\n\n".join(filter(None, parts)))


def _totals(held: CombinedRuns, total: SearchResult) -> dict[str, str | None]:
    quest, together = total.quest, [run for run, _ in held.together]
    facts: dict[str, str | None] = {
        "Rules": f"{quest.rules}, {quest.players} players, deck {quest.rules.deck}",
        "Games": f"{total.games:,} in {render.duration(total.seconds)}, "
        f"over {counted(len(held.runs), 'run')} of {quest.title}",
        "Played twice": _played_twice(held),
    }
    if len(together) > 1:
        facts["Rate"] = f"{render.rate(total.rate, 1)}, from {len(together)} runs at the same time"
    elif len(held.runs) > 1:
        facts["Rate"] = f"{render.rate(total.rate, 1)}, in the latest run"
    if quest.is_search:
        facts |= {"Proven": _proven(total)} | search.aims(total)
    # Offer a machine at work before a trial, or one that stopped long ago.
    if run := next(filter(_can_go_on, (*together, *held.counted)), None):
        file = shlex.quote(str(held.files[run.quest]))
        facts["Resume"] = f"{run.quest.resuming_command()} --store {file}"
    return facts


def _played_twice(held: CombinedRuns) -> str | None:
    if not held.played_twice:
        return None
    repeats = [
        f"run {held.number(run)} repeats games of run {held.number(other)}"
        for run in held.runs
        if (other := held.repeated(run))
    ]
    why = "; ".join(repeats) or "copies of a run played the same seed"
    return f"{held.played_twice:,}, which count once ({why}): leave --seed out"


def _proven(result: SearchResult) -> str | None:
    return "no game is shorter" if result.proven else None


def _can_go_on(run: Run) -> bool:
    """Stores of formats 1 and 2 do not say that a run is finished, but some runs show it."""
    from beggar.searching.result import SearchResult

    if run.quest.job == "enumerate":
        return run.games < run.quest.rules.deck.deals
    return is_built_in(run.quest) and not (run.finished or SearchResult.of(run).proven)


def _find_row(game: Game, run: int) -> tuple[object, ...]:
    length = game.period or game
    return str(game.deal), length.cards, length.tricks, run, standing_of(game).known_as


def _how(run: Run) -> str:
    seed = "" if run.quest.seed_used is None else f"seed {run.quest.seed}"
    finders, machines = (
        " and ".join(
            filter(None, dict.fromkeys(getattr(each, name) for each in (*run.stints, run)))
        )
        for name in ("finder", "machine")
    )
    names = finders and f"by {finders}", machines and f"on {machines}"
    return ", ".join(filter(None, (run.quest.strategy, seed, *names)))


def _date(date: str | None) -> str:
    if date is None:
        return "undated"
    return datetime.fromisoformat(date).astimezone().strftime("%Y-%m-%d %H:%M")


def _exported(held: CombinedRuns, form: str | None) -> str:
    from beggar.runs import undecided_json
    from beggar.searching.result import find_json

    if form == "csv":
        rows = [_csv_row(find_json(run, find)) for run, find in held.finds]
        rows += [_csv_row(undecided_json(run, find)) for run, find in held.undecided]
        return csv_text(list(rows[0]) if rows else ["deal"], [list(row.values()) for row in rows])
    if form == "json":
        return json.dumps(held.to_json()) + "\n"
    if form == "letter":
        if not held.finds:
            what = "only undecided games" if held.undecided else "no find yet"
            raise BeggarError(f"this store holds {what}, so there is no letter: resume its run")
        return "\n".join(_letter(*entry) for entry in held.finds)
    lines = [f"{find.game.deal}\n" for _, find in held.finds]
    if held.undecided:
        lines += ["# undecided\n", *(f"{find.game.deal}\n" for _, find in held.undecided)]
    return "".join(lines)


def _csv_row(find: dict[str, Any]) -> dict[str, object]:
    period = find.get("period") or {}
    return (
        {name: find.get(name) for name in ("deal", "status", "cards", "tricks", "winner")}
        | {"period_cards": period.get("cards"), "period_tricks": period.get("tricks")}
        | {name: find.get(name) for name in ("rules", "published", "command", "release")}
        | {name: find[name] for name in ("finder", "machine")}
    )


def _letter(run: Run, find: Find) -> str:
    """Give a find with all that the keeper of the records needs to check it and to credit it."""
    from beggar.searching.result import SearchResult

    game, quest, result = find.game, run.quest, SearchResult.of(run)
    finder, machine, date = run.credit(find)
    ranked = quest.is_search and find.kind != "loop"
    is_best = ranked and game == result.best
    when = f"on {_date(date)}" if date else f"by {_date(run.saved)}" if run.saved else ""
    hands = {f"Player {seat}": hand for seat, hand in enumerate(game.deal.hands, 1)}
    searched = quest.is_search
    facts = {
        "Rules": f"{quest.rules}, deck {quest.rules.deck}; top card first, player 1 leads",
        "Result": render.outcome(game),
        "Known": standing_of(game).known_as or "merges with no game in the register",
        "Proven": _proven(result) if is_best else None,
        "Record": search.record(result) if ranked else None,
        "Best known": search.best_known(result) if ranked else None,
        "Found": " ".join(filter(None, (when, f"after {counted(find.games, 'game')}"))),
        "Finder": finder,
        "Machine": machine,
        "Started from": search.origin(result) if searched else None,
        "Repeat": with_release(quest.command(find.games), run.release)
        if is_built_in(quest)
        else f"from Python, with the strategy {quest.strategy} and seed {quest.seed}",
        "Check": f"beggar play {game.deal} --rules {shlex.quote(str(quest.rules))} "
        f"--deck {quest.rules.deck.as_typed}",
    }
    labelled = {f"{label}:": value for label, value in (hands | facts).items()}
    return _harmless(render.facts(labelled)) + "\n"


def _harmless(text: str) -> str:
    """A store may come from anyone, and its text must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
