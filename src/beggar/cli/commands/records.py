"""`beggar records`"""

import click

from beggar.cli import options, render


@click.command()
@options.as_json
def command(as_json: bool) -> None:
    """Replay the published records, and this project's own finds.

    \b
    Examples:
      beggar records
      beggar records --json
    """
    from beggar.game.records import OWN, PUBLISHED

    if as_json:
        # The records differ in rules, deck and players, so each names its own.
        render.print_json(
            dict.fromkeys(("rules", "deck", "players", "seed"))
            | {
                "records": [record.to_json() for record in PUBLISHED],
                "own": [record.to_json() for record in OWN],
            }
        )
        return
    rows = [
        (
            record.rules.name,
            record.credit,
            record.game.cards,
            record.game.tricks,
            record.game.period.cards if record.game.period else None,
            record.deal,
        )
        for record in PUBLISHED
    ]
    click.echo("Published. A game with a period, in cards, never ends.\n")
    click.echo(render.table(("Rules", "By", "Cards", "Tricks", "Period", "Deal"), rows))
    click.echo("\nSources:")
    for source in dict.fromkeys(record.source for record in PUBLISHED):
        click.echo(f"  {source}")
    click.echo("\nFound by beggar, starting from no published deal:")
    for record in OWN:
        deal = record.game.deal
        table = f"{record.rules.name}, {deal.players} players, {len(deal.cards)} cards"
        click.echo(f"\n{table}: {render.outcome(record.game)}")
        click.echo(f"  {record.deal}\n  {record.source}")
