"""How a search got on."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from beggar.errors import printable
from beggar.formats.wording import counted
from beggar.game.goals import length_of
from beggar.plot.canvas import (
    GREY,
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
from beggar.results.combined import CombinedRuns
from beggar.runs import Milestone
from beggar.searching.result import SearchResult, milestones

_TIME_UNITS = {"Days": 86_400, "Hours": 3600, "Minutes": 60}
_NAMED_RUNS = 5


@in_house_style
def search_figure(result: SearchResult, *, ax: Panels = None) -> Figure:
    """Draw the best so far beside the record, by generation or time. `result` is from `search`.

    `ax` is an Axes for that, or two where the strategy has a mean for each generation.
    """
    check_kind(result, SearchResult, "search")
    quest, endless = result.quest, result.quest.goal.endless
    points = [point for point in milestones(result) if point.best is not None]
    generations = [point for point in points if point.generation is not None and not endless]
    # The mean is far from the best, and on one scale would flatten it.
    with_means = any(point.mean for point in generations)
    figure, (panel, *below) = new_figure(
        _title(result),
        f"{setting(quest.rules, quest.players, result.seed)}; "
        f"{printable(quest.strategy)} search of {counted(result.games, 'game')}",
        panels=1 + with_means,
        height=6 if with_means else 4.6,
        height_ratios=[2, 1][: 1 + with_means],
        sharex=True,
        ax=ax,
    )
    if not points:
        say_empty(panel, "No cycle found" if endless else "No game finished")
        return figure

    (colour,) = series_colours(1)
    if generations:
        for each_panel in below if below and ax is None else (panel, *below):
            each_panel.set_xlabel("Generation")
        _draw(
            panel, [(each.generation or 0, each.best or 0) for each in generations], colour, "Best"
        )
    else:
        unit = _time_axis(panel, result.seconds)
        course = [(point.seconds / unit, point.best or 0) for point in points]
        if endless:
            _draw(panel, course, GREY, "Any cycle")
            course = _bests(result, unit)
        _draw(panel, course, colour, "Best with an equal deal" if endless else "Best")
    _finish(panel, result)
    for lower in below:
        _draw_means(lower, generations, quest.by)
    return figure


@in_house_style
def store_figure(held: CombinedRuns) -> Figure:
    """Each run's best over its own time."""
    results, total = [SearchResult.of(run) for run in held.runs], held.total()
    if len(results) == 1:
        return search_figure(results[0])
    figure, [panel] = new_figure(
        _title(total),
        f"{setting(total.quest.rules, total.quest.players)}; "
        f"{len(results):,} runs of {counted(total.games, 'game')} in all",
    )
    if not total.best:
        say_empty(panel, "No deal found")
        return figure
    unit = _time_axis(panel, max(result.seconds for result in results))
    colours = series_colours(_NAMED_RUNS)
    for number, result in enumerate(results):
        named = number < _NAMED_RUNS
        colour, label = (colours[number], f"Run {number + 1}") if named else (GREY, None)
        _draw(panel, _bests(result, unit), colour, label)
    _finish(panel, total)
    return figure


def _title(result: SearchResult) -> str:
    quest, endless = result.quest, result.quest.goal.endless
    what = "Longest period of a deal" if endless else f"{quest.goal.capitalize()} game"
    best = result.best and counted(length_of(result.best, quest.by), _unit(result))
    return f"{what} found: {best or 'none'}" + (", the proven minimum" if result.proven else "")


def _unit(result: SearchResult) -> str:
    return result.quest.by.removesuffix("s")


def _time_axis(panel: Axes, longest: float) -> int:
    """Label the axis, and give the seconds in its unit."""
    fitting = ((name, unit) for name, unit in _TIME_UNITS.items() if longest >= 3 * unit)
    name, unit = next(fitting, ("Seconds", 1))
    panel.set_xlabel(name)
    panel.locator_params(axis="x", integer=False, min_n_ticks=2)
    return unit


def _bests(result: SearchResult, unit: int) -> list[tuple[float, int]]:
    """Carried on to where the search stopped."""
    course = [(best.seconds / unit, best.length) for best in result.bests]
    return course + [(result.seconds / unit, length) for _, length in course[-1:]]


def _draw(panel: Axes, course: Sequence[tuple[float, int]], colour: str, label: str | None) -> None:
    if course:
        places, bests = zip(*course, strict=True)
        gains = [at for at in range(len(bests)) if not at or bests[at] != bests[at - 1]]
        panel.step(places, bests, ".-", where="post", markevery=gains, color=colour, label=label)


def _finish(panel: Axes, result: SearchResult) -> None:
    """Add the record, the limits and the legend."""
    end, top = panel.dataLim.xmax or 1, panel.dataLim.ymax
    if record := result.record:
        label = f"Published record: {counted(record, _unit(result))}"
        panel.axhline(record, color=ink(), linestyle="--", label=label, zorder=1.9)
    in_period = " in a period" if result.quest.goal.endless else ""
    panel.set(
        xlim=(-0.01 * end, 1.01 * end),
        ylim=(0, max(top, record or 0) * 1.06),
        ylabel=result.quest.by.capitalize() + in_period,
    )
    legend(panel)


def _draw_means(panel: Axes, generations: Sequence[Milestone], by: str) -> None:
    means = [(point.generation, point.mean) for point in generations if point.mean]
    places, lengths = zip(*means, strict=True)
    panel.plot(
        places, lengths, ".-", ms=2, color=series_colours(2)[1], label="Mean of each generation"
    )
    panel.set(ylim=(0, max(lengths) * 1.06), ylabel=by.capitalize())
    legend(panel)
