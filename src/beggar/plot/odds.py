"""Whether a good hand wins."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from beggar.errors import BeggarError
from beggar.formats.wording import card_name
from beggar.plot.canvas import (
    check_kind,
    deals_played,
    house_style,
    legend,
    new_figure,
    say_empty,
    setting,
)
from beggar.plot.colours import COLOURS, INK
from beggar.results.distribution import Distribution
from beggar.results.odds import ALL, Holding


@house_style()
def odds_figure(result: Distribution) -> Figure:
    """Draw player 1's chance of winning by the cards dealt. `result` needs `odds=True`."""
    check_kind(result, Distribution, "simulate or enumerate_deals")
    if result.odds is None:
        raise BeggarError("this result has no odds: measure it again with odds=True")
    sampled = result.seed is not None
    figure, (each, together) = new_figure(
        f"Player 1's chance of winning in {deals_played(result)}",
        setting(result.rules, result.players, result.seed) + "; bars are 95% intervals" * sampled,
        panels=2,
        height=7.6,
    )
    if not result.games:
        for panel in (each, together):
            say_empty(panel, "No game was played")
        return figure
    ranks = [rank for rank in result.odds if rank != ALL]
    for rank, colour in zip(ranks, COLOURS, strict=False):
        _draw(each, result.odds[rank], f"{card_name(rank).capitalize()}s", colour, sampled)
    _draw(together, result.odds[ALL], "All penalty cards together", INK, sampled)
    each.set_xlabel("Cards of that rank dealt to player 1")
    together.set_xlabel("Penalty cards dealt to player 1")
    for panel in (each, together):
        panel.set(ylim=(-0.02, 1.02), ylabel="Games won")
        panel.yaxis.set_major_locator(MultipleLocator(0.25))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        if panel.lines:
            legend(panel)
    return figure


def _draw(panel: Axes, holdings: Sequence[Holding], name: str, colour: str, sampled: bool) -> None:
    held = [holding.held for holding in holdings]
    chances = [holding.chance for holding in holdings]
    panel.plot(held, chances, "o-", color=colour, markersize=4, label=name)
    if sampled:
        lows, highs = zip(*(holding.interval for holding in holdings), strict=True)
        panel.vlines(held, lows, highs, color=colour, linewidth=1)
