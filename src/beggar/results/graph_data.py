"""Figures that graphs, tables and text share. Nothing here needs Matplotlib."""

from itertools import accumulate

from beggar.results.distribution import Distribution
from beggar.results.runs import Milestone
from beggar.results.search_result import SearchResult
from beggar.results.shares import Share


def at_least(result: Distribution) -> dict[int, Share]:
    """Give, for each length that came up, the share of all games that ended there or later."""
    before = accumulate(result.histogram.values(), initial=0)
    return {
        length: result.share(result.finished - shorter)
        for length, shorter in zip(result.histogram, before, strict=False)
    }


def bin_width(span: int, most: int) -> int:
    """Give the least round width that covers a span in at most so many bins."""
    widths = (step * 10**power for power in range(19) for step in (1, 2, 5))
    return int(next(width for width in widths if width * most >= span))


def binned(result: Distribution, width: int) -> dict[int, int]:
    """Count games by the first length of each bin, empty bins included."""
    first, last = (pick(result.histogram) // width * width for pick in (min, max))
    bins = dict.fromkeys(range(first, last + 1, width), 0)
    for length, games in result.histogram.items():
        bins[length // width * width] += games
    return bins


def milestones(result: SearchResult) -> list[Milestone]:
    """Give the history, carried on to where the search stopped."""
    history = list(result.history)
    if history and result.games > history[-1].games:
        history.append(Milestone(result.games, result.seconds, history[-1].best))
    return history
