"""`beggar enumerate`"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, measuring, options, render, waiting
from beggar.errors import BeggarError
from beggar.game.rules import get_rules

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
                "deck, or add --store FILE so that the work can stop and resume"
            )
        wait = f"about {render.duration(seconds)}" if seconds > 1 else "under a second"
        render.note(f"{deals:,} deals: this will take {wait}.")

    return estimate


@click.command()
@click.option("--deck", metavar="SPEC", required=True, help="As in J=2,Q=2,K=2,-=14.")
@options.rules
@options.players
@measuring.by_option
@measuring.odds_option
@waiting.store_option
@options.plot
@options.csv
@hardware.flags
@options.as_json
def command(
    deck: str,
    rules: str,
    players: int | None,
    by: str,
    odds: bool,
    store: Path | None,
    plot: Path | None,
    csv: Path | None,
    as_json: bool,
    **machines: Any,
) -> int:
    """Play every distinct deal of a small deck once.

    Gives the exact distribution and every loop, by cycle. Ctrl-C prints the result so far.

    \b
    Examples:
      beggar enumerate --deck J=2,Q=2,K=2,-=14 --plot lengths.png
      beggar enumerate --deck J=3,Q=3,K=2,-=20 --store small.db
    """
    graphs.check_apart(store, plot, csv)
    from beggar.jobs.enumerate import check_enumerable, enumerate_deals

    chosen = get_rules(rules, deck)
    check_enumerable(chosen.deck)
    deals = chosen.deck.deals
    estimate = _estimator(deals, stored=store is not None)
    with (
        hardware.chosen(**machines) as where,
        waiting.ctrl_c() as stop,
        waiting.progress_bar(deals) as bar,
    ):

        def progress(done: int) -> None:
            estimate(done)
            bar(done)

        result = enumerate_deals(
            chosen.deck,
            chosen,
            players=2 if players is None else players,
            by=by,
            odds=odds,
            store=store,
            progress=progress,
            stop=stop,
            **where,
        )
    measuring.show(result, plot, csv, as_json, deals=deals)
    if result.games < deals:
        render.note(
            f"Stopped after the first {result.games:,} of {deals:,} deals: not a fair sample."
        )
        return waiting.INTERRUPTED
    return 0
