"""A verified list as text. Its remarks start with "Line", so that they read back as no claims."""

from collections.abc import Iterator

from beggar.cli import render
from beggar.errors import quoted
from beggar.formats.notation import deck_mismatch
from beggar.formats.wording import counted
from beggar.game.deal import Deal
from beggar.game.engine import Game
from beggar.game.records import published_as, rank_of
from beggar.game.rules import STANDARD
from beggar.jobs.habits import faults, holds_under, truth
from beggar.jobs.verify import LONG_GAME, Result, uva_answer
from beggar.jobs.verify_summary import Cycle, Summary

SHOWN = 1000
"""The most rows, failed claims and remarks that the report lists, of each."""
_LINES_NAMED = 10


def report(results: Iterator[Result], summary: Summary) -> str:
    listed, failures = [], []
    remarks: list[str] = []
    for result in results:
        if summary.checked <= SHOWN:
            listed.append(result)
        if not (game := result.game):
            continue
        if not result.ok and summary.failed <= SHOWN:
            failures.append(_failure(result, game))
        if not game.period and len(remarks) < SHOWN and (standing := _standing(game)):
            remarks.append(f"Line {result.row.line} {standing}.")
    if summary.failed > SHOWN:
        failures.append(f"... and {summary.failed - SHOWN:,} more; --json lists them all.")
    remarks += map(_cycle, list(summary.cycles.values())[:SHOWN])
    table = [_table(listed)] if summary.checked <= SHOWN else []
    parts = (table, remarks, _how_read(summary), failures, _totals(summary))
    return "\n\n".join("\n".join(part) for part in parts if part)


def warn(summary: Summary, as_json: bool) -> None:
    """On stderr, what a program that reads the JSON may overlook, and any odd deck."""
    if as_json and (unused := _unused(summary)):
        render.note(f"Note: not checked: {unused}.")
    if as_json and summary.unchecked:
        render.note(f"Note: {_unchecked(summary)}")
    if odd := summary.first_odd:
        mismatch = deck_mismatch(Deal.of(odd.row.deal), odd.kind.rules.deck)
        render.note(
            f"Note: {counted(summary.odd, 'deal')} without the full deck, first on line "
            f"{odd.row.line}: {mismatch}."
        )


def _table(results: list[Result]) -> str:
    uva = any(result.row.uva for result in results)
    rules = any(str(result.kind.rules) != STANDARD.name for result in results)
    rows = []
    for row, kind, cards, tricks, winner, game, ok in results:
        verdict = "FAILED" if not ok else "ok" if row.claim.is_made else "none"
        last = uva_answer(game) if uva and game else verdict
        rows.append([str(row.line), row.deal, cards, tricks, winner or "loop", last])
        rows[-1] += [str(kind.rules)] * rules
    titles = ["line", "deal", "cards", "tricks", "winner", "UVa" if uva else "claim"]
    return render.table(titles + ["rules"] * rules, rows)


def _failure(result: Result, game: Game) -> str:
    claim, right = result.row.claim, truth(game)
    wrong = "; ".join(
        f"{name.replace('_', ' ')} {_shown(getattr(right, name))}, "
        f"not {_shown(getattr(claim, name))} as claimed"
        for name in faults(claim, right)
    )
    habit = holds_under(claim, game)
    return f"Line {result.row.line}: {wrong}." + (f" It holds with {habit}." if habit else "")


def _shown(value: int | str) -> str:
    return f"{value:,}" if isinstance(value, int) else value


def _standing(game: Game) -> str:
    record, rank = published_as(game), rank_of(game)
    merges = record and f"merges with the game of {record.credit}"
    ranks = rank and f"would be number {rank} by length in beggar records"
    return " and ".join(part for part in (merges, ranks) if part)


def _cycle(cycle: Cycle) -> str:
    game, lines = cycle.game, cycle.lines
    more = f" and {len(lines) - _LINES_NAMED:,} more" if lines[_LINES_NAMED:] else ""
    named = ", ".join(map(str, lines[:_LINES_NAMED])) + more
    record = published_as(game)
    known = f"that of {record.credit}" if record else "not in the catalogue"
    subject = f"Lines {named} lead" if lines[1:] else f"Line {named} leads"
    return f"{subject} into a cycle of {render.length(game.period or game)}, {known}."


def _unused(summary: Summary) -> str:
    taken = summary.reading.taken
    return ", ".join(quoted(name) for name in taken if name and not taken[name])


def _unchecked(summary: Summary) -> str:
    first = next(each.line for each in summary.first_skipped if each.unchecked)
    return (
        f"{counted(summary.unchecked, 'line')} NOT CHECKED, the first at {first}: put each claim "
        "beside a deal that can be read, or start its line with #."
    )


def _how_read(summary: Summary) -> list[str]:
    reading = summary.reading
    taken = [
        f"{quoted(name)} as {meaning.replace('_', ' ')}" if name != meaning else meaning
        for name, meaning in reading.taken.items()
        if meaning
    ]
    lines = [
        f"Read as {' and '.join(sorted(reading.layouts))}"
        + f": {', '.join(taken)}" * bool(taken)
        + "."
    ]
    if unused := _unused(summary):
        lines.append(f"Not checked: {unused}.")
    for way, deals in summary.dealt.items():
        lines.append(f"Taken as --dealt {way}: {counted(deals, 'flat list')}.")
    if summary.skipped:
        shown = summary.first_skipped
        more = " (--json lists them all)" * (summary.skipped > len(shown))
        lines.append(f"Skipped {counted(summary.skipped, 'line')}{more}:")
        lines += [f"  line {each.line}: {quoted(each.text, 70)}" for each in shown]
    return lines


def _totals(summary: Summary) -> list[str]:
    lines = [
        f"{counted(summary.checked, 'deal')} replayed under "
        f"{' and '.join(sorted(summary.shared['rules']))} rules: "
        f"{counted(summary.claims, 'claim')}, {summary.failed:,} failed."
    ]
    if summary.unchecked:
        lines.append(_unchecked(summary))
    if summary.checked > SHOWN and (longest := summary.longest):
        lines.append(
            f"{counted(summary.loops, 'loop')}. The longest finished game is on line "
            f"{longest.row.line}: {counted(longest.cards, 'card')}."
        )
        lines.append("Use --json for every deal's result.")
    if summary.compared < summary.checked:
        lines.append(
            f"Only {summary.compared:,} were compared with the catalogue: loops, failed claims "
            f"and games from {LONG_GAME:,} cards."
        )
    return lines
