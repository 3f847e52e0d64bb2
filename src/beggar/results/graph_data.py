"""The numbers behind each graph, as CSV. Nothing here needs Matplotlib."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from beggar.files import csv_text
from beggar.formats.transcript import hand_sizes
from beggar.formats.wording import one_in
from beggar.game.engine import Game
from beggar.game.records import record_to_beat
from beggar.results.distribution import Distribution
from beggar.results.runs import Milestone
from beggar.results.search_result import SearchResult


class Odds(NamedTuple):
    """What the fitted tail says of the published record."""

    record: int
    chance: float
    """That one random deal lasts at least as long."""

    def __str__(self) -> str:
        # One figure is all that a fit so far beyond the data is good for.
        return one_in(self.chance)


def record_odds(result: Distribution) -> Odds | None:
    record, tail = record_to_beat("longest", result.rules, result.players), result.tail
    return Odds(record, tail.chance(record)) if record and tail and tail.chance(record) else None


def at_least(result: Distribution) -> dict[int, float]:
    """For each length that came up, the share of all games that finished there or later."""
    before = accumulate(result.histogram.values(), initial=0)
    return {
        cards: (result.finished - shorter) / result.games
        for cards, shorter in zip(result.histogram, before, strict=False)
    }


def bin_width(span: int, most: int) -> int:
    """The least round width that covers a span in at most so many bins."""
    widths = (step * 10**power for power in range(19) for step in (1, 2, 5))
    return int(next(width for width in widths if width * most >= span))


def binned(result: Distribution, width: int) -> dict[int, int]:
    """Games by the first length of each bin, empty bins included."""
    first, last = (pick(result.histogram) // width * width for pick in (min, max))
    bins = dict.fromkeys(range(first, last + 1, width), 0)
    for cards, games in result.histogram.items():
        bins[cards // width * width] += games
    return bins


def milestones(result: SearchResult) -> list[Milestone]:
    """The history, carried on to where the search stopped."""
    history = list(result.history)
    if history and result.games > history[-1].games:
        history.append(Milestone(result.games, result.seconds, history[-1].best))
    return history


def game_csv(game: Game) -> str:
    header = ["card", *(f"player_{seat + 1}" for seat in range(game.deal.players))]
    return csv_text(header, ((card, *held) for card, held in enumerate(hand_sizes(game))))


def distribution_csv(result: Distribution) -> str:
    tail = result.tail
    fitted = {n: tail.chance(n) for n in result.histogram if tail and n >= tail.start}
    rows = ((n, result.histogram[n], share, fitted.get(n)) for n, share in at_least(result).items())
    return csv_text(["cards", "games", "share_at_least", "fitted_share_at_least"], rows)


PLAYERS_COLUMNS = ("players", "games", "loops", "shortest", "longest", "mean")


def players_rows(results: Sequence[Distribution]) -> list[tuple[float | None, ...]]:
    return [
        (each.players, each.games, each.loops, each.quantile(0), each.quantile(1), each.mean)
        for each in results
    ]


def players_csv(results: Sequence[Distribution]) -> str:
    return csv_text(PLAYERS_COLUMNS, players_rows(results))


def search_csv(result: SearchResult) -> str:
    rows = ((*milestone, result.record) for milestone in milestones(result))
    return csv_text([*Milestone._fields, "record"], rows)
