"""`beggar records`"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from beggar.cli import graphs, options, render
from beggar.cli.options import Command
from beggar.formats.wording import with_release
from beggar.game.records import MANNS_REGISTER, Record
from beggar.jobs.records import records
from beggar.results.register import Register, TableRecords

_HEADER = "Players", "At least", "Shortest", "Proven", "Longest", "Found by", "Period", "Found by"


@click.command(cls=Command)
@click.option("--rules", metavar="RULES", help="Only games under these rules.")
@click.option(
    "--players", type=options.Players(), metavar="N|N-M", help="Only games for so many players."
)
@options.plot
@options.csv
@options.as_json
def command(
    rules: str | None,
    players: int | range | None,
    plots: tuple[Path, ...],
    csv: Path | None,
    as_json: bool,
) -> None:
    """Replay the shortest, longest and endless games known, for each number of players.

    With --players or --rules it lists our own deals too, each with the command that finds it,
    and the commands that prove the bounds. The graph shows the first table.

    \b
    Examples:
      beggar records
      beggar records --players 3-6
      beggar records --rules camicia --json
      beggar records --plot records.png
    """
    graphs.check_apart(*plots, csv)
    register, narrowed = records(rules, players=players), (rules, players) != (None, None)
    with graphs.written(register, plots, csv):
        render.show(register, lambda _: "\n".join(_lines(register, narrowed)), as_json)


def _lines(register: Register, with_own: bool) -> Iterator[str]:
    yield "Lengths are in cards. Only an endless game has a period."
    for rules, rows in register.tables.items():
        table = render.table(_HEADER, list(map(_cells, rows)))
        yield f"\n{rules} rules, deck {rules.deck}\n{table}"
    if register.published:
        yield from _published_lines(register.published)
    if not with_own:
        yield "\nFor our own deals, the proofs and their commands: beggar records --players N"
        return
    if register.own:
        yield from _own_lines(register.own)
    if proofs := [row for rows in register.tables.values() for row in rows if row.proof]:
        yield "\nTo prove each bound, with the CPU seconds that it took:"
        yield from (
            f"  {row.proof}  # {row.at_least} cards, {row.proof_seconds} s" for row in proofs
        )


def _cells(row: TableRecords) -> tuple[object, ...]:
    proven = row.shortest and ("yes" if row.proven else "no")
    short = row.players, row.at_least, row.shortest, proven
    return *short, row.longest, row.longest_by, row.period, row.period_by


def _published_lines(chosen: Sequence[Record]) -> Iterator[str]:
    rows = [
        (
            str(record.rules),
            record.credit,
            record.game.cards,
            record.game.tricks,
            record.game.period.cards if record.game.period else "-",
            record.deal,
        )
        for record in chosen
    ]
    yield "\nPublished:"
    yield render.table(("Rules", "By", "Cards", "Tricks", "Period", "Deal"), rows)
    yield "\nSources:"
    yield from (f"  {source}" for source in dict.fromkeys(record.source for record in chosen))
    yield f"Richard Mann keeps the register of two-player records:\n  {MANNS_REGISTER}"


def _own_lines(chosen: Sequence[Record]) -> Iterator[str]:
    yield "\nFound by beggar:"
    for record in chosen:
        origin = (
            f"the game of {record.started_from}" if record.started_from else "no published game"
        )
        yield f"\n{record.rules} rules, {record.players} players, starting from {origin}"
        yield f"  {record.deal}  {render.outcome(record.game)}"
        yield f"  {with_release(record.source, record.release)}"
