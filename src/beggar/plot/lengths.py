"""How long many games last."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from beggar.formats.wording import counted, one_in
from beggar.plot.canvas import (
    check_kind,
    deals_played,
    house_style,
    legend,
    new_figure,
    say_empty,
    setting,
)
from beggar.plot.colours import BLUE, INK, ORANGE, RED
from beggar.results.distribution import Distribution
from beggar.results.graph_data import at_least, bin_width, binned


@house_style()
def distribution_figure(result: Distribution) -> Figure:
    """Draw the histogram and tail of `result`, which is from `simulate` or `enumerate_deals`."""
    check_kind(result, Distribution, "simulate or enumerate_deals")
    title = f"Game length in {deals_played(result)}"
    detail = setting(result.rules, result.players, result.seed)
    if result.loops:
        detail += f"; not shown: {counted(result.loops, 'endless game')}"
    if not result.histogram:
        figure, (panel,) = new_figure(title, detail)
        say_empty(panel, "No game finished")
        return figure
    figure, (body, tail) = new_figure(title, detail, panels=2, height=7.6)
    _histogram(body, result)
    _tail(tail, result)
    return figure


def _histogram(panel: Axes, result: Distribution) -> None:
    shortest, longest = min(result.histogram), max(result.histogram)
    end = result.quantile(0.999) or longest
    width = bin_width(end - shortest + 1, min(160, max(12, 2 * int(result.finished**0.5))))
    bins = binned(result, width)
    edges = [start - 0.5 for start in (*bins, max(bins) + width)]
    label = f"Shortest {shortest:,}, longest {longest:,}"
    panel.stairs(list(bins.values()), edges, fill=True, color=BLUE, label=label)
    panel.axvline(result.median or 0, color=INK, linestyle=":", label=f"Median {result.median:,}")
    panel.axvline(result.mean or 0, color=ORANGE, label=f"Mean {result.mean:,.1f}")
    panel.set(xlim=(0, (end + width) * 1.02), xlabel=f"{result.by.capitalize()} played")
    panel.set_ylabel("Games" if width == 1 else f"Games, in bins of {width:,} {result.by}")
    legend(panel)


def _tail(panel: Axes, result: Distribution) -> None:
    shares, fit, odds = at_least(result), result.tail, result.record_odds
    end = max(max(shares), odds.record if odds else 0)
    steps = [0, *shares], [max(shares.values()), *shares.values()]
    panel.step(*steps, where="pre", color=BLUE, linewidth=2.5, label="Measured")
    least = min(shares.values())
    if fit:
        label = f"Fit: {fit.in_words(result.by)}"
        panel.plot([fit.start, end], [fit.share, fit.chance(end)], "--", color=ORANGE, label=label)
    if odds:
        least = min(least, odds.chance)
        label = f"Record of {odds.record:,} {result.by}: about {odds}"
        panel.plot(odds.record, odds.chance, "*", color=RED, markersize=14, label=label)
    panel.set(yscale="log", xlim=(0, end * 1.03), ylim=(least / 10, 2))
    panel.set(
        xlabel=f"{result.by.capitalize()} played", ylabel="Games that last at least this long"
    )
    panel.yaxis.set_major_formatter(FuncFormatter(_share_label))
    panel.yaxis.set_minor_locator(NullLocator())
    legend(panel)


def _share_label(share: float, _: int) -> str:
    if share >= 1:
        return "all"
    return f"1 in {1 / share:,.0f}" if share > 5e-5 else one_in(share)
