"""Results as labelled tables: what --csv writes, and what `to_pandas` gives."""

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from beggar.errors import BeggarError
from beggar.formats.table import csv_text
from beggar.formats.transcript import hand_sizes
from beggar.game.engine import Game
from beggar.kernels.outcomes import Outcomes
from beggar.results.distribution import Distribution, at_least
from beggar.results.forecast import Forecast
from beggar.results.register import Register, TableRecords
from beggar.results.shares import ALL, Holding, Odds, Share
from beggar.runs import Milestone
from beggar.searching.result import SearchResult, milestones

if TYPE_CHECKING:
    from pandas import DataFrame


class Columns(NamedTuple):
    header: Sequence[str]
    rows: Any
    """This is a sequence of rows, or a 2-D array."""


def range_row(result: Distribution) -> dict[str, object]:
    """Give a distribution as one row of a comparison."""
    row: dict[str, object] = {
        "players": result.players,
        "games": result.games,
        "loops": result.loops,
        "shortest": result.quantile(0),
        "longest": result.quantile(1),
        "mean": result.mean,
        "standard_deviation": result.standard_deviation,
        "seed": result.seed,
        "deck": str(result.rules.deck),
        "deck_size": result.rules.deck.size,
        "rules": str(result.rules),
        "by": result.by,
        "standard_error": result.standard_error,
        **_with_interval("loop_share", result.loop_share),
    }
    for seat, wins in enumerate(result.wins, 1):
        row |= {f"wins_{seat}": wins, **_with_interval(f"win_share_{seat}", result.share(wins))}
    return row


def _with_interval(title: str, share: Share) -> dict[str, float | None]:
    return {title: share.share, f"{title}_low": share.low, f"{title}_high": share.high}


def to_pandas(result: object) -> "DataFrame":
    """Give a result as a pandas table with labelled columns. Only this function needs pandas.

    Args:
        result: From `play`, `simulate`, `enumerate_deals`, `search` or `records`, for the table
            that --csv writes; from `forecast`, `ancestors`, `verify` or `play_many`; a
            distribution's `odds`; or a list of games or distributions.
    """
    header, rows = _table(result)
    try:
        import pandas
    except ImportError:
        raise BeggarError("to_pandas needs pandas: pip install pandas") from None
    return pandas.DataFrame(rows, columns=list(header))


def to_csv(result: object) -> str:
    return csv_text(*_table(result))


def _table(result: Any) -> Columns:
    match result:
        case Game():
            return _hands(result)
        case Distribution():
            return _lengths(result)
        case SearchResult():
            return _progress(result)
        case Register():
            rows = [
                (str(r), str(r.deck), *row) for r, each in result.tables.items() for row in each
            ]
            return Columns(("rules", "deck", *TableRecords._fields), rows)
        case Outcomes():
            return Columns(Outcomes._fields, np.column_stack(result))
        case Forecast():
            seats = zip(result.names, result.wins, result.chances, strict=True)
            return Columns(("player", "wins", "chance"), list(seats))
        # The results of `ancestors` and `verify` live with their jobs, which import this file.
        case object(found=list(games)):
            return _games(games)
        case _ if hasattr(result, "checked"):
            header = ("line", "deal", "rules", "status", "cards", "tricks", "winner", "ok")
            return Columns(header, list(map(itemgetter(*header), result.to_json()["results"])))
        case dict() if ALL in result:
            return _odds(result)
        case [*games] if all(isinstance(game, Game) for game in games):
            return _games(games)
        case [*results] if all(isinstance(each, Distribution) for each in results):
            return _compared(results)
    raise BeggarError(
        f"cannot make a table of this {type(result).__name__}: give a result, a list of games or "
        "distributions, or the odds of a result that was measured with odds=True"
    )


def _compared(results: Sequence[Distribution]) -> Columns:
    rows = list(map(range_row, results))
    header = list(dict.fromkeys(title for row in rows for title in row))
    return Columns(header, [list(map(row.get, header)) for row in rows])


def _hands(game: Game) -> Columns:
    header = ["card", *(f"player_{seat + 1}" for seat in range(game.deal.players))]
    return Columns(header, [(card, *held) for card, held in enumerate(hand_sizes(game))])


def _lengths(result: Distribution) -> Columns:
    tail = result.tail
    fitted = {n: tail.chance(n) for n in result.histogram if tail and n >= tail.start}
    rows = [
        (n, result.histogram[n], share, fitted.get(n), low, high)
        for n, (share, low, high) in at_least(result).items()
    ]
    shares = "share_at_least", "fitted_share_at_least", "share_at_least_low", "share_at_least_high"
    return Columns([result.by, "games", *shares], rows)


def _progress(result: SearchResult) -> Columns:
    header, points = [*Milestone._fields, "record"], milestones(result)
    if not result.quest.goal.endless:
        return Columns(header, [(*point, result.record) for point in points])

    def best_with_deal(games: int) -> int | None:
        return max((best.length for best in result.bests if best.games <= games), default=None)

    rows = [(*point, result.record, best_with_deal(point.games)) for point in points]
    return Columns([*header, "best_with_deal"], rows)


def _odds(odds: Odds) -> Columns:
    rows = [(rank, *each, *each.share) for rank, holdings in odds.items() for each in holdings]
    return Columns(["rank", *Holding._fields, "chance", "chance_low", "chance_high"], rows)


def _games(games: Sequence[Game]) -> Columns:
    header = ["deal", "status", "cards", "tricks", "winner", "period_cards", "period_tricks"]
    rows = [
        (str(g.deal), g.status, g.cards, g.tricks, g.winner, *(g.period or (None, None)))
        for g in games
    ]
    return Columns(header, rows)
