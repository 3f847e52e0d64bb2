"""Annealing a deal towards an aim.

A game's length jumps about when a card is moved. What the losers still hold when the aim becomes
hopeless does not, so that is the cost.
"""

import numpy as np

from beggar.kernels.arrays import Cards, Words, signed
from beggar.kernels.jit import helper, kernel
from beggar.kernels.randomness import roll
from beggar.kernels.rules import KernelRules
from beggar.kernels.shortest.bounds import ALL_BOUNDS
from beggar.kernels.shortest.playing import Answers, play
from beggar.kernels.shortest.table import Aim, FaceDown

_ODDS = 50
"""A change that costs one card more is kept once in this many times."""
_NEAR = 5
_TRIES = 8


@helper
def _shift(row: Cards, start: int, end: int, step: int) -> None:
    """Carry a card from start to end by swaps that are `step` apart."""
    while start != end:
        row[start], row[start + step] = row[start + step], row[start]
        start += step


@helper
def _draw_change(dice: Words, row: Cards) -> tuple[int, int, int]:
    """Choose two unlike cards, often near each other, and a step that swaps them or moves one."""
    start = end = signed(0)
    for _ in range(_TRIES):
        start, end = roll(dice, len(row)), roll(dice, len(row))
        if roll(dice, signed(2)):
            end = min(max(start + roll(dice, signed(2 * _NEAR + 1)) - _NEAR, 0), len(row) - 1)
        if row[start] != row[end]:
            break
    return start, end, (1 if end > start else -1) if roll(dice, signed(3)) else end - start


@helper
def _is_kept(dice: Words, rise: int) -> bool:
    while rise > 0 and not roll(dice, signed(_ODDS)):
        rise -= 1
    return rise <= 0


@kernel
def anneal(
    table: FaceDown, aim: Aim, lowest: int, rules: KernelRules, dice: Words, row: Cards, games: int
) -> tuple[Cards, int]:
    """Change the row a little for each game, and lower the aim, to `lowest`, as the row meets it.

    Give the shortest game that met an aim, and its length, which is 0 if none did.
    """
    answers = Answers(row, np.zeros(0, np.uint8), signed(0))
    best, shortest, cost = row.copy(), signed(0), signed(0)
    for game in range(games):
        start, end, step = _draw_change(dice, row) if game else (0, 0, 1)
        _shift(row, start, end, step)
        ending = play(table, aim, answers, rules, signed(ALL_BOUNDS))
        if not ending.missed_by and ending.cards != shortest:
            best, shortest = row.copy(), ending.cards
            aim = Aim(aim.winner, max(shortest - 1, lowest))
        if not cost or _is_kept(dice, ending.missed_by - cost):
            cost = ending.missed_by
        else:
            _shift(row, end, start, -step)
    return best, shortest
