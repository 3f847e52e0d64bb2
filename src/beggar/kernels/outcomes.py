"""How many games came out."""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Counts

LOOP = 0
"""This is the winner of a game that never ends, or is still undecided after `MAX_PLAYED` cards."""
UNSETTLED = -1
"""This is the winner of a game that a fast kernel left to the general one."""
ENDLESS = -1
"""This is the length of a game that never ends."""


class Outcomes(NamedTuple):
    """Each array has an entry for each deal. A loop has winner 0, and counts to its return."""

    cards: Counts
    tricks: Counts
    winner: Counts


def new_outcomes(games: int) -> Outcomes:
    return Outcomes(*np.empty((len(Outcomes._fields), games), np.int64))


def fill_in(outcomes: Outcomes, games: Counts | slice, theirs: Outcomes) -> None:
    for column, values in zip(outcomes, theirs, strict=True):
        column[games] = values


def lengths_of(outcomes: Outcomes, by: str) -> Counts:
    """Give each game's length in cards or tricks, or `ENDLESS` for a loop."""
    return np.where(outcomes.winner == LOOP, ENDLESS, getattr(outcomes, by))
