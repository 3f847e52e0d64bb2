"""`beggar simulate`"""

from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, options, render, waiting
from beggar.errors import BeggarError
from beggar.game.rules import get_rules


@click.command()
@click.option(
    "--games", type=options.Count(), help="As in 5000, 10M or 1e9.  [default: 1M, unless --time]"
)
@waiting.time_option
@options.rules
@options.deck
@click.option(
    "--players",
    type=options.Players(),
    default="2",
    metavar="N|N-M",
    show_default=True,
    help="2 to 52, or a range to compare, as in 2-52.",
)
@options.seed
@waiting.store_option
@options.plot
@options.csv
@hardware.flags
@options.as_json
def command(
    games: int | None,
    seconds: float | None,
    rules: str,
    deck: str | None,
    players: int | range,
    seed: int | None,
    store: Path | None,
    plot: Path | None,
    csv: Path | None,
    as_json: bool,
    **machines: Any,
) -> int:
    """Play many random deals and measure how long they last.

    Ctrl-C prints the result so far.

    \b
    Examples:
      beggar simulate --games 10M --plot lengths.png
      beggar simulate --games 1e6 --rules kingplayer --players 3 --seed 1
      beggar simulate --games 100k --players 2-52 --csv players.csv
      beggar simulate --time 2h --store lengths.db
    """
    graphs.check_apart(store, plot, csv)
    chosen = get_rules(rules, deck)
    counts = players if isinstance(players, range) else range(players, players + 1)
    for count in (counts[0], counts[-1]):
        chosen.deck.hand_sizes(count)
    if store and len(counts) > 1:
        raise BeggarError("a store keeps one simulation: give --players one number")
    with hardware.chosen(**machines) as where, waiting.ctrl_c() as stop:
        from beggar.cli import distribution_text
        from beggar.jobs.simulate import get_budget
        from beggar.jobs.sweep import sweep

        games = get_budget(games, seconds)
        with waiting.progress_bar(None if seconds else games * len(counts)) as progress:
            where |= {"seconds": seconds, "store": store, "progress": progress, "stop": stop}
            results = list(sweep(games, chosen, counts, seed, **where))
    last = results[-1]
    seed = last.seed
    if isinstance(players, range):
        shared = {"rules": chosen.name, "deck": str(chosen.deck), "seed": seed}
        studies = {
            "players": [result.players for result in results],
            "studies": [distribution_text.to_json(result) for result in results],
        }
        with graphs.written("players", results, plot, csv):
            if as_json:
                render.print_json(shared | studies)
            else:
                click.echo(distribution_text.compare(results))
    else:
        with graphs.written("distribution", last, plot, csv):
            if as_json:
                render.print_json(distribution_text.to_json(last))
            else:
                click.echo(distribution_text.describe(last, histogram=plot is None))
    if len(results) == len(counts) and all(result.games >= games for result in results):
        return 0
    again = f"--seed {seed} --games {last.games}"
    why = "Stopped early." if stop() else "The time is up."
    if not last.games:
        render.note(why)
    elif len(counts) > 1:
        render.note(f"{why} To repeat the last row: --players {last.players} {again}")
    else:
        render.note(f"{why} To repeat this: {again}")
    return waiting.INTERRUPTED if stop() else 0
