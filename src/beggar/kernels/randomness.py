"""Random numbers for strategies: SplitMix64, so that a seed means the same in every release."""

import numpy as np

from beggar.game.shuffle import stream_key
from beggar.kernels.arrays import Cards, Words, signed
from beggar.kernels.dealing.dealer import GAMMA, mix
from beggar.kernels.jit import helper, kernel

_FIRST_STREAM = 2**32
"""The dice's streams start here, clear of those that deal."""


def new_dice(seed: int, task: int) -> Words:
    """Make a task's own random generator."""
    return np.array([stream_key(seed, _FIRST_STREAM + task)], np.uint64)


@helper
def roll(dice: Words, sides: int) -> int:
    """Draw a number from 0 up to, but not including, `sides`."""
    dice[0] += GAMMA
    return signed((mix(dice[0]) >> np.uint64(32)) * np.uint64(sides) >> np.uint64(32))


@kernel
def mutated_copies(dice: Words, parents: Cards, children: int, per_million: int) -> Cards:
    """Copy random parents, giving each card a chance to be swapped with any other."""
    size = parents.shape[1]
    rows = np.empty((children, size), np.uint8)
    for row in rows:
        parent = roll(dice, len(parents))
        for place in range(size):
            row[place] = parents[parent, place]
        for place in range(size):
            if roll(dice, signed(1_000_000)) < per_million:
                other = roll(dice, size)
                row[place], row[other] = row[other], row[place]
    return rows


@kernel
def nudge(dice: Words, rows: Cards) -> None:
    """Swap two cards in each row, or move one to another place."""
    for row in rows:
        start, end = roll(dice, len(row)), roll(dice, len(row))
        step = end - start if roll(dice, signed(2)) else (1 if end > start else -1)
        while start != end:
            row[start], row[start + step] = row[start + step], row[start]
            start += step
