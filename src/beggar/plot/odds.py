"""Whether a good hand wins."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from beggar.errors import BeggarError
from beggar.formats.wording import card_name
from beggar.plot.canvas import (
    Panels,
    check_kind,
    in_house_style,
    ink,
    legend,
    new_figure,
    say_empty,
    series_colours,
    setting,
)
from beggar.plot.captions import deals_played
from beggar.results.distribution import Distribution
from beggar.results.shares import ALL, Holding


@in_house_style
def odds_figure(result: Distribution, *, ax: Panels = None) -> Figure:
    """Draw player 1's chance of winning by the cards dealt. `result` needs `odds=True`.

    `ax` is an Axes for the ranks, or two with the second for all penalty cards together.
    """
    check_kind(result, Distribution, "simulate or enumerate_deals")
    if result.odds is None:
        raise BeggarError("this result has no odds: measure it again with odds=True")
    sampled = result.is_sample
    figure, panels = new_figure(
        f"Player 1's chance of winning in {deals_played(result)}",
        setting(result.rules, result.players, result.seed) + "; bars are 95% intervals" * sampled,
        panels=2,
        height=7.6,
        ax=ax,
    )
    if not result.games:
        for panel in panels:
            say_empty(panel, "No game was played")
        return figure
    ranks = [rank for rank in result.odds if rank != ALL]
    each, *below = panels
    for rank, colour in zip(ranks, series_colours(len(ranks)), strict=True):
        _draw(each, result.odds[rank], f"{card_name(rank).capitalize()}s", colour, sampled)
    each.set_xlabel("Player 1's cards of that rank")
    for together in below:
        _draw(together, result.odds[ALL], "All penalty cards together", ink(), sampled)
        together.set_xlabel("Penalty cards dealt to player 1")
    for panel in panels:
        panel.set(ylim=(-0.02, 1.02), ylabel="Wins, of all games\nwith that holding")
        panel.yaxis.set_major_locator(MultipleLocator(0.25))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        legend(panel)
    return figure


def _draw(panel: Axes, holdings: Sequence[Holding], name: str, colour: str, sampled: bool) -> None:
    held = [holding.held for holding in holdings]
    chances = [holding.chance for holding in holdings]
    panel.plot(held, chances, ".-", color=colour, label=name)
    if sampled:
        _, lows, highs = zip(*(holding.share for holding in holdings), strict=True)
        panel.vlines(held, lows, highs, color=colour)
