"""The best positions so far for each number of players, of which only so many will be taken.

A list is sorted, the best last. Taking one shortens it for good, so it gets harder to enter.
"""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.jit import inlined, kernel

NONE = -1
_SLOT_BITS = 16
_VACANT = -(2**60)
_LAST_CARD = 8
"""This is added to the bottom card of each hand, so that a row needs no sizes."""


class Shortlists(NamedTuple):
    """Each array is indexed by the number of players, then (but for `keys` and `room`) by slot."""

    keys: Counts  # a score, with a slot in its low bits
    room: Counts  # how many of the keys may still be taken
    rows: Cards
    games: Counts
    lengths: Counts


@kernel
def new_shortlists(players: int, width: int, cards: int) -> Shortlists:
    keys = np.empty((players + 1, width), np.int64)
    for left, slot in np.ndindex(keys.shape):
        keys[left, slot] = _VACANT + slot
    rows = np.empty((players + 1, width, cards), np.uint8)
    return Shortlists(keys, np.full(players + 1, width), rows, keys.copy(), keys.copy())


@inlined
def make_room(lists: Shortlists, left: int, score: int) -> int:
    """If this score beats the worst of a list, drop that and give its slot."""
    keys, key = lists.keys[left, : lists.room[left]], score << _SLOT_BITS
    if not len(keys) or key <= keys[0]:
        return NONE
    slot = keys[0] % 2**_SLOT_BITS
    place = np.searchsorted(keys, key + slot) - 1
    for nth in range(place):
        keys[nth] = keys[nth + 1]
    keys[place] = key + slot
    return signed(slot)


@inlined
def take_best(lists: Shortlists, left: int) -> int:
    """Take the best position off a list, and give its slot. The list must have room."""
    if lists.keys[left, lists.room[left] - 1] < _VACANT // 2:
        return NONE
    lists.room[left] -= 1
    return signed(lists.keys[left, lists.room[left]] % 2**_SLOT_BITS)


@inlined
def mark_hands(row: Cards, sizes: Counts) -> None:
    end = 0
    for size in sizes:
        end += size
        row[end - 1] += _LAST_CARD


@inlined
def read_hands(marked: Cards, row: Cards, sizes: Counts) -> None:
    hand = start = 0
    for place, card in enumerate(marked):
        row[place], sizes[hand] = card % _LAST_CARD, place + 1 - start
        if card >= _LAST_CARD:
            hand, start = hand + 1, place + 1
