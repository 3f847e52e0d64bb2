"""What a store holds, as text."""

import shlex
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from beggar._version import __version__
from beggar.cli import render, search_text
from beggar.errors import printable
from beggar.formats.wording import counted
from beggar.game.engine import Game
from beggar.game.goals import GOALS
from beggar.results.combined import CombinedRuns
from beggar.results.runs import Find, Run
from beggar.results.search_result import result_of

_RUNS, _FINDS, _BESTS = 3, 5, 4
"""The rows of each table that fit on one screen together."""


def summary(held: CombinedRuns, file: Path, whole: bool = False) -> str:
    """Totals, the latest runs, the best finds and how the best came about."""
    if not held.runs:
        return "This store holds no run yet."
    numbers = {id(run): number for number, run in enumerate(held.runs, 1)}
    runs = sorted(held.runs, key=lambda run: run.saved or "", reverse=True)
    run_rows = [
        (numbers[id(run)], run.games, render.duration(run.seconds), _date(run.saved), _how(run))
        for run in runs
    ]
    finds = [(find.game, numbers[id(run)]) for run, find in held.finds]
    finished = [_find_row(game, number) for game, number in finds if not game.period]
    endless = [_find_row(game, number) for game, number in finds if game.period]
    of_each = _FINDS // 2 if finished and endless else _FINDS
    total = held.total()
    bests = [(_date(best.date), best.length) for best in reversed(total.bests)]

    def table(header: Sequence[str], rows: Sequence[Sequence[object]], most: int) -> list[str]:
        return [render.table(header, rows if whole else rows[:most])] if rows else []

    resume = f"{runs[0].settings.command(runs[0].seed)} --store {shlex.quote(str(file))}"
    loop_header = ("Endless", "Period cards", "Period tricks", "Run", "")
    parts = [
        render.facts(_totals(total, runs) | {"Resume": resume}),
        *table(("Run", "Games", "Time", "Last saved", "With"), run_rows, _RUNS),
        *table(("Deal", "Cards", "Tricks", "Run", ""), finished, of_each),
        *table(loop_header, endless, of_each),
        *table(("New best on", total.settings.by.capitalize()), bests, _BESTS),
    ]
    return _harmless("\n\n".join(parts))


def _totals(total: Run, runs: list[Run]) -> dict[str, str | None]:
    settings, result = total.settings, result_of(total)
    facts: dict[str, str | None] = {
        "Rules": f"{settings.rules}, {settings.players} players, deck {settings.rules.deck}",
        "Games": f"{total.games:,} in {render.duration(total.seconds)}, "
        f"over {counted(len(runs), 'run')} of {_job(settings.goal)}",
    }
    if settings.goal not in GOALS:
        return facts
    facts |= {"Record": search_text.record(result), "To pass it": search_text.time_to_pass(result)}
    if len(runs) > 1 and (wait := result.seconds_to_record):
        facts["To pass it"] = (
            f"about {render.duration(wait)} in all: "
            f"{render.duration(wait / len(runs))} with all runs going at once"
        )
    return facts


def _find_row(game: Game, run: int) -> tuple[object, ...]:
    length = game.period or game
    return str(game.deal), length.cards, length.tricks, run, search_text.standing(game)


def _job(goal: str) -> str:
    return f"search {goal}" if goal in GOALS else goal


def _how(run: Run) -> str:
    seed = "" if run.seed is None else f"seed {run.seed}"
    return ", ".join(filter(None, (run.settings.strategy, seed)))


def _date(date: str | None) -> str:
    if date is None:
        return "undated"
    return datetime.fromisoformat(date).astimezone().strftime("%Y-%m-%d %H:%M")


def letter(run: Run, find: Find) -> str:
    """A find with all that the keeper of the records needs to check it and to credit it."""
    game, settings, result = find.game, run.settings, result_of(run)
    date = next((best.date for best in run.bests if best.games == find.games), None)
    when = f"on {_date(date)}" if date else f"by {_date(run.saved)}" if run.saved else ""
    hands = {f"Player {seat}": hand for seat, hand in enumerate(game.deal.hands, 1)}
    searched = settings.goal in GOALS
    facts = {
        "Rules": f"{settings.rules}, deck {settings.rules.deck}; top card first, player 1 leads",
        "Result": render.outcome(game),
        "Known": search_text.standing(game) or "merges with no game in the catalogue",
        "Record": search_text.record(result) if searched and find.kind != "loop" else None,
        "Found": " ".join(filter(None, (when, f"after {counted(find.games, 'game')}"))),
        "Started from": search_text.origin(result) if searched else None,
        "Repeat": f"{run.command_for(find)}  # beggar {__version__}",
        "Check": f"beggar play {game.deal} --rules {shlex.quote(str(settings.rules))} "
        f"--deck {settings.rules.deck}",
    }
    labelled = {f"{label}:": value for label, value in (hands | facts).items()}
    return _harmless(render.facts(labelled)) + "\n"


def _harmless(text: str) -> str:
    """A store may come from anyone, and its text must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
