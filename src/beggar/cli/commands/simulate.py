"""`beggar simulate`"""

from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, options, progress, render, signals
from beggar.cli.parsing import Command
from beggar.cli.unsaved import even_if_unsaved
from beggar.errors import BeggarError
from beggar.formats.deck_range import deck_range


@click.command(cls=Command)
@click.option(
    "--games", type=options.Count(), help="As in 5000, 10M or 1e9.  [default: 1M, unless --time]"
)
@options.time
@options.rules
@click.option(
    "--deck", metavar="SPEC", help="Another deck, or a range to compare, as in J=4,Q=4,-=20..40."
)
@click.option(
    "--players",
    type=options.Players(),
    default="2",
    metavar="N|N-M",
    show_default=True,
    help="2 to 52, or a range to compare, as in 2-52.",
)
@click.option("--independent", is_flag=True, help="Give each row of a range unrelated shuffles.")
@options.by
@options.odds
@options.seed
@options.store
@options.machine
@options.finder
@options.plot
@options.csv
@hardware.flags
@options.as_json
def command(
    players: int | range,
    independent: bool,
    plots: tuple[Path, ...],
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
      beggar simulate --odds
      beggar simulate --time 2h --store lengths.db
    """
    graphs.check_apart(asked["store"], *plots, csv)
    decks = deck_range(asked["deck"] or "")
    counts = players if isinstance(players, range) else range(players, players + 1)
    varied = "deck" if decks else "players" if isinstance(players, range) else None
    rows = len(decks or counts)
    if decks and isinstance(players, range):
        raise BeggarError("--players and --deck are both ranges: let just one of them vary")
    if asked["store"] and rows > 1:
        raise BeggarError(f"a store keeps one simulation: give --{varied} without a range")
    if independent and not varied:
        raise BeggarError("--independent is for a range of --players or --deck: leave it out")
    with hardware.arguments(asked) as arguments, signals.ctrl_c() as stop:
        from beggar.cli import distribution_text as text
        from beggar.jobs.measure.simulate import get_budget, simulate
        from beggar.jobs.measure.sweep import sweep

        games = get_budget(asked["games"], asked["seconds"])
        with progress.bar(None if asked["seconds"] else games * rows) as bar:
            arguments |= {"games": games, "progress": bar, "stop": stop}
            if varied:
                deck = arguments.pop("deck", None)
                results = list(sweep(counts, decks or [deck], independent=independent, **arguments))
            else:
                results = [even_if_unsaved(simulate, players=counts[0], **arguments)]
    with graphs.written(results if varied else results[0], plots, csv):
        if varied:
            text.show_range(results, varied, independent, as_json)
        else:
            render.show(results[0], lambda one: text.describe(one, histogram=not plots), as_json)
    if len(results) == rows and all(result.games >= games for result in results):
        return 0
    why = "Stopped early." if stop() else "The time is up." if asked["seconds"] else "Ended early."
    render.note(why + text.how_to_repeat(results[-1], varied))
    return signals.INTERRUPTED if stop() else 0
