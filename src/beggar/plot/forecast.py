"""Who is likely to win and when, in letters that can be read across a room."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler  # type: ignore[attr-defined, unused-ignore]
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from beggar.errors import BeggarError
from beggar.formats.wording import counted
from beggar.plot.canvas import COLOURS, GREY, INK, check_kind, house_style, new_figure, setting
from beggar.plot.hands import legible
from beggar.results.forecast import (
    HALF,
    MOST,
    Forecast,
    chance_in_words,
    has_one_in_20,
    pace_in_words,
    time_within,
)

_MOST_BARS = 12
_INCHES = (12.8, 7.2)
"""This is the shape of a projector's picture."""
_POINTS = 22
_NAME_WIDTH = 12


def forecast_figure(result: Forecast, *, ax: Axes | Sequence[Axes] | None = None) -> Figure:
    """Draw each player's chance, and when the game will be over. `result` is from `forecast`.

    Given `ax`, it draws there, under your own Matplotlib settings: the chances on one `Axes`, or
    both graphs on a pair.
    """
    check_kind(result, Forecast, "forecast")
    if ax is None:
        return _for_the_wall(result)
    panels = list(np.ravel(np.array(ax, object)))
    if not (1 <= len(panels) <= 2 and all(isinstance(panel, Axes) for panel in panels)):
        raise BeggarError("ax is one Matplotlib Axes for the chances, or a pair for both graphs")
    _draw(result, panels)
    figure: Figure = panels[0].figure.figure  # the whole one, where the axes are in a part of it
    return figure


@house_style()
def _for_the_wall(result: Forecast) -> Figure:
    figure, _ = new_figure("", "")
    figure.clear()
    figure.set_size_inches(_INCHES)
    figure.set_layout_engine("constrained", w_pad=0.2, h_pad=0.15, wspace=0.04)
    look = {
        "font.size": _POINTS,
        "text.color": INK,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.titleweight": "bold",
        "axes.titlepad": 18,
        "axes.edgecolor": GREY,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 5,
        "lines.markersize": 16,
    }
    with style.context(look):
        panels = list(figure.subplots(1, 2))
        _draw(replace(result, names=_fitted(result.names)), panels)
    for panel in panels:  # Ticks are made when the figure is saved, under other settings.
        panel.tick_params(labelsize=_POINTS)
    detail = [
        counted(result.games, "game"),
        pace_in_words(result),
        "piles scooped" if result.scoop else "piles kept in order",
        setting(result.rules, seed=result.seed),
    ]
    figure.supxlabel(", ".join(detail), size=12, color=GREY, wrap=True)
    return figure


def _fitted(names: Sequence[str]) -> tuple[str, ...]:
    """Fit the names beside the bars."""
    are_few = len(names) <= _MOST_BARS / 2
    return tuple(textwrap.fill(name, _NAME_WIDTH) if are_few else name for name in legible(names))


def _draw(result: Forecast, panels: Sequence[Axes]) -> None:
    for panel, draw in zip(panels, (_chances, _minutes), strict=False):
        draw(panel, result)


def _chances(panel: Axes, result: Forecast) -> None:
    chances, seats = result.chances, range(len(result.names))
    likeliest = sorted(seats, key=lambda seat: (-chances[seat], not result.table.hands[seat].cards))
    shown = sorted(likeliest[:_MOST_BARS])
    rows = range(len(shown))
    colours = [f"C{seat}" for seat in shown]
    bars = panel.barh(rows, [chances[seat] for seat in shown], height=0.7, color=colours)
    labels = [chance_in_words(result, seat) for seat in shown]
    panel.bar_label(bars, labels, padding=6, weight="bold")
    # A $ in a name must not start a formula.
    panel.set_yticks(rows, [result.names[seat] for seat in shown], parse_math=False)
    panel.tick_params(axis="y", length=0)
    room = 1.15 + 0.09 * max(map(len, labels))
    panel.set(xticks=[], xlim=(0, (max(chances) or 1) * room), ylim=(len(shown) - 0.4, -0.6))
    panel.spines["bottom"].set_visible(False)
    panel.set_title("Who will win?")
    if len(shown) < len(seats):
        panel.set_xlabel(f"The likeliest {len(shown)} of {len(seats)}")


def _minutes(panel: Axes, result: Forecast) -> None:
    panel.set_title("When is it over?")
    if not result.finished:
        panel.set_axis_off()
        panel.text(0.5, 0.5, "No game ended", ha="center", transform=panel.transAxes)
        return
    to_minutes = result.pace / 60
    end = (result.quantile(0.99) or 1) * to_minutes * 1.1
    minutes = [0, *(cards * to_minutes for cards in result.histogram)]
    over = [0, *(games / result.finished for games in accumulate(result.histogram.values()))]
    (line,) = panel.step([*minutes, max(end, minutes[-1])], [*over, 1], where="post")
    for share, label in _marks(result).items():
        point = (result.quantile(share) or 0) * to_minutes, share
        panel.plot(*point, "o", color=line.get_color(), markeredgecolor="white")
        is_early = point[0] < end / 2
        place = (14, -10) if is_early else (-14, -10)
        if share == MOST:  # where the line is level
            place, is_early = (-10, -18), True
        side = "left" if is_early else "right"
        panel.annotate(label, point, place, textcoords="offset points", ha=side, va="top")
    panel.set(xlim=(0, end), ylim=(0, 1.03), xlabel="Minutes from now")
    panel.set_ylabel("Games over, of those that end" if result.loops else "Games over")
    panel.set_yticks([0, 0.5, 1], ["none", "half", "all"])
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))


def _marks(result: Forecast) -> dict[float, str]:
    half = counted(*time_within(result, HALF))
    marks = {HALF: f"over in\n{half}" if result.is_certain else f"half in\n{half}"}
    if has_one_in_20(result):
        marks[MOST] = f"19 of 20 in\n{counted(*time_within(result, MOST))}"
    return marks
