"""`beggar simulate`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import graphs, hardware, measuring, options, render, waiting
from beggar.errors import BeggarError
from beggar.formats.deck_range import deck_range
from beggar.game.rules import get_rules

if TYPE_CHECKING:
    from beggar.results.distribution import Distribution


@click.command()
@click.option(
    "--games", type=options.Count(), help="As in 5000, 10M or 1e9.  [default: 1M, unless --time]"
)
@waiting.time_option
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
@measuring.by_option
@measuring.odds_option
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
    independent: bool,
    by: str,
    odds: bool,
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
      beggar simulate --deck J=4,Q=4,K=4,A=4,-=20..40 --independent --plot decks.png
      beggar simulate --odds
      beggar simulate --time 2h --store lengths.db
    """
    graphs.check_apart(store, plot, csv)
    decks = deck_range(deck or "")
    chosen = get_rules(rules, decks[0] if decks else deck)
    counts = players if isinstance(players, range) else range(players, players + 1)
    for count in (counts[0], counts[-1]):
        chosen.deck.hand_sizes(count)
    varied = _varied(players=isinstance(players, range), deck=bool(decks))
    rows = len(decks or counts)
    if store and rows > 1:
        raise BeggarError(f"a store keeps one simulation: give --{varied} without a range")
    if independent and not varied:
        raise BeggarError("--independent is for a range of --players or --deck: leave it out")
    with hardware.chosen(**machines) as given, waiting.ctrl_c() as stop:
        from beggar.jobs.simulate import get_budget
        from beggar.jobs.sweep import sweep

        games = get_budget(games, seconds)
        given |= {"decks": decks, "independent": independent, "by": by, "odds": odds}
        with waiting.progress_bar(None if seconds else games * rows) as progress:
            given |= {"seconds": seconds, "store": store, "progress": progress, "stop": stop}
            results = list(sweep(games, chosen, counts, seed, **given))
    if varied:
        with graphs.written("decks" if decks else "players", results, plot, csv):
            _show_range(results, varied, independent, as_json)
    else:
        measuring.show(results[0], plot, csv, as_json)
    if len(results) == rows and all(result.games >= games for result in results):
        return 0
    why = "Stopped early." if stop() else "The time is up."
    render.note(why + _how_to_repeat(results[-1], varied))
    return waiting.INTERRUPTED if stop() else 0


def _varied(**is_range: bool) -> str | None:
    """The option that was given a range, if any."""
    ranges = [option for option in is_range if is_range[option]]
    if len(ranges) > 1:
        raise BeggarError("--players and --deck are both ranges: let just one of them vary")
    return ranges[0] if ranges else None


def _show_range(results: list[Distribution], varied: str, independent: bool, as_json: bool) -> None:
    from beggar.cli import distribution_text

    if not as_json:
        click.echo(distribution_text.compare(results, varied, independent))
        return
    studies = [distribution_text.to_json(result) for result in results]
    shared = {key: studies[0][key] for key in ("rules", "deck", "players", "seed", "by")}
    each = {varied: [study[varied] for study in studies], "studies": studies}
    render.print_json(shared | {"independent": independent} | each)


def _how_to_repeat(last: Distribution, varied: str | None) -> str:
    if not last.games:
        return ""
    again = f"--seed {last.seed} --games {last.games}"
    if not varied:
        return f" To repeat this: {again}"
    row = last.players if varied == "players" else last.rules.deck
    return f" To repeat the last row: --{varied} {row} {again}"
