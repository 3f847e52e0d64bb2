"""What `simulate` and `enumerate` print: one distribution, or several side by side."""

import sys
from collections.abc import Sequence

import click

from beggar.cli import render
from beggar.formats.wording import card_name, counted, one_in
from beggar.results.distribution import Distribution, bin_width, binned
from beggar.results.shares import ALL

_BINS, _BAR = 12, 48
_SEATS_IN_A_LINE = 3
_MOST_SEATS_LAST = 9
"""The wins of more seats would push the figures off the screen, so they come earlier."""
_EIGHTHS = " ▏▎▍▌▋▊▉█"


def describe(result: Distribution, histogram: bool = False) -> str:
    """The figures come last, where they stay on the screen. Odds take the histogram's place."""
    parts = [_loops(result)] if result.infinite else []
    if result.odds is not None:
        parts.append(odds_table(result))
    elif histogram and result.histogram:
        parts.append(_histogram(result))
    if result.games and result.players > _MOST_SEATS_LAST:
        parts.append(f"Wins by seat, {_wins(result)}")
    facts = _facts(result) | _shares(result) | _lengths(result) | _tail(result)
    return render.around(facts, parts)


def of_all_games(result: Distribution) -> str:
    return "as shares of all games" + " (95% intervals in brackets)" * result.is_sample


def _facts(result: Distribution) -> dict[str, str | None]:
    return {
        "Rules": f"{result.rules}, {result.players} players, deck {result.rules.deck}",
        "Seed": None if result.seed is None else str(result.seed),
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
    }


def _shares(result: Distribution) -> dict[str, str | None]:
    if not result.games:
        return {"Loops": "0"}
    return {
        "Loops": f"{result.loops:,} or {result.loop_share} of all games",
        "Wins by seat": _wins(result) if result.players <= _MOST_SEATS_LAST else None,
    }


def _wins(result: Distribution) -> str:
    wins = [f"{seat}: {share}" for seat, share in enumerate(result.win_shares, 1)]
    lines = [wins[at : at + _SEATS_IN_A_LINE] for at in range(0, len(wins), _SEATS_IN_A_LINE)]
    return "\n".join([of_all_games(result), *map("  ".join, lines)])


def _lengths(result: Distribution) -> dict[str, str | None]:
    if not (result.shortest and result.longest):
        return {}
    by, deviation = result.by, result.standard_deviation
    error = f" (standard error {result.standard_error:.2g})" if result.standard_error else ""
    means = {"cards": result.mean_cards, "tricks": result.mean_tricks}
    (other,) = means.keys() - {by}
    tail = (f"{share * 100:g}%: {n:,}" for share, n in result.quantiles.items() if share > 0.5)
    return {
        "Lengths": f"of the {result.finished:,} games that end" if result.loops else None,
        "Mean": f"{result.mean:,.2f} {by}{error}, {means[other]:,.2f} {other}",
        "Spread": None if deviation is None else f"standard deviation {deviation:,.2f} {by}",
        "Median": f"{result.median:,} {by}",
        "Quantiles": "  ".join(tail) or None,
        "Shortest": f"{render.length(result.shortest)}  {result.shortest.deal}",
        "Longest": f"{render.length(result.longest)}  {result.longest.deal}",
    }


def _tail(result: Distribution) -> dict[str, str | None]:
    facts: dict[str, str | None] = {}
    if fit := result.tail:
        fits, reached = result.tail_interval, result.share(round(fit.share * result.games))
        digits = 0 if fit.tenfold >= 100 else 1
        interval = f" ({'-'.join(f'{each.tenfold:,.{digits}f}' for each in fits)})" if fits else ""
        facts["Tail"] = (
            f"{fit.in_words(result.by)}{interval}, from {fit.start:,} on,\n"
            f"where {reached} of all games end"
        )
    if odds := result.record_odds:
        record = f"{odds.record:,} {result.by}"
        facts["Record"] = f"{record}; by that fit, a deal's odds are about {odds}"
        if (chances := result.record_odds_interval) and all(chances):
            facts["Record"] = f"{facts['Record']}\n({' to '.join(map(one_in, chances))})"
    return facts


