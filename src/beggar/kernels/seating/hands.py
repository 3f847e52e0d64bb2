"""What a hand shows of its past, as one small number: its hand shape.

A hand shape holds the size of a hand, whether its bottom cards can be a won pile, how many won
tricks it shows, and how its top cards run. The search treats hands of one shape alike.

Won piles go under a hand, so it is read from the bottom up. Playing backwards only ever puts cards
on top, so a table gives the new shape from the old one and the card.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from beggar.game.rules import Rules
from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.jit import inlined

UNCLEAR, WINNER, NO_WINNER = PASTS = range(3)
"""A hand's bottom may be what is left of a won pile, is a whole one, or cannot be any of one."""
_MOST_TRICKS = 3
_LONGEST_RUN = 6
"""This is more ordinary cards in a row than any card demands."""


class _Reading(NamedTuple):
    past: int = UNCLEAR
    tricks: int = 0
    run: int = 0
    """This counts ordinary cards on top or, where piles are turned over, the cards still owed."""


_READINGS = [
    _Reading(past, tricks, run)
    for past, tricks, run in product(PASTS, range(_MOST_TRICKS + 1), range(_LONGEST_RUN + 1))
    if (past == WINNER) == (tricks > 0)
]
READINGS = len(_READINGS)
"""A hand shape is this times the hand's size, plus the number of its reading."""
NO_CARDS = 0


def _read_against_play(below: _Reading, card: int, most_owed: int) -> _Reading:
    """Read one more card of piles that went under first card first: payment, then penalty."""
    past, tricks, run = below
    if not card:
        past = NO_WINNER if past == UNCLEAR and run >= most_owed else past
        return _Reading(past, tricks, min(run + 1, _LONGEST_RUN))
    if past == UNCLEAR:
        return _Reading(WINNER, 1) if run == card else _Reading(NO_WINNER)
    return _Reading(past, min(tricks + (past == WINNER and run >= card), _MOST_TRICKS))


def _read_with_play(below: _Reading, card: int, most_owed: int) -> _Reading:
    """Read one more card of piles that went under last card first, so in the order of play."""
    if not card and below.run == 1:
        return _Reading(WINNER, min(below.tricks + 1, _MOST_TRICKS))
    return below._replace(run=card or max(below.run - 1, 0))


class HandShapes(NamedTuple):
    """These tables have a row for each hand shape."""

    topped: Counts  # the hand shape after each card is put on top
    size: Counts
    past: Counts


def hand_shapes(rules: Rules) -> HandShapes:
    read = _read_with_play if rules.last_card_first else _read_against_play
    most_owed = max(card for card, count in enumerate(rules.deck.counts) if count)
    after = [
        [_READINGS.index(read(below, card, most_owed)) for card in range(most_owed + 1)]
        for below in _READINGS
    ]
    size, reading = np.divmod(np.arange(rules.deck.size * READINGS), READINGS)
    topped = (size[:, None] + 1) * READINGS + np.array(after)[reading]
    return HandShapes(topped, size, np.array([one.past for one in _READINGS])[reading])


@inlined
def hand_shape_of(row: Cards, start: int, end: int, topped: Counts) -> int:
    hand = signed(NO_CARDS)
    for place in range(end - 1, start - 1, -1):
        hand = topped[np.uint64(hand), row[np.uint64(place)]]
    return hand


@inlined
def fill_hand_shapes(row: Cards, sizes: Counts, hands: int, topped: Counts, line: Counts) -> None:
    """Fill `line` against the order of play: the leader's shape, the last hand's, and so on."""
    line[0], end = hand_shape_of(row, signed(0), sizes[0], topped), len(row)
    for nth in range(1, hands):
        start = end - sizes[hands - nth]
        line[nth], end = hand_shape_of(row, start, end, topped), start
