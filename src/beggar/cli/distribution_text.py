"""A distribution as text."""

import sys
from collections.abc import Sequence
from typing import Any

from beggar.cli import render
from beggar.results.distribution import Distribution
from beggar.results.graph_data import PLAYERS_COLUMNS, bin_width, binned, players_rows, record_odds

_BINS, _BAR = 12, 48
_EIGHTHS = " ▏▎▍▌▋▊▉█"


def to_json(result: Distribution) -> dict[str, Any]:
    odds = record_odds(result)
    return result.to_json() | {"record_odds": odds._asdict() if odds else None}


def describe(result: Distribution, histogram: bool = False) -> str:
    rules = result.rules
    facts = {
        "Rules": f"{rules.name}, {result.players} players, deck {rules.deck}",
        "Seed": None if result.seed is None else str(result.seed),
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
        "Loops": f"{result.loops:,}",
    }
    if result.shortest and result.longest:
        error = f" (standard error {result.standard_error:.2g})" if result.standard_error else ""
        tail = (f"{share * 100:g}%: {n:,}" for share, n in result.quantiles.items() if share > 0.5)
        wins = (f"{seat}: {n / result.finished:.2%}" for seat, n in enumerate(result.wins, 1))
        facts |= {
            "Mean": f"{result.mean:,.2f} cards{error}, {result.mean_tricks:,.2f} tricks",
            "Median": f"{result.median:,} cards",
            "Quantiles": "  ".join(tail) or None,
            "Wins by seat": "  ".join(wins),
            "Shortest": f"{result.shortest.deal}  {render.length(result.shortest)}",
            "Longest": f"{result.longest.deal}  {render.length(result.longest)}",
        }
    if fit := result.tail:
        facts["Tail"] = f"e times rarer every {fit.decay:,.1f} cards, from {fit.start:,} on"
    if odds := record_odds(result):
        facts["Record"] = f"{odds.record:,} cards; by that fit, a deal's odds are about {odds}"
    lines = [render.facts(facts)]
    if histogram and result.histogram:
        lines += ["", _histogram(result)]
    if result.infinite:
        some = (
            "" if len(result.infinite) == result.loops else f" (the first {len(result.infinite):,})"
        )
        lines += ["", f"Endless deals{some}:"]
        lines += [f"{game.deal}  {render.outcome(game)}" for game in result.infinite]
    return "\n".join(lines)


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
    most, left = max(rows.values()), max(map(len, ["Cards", *rows]))
    lines = [
        f"{label:>{left}}  {games / result.finished:6.1%}  {_bar(games / most)}".rstrip()
        for label, games in rows.items()
    ]
    return "\n".join([f"{'Cards':>{left}}   Games", *lines])


def _bar(share: float) -> str:
    try:
        _EIGHTHS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return "#" * round(share * _BAR)
    whole, part = divmod(round(share * _BAR * 8), 8)
    return _EIGHTHS[8] * whole + _EIGHTHS[part]


def compare(results: Sequence[Distribution]) -> str:
    """A row for each number of players."""
    rules, seed = results[0].rules, results[0].seed
    facts = render.facts({"Rules": f"{rules.name}, deck {rules.deck}", "Seed": str(seed)})
    table = render.table([title.capitalize() for title in PLAYERS_COLUMNS], players_rows(results))
    return f"{facts}\n\n{table}"
