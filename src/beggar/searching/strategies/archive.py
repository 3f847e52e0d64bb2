"""The cycles that a search grows from, kept varied and of bounded size.

Each falls in a cell by its cards, its nearness to an equal deal, its period and its shortest
leading hand. Only exact arithmetic is used, so that every machine makes the same choices.
"""

import numpy as np
from numpy.typing import NDArray

from beggar.kernels.arrays import Cards, Counts
from beggar.kernels.cycles.growth import FACTS, NAME, PERIOD_CARDS, PERIOD_TRICKS, UNEVEN
from beggar.runs import State

MAX_CYCLES = 12_000
_IN_CELL = 4
_TRIES_TO_A_QUARTER = 2000
"""After this many tries, a cell's share has fallen to a quarter."""
_FAMILIES = 14
_PREFERENCES = (
    (3, 5, -3, 0, False),  # big and even
    (-1, 10, 0, 0, False),  # dense, since ordinary cards are the easier ones to add
    (3, 5, -3, 0, True),  # big and even, in each family
    (3, 3, 0, 12, False),  # long
)
"""These four ways to favour cycles get equal time. Each gives eighths of a doubling for a card, a
penalty card, a card of unevenness and a doubling of the period, and says whether all families share
alike. Cycles with the same shortest leading hand tend to be of one family."""

Shares = NDArray[np.float64]


def new_archive(rows: Cards, counts: Counts) -> State:
    nothing = np.zeros(0, np.int64)
    empty = {"rows": rows[:0], "counts": counts[:0], "tries": nothing, "odds": nothing}
    return add(empty, rows, counts, 0)


def _laps(counts: Counts) -> Counts:
    """Give the binary logarithm of the passes through the deck that a period takes."""
    passes = counts[:, PERIOD_CARDS] // counts[:, :-FACTS].sum(axis=1)
    laps: Counts = np.frexp(passes)[1].astype(np.int64)
    return laps


def _cells(rows: Cards, counts: Counts) -> Counts:
    sizes = counts[:, :-FACTS].sum(axis=1)
    cells: Counts = np.minimum(counts[:, PERIOD_CARDS] // (2 * sizes), 8) + _laps(counts)
    held = ((rows == rank).sum(axis=1) for rank in range(1, 5))  # jacks to aces
    for feature in (sizes, counts[:, UNEVEN], counts[:, 0], *held):
        cells = cells * 521 + feature
    return cells


def _promise(rows: Cards, counts: Counts) -> list[Shares]:
    """Give how each preference would share its attention among these cycles."""
    sizes = counts[:, :-FACTS].sum(axis=1)
    features = np.array((sizes, (rows > 0).sum(axis=1), counts[:, UNEVEN], _laps(counts)))
    shares = []
    for *values, by_family in _PREFERENCES:
        eighths = np.array(values) @ features
        promise = np.ldexp(8.0 + eighths % 8, (eighths // 8).astype(np.int32))
        family = np.minimum(counts[:, 0], _FAMILIES) * by_family
        shares.append(_normalised(promise / np.bincount(family, promise)[family]))
    return shares


def _normalised(weights: Shares) -> Shares:
    shares: Shares = weights / np.cumsum(weights)[-1]  # `sum` adds in an order that varies
    return shares


def add(archive: State, rows: Cards, counts: Counts, games: int) -> State:
    """Give the archive after `games` more tries found these cycles. The newest fill a cell."""
    odds = np.diff(archive["odds"], prepend=0)
    tries = archive["tries"] + odds * (games * _IN_CELL) // max(odds.sum(), 1)
    rows = np.concatenate((rows, archive["rows"]))
    counts = np.concatenate((counts, archive["counts"]))
    tries = np.concatenate((np.zeros(len(rows) - len(tries), np.int64), tries))
    if not len(rows):
        return archive

    distinct = np.sort(np.unique(counts[:, NAME], return_index=True)[1])
    cells = _cells(rows[distinct], counts[distinct])
    kept = distinct[np.argsort(cells, kind="stable")]
    _, starts, members = np.unique(np.sort(cells), return_index=True, return_counts=True)
    tries = np.repeat(np.maximum.reduceat(tries[kept], starts), members)
    placed = np.arange(len(kept)) - np.repeat(starts, members) < _IN_CELL
    sharing = np.repeat(np.minimum(members, _IN_CELL), members)[placed]
    kept, tries = kept[placed], tries[placed]

    promise = _promise(rows[kept], counts[kept])
    best = np.sort(np.argsort(-np.maximum.reduce(promise), kind="stable")[:MAX_CYCLES])
    worn = 1 + tries[best] / _TRIES_TO_A_QUARTER
    weights = sum(_normalised(shares[best] / (worn * worn * sharing[best])) for shares in promise)
    # A try costs about a period, and it is time that the preferences should share.
    weights = _normalised(weights / (counts[kept[best], PERIOD_TRICKS] + 32))
    odds = (weights * 2**30).astype(np.int64) + 1
    return {
        "rows": rows[kept[best]],
        "counts": counts[kept[best]],
        "tries": tries[best],
        "odds": np.cumsum(odds),
    }
