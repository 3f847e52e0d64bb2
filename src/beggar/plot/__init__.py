"""Graphs. Each function returns a Matplotlib figure that pyplot knows nothing of."""

from beggar.plot import loading  # noqa: F401  (before anything else imports Matplotlib)
from beggar.plot.canvas import save
from beggar.plot.forecast import forecast_figure
from beggar.plot.hands import game_figure
from beggar.plot.lengths import distribution_figure
from beggar.plot.odds import odds_figure
from beggar.plot.progress import search_figure
from beggar.plot.ranges import decks_figure, players_figure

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
