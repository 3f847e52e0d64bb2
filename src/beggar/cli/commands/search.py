"""`beggar search`"""

import os
from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, options, render, waiting
from beggar.game.rules import get_rules

_STRATEGY_OPTIONS = ("population", "elite", "selection", "mutation", "one_in", "around", "stay")


def _complete_strategy(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    from beggar.strategies.registry import STRATEGIES

    return [name for name in STRATEGIES if name.startswith(start)]


@click.command()
@click.argument(
    "goal", type=click.Choice(["longest", "shortest", "infinite"], case_sensitive=False)
)
@waiting.time_option
@click.option(
    "--games",
    type=options.Count(),
    help="Stop at this many games, a store's earlier ones included.",
)
@options.rules
@options.deck
@options.players
@options.seed
@waiting.store_option
@options.plot
@options.csv
@click.option(
    "--by",
    type=click.Choice(["cards", "tricks"]),
    default="cards",
    help="What to rank by.  [default: cards]",
)
@click.option(
    "--keep", type=int, default=100, metavar="N", show_default=True, help="Finds to keep."
)
@click.option(
    "--strategy",
    metavar="NAME",
    shell_complete=_complete_strategy,
    help="random, genetic, backward, both-ways, seat, merge, climb, grow or breed.  "
    "[default: the best for the goal]",
)
@click.option("--population", type=int, metavar="N", help="genetic: deals in a generation.")
@click.option("--elite", type=int, metavar="N", help="genetic: the best, which pass on unchanged.")
@click.option("--selection", type=int, metavar="N", help="genetic: the best, which are parents.")
@click.option("--mutation", type=options.Percent(), help="genetic: each card's chance of a swap.")
@click.option(
    "--one-in", type=options.Count(), help="both-ways, seat: play one game in this many backwards."
)
@click.option(
    "--from",
    "around",
    metavar="DEAL|FILE",
    shell_complete=options.complete_file,
    help="longest: find the longest deal that merges with this game. infinite: explore around it.",
)
@click.option(
    "--stay", type=int, metavar="N", help="infinite: players who must stay in.  [default: 2]"
)
@hardware.flags
@options.as_json
def command(
    goal: str,
    seconds: float | None,
    games: int | None,
    rules: str,
    deck: str | None,
    players: int | None,
    seed: int | None,
    store: Path | None,
    plot: Path | None,
    csv: Path | None,
    by: str,
    keep: int,
    strategy: str | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Search for the longest, shortest or endless games.

    Without --time or --games it runs until Ctrl-C, until a shortest game is proven, or until
    longest --from has nothing left to try.

    \b
    Examples:
      beggar search shortest --rules kingplayer
      beggar search longest --time 30 --plot progress.png
      beggar search longest --store hunt.db
      beggar search longest --players 6 --time 40
      beggar search infinite --rules camicia --time 20
      beggar search infinite --players 13 --time 60
    """
    start = rest["around"]
    graphs.check_apart(store, plot, csv, start if start and os.path.isfile(start) else None)
    chosen = get_rules(rules, deck)
    tuning = {name: value for name in _STRATEGY_OPTIONS if (value := rest.pop(name)) is not None}
    if "around" in tuning:
        from beggar.formats.deal_file import read_entry

        tuning["around"] = str(read_entry(tuning["around"], deck=chosen.deck).deal)
    with (
        hardware.chosen(**rest) as where,
        waiting.ctrl_c() as stop,
        waiting.live_view("Starting: no task has finished yet") as show,
    ):
        from beggar.cli import search_text
        from beggar.jobs.search import search

        result = search(
            goal,
            chosen,
            players=2 if players is None else players,
            strategy=strategy,
            by=by,
            games=games,
            seconds=seconds,
            keep=keep,
            seed=seed,
            store=store,
            progress=search_text.watcher(show, hardware.place(**rest)),
            stop=stop,
            **where,
            **tuning,
        )
    with graphs.written("search", result, plot, csv):
        if as_json:
            render.print_json(result.to_json())
            if result.games not in (0, games):
                render.note(f"To repeat this: {result.command}")
        else:
            click.echo(search_text.describe(result))
    if not result.games:
        render.note("No task had finished, with its finds replayed: give the search more time.")
