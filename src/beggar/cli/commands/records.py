"""`beggar records`"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from beggar.cli import graphs, options, render
from beggar.errors import BeggarError
from beggar.files import write_file
from beggar.game.records import MANNS_REGISTER, OWN, PUBLISHED, Record
from beggar.game.rules import get_rules
from beggar.results.register import bests, register_csv


@click.command()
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
    plot: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Replay the shortest, longest and endless games known, for each number of players.

    With --players or --rules it lists our own deals too, each with the command that finds it.
    The graph shows the first table.

    \b
    Examples:
      beggar records
      beggar records --players 3-6
      beggar records --rules camicia --json
      beggar records --plot records.png
    """
    graphs.check_apart(plot, csv)
    records = _chosen(rules, players)
    tables = bests(records)
    if csv:
        write_file(csv, register_csv(tables))
    if plot:
        from beggar.plot import register, save

        save(register.register_figure(*next(iter(tables.items()))), plot)

    published = [record for record in records if not record.is_own]
    own = [record for record in records if record.is_own]
    if as_json:
        # The records differ in rules, deck and players, so each names its own.
        render.print_json(
            dict.fromkeys(("rules", "deck", "players", "seed"))
            | {"records": [one.to_json() for one in published]}
            | {"own": [one.to_json() for one in own]}
        )
        return
    click.echo("Lengths are in cards. A game with a period never ends.")
    header = "Players", "At least", "Shortest", "Longest", "Found by", "Period", "Found by"
    for its_rules, rows in tables.items():
        click.echo(f"\n{its_rules} rules, deck {its_rules.deck}\n{render.table(header, rows)}")
    if published:
        click.echo("\n".join(_published_lines(published)))
    if rules is None and players is None:
        click.echo("\nFor our own deals and their commands: beggar records --players N")
    elif own:
        click.echo("\n".join(_own_lines(own)))


def _chosen(rules: str | None, players: int | range | None) -> list[Record]:
    records = [*PUBLISHED, *OWN]
    if rules is not None:
        name = str(get_rules(rules))
        records = [record for record in records if str(record.rules) == name]
    if players is not None:
        sizes = players if isinstance(players, range) else [players]
        records = [record for record in records if record.players in sizes]
    if not records:
        raise BeggarError("the register has no such game: see all it has with beggar records")
    return records


def _published_lines(records: Sequence[Record]) -> Iterator[str]:
    rows = [
        (
            str(record.rules),
            record.credit,
            record.game.cards,
            record.game.tricks,
            record.game.period.cards if record.game.period else "-",
            record.deal,
        )
        for record in records
    ]
    yield "\nPublished:"
    yield render.table(("Rules", "By", "Cards", "Tricks", "Period", "Deal"), rows)
    yield "\nSources:"
    yield from (f"  {source}" for source in dict.fromkeys(record.source for record in records))
    yield f"Richard Mann keeps the register of two-player records:\n  {MANNS_REGISTER}"


def _own_lines(records: Sequence[Record]) -> Iterator[str]:
    yield "\nFound by beggar:"
    for record in records:
        origin = (
            f"the game of {record.started_from}" if record.started_from else "no published game"
        )
        yield f"\n{record.rules} rules, {record.players} players, starting from {origin}"
        yield f"  {record.deal}  {render.outcome(record.game)}\n  {record.source}"
