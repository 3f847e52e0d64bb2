"""The colours of the graphs."""

from itertools import cycle, islice
from typing import Any

from matplotlib import rcParams

from beggar.results.player_colours import PLAYER_COLOURS

COLOURS = PLAYER_COLOURS
INK, GREY = "#333333", "#666666"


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
