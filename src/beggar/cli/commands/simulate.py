"""`beggar simulate`"""

from pathlib import Path
from typing import Any

import click

from beggar.cli import comparison, graphs, hardware, options, progress, render, signals
from beggar.cli.options import Command
from beggar.errors import BeggarError, UnsavedError


@click.command(cls=Command)
@click.option(
    "--games", type=options.Count(), help="As in 5000, 10M or 1e9.  [default: 1M, unless --time]"
)
@options.time
@options.rules
@comparison.compare
@click.option(
    "--deck", metavar="SPEC", help="Another deck, or a range to compare, as in J=4,Q=4,-=20..40."
)
@comparison.players
@click.option(
    "--independent", is_flag=True, help="Give each row of a comparison unrelated shuffles."
)
@options.by
@options.odds
@options.seed
@options.store
@options.machine
@options.finder
@options.plot
@options.width
@options.csv
@hardware.flags
@options.as_json
def command(
    independent: bool,
    plots: tuple[Path, ...],
    width: float | None,
    csv: Path | None,
    as_json: bool,
    **asked: Any,
) -> int:
    """Play many random deals and measure how long they last.

    Ctrl-C prints the result so far.

    \b
    Examples:
      beggar simulate --games 10M --plot lengths.png
      beggar simulate --games 1e6 --rules kingplayer --players 3 --seed 1
      beggar simulate --games 100k --players 2-52 --csv players.csv
      beggar simulate --deck J=4,Q=4,K=4,A=4,-=20..40 --independent --plot decks.png
      beggar simulate --players 2,3,4 --compare kingplayer --plot rules.pdf --width 3.4
      beggar simulate --odds
      beggar simulate --time 2h --store lengths.db
    """
    graphs.check_apart(asked["store"], *plots, csv)
    graphs.check_width(width, plots)
    tables, varied = comparison.take_comparison(asked)
    if independent and not varied:
        raise BeggarError("--independent is for a range, a list or --compare: leave it out")
    with hardware.arguments(asked) as arguments, signals.ctrl_c() as stop:
        from beggar.cli import distributions
        from beggar.jobs.measure import get_budget, simulate, sweep

        games = get_budget(asked["games"], asked["seconds"])
        with progress.bar(None if asked["seconds"] else games * len(tables)) as bar:
            arguments |= {"games": games, "progress": bar, "stop": stop}
            if varied:
                results = list(sweep(tables, independent=independent, **arguments))
            else:
                [(rules, players)] = tables
                try:
                    results = [simulate(rules=rules, players=players, **arguments)]
                except UnsavedError as error:
                    results = [render.unsaved_result(error)]
    with graphs.written(results if varied else results[0], plots, csv, width=width):
        if varied:
            distributions.show_comparison(results, varied, independent, as_json)
        else:
            render.show(results[0], lambda one: distributions.describe(one, not plots), as_json)
    if len(results) == len(tables) and all(result.games >= games for result in results):
        return 0
    why = "Stopped early." if stop() else "The time is up." if asked["seconds"] else "Ended early."
    render.note(why + distributions.how_to_repeat(results[-1], varied))
    return signals.INTERRUPTED if stop() else 0
