"""The look that all graphs share, with its colours and legends, and writing one to a file."""

import io
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import wraps
from itertools import cycle, islice
from typing import Any, ParamSpec, TypeAlias

import numpy as np
from matplotlib import cycler, rc_context, rcParams, style  # type: ignore[attr-defined, unused-ignore]
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from beggar.errors import BeggarError
from beggar.files import check_output, get_path, write_file
from beggar.formats.wording import rules_in_words
from beggar.game.rules import Rules
from beggar.results.player_colours import PLAYER_COLOURS

COLOURS = PLAYER_COLOURS
INK, GREY = "#333333", "#666666"
_UNDATED = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_IN_FILES: Any = {"svg.hashsalt": "beggar", "pdf.fonttype": 42, "ps.fonttype": 42}
"""Every SVG has the same names in it, and no font is of Type 3, which journals refuse."""
_NARROW_INCHES = 6
_MARGIN, _Y_AXIS = 0.12, 1.2
"""These inches are left round the heading, and for the label and numbers beside a panel."""
_WIDE_LETTER = 0.64
LETTER_WIDTH = 0.56
"""A letter is about this wide, as a share of the font's size."""
_HANDLE_LETTERS = 5


def series_colours(count: int) -> list[str]:
    """Give colours from the settings in force, which are ours unless the caller gave the Axes."""
    colours = rcParams["axes.prop_cycle"].by_key().get("color") or [ink()]
    return list(islice(cycle(colours), count))


def series_styles(count: int) -> list[dict[str, Any]]:
    """Give each line a colour and a dash, so that lines stay apart in black and white too."""
    dashes = ("-", "--", ":", "-.", "-")  # of five, so that a pair is slow to come round again
    pairs = zip(series_colours(count), cycle(dashes))
    return [{"color": colour, "linestyle": dash} for colour, dash in pairs]


def ink() -> str:
    colour: str = rcParams["text.color"]
    return colour


Panels: TypeAlias = Axes | Sequence[Axes] | NDArray[Any] | None
"""A caller may give one Axes for a figure's main panel, or one for each panel."""
Arguments = ParamSpec("Arguments")


@contextmanager
def house_style() -> Iterator[None]:
    """Use Matplotlib's defaults, whatever the user has set."""
    with style.context(["default", _IN_FILES, {"axes.prop_cycle": cycler(color=COLOURS)}]):
        yield


