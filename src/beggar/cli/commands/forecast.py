"""`beggar forecast`: who is likely to win, and how long it will take."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import graphs, options, progress, render, signals
from beggar.cli.options import Command
from beggar.formats.wording import counted, wrapped
from beggar.game.rules import get_rules

if TYPE_CHECKING:
    from beggar.results.forecast import Forecast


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
        from beggar.jobs.forecast import forecast

        with progress.bar(asked["games"]) as bar:
            table = " ".join(words) if words else None
            result = forecast(table, progress=bar, stop=stop, **options.given(**asked))
    if result.games:
        with graphs.written(result, plots):
            render.show(result, _describe, as_json)
    if not stop():
        return 0
    render.note("Stopped early." if result.games else "Stopped before any game was played.")
    return signals.INTERRUPTED


def _describe(result: Forecast) -> str:
    from beggar.results.forecast import how_long, pace_in_words

    pace = f"That assumes {pace_in_words(result)} (--pace)." if result.finished else ""
    after = "\n".join([how_long(result), pace, _basis(result)])
    return "\n".join([*_chances(result), "", *wrapped(after)])


def _chances(result: Forecast) -> list[str]:
    """Give a line for each player, in the order of their seats."""
    from rich.cells import cell_len

    from beggar.results.forecast import chance_in_words

    chances = [chance_in_words(result, seat) for seat in range(len(result.names))]
    name_width, chance_width = max(map(cell_len, result.names)), max(map(len, chances))
    lines = ["Who wins" if result.is_certain else "Chance of winning"]
    for seat, (name, chance) in enumerate(zip(result.names, chances, strict=True)):
        held = len(result.table.hands[seat].cards)
        remark = counted(held, "card") + (", leads" if seat + 1 == result.table.leader else "")
        padded = name + " " * (name_width - cell_len(name))
        lines.append(f"  {padded}  {chance:>{chance_width}}" + (f"  ({remark})" if held else ""))
    return lines


def _basis(result: Forecast) -> str:
    rules = result.rules
    setting = f"{str(rules).capitalize()} rules"
    if rules.deck != get_rules(str(rules)).deck:
        setting += f", deck {rules.deck}"
    source = f"From {counted(result.games, 'game')} with seed {result.seed}."
    if result.is_certain:
        source = "What is known fixes every card, so this is certain."
    piles = "piles scooped" if result.scoop else "piles kept in order (or try --scoop)"
    return f"{setting}, with {piles}.\n{source}"
