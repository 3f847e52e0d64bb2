"""The step that docs/architecture.md walks through."""

import numpy as np

from beggar.kernels.vector.lanes import Computed
from beggar.kernels.vector.two_players import Cards, Play, _step


def lanes(*numbers):
    return [Computed(np.array([number], np.uint32)) for number in numbers]


def cards(mask, *rest):
    return Cards(lanes(mask)[0].widen(), *lanes(*rest))


def test_one_step_between_two_players():
    table = cards(0b01000, 0b10, 5, 2), cards(0b0100, 0b11, 4, 2), cards(0b10, 0b01, 2, 2)
    *after, play = _step(*table, Play(*lanes(2, 3, 0, 0, 0)), seat=0, last_card_first=False)
    assert [[field.array.item() for field in part] for part in after] == [
        [0, 0, 1, 0],
        [0b00100100, 0b0111, 6, 4],
        [0b1000, 0b10, 4, 2],
    ]
    assert [field.array.item() for field in (play.debt, play.gap, play.led)] == [3, 0, 2]
