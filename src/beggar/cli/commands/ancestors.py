"""`beggar ancestors`"""

from typing import Any

import click

from beggar.cli import options, progress, render, signals
from beggar.cli.options import Command
from beggar.formats.wording import counted


@click.command(cls=Command)
@click.argument("game", type=options.GameName())
@options.rules
@options.deck
@click.option(
    "--players", type=int, metavar="N", help="Hands in the deals to list.  [default: as given]"
)
@click.option(
    "--one-trick", is_flag=True, help="List the positions one trick before, equal or not."
)
@click.option(
    "--limit",
    type=options.Count(),
    default="200k",
    show_default=True,
    help="Positions to search, which bounds the memory used.",
)
@options.as_json
def command(as_json: bool, **asked: Any) -> int:
    """List every equal deal that merges with a game or leads into its cycle.

    GAME is named as for beggar play. The longest come first. Ctrl-C prints those found so far.

    \b
    Examples:
      beggar ancestors ---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA
      beggar ancestors Nessler,2012
      beggar ancestors --one-trick --J--Q--/-K-
    """
    from beggar.jobs.ancestors import ancestors

    with progress.bar(asked["limit"], "Searching positions") as bar, signals.ctrl_c() as stop:
        result = ancestors(**asked, progress=bar, stop=stop)
    if as_json:
        render.print_json(result.to_json())
    else:
        for line in render.fitted(f"{game.deal}  {render.outcome(game)}" for game in result.found):
            click.echo(line)
        kind = "position" if asked["one_trick"] else "equal deal"
        render.note(f"{counted(len(result.found), kind)}, from a search of {result.positions:,}.")
    if stop():
        render.note("Stopped early: there may be more.")
        return signals.INTERRUPTED
    if result.game.is_undecided and not asked["one_trick"]:
        render.note(
            f"There is nothing to play backwards from. The game is {render.outcome(result.game)}."
        )
    elif not result.complete:
        render.note("There are more positions to search: raise --limit to go on.")
    return 0
