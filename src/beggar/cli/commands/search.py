"""`beggar search`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, options, progress, render, signals
from beggar.cli.parsing import Command
from beggar.cli.unsaved import even_if_unsaved
from beggar.game.goals import GOALS
from beggar.quest import DEFAULT_KEEP, flag_name
from beggar.searching.strategies import OPTIONS, STRATEGIES


def _strategy_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (value, about) in reversed(OPTIONS.items()):
        kind = options.GameName() if value == "GAME" else str
        flag = click.option(f"--{flag_name(name)}", name, metavar=value, type=kind, help=about)
        command = flag(command)
    return command


@click.command(cls=Command)
@click.argument("goal", type=click.Choice(list(GOALS), case_sensitive=False))
@options.time
@click.option(
    "--games", type=options.Count(), help="Stop at this many, a store's earlier ones included."
)
@options.rules
@options.deck
@options.players
@options.seed
@options.store
@options.machine
@options.finder
@options.plot
@options.csv
@options.by
@click.option("--keep", type=int, metavar="N", help=f"Finds to keep.  [default: {DEFAULT_KEEP}]")
@click.option(
    "--strategy",
    metavar="NAME",
    shell_complete=options.completing(STRATEGIES),
    help=f"{', '.join(STRATEGIES)}.  [default: the best for the goal]",
)
@click.option(
    "--prove", is_flag=True, help="shortest: search exactly, until no shorter game can exist."
)
@_strategy_options
@hardware.flags
@options.as_json
def command(plots: tuple[Path, ...], csv: Path | None, as_json: bool, **asked: Any) -> None:
    """Search for the longest, shortest or endless games.

    Without --time or --games it runs until Ctrl-C, until a shortest game is proven, or until
    longest --from has nothing left to try. A GAME is named as for beggar play.

    \b
    Examples:
      beggar search shortest --rules kingplayer
      beggar search shortest --players 6 --prove
      beggar search longest --time 30 --plot progress.png
      beggar search longest --store hunt.db
      beggar search longest --players 6 --from Nessler --time 40
      beggar search infinite --rules camicia --time 20
      beggar search infinite --players 13 --time 60
    """
    graphs.check_apart(asked["store"], asked["around"], *plots, csv)
    place = hardware.place(asked)
    with (
        hardware.arguments(asked) as arguments,
        signals.ctrl_c() as stop,
        progress.live_view("Starting: no task has finished yet") as show,
    ):
        from beggar.cli import search_text
        from beggar.searching.search import search

        result = even_if_unsaved(
            search, **arguments, progress=search_text.watcher(show, place), stop=stop
        )
    with graphs.written(result, plots, csv):
        render.show(result, search_text.describe, as_json)
        if as_json and result.games not in (0, asked["games"]):
            render.note(f"To repeat this: {result.command}")
    if not result.games:
        render.note("No task had finished, with its finds replayed: give the search more time.")
