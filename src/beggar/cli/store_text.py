"""What a store holds, as text."""

import json
import shlex
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from beggar.cli import render, search_text
from beggar.errors import printable
from beggar.files import csv_text
from beggar.formats.wording import counted
from beggar.game.engine import Game
from beggar.game.standing import standing_of
from beggar.results.combined import CombinedRuns
from beggar.results.runs import Find, Run
from beggar.results.search_result import SearchResult, find_json

_RUNS, _FINDS, _BESTS = 3, 5, 4
"""These many rows of each table fit on one screen together."""


def summary(held: CombinedRuns, file: Path, whole: bool = False) -> str:
    """Give the totals, the latest runs, the best finds and how the best came about."""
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

    resume = f"{runs[0].quest.command()} --store {shlex.quote(str(file))}"
    loop_header = ("Endless", "Period cards", "Period tricks", "Run", "")
    parts = [
        render.facts(_totals(total, runs) | {"Resume": resume}),
        *table(("Run", "Games", "Time", "Last saved", "With"), run_rows, _RUNS),
        *table(("Deal", "Cards", "Tricks", "Run", ""), finished, of_each),
        *table(loop_header, endless, of_each),
        *table(("New best on", total.quest.by.capitalize()), bests, _BESTS),
    ]
    return _harmless("\n\n".join(parts))


def _totals(total: SearchResult, runs: list[Run]) -> dict[str, str | None]:
    quest = total.quest
    facts: dict[str, str | None] = {
        "Rules": f"{quest.rules}, {quest.players} players, deck {quest.rules.deck}",
        "Games": f"{total.games:,} in {render.duration(total.seconds)}, "
        f"over {counted(len(runs), 'run')} of {quest.title}",
    }
    if quest.is_search:
        facts |= search_text.aims(total)
    return facts


def _find_row(game: Game, run: int) -> tuple[object, ...]:
    length = game.period or game
    return str(game.deal), length.cards, length.tricks, run, standing_of(game).known_as


def _how(run: Run) -> str:
    seed = "" if run.quest.seed_used is None else f"seed {run.quest.seed}"
    return ", ".join(filter(None, (run.quest.strategy, seed)))


def _date(date: str | None) -> str:
    if date is None:
        return "undated"
    return datetime.fromisoformat(date).astimezone().strftime("%Y-%m-%d %H:%M")


def exported(held: CombinedRuns, form: str | None) -> str:
    if form == "csv":
        rows = [_csv_row(find_json(*entry)) for entry in held.finds]
        return csv_text(list(rows[0]) if rows else ["deal"], [list(row.values()) for row in rows])
    if form == "json":
        return json.dumps(held.to_json()) + "\n"
    if form == "letter":
        return "\n".join(_letter(*entry) for entry in held.finds)
    return "".join(f"{find.game.deal}\n" for _, find in held.finds)


def _csv_row(find: dict[str, Any]) -> dict[str, object]:
    period = find["period"] or {}
    return (
        {name: find[name] for name in ("deal", "status", "cards", "tricks", "winner")}
        | {"period_cards": period.get("cards"), "period_tricks": period.get("tricks")}
        | {name: find[name] for name in ("rules", "published", "command", "release")}
    )


def _letter(run: Run, find: Find) -> str:
    """Give a find with all that the keeper of the records needs to check it and to credit it."""
    game, quest, result = find.game, run.quest, SearchResult.of(run)
    date = next((best.date for best in run.bests if best.games == find.games), None)
    when = f"on {_date(date)}" if date else f"by {_date(run.saved)}" if run.saved else ""
    hands = {f"Player {seat}": hand for seat, hand in enumerate(game.deal.hands, 1)}
    searched = quest.is_search
    facts = {
        "Rules": f"{quest.rules}, deck {quest.rules.deck}; top card first, player 1 leads",
        "Result": render.outcome(game),
        "Known": standing_of(game).known_as or "merges with no game in the register",
        "Record": search_text.record(result) if searched and find.kind != "loop" else None,
        "Found": " ".join(filter(None, (when, f"after {counted(find.games, 'game')}"))),
        "Started from": search_text.origin(result) if searched else None,
        "Repeat": f"{quest.command(find.games)}  # beggar {run.release}",
        "Check": f"beggar play {game.deal} --rules {shlex.quote(str(quest.rules))} "
        f"--deck {quest.rules.deck}",
    }
    labelled = {f"{label}:": value for label, value in (hands | facts).items()}
    return _harmless(render.facts(labelled)) + "\n"


def _harmless(text: str) -> str:
    """A store may come from anyone, and its text must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
