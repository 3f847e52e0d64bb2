"""`beggar verify`: replay a list of deals."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING, Any

import click

from beggar.checking import LONG_GAME, Checked, faults, holds_under, truth, uva_answer
from beggar.cli import options, render
from beggar.cli.options import Command
from beggar.errors import quoted
from beggar.formats.claims import Claim
from beggar.formats.notation import deck_mismatch, unevenness
from beggar.formats.wording import counted
from beggar.game.deal import Deal
from beggar.game.engine import Game
from beggar.game.long_games import MAX_PLAYED
from beggar.game.rules import STANDARD
from beggar.game.standing import standing_of

if TYPE_CHECKING:
    from beggar.jobs.verify import Cycle, Verification

_LINES_NAMED = 10


@click.command("verify", cls=Command)
@click.argument("source", metavar="FILE", type=click.Path(readable=False, allow_dash=True))
@options.rules
@options.deck
@options.players
@options.dealt
@click.option(
    "--columns",
    metavar="TITLES",
    help="Name the columns where the file does not, as in year,deal,cards,tricks. "
    "Write - for a column that is not to be checked.",
)
@options.as_json
def command(as_json: bool, **asked: Any) -> int:
    """Replay a list of deals and check its claims.

    FILE (- for standard input) is a store, a table, JSON, or free text in which a deal takes the
    counts around it. The report says how it was read. The exit code is 1 if a claim fails, or
    if something beside a deal was not checked.

    \b
    Examples:
      beggar verify records.csv
      beggar verify finds.txt --rules kingplayer --json
      beggar verify finds.txt --columns -,cards,deal
      echo "J-/---- 9 3" | beggar verify -
    """
    from beggar.jobs.verify import verify  # too slow to load for --help

    gc.set_threshold(20_000)  # or each batch of rows is searched for garbage many times over
    result = verify(**options.given(**asked), for_json=as_json)
    if as_json:
        sys.stdout.writelines(result.json_text())
    click.echo("" if as_json else _report(result))
    _warn(result, as_json)
    return 0 if result.ok else 1


def _report(verified: Verification) -> str:
    from beggar.jobs.verify import SHOWN

    failures = [_failure(each, each.game) for each in verified.failures if each.game]
    if verified.failed > SHOWN:
        failures.append(f"... and {verified.failed - SHOWN:,} more; --json lists them all.")
    remarks = [f"Line {line}, in the register: {standing}." for line, standing in verified.known]
    remarks += map(_cycle, list(verified.cycles.values())[:SHOWN])
    remarks += (
        f"Line {each.row.line} is a position with {unevenness(Deal.of(each.row.deal))}."
        for each in verified.first_uneven
    )
    table = [_table(verified)] if verified.checked <= SHOWN else []
    parts = (table, remarks, _how_read(verified), failures, _totals(verified))
    return "\n\n".join("\n".join(part) for part in parts if part)


def _warn(verified: Verification, as_json: bool) -> None:
    """Say on stderr what a program that reads the JSON may overlook, and any odd deck."""
    if as_json and (unused := _unused(verified)):
        render.note(f"Note: not checked: {unused}.")
    for line in _unchecked(verified) if as_json else ():
        render.note(f"Note: {line}")
    if as_json and verified.uneven:
        render.note(f"Note: {_uneven(verified)}")
    if odd := verified.first_odd:
        mismatch = deck_mismatch(Deal.of(odd.row.deal), odd.table.rules.deck)
        render.note(
            f"Note: {counted(verified.odd, 'deal')} without the full deck, first on line "
            f"{odd.row.line}: {mismatch}."
        )


def _table(verified: Verification) -> str:
    results = verified.first_rows
    uva = any(result.row.uva for result in results)
    rules = any(str(result.table.rules) != STANDARD.name for result in results)
    rows = []
    for each in results:
        row, table, cards, tricks, winner, game, ok = each
        verdict = "FAILED" if not ok else "ok" if row.claim.is_made else "none"
        if verified.is_in_doubt(each) or (ok and not row.is_read_whole):
            verdict = "unchecked"
        outcome: int | str = winner or "loop"
        if game and game.is_undecided:
            outcome, verdict = "undecided", "unchecked" if row.claim.is_made else verdict
        last = uva_answer(game) if uva and game else verdict + ", uneven" * table.uneven
        rows.append([str(row.line), row.deal, cards, tricks, outcome, last])
        rows[-1] += [str(table.rules)] * rules
    titles = ["line", "deal", "cards", "tricks", "winner", "UVa" if uva else "claim"]
    return render.table(titles + ["rules"] * rules, rows)


def _failure(result: Checked, game: Game) -> str:
    claim, right = result.row.claim, truth(game)
    wrong = "; ".join(
        f"{name.replace('_', ' ')} {_shown(right, name, claim.from_zero)}, "
        f"not {_shown(claim, name, claim.from_zero)} as claimed"
        for name in faults(claim, right)
    )
    habit = holds_under(claim, game)
    return f"Line {result.row.line}: {wrong}." + (f" It holds with {habit}." if habit else "")


def _shown(claim: Claim, name: str, from_zero: bool) -> str:
    value: int | str = getattr(claim, name)
    if name == "winner" and from_zero and claim.winner:
        return f"player {claim.winner - 1}"
    return f"{value:,}" if isinstance(value, int) else value


def _cycle(cycle: Cycle) -> str:
    game, lines = cycle.game, cycle.lines
    more = f" and {len(lines) - _LINES_NAMED:,} more" if lines[_LINES_NAMED:] else ""
    named = ", ".join(map(str, lines[:_LINES_NAMED])) + more
    subject = f"Lines {named} lead" if lines[1:] else f"Line {named} leads"
    period = render.length(game.period or game)
    return f"{subject} into a cycle of {period}: {standing_of(game).known_as}."


def _unused(verified: Verification) -> str:
    taken = verified.reading.taken
    return ", ".join(quoted(name) for name in taken if name and not taken[name])


def _unchecked(verified: Verification) -> list[str]:
    lines = []
    if others := verified.unchecked - verified.doubtful:
        first = min(each.line for each in verified.first_skipped if each.unchecked)
        lines.append(
            f"{counted(others, 'line')} NOT CHECKED, the first at {first}: put each claim, with "
            "its label, beside a deal that can be read; or use --columns; or start its line with #."
        )
    if verified.doubtful:
        lines.append(
            f"The bare numbers of {counted(verified.doubtful, 'deal')} were NOT UNDERSTOOD, since "
            "none in their place is a right count: name them, as in --columns deal,year,cards."
        )
    return lines


def _uneven(verified: Verification) -> str:
    return (
        f"{counted(verified.uneven, 'game')} from UNEVEN hands, the first on line "
        f"{verified.first_uneven[0].row.line}. No such game counts as a record."
    )


def _how_read(verified: Verification) -> list[str]:
    reading = verified.reading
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
    if unused := _unused(verified):
        lines.append(f"Not checked: {unused}.")
    for way, deals in verified.dealt.items():
        lines.append(f"Taken as --dealt {way}: {counted(deals, 'flat list')}.")
    if verified.skipped:
        shown = verified.first_skipped
        more = " (--json lists them all)" * (verified.skipped > len(shown))
        lines.append(f"Skipped {counted(verified.skipped, 'line')}{more}:")
        lines += [f"  line {each.line}: {quoted(each.text, 70)}" for each in shown]
    return lines


def _totals(verified: Verification) -> list[str]:
    from beggar.jobs.verify import SHOWN

    lines = [
        f"{counted(verified.checked, 'deal')} replayed under "
        f"{' and '.join(sorted(verified.shared['rules']))} rules: "
        f"{counted(verified.claims, 'claim')}, {verified.failed:,} failed."
    ]
    lines += _unchecked(verified)
    if verified.uneven:
        lines.append(_uneven(verified))
    if verified.undecided:
        lines.append(
            f"{counted(verified.undecided, 'game')} UNDECIDED at the limit of {MAX_PLAYED:,} "
            "cards: beggar play --limit goes further."
        )
    if verified.checked > SHOWN and (longest := verified.longest):
        lines.append(
            f"{counted(verified.loops, 'loop')}. The longest finished game is on line "
            f"{longest.row.line}: {counted(longest.cards, 'card')}."
        )
        lines.append("Use --json for every deal's result.")
    if verified.compared < verified.checked:
        lines.append(
            f"Only {verified.compared:,} were compared with the register: loops, failed claims "
            f"and games from {LONG_GAME:,} cards."
        )
    return lines
