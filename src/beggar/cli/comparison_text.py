"""Several distributions side by side, as text or JSON."""

from collections.abc import Sequence

import click

from beggar.cli import render
from beggar.cli.distribution_text import odds_table, of_all_games
from beggar.results.distribution import Distribution


def show(
    results: Sequence[Distribution], varied: Sequence[str], independent: bool, as_json: bool
) -> None:
    """Show a row for each result. `varied` is that of their `Comparison`."""
    if not as_json:
        click.echo(_text(results, varied, independent))
        return
    studies = [result.to_json() for result in results]
    shared = {key: studies[0][key] for key in ("rules", "deck", "players", "seed", "by")}
    each = {key: list(dict.fromkeys(study[key] for study in studies)) for key in varied}
    render.print_json(shared | {"independent": independent} | each | {"studies": studies})


def _text(results: Sequence[Distribution], varied: Sequence[str], independent: bool) -> str:
    first = results[0]
    facts = {
        "Deck": None if "deck" in varied else str(first.rules.deck),
        "Seed": None if first.seed is None else str(first.seed),
        "Lengths": f"in {first.by}, of the games that end",
    }
    titles = ["Rules", *["Deck"] * ("deck" in varied), "Players"]
    names = [
        [str(one.rules), *[str(one.rules.deck)] * ("deck" in varied), one.players]
        for one in results
    ]
    lengths = _joined(titles, names, [_lengths(result, independent) for result in results])
    shares = _joined(titles, names, list(map(_shares, results)))
    parts = [render.facts(facts), lengths, f"Loops and wins, {of_all_games(first)}:\n{shares}"]
    parts += [
        f"{one.rules} rules, {one.players} players, deck {one.rules.deck}\n{odds_table(one)}"
        for one in results
        if one.odds is not None
    ]
    return "\n\n".join(parts)


def _lengths(result: Distribution, with_seed: bool) -> dict[str, object]:
    cells: dict[str, object] = {
        "Games": result.games,
        "Loops": result.loops,
        "Shortest": result.quantile(0),
        "Longest": result.quantile(1),
        "Mean": result.mean,
    }
    if result.is_sample:
        cells["Standard error"] = result.standard_error
    cells["Standard deviation"] = result.standard_deviation
    if with_seed:
        cells["Seed"] = str(result.seed)  # as text, so that it has no commas and can be copied
    return cells


def _shares(result: Distribution) -> dict[str, object]:
    wins = {f"Seat {seat}": share for seat, share in enumerate(result.win_shares, 1)}
    return {"Loops": result.loop_share, **wins}


def _joined(
    titles: list[str], names: Sequence[Sequence[object]], cells: list[dict[str, object]]
) -> str:
    columns = list(dict.fromkeys(title for row in cells for title in row))
    rows = [[*name, *map(row.get, columns)] for name, row in zip(names, cells, strict=True)]
    return render.table(titles + columns, rows)


def how_to_repeat(last: Distribution, varied: Sequence[str]) -> str:
    table = {"rules": last.rules, "deck": last.rules.deck, "players": last.players}
    row = "".join(f"--{name} {table[name]} " for name in varied)
    which = "the last row" if varied else "this"
    return f" To repeat {which}: {row}--seed {last.seed} --games {last.games}" * bool(last.games)
