"""How a search got on."""

from matplotlib.figure import Figure

from beggar.formats.wording import counted
from beggar.plot.canvas import check_kind, legend, new_figure, say_empty, setting
from beggar.plot.colours import BLUE, ORANGE, RED
from beggar.results.graph_data import milestones
from beggar.results.search_result import SearchResult

_TIME_UNITS = {"Days": 86_400, "Hours": 3600, "Minutes": 60}


def search_figure(result: SearchResult) -> Figure:
    """The best so far beside the record, by generation or time. `result` is from `search`."""
    check_kind(result, SearchResult, "search")
    settings, endless = result.settings, result.settings.goal == "infinite"
    what = "Longest period" if endless else f"{settings.goal.capitalize()} game"
    unit = settings.by.removesuffix("s")
    points = [point for point in milestones(result) if point.best is not None]
    best = points[-1].best if points else None
    # The mean is far from the best, and on one scale would flatten it.
    with_means = any(point.mean for point in points)
    figure, (panel, *below) = new_figure(
        f"{what} found: {'none' if best is None else counted(best, unit)}"
        + (", the proven minimum" if result.proven else ""),
        f"{setting(settings.rules, settings.players, result.seed)}; "
        f"{settings.strategy} search of {counted(result.games, 'game')}",
        panels=1 + with_means,
        height=6 if with_means else 4.6,
        height_ratios=[2, 1][: 1 + with_means],
        sharex=True,
    )
    if best is None:
        say_empty(panel, "No cycle found" if endless else "No game finished")
        return figure

    places: list[float]
    if points[0].generation is not None:
        points = [point for point in points if point.generation is not None]
        places = [point.generation or 0 for point in points]
        name = "Generation"
    else:
        units = (unit for unit in _TIME_UNITS.items() if result.seconds >= 3 * unit[1])
        name, seconds = next(units, ("Seconds", 1))
        places = [point.seconds / seconds for point in points]
        panel.locator_params(axis="x", integer=False, min_n_ticks=2)
    figure.axes[-1].set_xlabel(name)
    bests = [point.best or 0 for point in points]
    gains = [at for at in range(len(bests)) if not at or bests[at] != bests[at - 1]]
    panel.step(places, bests, "o-", where="post", markevery=gains, ms=4, color=BLUE, label="Best")
    if record := result.record:
        label = f"Published record: {counted(record, unit)}"
        panel.axhline(record, color=RED, linestyle="--", label=label, zorder=1.9)
    panel.set(
        ylim=(0, max(*bests, record or 0) * 1.06),
        ylabel=settings.by.capitalize() + " in a period" * endless,
    )
    end = places[-1] or 1
    panel.set_xlim(-0.01 * end, 1.01 * end)
    legend(panel)
    for lower in below:
        means = [(at, point.mean) for at, point in zip(places, points, strict=True) if point.mean]
        generations, lengths = zip(*means, strict=True)
        lower.plot(generations, lengths, ".-", ms=2, color=ORANGE, label="Mean of each generation")
        lower.set(ylim=(0, max(lengths) * 1.06), ylabel=settings.by.capitalize())
        legend(lower)
    return figure
