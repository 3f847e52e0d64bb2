"""A distribution as text."""

import sys
from collections.abc import Sequence

import click

from beggar.cli import render
from beggar.formats.wording import card_name, counted
from beggar.results.distribution import Distribution
from beggar.results.graph_data import bin_width, binned
from beggar.results.odds import ALL, Odds
from beggar.results.tables import range_row

_BINS, _BAR = 12, 48
_RANGE_COLUMNS = ("games", "loops", "shortest", "longest", "mean", "standard_deviation")
_EIGHTHS = " ▏▎▍▌▋▊▉█"


def describe(result: Distribution, histogram: bool = False) -> str:
    """The figures come last, where they stay on the screen. Odds take the histogram's place."""
    parts = [_loops(result)] if result.infinite else []
    if result.odds is not None:
        parts.append(_odds(result.odds))
    elif histogram and result.histogram:
        parts.append(_histogram(result))
    return render.around(_facts(result) | _lengths(result) | _tail(result), parts)


def _facts(result: Distribution) -> dict[str, str | None]:
    return {
        "Rules": f"{result.rules}, {result.players} players, deck {result.rules.deck}",
        "Seed": None if result.seed is None else str(result.seed),
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
        "Loops": f"{result.loops:,}",
    }


def _lengths(result: Distribution) -> dict[str, str | None]:
    if not (result.shortest and result.longest):
        return {}
    by, deviation = result.by, result.standard_deviation
    error = f" (standard error {result.standard_error:.2g})" if result.standard_error else ""
    means = {"cards": result.mean_cards, "tricks": result.mean_tricks}
    (other,) = means.keys() - {by}
    tail = (f"{share * 100:g}%: {n:,}" for share, n in result.quantiles.items() if share > 0.5)
    wins = (f"{seat}: {n / result.finished:.2%}" for seat, n in enumerate(result.wins, 1))
    return {
        "Mean": f"{result.mean:,.2f} {by}{error}, {means[other]:,.2f} {other}",
        "Spread": None if deviation is None else f"standard deviation {deviation:,.2f} {by}",
        "Median": f"{result.median:,} {by}",
        "Quantiles": "  ".join(tail) or None,
        "Wins by seat": "  ".join(wins),
        "Shortest": f"{render.length(result.shortest)}  {result.shortest.deal}",
        "Longest": f"{render.length(result.longest)}  {result.longest.deal}",
    }


def _tail(result: Distribution) -> dict[str, str | None]:
    facts: dict[str, str | None] = {}
    if fit := result.tail:
        facts["Tail"] = f"{fit.in_words(result.by)}, from {fit.start:,} on"
    if odds := result.record_odds:
        record = f"{odds.record:,} {result.by}"
        facts["Record"] = f"{record}; by that fit, a deal's odds are about {odds}"
    return facts


def _loops(result: Distribution) -> str:
    listed = len(result.infinite)
    some = "" if listed == result.loops else f" (the first {listed:,})"
    lines = [f"Endless deals{some}, in {counted(len(result.cycles), 'cycle')}:"]
    for cycle, games in result.cycles.items():
        lines += ["", f"Cycle {cycle}, entered by {counted(len(games), 'deal')}"]
        lines += [f"{render.outcome(game)}  {game.deal}" for game in games]
    if undecided := [game for game in result.infinite if game.is_undecided]:
        lines += ["", "Counted among the loops, without proof"]
        lines += [f"{render.outcome(game)}  {game.deal}" for game in undecided]
    return "\n".join(lines)


def _odds(odds: Odds) -> str:
    rows = [
        (
            "all penalty cards" if rank == ALL else f"{card_name(rank)}s",
            *holding,
            f"{holding.chance:6.1%}",
        )
        for rank, holdings in odds.items()
        for holding in holdings
    ]
    table = render.table(("Of the", "Held", "Games", "Wins", "Chance"), rows)
    return f"Player 1's chance of winning, by the cards dealt to them:\n{table}"


def _histogram(result: Distribution) -> str:
    """The longest hundredth of the games share the last row."""
    end = result.quantile(0.99) or 0
    width = bin_width(end - min(result.histogram) + 1, _BINS)
    rows: dict[str, int] = {}
    for start, games in binned(result, width).items():
        label = f"{start:,}" if width == 1 else f"{start:,}-{start + width - 1:,}"
        if start > end:
            label = f"{(end // width + 1) * width:,}+"
        rows[label] = rows.get(label, 0) + games
    title = result.by.capitalize()
    most, left = max(rows.values()), max(map(len, [title, *rows]))
    lines = [
        f"{label:>{left}}  {games / result.finished:6.1%}  {_bar(games / most)}".rstrip()
        for label, games in rows.items()
    ]
    return "\n".join([f"{title:>{left}}   Games", *lines])


def _bar(share: float) -> str:
    try:
        _EIGHTHS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return "#" * round(share * _BAR)
    whole, part = divmod(round(share * _BAR * 8), 8)
    return _EIGHTHS[8] * whole + _EIGHTHS[part]


def how_to_repeat(last: Distribution, varied: str | None) -> str:
    row = f"--{varied} {last.players if varied == 'players' else last.rules.deck} " * bool(varied)
    which = "the last row" if varied else "this"
    return f" To repeat {which}: {row}--seed {last.seed} --games {last.games}" * bool(last.games)


def show_range(results: list[Distribution], varied: str, independent: bool, as_json: bool) -> None:
    """Show a row for each result, led by what is `varied`: ``"players"`` or ``"deck"``."""
    if not as_json:
        click.echo(_compared(results, varied, independent))
        return
    studies = [result.to_json() for result in results]
    shared = {key: studies[0][key] for key in ("rules", "deck", "players", "seed", "by")}
    each = {varied: [study[varied] for study in studies], "studies": studies}
    render.print_json(shared | {"independent": independent} | each)


def _compared(results: Sequence[Distribution], varied: str, independent: bool) -> str:
    first = results[0]
    fixed = f"deck {first.rules.deck}" if varied == "players" else f"{first.players} players"
    facts = {"Rules": f"{first.rules}, {fixed}", "Seed": str(first.seed), "Lengths": first.by}
    columns = [varied, *_RANGE_COLUMNS, *["seed"] * independent]
    # A seed is text here, so that it has no commas and can be copied.
    cells = [range_row(result)._asdict() | {"seed": str(result.seed)} for result in results]
    header = [column.replace("_", " ").capitalize() for column in columns]
    table = render.table(header, [[row[column] for column in columns] for row in cells])
    odds = [
        f"{header[0]} {row[varied]}. {_odds(result.odds)}"
        for row, result in zip(cells, results, strict=True)
        if result.odds is not None
    ]
    return "\n\n".join([render.facts(facts), table, *odds])