def in_house_style(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """A figure reads the settings as it is built. They are the caller's only if `ax` is too."""

    @wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with house_style() if kwargs.get("ax") is None else nullcontext():
            return draw(*args, **kwargs)

    return styled


class _Graph(Figure):
    """This figure of ours sets its heading and legends afresh whenever its size changes."""

    heading: Sequence[tuple[Text, str]] = ()

    @property
    def points(self) -> int:
        return 8 if self.get_figwidth() < _NARROW_INCHES else 10

    def set_size_inches(self, *args: Any, **kwargs: Any) -> None:
        points = self.points
        super().set_size_inches(*args, **kwargs)
        with house_style():
            self.fit_heading()
            for panel in self.axes:
                if self.points != points:
                    panel.tick_params(labelsize=self.points)
                    for text in (panel.xaxis.label, panel.yaxis.label, *panel.texts):
                        text.set_fontsize(self.points)
                if panel.get_legend():
                    legend(panel)

    def fit_heading(self) -> None:
        (width, height), top = self.get_size_inches(), _MARGIN
        for text, words in self.heading:
            points = self.points * (1.4 if text.get_fontweight() == "bold" else 1)
            letters = max(int((width - 2 * _MARGIN) * 72 / (points * _WIDE_LETTER)), 1)
            lines = textwrap.wrap(words, letters, break_on_hyphens=False)
            text.set(
                text="\n".join(lines), size=points, position=(_MARGIN / width, 1 - top / height)
            )
            top += (1.25 * len(lines) + 0.4) * points / 72
        self.set_layout_engine("constrained", rect=(0.005, 0.005, 0.98, max(1 - top / height, 0.1)))

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with house_style():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        """Give the image that a notebook shows, with no need for `%matplotlib inline`."""
        return _rendered(self, ".png")


def new_figure(
    title: str,
    subtitle: str,
    panels: int = 1,
    height: float = 4.6,
    cards: str = "",
    ax: Panels = None,
    **layout: Any,
) -> tuple[Figure, list[Axes]]:
    """Make a figure with a headline, a line of detail, any cards in fixed width, and panels.

    Given `ax`, give that and its figure instead. They get no heading, as a paper has captions.
    """
    if ax is None:
        figure = _headed(title, subtitle, cards, height)
        axes = list(figure.subplots(panels, squeeze=False, **layout)[:, 0])
        for panel in axes:
            panel.spines[["top", "right"]].set_visible(False)
            panel.spines[["left", "bottom"]].set_color(GREY)
            panel.grid(axis="y", color="#E6E6E6")
            panel.set_axisbelow(True)
    else:
        axes = _given(ax, panels)
        figure = axes[0].figure.figure  # the whole one, where the Axes is in a subfigure
    for panel in axes:
        for axis in (panel.xaxis, panel.yaxis):
            ticks = MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            axis.set_major_locator(ticks)
            axis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
    return figure, axes


def _headed(title: str, subtitle: str, cards: str, height: float) -> Figure:
    figure = _Graph(figsize=(10, height), dpi=120, facecolor="white")
    lines: list[tuple[str, dict[str, Any]]] = [
        (title, {"weight": "bold", "color": INK}),
        (subtitle, {"color": GREY}),
        (cards, {"family": "monospace", "color": INK}),
    ]
    # A player or a strategy can have any name, and a $ in it must not start a formula.
    figure.heading = [
        (figure.text(0, 0, "", va="top", parse_math=False, **font), words)
        for words, font in lines
        if words
    ]
    figure.fit_heading()
    return figure


def _given(ax: Panels, panels: int) -> list[Axes]:
    axes = list(np.ravel(np.array(ax, object)))
    if len(axes) not in (1, panels) or not all(isinstance(each, Axes) for each in axes):
        each = f", or {panels}, one for each panel" if panels > 1 else ""
        raise BeggarError(f"this figure cannot use that ax: give one Matplotlib Axes{each}")
    return axes


def legend(panel: Axes) -> None:
    """Name what a panel shows. Call this last, once its limits are set."""
    if not panel.has_data():
        return
    if isinstance(figure := panel.figure, _Graph):
        _legend_above(panel, figure.get_figwidth() - _Y_AXIS * figure.points / 10, figure.points)
    else:
        _legend_inside(panel)


def say_empty(panel: Axes, why: str) -> None:
    panel.set_axis_off()
    panel.text(0.5, 0.5, why, ha="center", transform=panel.transAxes)


def check_kind(given: object, kind: type, source: str) -> None:
    if not isinstance(given, kind):
        raise BeggarError(f"cannot use this {type(given).__name__}: give a result of {source}")


def setting(rules: Rules, players: int | None = None, seed: int | None = None) -> str:
    """Say what it takes to draw the same graph again."""
    parts = (
        rules_in_words(rules),
        f"{players} players" if players else "",
        "" if seed is None else f"seed {seed}",
    )
    return ", ".join(filter(None, parts))


def save(figure: Figure, file: str | os.PathLike[str]) -> None:
    """Write `figure` to `file` as PNG, SVG or PDF, by its name: whole or not at all."""
    check_kind(figure, Figure, "game_figure, or any other Matplotlib figure")
    path = get_path(file)
    check_output(path, _UNDATED)
    write_file(path, _rendered(figure, path.suffix.lower()))


def _rendered(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    with rc_context(_IN_FILES):
        figure.savefig(content, format=suffix[1:], metadata=_UNDATED[suffix])
    return content.getvalue()


def _legend_above(panel: Axes, inches: float, points: float) -> None:
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.1}
    _fitted_legend(panel, inches, points, frameon=False, columnspacing=1.4, **place)


def _legend_inside(panel: Axes) -> None:
    """Make room at the top of a caller's panel, since a title or a neighbour may be above it."""
    box, dpi = panel.get_window_extent(), panel.figure.dpi
    points = FontProperties(size=rcParams["legend.fontsize"]).get_size_in_points()
    legend = _fitted_legend(
        panel, 0.92 * box.width / dpi, points, loc="upper left", columnspacing=1
    )
    legend.set_in_layout(False)
    taken = min(legend.get_window_extent().height / box.height + 0.04, 0.6)
    bottom, top = panel.get_ylim()
    scale = panel.yaxis.get_transform()
    low, high = scale.transform([bottom, top])
    ticks = [tick for tick in panel.get_yticks() if bottom <= tick <= top]
    panel.set_ylim(bottom, scale.inverted().transform([low + (high - low) / (1 - taken)])[0])
    panel.set_yticks(ticks[:: 1 + (taken > 0.3 and len(ticks) > 4)])


def _fitted_legend(panel: Axes, inches: float, points: float, **look: Any) -> Legend:
    """Use as many columns as there is room for."""
    # Matplotlib passes over a label that starts with an underscore, as a player's name may.
    named = [line for line in panel.lines if line.get_gid()]
    handles, labels = panel.get_legend_handles_labels()
    entries = {line: line.get_label() for line in named} | dict(zip(handles, labels, strict=True))
    letters = max(int(inches * 72 / (points * LETTER_WIDTH)) - _HANDLE_LETTERS, 8)
    texts = [textwrap.fill(str(text), letters, break_on_hyphens=False) for text in entries.values()]
    for columns in range(min(len(texts), 9), 0, -1):
        legend = panel.legend(
            list(entries),
            ["-"] * len(texts),
            ncols=columns,
            fontsize=points,
            handlelength=1.6,
            **look,
        )
        _write_legend(legend, texts)
        if legend.get_window_extent().width <= inches * panel.figure.dpi:
            break
    return legend


def _write_legend(legend: Legend, texts: Sequence[str]) -> None:
    """Keep a name as text, which neither Matplotlib nor LaTeX takes for a formula."""
    for label, text in zip(legend.get_texts(), texts, strict=True):
        label.set(text=text, parse_math=False)
        if re.search(r"[^A-Za-z0-9\s,.:=-]", text):
            label.set_usetex(False)
