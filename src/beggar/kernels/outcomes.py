"""How many games came out."""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Counts

LOOP = 0
"""The winner of a game that never ends."""
UNSETTLED = -1
"""The winner of a game that a fast kernel left to the general one."""
ENDLESS = -1
"""The length of a game that never ends."""


class Outcomes(NamedTuple):
    """One entry for each deal. In a loop `winner` is 0, and the counts run to the first return."""

    cards: Counts
    tricks: Counts
    winner: Counts


def new_outcomes(games: int) -> Outcomes:
    return Outcomes(*np.empty((len(Outcomes._fields), games), np.int64))


def fill_in(outcomes: Outcomes, games: Counts | slice, theirs: Outcomes) -> None:
    for column, values in zip(outcomes, theirs, strict=True):
        column[games] = values


def lengths_of(outcomes: Outcomes, by: str) -> Counts:
    """Cards or tricks."""
    return np.where(outcomes.winner == LOOP, ENDLESS, getattr(outcomes, by))
