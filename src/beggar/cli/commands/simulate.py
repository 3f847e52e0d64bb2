"""`beggar simulate`"""

from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, hardware, options, render, waiting
from beggar.game.rules import get_rules
from beggar.game.shuffle import get_seed


@click.command()
@click.option(
    "--games", type=options.Count(), default="1M", show_default=True, help="As in 5000, 10M or 1e9."
)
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
@options.plot
@options.csv
@hardware.flags
@options.as_json
def command(
    games: int,
    rules: str,
    deck: str | None,
    players: int | range,
    seed: int | None,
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
    """
    graphs.check_apart(plot, csv)
    chosen, seed = get_rules(rules, deck), get_seed(seed)
    counts = players if isinstance(players, range) else range(players, players + 1)
    for count in (counts[0], counts[-1]):
        chosen.deck.hand_sizes(count)
    with (
        hardware.chosen(**machines) as where,
        waiting.ctrl_c() as stop,
        waiting.progress_bar(games * len(counts)) as progress,
    ):
        from beggar.cli import distribution_text
        from beggar.jobs.sweep import sweep

        results = list(sweep(games, chosen, counts, seed, progress=progress, stop=stop, **where))
    last = results[-1]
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
    if last.games == games and last.players == counts[-1]:
        return 0
    again = f"--seed {seed} --games {last.games}"
    if not last.games:
        render.note("Stopped early.")
    elif len(counts) > 1:
        render.note(f"Stopped early. To repeat the last row: --players {last.players} {again}")
    else:
        render.note(f"Stopped early. To repeat this: {again}")
    return waiting.INTERRUPTED
