"""`beggar enumerate`"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from beggar.cli import comparison, graphs, hardware, options, progress, render, signals
from beggar.cli.options import Command
from beggar.errors import BeggarError, UnsavedError

_MOST_SECONDS_UNSTORED = 86_400


def _estimator(deals: int, stored: bool) -> Callable[[int], None]:
    """Time the first tasks, then say once how long the rest will take."""
    first: tuple[int, float] | None = None
    said = False

    def estimate(done: int) -> None:
        nonlocal first, said
        first = first or (done, time.monotonic())
        elapsed = time.monotonic() - first[1]
        if said or (elapsed < 0.3 and done < deals):
            return
        said = True
        seconds = elapsed * (deals - done) / max(done - first[0], 1)
        if seconds > _MOST_SECONDS_UNSTORED and not stored:
            raise BeggarError(
                f"{deals:,} deals would take about {render.duration(seconds)}: choose a smaller "
                "deck, or add --store FILE for one table, so that the work can stop and resume"
            )
        wait = f"about {render.duration(seconds)}" if seconds > 1 else "under a second"
        render.note(f"{deals:,} deals: this will take {wait}.")

    return estimate


@click.command(cls=Command)
@click.option(
    "--deck",
    metavar="SPEC",
    required=True,
    help="As in J=2,Q=2,K=2,-=14, or a range to compare, as in J=2,-=8..20.",
)
@options.rules
@comparison.compare
@comparison.players
@options.by
@options.odds
@options.store
@options.machine
@options.finder
@options.plot
@options.width
@options.csv
@hardware.flags
@options.as_json
def command(
    plots: tuple[Path, ...], width: float | None, csv: Path | None, as_json: bool, **asked: Any
) -> int:
    """Play every distinct deal of a small deck once.

    Gives the exact distribution and every loop, by cycle. Ctrl-C prints the result so far.

    \b
    Examples:
      beggar enumerate --deck J=2,Q=2,K=2,-=14 --plot lengths.png
      beggar enumerate --deck J=3,Q=3,K=2,-=20 --store small.db
      beggar enumerate --deck J=2,Q=2,-=8..14 --compare kingplayer --csv decks.csv
    """
    graphs.check_apart(asked["store"], *plots, csv)
    graphs.check_width(width, plots)
    tables, varied = comparison.take_comparison(asked)
    deals = sum(rules.deck.deals for rules, _ in tables)
    estimate = _estimator(deals, stored=bool(asked["store"]))
    with (
        hardware.arguments(asked) as arguments,
        signals.ctrl_c() as stop,
        progress.bar(deals) as bar,
    ):
        from beggar.cli import distributions
        from beggar.jobs.measure import enumerate_deals, enumerate_each

        def report(done: int) -> None:
            estimate(done)
            bar(done)

        arguments |= {"progress": report, "stop": stop}
        if varied:
            results = list(enumerate_each(tables, **arguments))
        else:
            [(rules, players)] = tables
            try:
                results = [enumerate_deals(rules.deck, rules, players=players, **arguments)]
            except UnsavedError as error:
                results = [render.unsaved_result(error)]
    last = results[-1]
    with graphs.written(results if varied else last, plots, csv, width=width):
        if varied:
            distributions.show_comparison(results, varied, independent=False, as_json=as_json)
        else:
            render.show(last, distributions.describe, as_json)
    if last.games < last.rules.deck.deals:
        part = f"the first {last.games:,} of {last.rules.deck.deals:,} deals"
        render.note(f"Stopped after {part}{' of the last row' * bool(varied)}: not a fair sample.")
    elif len(results) < len(tables):
        render.note(f"Stopped after {len(results):,} of {len(tables):,} rows.")
    else:
        return 0
    return signals.INTERRUPTED