def _loops(result: Distribution) -> str:
    """List each deal once, though a sample of a small deck may deal it again and again."""
    listed, cycles = len(result.infinite), counted(len(result.cycles), "cycle")
    some = "" if listed == result.loops else f" (of the first {listed:,} loops)"
    lines = [f"Endless deals{some}, in {cycles}:"]
    for cycle, games in result.cycles.items():
        deals = dict.fromkeys(games)
        again = f" in {counted(len(games), 'game')}" if len(deals) < len(games) else ""
        lines += ["", f"Cycle {cycle}, entered by {counted(len(deals), 'deal')}{again}"]
        lines += [f"{render.outcome(game)}  {game.deal}" for game in deals]
    if undecided := dict.fromkeys(game for game in result.infinite if game.is_undecided):
        lines += ["", "Counted among the loops, without proof"]
        lines += [f"{render.outcome(game)}  {game.deal}" for game in undecided]
    return "\n".join(lines)


def odds_table(result: Distribution) -> str:
    rows = [
        ("all penalty cards" if rank == ALL else f"{card_name(rank)}s", *holding, holding.share)
        for rank, holdings in (result.odds or {}).items()
        for holding in holdings
    ]
    table = render.table(("Of the", "Held", "Games", "Wins", "Chance"), rows)
    return (
        "Player 1's chance of winning, by the cards dealt to them,\n"
        f"{of_all_games(result).replace('games', 'games with that holding')}:\n{table}"
    )


def _histogram(result: Distribution) -> str:
    """The longest hundredth of the games share the last row."""
    end = result.quantile(0.99) or 0
    width = bin_width(end - min(result.histogram) + 1, _BINS)
    rows: dict[str, int] = {}
    for start, games in binned(result, width).items():
        label = f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}"
        if start > end:
            label = f"{(end // width + 1) * width:,}+"
        rows[label] = rows.get(label, 0) + games
    title = result.by.capitalize()
    most, left = max(rows.values()), max(map(len, [title, *rows]))
    lines = [
        f"{label:>{left}}  {games / result.finished:6.1%}  {_bar(games / most)}".rstrip()
        for label, games in rows.items()
    ]
    return "\n".join([f"{title:>{left}}   Games{' that end' * bool(result.loops)}", *lines])


def _bar(share: float) -> str:
    try:
        _EIGHTHS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return "#" * round(share * _BAR)
    whole, part = divmod(round(share * _BAR * 8), 8)
    return _EIGHTHS[8] * whole + _EIGHTHS[part]


def show_comparison(
    results: Sequence[Distribution], varied: Sequence[str], independent: bool, as_json: bool
) -> None:
    """Show a row for each result. `varied` is that of their `Comparison`."""
    if not as_json:
        click.echo(_comparison(results, varied, independent))
        return
    studies = [result.to_json() for result in results]
    shared = {key: studies[0][key] for key in ("rules", "deck", "players", "seed", "by")}
    each = {key: list(dict.fromkeys(study[key] for study in studies)) for key in varied}
    render.print_json(shared | {"independent": independent} | each | {"studies": studies})


def _comparison(results: Sequence[Distribution], varied: Sequence[str], independent: bool) -> str:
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
    lengths = _joined(titles, names, [_length_cells(result, independent) for result in results])
    shares = _joined(titles, names, list(map(_share_cells, results)))
    parts = [render.facts(facts), lengths, f"Loops and wins, {of_all_games(first)}:\n{shares}"]
    parts += [
        f"{one.rules} rules, {one.players} players, deck {one.rules.deck}\n{odds_table(one)}"
        for one in results
        if one.odds is not None
    ]
    return "\n\n".join(parts)


def _length_cells(result: Distribution, with_seed: bool) -> dict[str, object]:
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


def _share_cells(result: Distribution) -> dict[str, object]:
    wins = {f"Seat {seat}": share for seat, share in enumerate(result.win_shares, 1)}
    return {"Loops": result.loop_share, **wins}


def _joined(
    titles: list[str], names: Sequence[Sequence[object]], cells: list[dict[str, object]]
) -> str:
    columns = list(dict.fromkeys(title for row in cells for title in row))
    rows = [[*name, *map(row.get, columns)] for name, row in zip(names, cells, strict=True)]
    return render.table(titles + columns, rows)


def how_to_repeat(last: Distribution, varied: Sequence[str]) -> str:
    table = {"rules": last.rules, "deck": last.rules.deck.as_typed, "players": last.players}
    row = "".join(f"--{name} {table[name]} " for name in varied)
    which = "the last row" if varied else "this"
    return f" To repeat {which}: {row}--seed {last.seed} --games {last.games}" * bool(last.games)
