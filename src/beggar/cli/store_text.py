"""What a store holds, as text."""

import json
import shlex
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from beggar.cli import render, search_text, unranked_text
from beggar.errors import BeggarError, printable
from beggar.files import csv_text
from beggar.formats.wording import counted, with_release
from beggar.game.engine import Game
from beggar.game.standing import standing_of
from beggar.results.combined import CombinedRuns
from beggar.runs import Find, Run, undecided_json
from beggar.searching.result import SearchResult, find_json

_RUNS, _FINDS, _BESTS = 3, 5, 4
"""These many rows of each table fit on one screen together."""


def summary(held: CombinedRuns, whole: bool = False) -> str:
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
        unranked_text.undecided(total.undecided, None if whole else 1),
        *table(("New best on", total.quest.by.capitalize()), bests, _BESTS),
    ]
    return _harmless("\n\n".join(filter(None, parts)))


def _totals(held: CombinedRuns, total: SearchResult) -> dict[str, str | None]:
    quest, recent = total.quest, held.recent
    repeats = [
        f"run {held.number(run)} repeats games of run {held.number(other)}"
        for run in held.runs
        if (other := held.repeated(run))
    ]
    facts: dict[str, str | None] = {
        "Rules": f"{quest.rules}, {quest.players} players, deck {quest.rules.deck}",
        "Games": f"{total.games:,} in {render.duration(total.seconds)}, "
        f"over {counted(len(held.runs), 'run')} of {quest.title}",
        "Rate": f"{render.rate(total.rate, 1)}, with {counted(len(recent), 'recent run')} going"
        if len(held.runs) > 1
        else None,
        "Counted once": "; ".join(repeats) or None,
    }
    if quest.is_search:
        facts |= search_text.aims(total)
    # Offer a machine at work before a trial, or one that stopped long ago.
    if run := next(filter(_can_go_on, (*recent, *held.counted)), None):
        file = shlex.quote(str(held.files[run.quest]))
        facts["Resume"] = f"{run.quest.resuming_command()} --store {file}"
    return facts


def _can_go_on(run: Run) -> bool:
    """Stores of formats 1 and 2 do not say that a run is finished, but some runs show it."""
    if run.quest.job == "enumerate":
        return run.games < run.quest.rules.deck.deals
    return not (run.finished or SearchResult.of(run).proven)


def _find_row(game: Game, run: int) -> tuple[object, ...]:
    length = game.period or game
    return str(game.deal), length.cards, length.tricks, run, standing_of(game).known_as


def _how(run: Run) -> str:
    seed = "" if run.quest.seed_used is None else f"seed {run.quest.seed}"
    names = run.finder and f"by {run.finder}", run.machine and f"on {run.machine}"
    return ", ".join(filter(None, (run.quest.strategy, seed, *names)))


def _date(date: str | None) -> str:
    if date is None:
        return "undated"
    return datetime.fromisoformat(date).astimezone().strftime("%Y-%m-%d %H:%M")


def exported(held: CombinedRuns, form: str | None) -> str:
    if form == "csv":
        rows = [_csv_row(run, find_json(run, find)) for run, find in held.finds]
        rows += [_csv_row(run, undecided_json(run, find)) for run, find in held.undecided]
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


def _csv_row(run: Run, find: dict[str, Any]) -> dict[str, object]:
    period = find.get("period") or {}
    return (
        {name: find.get(name) for name in ("deal", "status", "cards", "tricks", "winner")}
        | {"period_cards": period.get("cards"), "period_tricks": period.get("tricks")}
        | {name: find.get(name) for name in ("rules", "published", "command", "release")}
        | {"finder": run.finder, "machine": run.machine}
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
        "Finder": run.finder,
        "Machine": run.machine,
        "Started from": search_text.origin(result) if searched else None,
        "Repeat": with_release(quest.command(find.games), run.release),
        "Check": f"beggar play {game.deal} --rules {shlex.quote(str(quest.rules))} "
        f"--deck {quest.rules.deck}",
    }
    labelled = {f"{label}:": value for label, value in (hands | facts).items()}
    return _harmless(render.facts(labelled)) + "\n"


def _harmless(text: str) -> str:
    """A store may come from anyone, and its text must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
