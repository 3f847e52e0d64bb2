"""The exact search: every path of answers is played, in order, until one meets the aim.

It remembers nothing but the path that it is on, and plays each game from the deal.
"""

import numpy as np

from beggar.kernels.arrays import Cards
from beggar.kernels.jit import kernel
from beggar.kernels.rules import KernelRules
from beggar.kernels.shortest.playing import NO, YES, Answers, Ending, play
from beggar.kernels.shortest.table import Aim, FaceDown

EXHAUSTED = -1


@kernel
def explore(
    table: FaceDown,
    aim: Aim,
    rules: KernelRules,
    bounds: int,
    path: Cards,
    fixed: int,
    given: int,
    games: int,
) -> tuple[Ending, int, int]:
    """Play up to so many games, from the path's `given` answers on, keeping its first `fixed`.

    Give the last game's ending, the games played, and the length of the next path to play, which
    is `EXHAUSTED` if there is none. A game that meets the aim is the last, and stays on the table.
    """
    no_deal, played = np.zeros(0, np.uint8), 0
    while True:
        ending = play(table, aim, Answers(no_deal, path, given), rules, bounds)
        played, given = played + 1, ending.questions
        while given > fixed and path[given - 1] != NO:
            given -= 1
        if given <= fixed:
            return ending, played, EXHAUSTED
        path[given - 1] = YES
        if played == games or not ending.missed_by:
            return ending, played, given
