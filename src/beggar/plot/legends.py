"""Legends that fit their panel, however narrow, and hide nothing."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend

LETTER_WIDTH = 0.56
"""A letter is about this wide, as a share of the font's size."""
_HANDLE_LETTERS = 5


def legend_above(panel: Axes, inches: float, points: float) -> None:
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.1}
    _fitted(panel, inches, points, frameon=False, columnspacing=1.4, **place)


def legend_inside(panel: Axes) -> None:
    """Make room at the top of a caller's panel, since a title or a neighbour may be above it."""
    box, dpi = panel.get_window_extent(), panel.figure.dpi
    points = FontProperties(size=rcParams["legend.fontsize"]).get_size_in_points()
    legend = _fitted(panel, 0.92 * box.width / dpi, points, loc="upper left", columnspacing=1)
    legend.set_in_layout(False)
    taken = min(legend.get_window_extent().height / box.height + 0.04, 0.6)
    bottom, top = panel.get_ylim()
    scale = panel.yaxis.get_transform()
    low, high = scale.transform([bottom, top])
    ticks = [tick for tick in panel.get_yticks() if bottom <= tick <= top]
    panel.set_ylim(bottom, scale.inverted().transform([low + (high - low) / (1 - taken)])[0])
    panel.set_yticks(ticks[:: 1 + (taken > 0.3 and len(ticks) > 4)])


def _fitted(panel: Axes, inches: float, points: float, **look: Any) -> Legend:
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
        _write(legend, texts)
        if legend.get_window_extent().width <= inches * panel.figure.dpi:
            break
    return legend


def _write(legend: Legend, texts: Sequence[str]) -> None:
    """Keep a name as text, which neither Matplotlib nor LaTeX takes for a formula."""
    for label, text in zip(legend.get_texts(), texts, strict=True):
        label.set(text=text, parse_math=False)
        if re.search(r"[^A-Za-z0-9\s,.:=-]", text):
            label.set_usetex(False)
