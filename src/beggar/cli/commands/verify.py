"""`beggar verify`: replay a list of deals."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import click

from beggar.cli import options, render
from beggar.cli.commands.play import dealt_option, was_given
from beggar.errors import BeggarError, quoted
from beggar.formats.claims import CHECKED, Claim
from beggar.formats.notation import deck_mismatch
from beggar.formats.text_file import read_lines
from beggar.game.deal import Deal
from beggar.game.rules import get_rules
from beggar.jobs.verify import Kind, Result, faults, holds_under, truth, uva_answer, verify

SHOWN = 1000
"""The most rows, and the most failed claims, that the text report lists."""


@click.command("verify")
@click.argument("file", shell_complete=options.complete_file)
@options.rules
@options.deck
@options.players
@dealt_option
@options.as_json
def command(
    file: str, rules: str, deck: str | None, players: int | None, dealt: str, as_json: bool
) -> int:
    """Replay a list of deals and check its claims.

    FILE (- for standard input) has one deal a line, alone or with its cards, tricks and
    winner. It may also be a table with a header, a UVa 162 file or JSON. The exit code is 1
    if a claim fails.

    \b
    Examples:
      beggar verify records.csv
      beggar verify finds.txt --rules kingplayer --json
      echo "J-/---- 9 3" | beggar verify -
    """
    from beggar.formats.deal_list import ListReader  # too slow to load for --help

    chosen = get_rules(rules, deck)
    reader = ListReader(players, dealt, chosen.deck)
    rows = reader.rows(read_lines(file.removeprefix(" ")))
    tally = _Tally()
    results = tally.count(
        verify(rows, chosen if was_given("rules") else None, chosen.deck if deck else None)
    )
    # Nothing is printed until the last line has been read, since any line may be bad input.
    if as_json:
        with tempfile.SpooledTemporaryFile(2**22, "w+") as spool:
            _spool(results, spool)
            spool.seek(0)
            sys.stdout.write(json.dumps(tally.to_json())[:-1] + ', "results": [')
            shutil.copyfileobj(spool, sys.stdout)
            sys.stdout.write("]}\n")
    else:
        click.echo(_report(results, tally))
    if reader.unchecked:
        render.note(f"Note: columns not checked: {', '.join(map(quoted, reader.unchecked[:9]))}.")
    if tally.first_odd:
        line, deal = tally.first_odd.row[:2]
        render.note(
            f"Note: {render.counted(tally.odd, 'deal')} without the full deck, first on line "
            f"{line}: {deck_mismatch(Deal.of(deal), tally.first_odd.kind.rules.deck)}."
        )
    return 1 if tally.failed else 0


@dataclass
class _Tally:
    checked: int = 0
    claims: int = 0
    failed: int = 0
    loops: int = 0
    odd: int = 0
    first_odd: Result | None = None
    longest: Result | None = None
    shared: dict[str, set[Any]] = field(default_factory=dict)

    def count(self, results: Iterator[Result]) -> Iterator[Result]:
        unclaimed = Claim()[: len(CHECKED)]
        kind, odd, most = None, False, 0
        for result in results:
            if result.kind is not kind:
                kind = result.kind
                odd = kind.deck != kind.rules.deck
                for key, value in _describe(kind).items():
                    if len(values := self.shared.setdefault(key, set())) < 9:
                        values.add(value)
            self.checked += 1
            self.claims += result.row.claim[: len(CHECKED)] != unclaimed
            self.failed += not result.ok
            if odd:
                self.odd += 1
                self.first_odd = self.first_odd or result
            if result.winner is None:
                self.loops += 1
            elif result.cards > most:
                self.longest, most = result, result.cards
            yield result
        if not self.checked:
            raise BeggarError("found no deal: give one a line, like -JQ-/K--A,33,5")

    def to_json(self) -> dict[str, Any]:
        """Rules, deck and players are null where the rows differ."""
        shared = {key: min(each) if len(each) == 1 else None for key, each in self.shared.items()}
        counts = {key: getattr(self, key) for key in ("checked", "claims", "failed", "loops")}
        return {**shared, "seed": None, **counts}


def _describe(kind: Kind) -> dict[str, Any]:
    return {"rules": kind.rules.name, "deck": str(kind.deck), "players": kind.players}


def _spool(results: Iterator[Result], spool: IO[str]) -> None:
    last, described = None, ""
    items: list[str] = []
    for row, kind, cards, tricks, winner, game, ok in results:
        if len(items) > 1024:
            spool.write(", ".join(items))
            items = [""]
        if game:
            more: dict[str, Any] = {"line": row.line, "ok": ok}
            if not ok:
                said = zip(CHECKED, row.claim, strict=False)
                more["claim"] = {key: value for key, value in said if value is not None}
                more["holds_under"] = holds_under(row.claim, game)
            if row.uva:
                more["uva"] = uva_answer(game)
            played = game.to_json()
            del played["hands"], played["pile"]  # the kernel cannot give them for the other rows
            items.append(json.dumps(played | more))
            continue
        if kind is not last:
            last, described = kind, json.dumps(_describe(kind))[1:-1]
        # By hand, since json.dumps would take longer than reading and playing the deal.
        items.append(
            f'{{"deal": "{row.deal}", {described}, "seed": null, "status": "finished", '
            f'"cards": {cards}, "tricks": {tricks}, "winner": {winner}, "period": null, '
            f'"lead_in": null, "line": {row.line}, "ok": true}}'
        )
    spool.write(", ".join(items))


def _report(results: Iterator[Result], tally: _Tally) -> str:
    listed, failures = [], []
    for result in results:
        if tally.checked <= SHOWN:
            listed.append(result)
        if not result.ok and tally.failed <= SHOWN:
            failures.append(_failure(result))
    parts = [_table(listed)] if tally.checked <= SHOWN else []
    if tally.failed > SHOWN:
        failures.append(f"... and {tally.failed - SHOWN:,} more; --json lists them all.")
    summary = (
        f"{render.counted(tally.checked, 'deal')} replayed under "
        f"{' and '.join(sorted(tally.shared['rules']))} rules: "
        f"{render.counted(tally.claims, 'claim')}, {tally.failed:,} failed."
    )
    if not parts and tally.longest:
        summary += (
            f"\n{render.counted(tally.loops, 'loop')}. The longest finished game is on line "
            f"{tally.longest.row.line}: {render.counted(tally.longest.cards, 'card')}."
            "\nUse --json for every deal's result."
        )
    return "\n\n".join(filter(None, [*parts, "\n".join(failures), summary]))


def _table(results: list[Result]) -> str:
    uva = any(result.row.uva for result in results)
    rows = []
    for row, _, cards, tricks, winner, game, ok in results:
        claimed = any(part is not None for part in row.claim[: len(CHECKED)])
        verdict = "FAILED" if not ok else "ok" if claimed else "none"
        last = uva_answer(game) if uva and game else verdict
        rows.append([str(row.line), row.deal, cards, tricks, winner or "loop", last])
    return render.table(
        ["line", "deal", "cards", "tricks", "winner", "UVa" if uva else "claim"], rows
    )


def _failure(result: Result) -> str:
    claim, game = result.row.claim, result.game
    assert game is not None
    right = truth(game)
    wrong = "; ".join(
        f"{name.replace('_', ' ')} {_shown(getattr(right, name))}, "
        f"not {_shown(getattr(claim, name))} as claimed"
        for name in faults(claim, right)
    )
    habit = holds_under(claim, game)
    return f"Line {result.row.line}: {wrong}." + (f" It holds with {habit}." if habit else "")


def _shown(value: int | str) -> str:
    return f"{value:,}" if isinstance(value, int) else value
