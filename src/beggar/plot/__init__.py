"""Graphs. Each function returns a Matplotlib figure that pyplot knows nothing of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from beggar.game.engine import Game
from beggar.plot import loading  # noqa: F401  (before anything else imports Matplotlib)
from beggar.plot.canvas import save
from beggar.plot.forecast import forecast_figure
from beggar.plot.hands import game_figure
from beggar.plot.lengths import distribution_figure
from beggar.plot.odds import odds_figure
from beggar.plot.progress import search_figure, store_figure
from beggar.plot.ranges import decks_figure, players_figure, register_figure
from beggar.results.combined import CombinedRuns
from beggar.results.distribution import Distribution
from beggar.results.forecast import Forecast
from beggar.results.register import Register
from beggar.searching.result import SearchResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = [
    "decks_figure",
    "distribution_figure",
    "forecast_figure",
    "game_figure",
    "odds_figure",
    "players_figure",
    "save",
    "search_figure",
]

Drawable = (
    Game | Distribution | list[Distribution] | SearchResult | CombinedRuns | Register | Forecast
)


def figure_of(result: Drawable, names: Sequence[str] = ()) -> Figure:
    """Give the figure that `--plot` draws for a result."""
    match result:
        case Game():
            return game_figure(result, names=names)
        case Forecast():
            return forecast_figure(result)
        case Distribution():
            return distribution_figure(result) if result.odds is None else odds_figure(result)
        case list():
            return _compared(result)
        case SearchResult():
            return search_figure(result)
        case CombinedRuns():
            return store_figure(result)
        case Register():
            return register_figure(result)


def _compared(results: list[Distribution]) -> Figure:
    """Draw against the deck or the players, if either varies under one set of rules."""
    first = [result for result in results if str(result.rules) == str(results[0].rules)]
    if len({result.rules.deck for result in first}) > 1:
        return decks_figure(results)
    if len({result.players for result in first}) > 1:
        return players_figure(results)
    return distribution_figure(results)
