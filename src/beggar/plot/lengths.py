"""How long many games last."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter

from beggar.formats.wording import counted, one_in
from beggar.plot.canvas import (
    Panels,
    in_house_style,
    ink,
    legend,
    new_figure,
    say_empty,
    series_colours,
    series_styles,
    setting,
)
from beggar.plot.captions import (
    check_alike,
    deals_played,
    facts_of,
    sample_of,
    samples_in_words,
    shared_and_own,
)
from beggar.results.distribution import Distribution, at_least, bin_width, binned

_BANDS = "; bands are 95% intervals"


@in_house_style
def distribution_figure(
    result: Distribution | Sequence[Distribution], *, ax: Panels = None
) -> Figure:
    """Draw the histogram and tail of `result`, which is from `simulate` or `enumerate_deals`.

    Of a list of results, each has a line. `ax` is an Axes for the histogram, or two.
    """
    results = [result] if isinstance(result, Distribution) else result
    check_alike(results)
    title, detail, labels = _words(results)
    figure, panels = new_figure(title, detail, panels=2, height=7.6, ax=ax)
    shown = [(one, label) for one, label in zip(results, labels, strict=True) if one.histogram]
    if not shown:
        for panel in panels:
            say_empty(panel, "No game finished")
        return figure
    body, *tails = panels
    if len(results) == 1:
        _histogram(body, results[0])
        for tail in tails:
            _fitted_tail(tail, results[0])
    else:
        _histograms(body, shown)
        for tail in tails:
            _tails(tail, shown)
    for panel in panels:
        panel.set_xlabel(f"{results[0].by.capitalize()} played")
    for panel in panels if len(results) == 1 else [body]:
        legend(panel)
    return figure


def _words(results: Sequence[Distribution]) -> tuple[str, str, list[str]]:
    """Give the title, the line of detail, and a label for each result."""
    first, loops = results[0], sum(result.loops for result in results)
    notes = f"; not shown: {counted(loops, 'endless game')}" if loops else ""
    notes += _BANDS * any(result.is_sample for result in results)
    if len(results) == 1:
        detail = setting(first.rules, first.players, first.seed)
        return f"Game length in {deals_played(first)}", detail + notes, [""]
    shared, labels = shared_and_own(list(map(facts_of, results)))
    if len(set(labels)) < len(labels):
        samples = zip(labels, map(sample_of, results), strict=True)
        labels = [", ".join(filter(None, each)) for each in samples]
    return "Game lengths compared", ", ".join([*shared, samples_in_words(results)]) + notes, labels


def _bins(panel: Axes, results: Sequence[Distribution], most: int) -> int:
    """Show the lengths within which nearly all games end, and give the width of a bin."""
    end = max(result.quantile(0.999) or 0 for result in results)
    shortest = min(min(result.histogram) for result in results)
    games = min(result.finished for result in results)
    width = bin_width(end - shortest + 1, min(most, max(12, 2 * int(games**0.5))))
    panel.set_xlim(0, (end + width) * 1.02)
    return width


def _edges(bins: dict[int, int], width: int) -> list[float]:
    return [start - 0.5 for start in (*bins, max(bins) + width)]


def _histogram(panel: Axes, result: Distribution) -> None:
    width = _bins(panel, [result], most=160)
    bins, (bars, mean) = binned(result, width), series_colours(2)
    label = f"Shortest {min(result.histogram):,}, longest {max(result.histogram):,}"
    panel.stairs(list(bins.values()), _edges(bins, width), fill=True, color=bars, label=label)
    panel.axvline(result.median or 0, color=ink(), linestyle=":", label=f"Median {result.median:,}")
    panel.axvline(result.mean or 0, color=mean, label=f"Mean {result.mean:,.1f}")
    panel.set_ylabel("Games" if width == 1 else f"Games, in bins\nof {width:,} {result.by}")


def _histograms(panel: Axes, shown: Sequence[tuple[Distribution, str]]) -> None:
    """Draw shares, since the results may be of different numbers of games."""
    width = _bins(panel, [result for result, _ in shown], most=80)
    for (result, label), style in zip(shown, series_styles(len(shown)), strict=True):
        bins = binned(result, width)
        shares = [0, *(games / result.games for games in bins.values()), 0]
        edges = _edges(bins, width)
        panel.step([edges[0], *edges], shares, where="post", label=label, **style)
    panel.set_ylim(bottom=0)
    panel.set_ylabel(f"Share of all games,\nin bins of {counted(width, shown[0][0].by[:-1])}")
    panel.locator_params(axis="y", integer=False, min_n_ticks=2)
    panel.yaxis.set_major_formatter(PercentFormatter(1))


def _measured_tail(panel: Axes, result: Distribution, label: str, **style: Any) -> float:
    """Draw the share of games that end at each length or later, and give the least."""
    by_length = at_least(result)
    lengths = [0, *by_length]
    shares, lows, highs = zip(by_length[lengths[1]], *by_length.values(), strict=True)
    panel.step(lengths, shares, where="pre", label=label, **style)
    if result.is_sample:
        panel.fill_between(lengths, lows, highs, step="pre", color=style["color"], alpha=0.2, lw=0)
    return float(shares[-1])


def _tails(panel: Axes, shown: Sequence[tuple[Distribution, str]]) -> None:
    styled = zip(shown, series_styles(len(shown)), strict=True)
    least = min(_measured_tail(panel, result, label, **style) for (result, label), style in styled)
    _tail_axes(panel, max(max(result.histogram) for result, _ in shown), least)


def _fitted_tail(panel: Axes, result: Distribution) -> None:
    fit, odds = result.tail, result.record_odds
    measured, fitted, record = series_colours(3)
    end = max(max(result.histogram), odds.record if odds else 0)
    least = _measured_tail(panel, result, "Measured", color=measured)
    if fit:
        label = f"Fit: {fit.in_words(result.by)}"
        panel.plot([fit.start, end], [fit.share, fit.chance(end)], "--", color=fitted, label=label)
        if bounds := result.tail_interval:
            lows, highs = ([each.share, each.chance(end)] for each in bounds)
            panel.fill_between([fit.start, end], lows, highs, color=fitted, alpha=0.2, lw=0)
    if odds:
        least = min(least, odds.chance)
        label = f"Record of {odds.record:,} {result.by}: about {odds}"
        panel.plot(odds.record, odds.chance, "D", color=record, label=label)
    _tail_axes(panel, end, least)


def _tail_axes(panel: Axes, end: int, least: float) -> None:
    panel.set(yscale="log", xlim=(0, end * 1.03), ylim=(least / 10, 2))
    panel.set_ylabel("Share of all games that\nend this late or later")
    panel.yaxis.set_major_formatter(FuncFormatter(_share_label))
    panel.yaxis.set_minor_locator(NullLocator())


def _share_label(share: float, _: int) -> str:
    if share >= 1:
        return "all"
    return f"1 in {1 / share:,.0f}" if share > 5e-5 else one_in(share)
