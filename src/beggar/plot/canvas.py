"""The look that all graphs share, and writing one to a file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from beggar.errors import BeggarError
from beggar.files import check_output, get_path, write_file
from beggar.formats.wording import counted
from beggar.game.rules import Rules, get_rules
from beggar.plot.colours import GREY, INK
from beggar.results.distribution import Distribution

_UNDATED = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_HEADING_INCHES = {"title": 0.12, "subtitle": 0.42, "cards": 0.66}
"""Each line's top lies this far below the top of the figure."""
_BELOW_HEADING = 0.3


@contextmanager
def house_style() -> Iterator[None]:
    """Use Matplotlib's defaults, whatever the user has set, and the same names in every SVG.

    It decorates each function that draws, since a figure reads the settings as it is built.
    """
    with style.context(["default", {"svg.hashsalt": "beggar"}]):
        yield


class _Graph(Figure):
    def _repr_png_(self) -> bytes:
        """Give the image that a notebook shows, with no need for `%matplotlib inline`."""
        return _rendered(self, ".png")


def new_figure(
    title: str, subtitle: str, panels: int = 1, height: float = 4.6, cards: str = "", **layout: Any
) -> tuple[Figure, list[Axes]]:
    """Make a figure with a headline, a line of detail, any cards in fixed width, and panels."""
    figure = _Graph(figsize=(10, height), dpi=120, facecolor="white")
    heading = _HEADING_INCHES["cards" if cards else "subtitle"] + _BELOW_HEADING
    figure.set_layout_engine("constrained", rect=(0.005, 0.005, 0.98, 1 - heading / height))

    def write(line: str, text: str, **font: Any) -> None:
        # A strategy can have any name, and a $ in it must not start a formula.
        top = 1 - _HEADING_INCHES[line] / height
        figure.text(0.012, top, text, va="top", parse_math=False, **font)

    write("title", title, size=15, weight="bold", color=INK)
    write("subtitle", subtitle, size=10, color=GREY)
    write("cards", cards, size=10, color=INK, family="monospace")
    axes = list(figure.subplots(panels, squeeze=False, **layout)[:, 0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.spines[["left", "bottom"]].set_color(GREY)
        panel.grid(axis="y", color="#E6E6E6")
        panel.set_axisbelow(True)
        for axis in (panel.xaxis, panel.yaxis):
            ticks = MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            axis.set_major_locator(ticks)
            axis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
    return figure, axes


def legend(panel: Axes, **given: Any) -> None:
    """Put the legend above the panel, where it can hide nothing."""
    layout = {"ncols": 9, "frameon": False, "borderaxespad": 0.1, "columnspacing": 1.4}
    panel.legend(loc="lower left", bbox_to_anchor=(0, 1), handlelength=1.4, **layout, **given)


def say_empty(panel: Axes, why: str) -> None:
    panel.set_axis_off()
    panel.text(0.5, 0.5, why, ha="center", size=13, color=GREY, transform=panel.transAxes)


def check_kind(given: object, kind: type, source: str) -> None:
    if not isinstance(given, kind):
        raise BeggarError(f"cannot use this {type(given).__name__}: give a result of {source}")


def setting(rules: Rules, players: int | None = None, seed: int | None = None) -> str:
    """Say what it takes to draw the same graph again."""
    parts = (
        f"{rules} rules",
        "" if get_rules(str(rules)).deck == rules.deck else f"deck {rules.deck}",
        f"{players} players" if players else "",
        "" if seed is None else f"seed {seed}",
    )
    return ", ".join(filter(None, parts))


def deals_played(result: Distribution) -> str:
    return counted(result.games, "deal" if result.seed is None else "random deal")


def save(figure: Figure, file: str | os.PathLike[str]) -> None:
    """Write `figure` to `file` as PNG, SVG or PDF, by its name: whole or not at all."""
    check_kind(figure, Figure, "game_figure, or any other Matplotlib figure")
    path = get_path(file)
    check_output(path, _UNDATED)
    write_file(path, _rendered(figure, path.suffix.lower()))


@house_style()
def _rendered(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=suffix[1:], dpi="figure", metadata=_UNDATED[suffix])
    return content.getvalue()
