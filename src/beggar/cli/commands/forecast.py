"""`beggar forecast`: who is likely to win, and how long it will take."""

from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, options, progress, render, signals
from beggar.cli.parsing import Command


@click.command("forecast", cls=Command)
@click.argument("words", metavar="[TABLE]", nargs=-1)
@click.option("--names", metavar="A,B", help="What to call the players, as in Ann,Bob.")
@click.option(
    "--leader",
    metavar="WHO",
    help="Who lays the next card, by name or number.  [default: the first with cards]",
)
@click.option("--scoop", is_flag=True, help="Each pile is picked up in a random order.")
@click.option("--pace", metavar="SECONDS", help="How long a card takes.  [default: 2]")
@options.rules
@options.deck
@options.players
@click.option(
    "--games", type=options.Count(), help="As in 5000 or 10M.  [default: a few seconds' worth]"
)
@options.seed
@options.workers
@options.plot
@options.as_json
def command(words: tuple[str, ...], plots: tuple[Path, ...], as_json: bool, **asked: Any) -> int:
    """Say who is likely to win, and how long it will take.

    TABLE is the hands between two tricks, in the order of play, with / between them. Without one,
    the cards are still to be dealt. A hand is any of:

    \b
      20      that many cards, unseen; 0 for a player who is out
      20:JJA  that many, with two jacks and an ace somewhere among them
      J-??Q?  its cards from the top: - for an ordinary card, ? for an unseen one

    \b
    Examples:
      beggar forecast --players 4
      beggar forecast 20/8/16/8 --names Mum,Dad,Ann,Bob --leader Ann
      beggar forecast 30:JJJ/0/22:JA --scoop --pace 1.5 --plot wall.png
      beggar forecast 'J-??????Q?????????????????/26'
    """
    graphs.check_apart(*plots)
    with signals.ctrl_c() as stop:
        from beggar.cli.forecast_text import describe
        from beggar.jobs.forecast import forecast

        with progress.bar(asked["games"]) as bar:
            table = " ".join(words) if words else None
            result = forecast(table, progress=bar, stop=stop, **options.given(**asked))
    if result.games:
        with graphs.written(result, plots):
            render.show(result, describe, as_json)
    if not stop():
        return 0
    render.note("Stopped early." if result.games else "Stopped before any game was played.")
    return signals.INTERRUPTED
