"""Finding, for many games, the longest equal deal that merges with each."""

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.backward.general_walk import CARDS, DISTANCES, TRICKS, walk_back
from beggar.kernels.general import lay_out, new_table, pick_up, play_trick
from beggar.kernels.jit import kernel
from beggar.kernels.rules import KernelRules


@kernel
def lengthen(
    rows: Cards,
    sizes: Counts,
    players: int,
    ahead: int,
    room: int,
    rules: KernelRules,
    by_tricks: bool,
) -> tuple[Counts, Counts]:
    """Play each position `ahead` cards forward, then search up to `room` of its ancestors.

    Each row becomes the furthest equal deal for `players` among them, if there is one. Gives the
    cards (or tricks) that each gained, and whether there was one.
    """
    rings, seats = new_table(len(sizes), rows.shape[1])
    tree = np.empty((room, rows.shape[1]), np.uint8)
    counts = np.zeros((room, players + DISTANCES), np.int64)
    best_row, best_counts = tree[0].copy(), counts[0].copy()
    gains, found = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
    measure = TRICKS if by_tricks else CARDS
    for game in range(len(rows)):
        left = lay_out(rows[game], sizes, rings, seats)
        cards = tricks = leader = signed(0)
        while left > 1:
            pick_up(rings, seats, leader, tree[0], counts[0])
            counts[0, CARDS], counts[0, TRICKS] = -cards, -tricks
            if cards >= ahead:
                break
            played, leader, left = play_trick(rings, seats, leader, left, rules)
            cards, tricks = cards + played, tricks + 1
        if walk_back(tree, counts, signed(1), rules, measure, best_row, best_counts) == 0:
            gains[game], found[game] = best_counts[measure], 1
            for place in range(len(best_row)):
                rows[game, place] = best_row[place]
    return gains, found
