"""The look that all graphs share, and writing one to a file."""

import io
import os
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from beggar.errors import BeggarError
from beggar.files import check_output, get_path, write_file
from beggar.game.rules import PRESETS, Rules
from beggar.plot.colours import GREY, INK

_UNDATED = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def new_figure(
    title: str, subtitle: str, panels: int = 1, height: float = 4.6, **layout: Any
) -> tuple[Figure, list[Axes]]:
    """A headline, a line of detail, and panels one above another."""
    figure = Figure(figsize=(10, height), dpi=120, facecolor="white")
    figure.set_layout_engine("constrained", rect=(0.005, 0.005, 0.98, 1 - 0.72 / height))
    # Rules can have any name, and a $ in it must not start a formula.
    plain: dict[str, Any] = {"va": "top", "parse_math": False, "usetex": False}
    figure.text(0.012, 1 - 0.12 / height, title, size=15, weight="bold", color=INK, **plain)
    figure.text(0.012, 1 - 0.42 / height, subtitle, size=10, color=GREY, **plain)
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
    """Above the panel, where it can hide nothing."""
    layout = {"ncols": 9, "frameon": False, "borderaxespad": 0.1, "columnspacing": 1.4}
    panel.legend(loc="lower left", bbox_to_anchor=(0, 1), handlelength=1.4, **layout, **given)


def say_empty(panel: Axes, why: str) -> None:
    panel.set_axis_off()
    panel.text(0.5, 0.5, why, ha="center", size=13, color=GREY, transform=panel.transAxes)


def check_kind(given: object, kind: type, source: str) -> None:
    if not isinstance(given, kind):
        raise BeggarError(f"cannot use this {type(given).__name__}: give a result of {source}")


def setting(rules: Rules, players: int | None = None, seed: int | None = None) -> str:
    """What it takes to draw the same graph again."""
    preset = PRESETS.get(rules.name)
    parts = (
        f"{rules.name} rules",
        "" if preset and preset.deck == rules.deck else f"deck {rules.deck}",
        f"{players} players" if players else "",
        "" if seed is None else f"seed {seed}",
    )
    return ", ".join(filter(None, parts))


def save(figure: Figure, file: str | os.PathLike[str]) -> None:
    """Write `figure` to `file` as PNG, SVG or PDF, by its name: whole or not at all."""
    check_kind(figure, Figure, "game_figure, or any other Matplotlib figure")
    path = get_path(file)
    check_output(path, _UNDATED)
    suffix, content = path.suffix.lower(), io.BytesIO()
    figure.savefig(content, format=suffix[1:], dpi="figure", metadata=_UNDATED[suffix])
    write_file(path, content.getvalue())
