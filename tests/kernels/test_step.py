"""The step that docs/architecture.md walks through."""

import numpy as np

from beggar.game.rules import STANDARD
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector.lanes import Computed
from beggar.kernels.vector.two_players import HandLanes, Pile, TwoPlayers, TwoPlayerState


def lanes(*numbers, kind=np.uint32):
    return [Computed(np.array([number], kind)) for number in numbers]


def cards(kind, mask, *rest):
    return kind(*lanes(mask, kind=np.uint64), *lanes(*rest))


def test_one_step_between_two_players():
    unused = 32 - 2 * 3  # bits of a queue, with three penalty cards in play
    payer = cards(HandLanes, 0b01000, 0b10, 5, unused + 2)
    creditor = cards(HandLanes, 0b0100, 0b11, 4, unused + 2)
    pile, play = (
        cards(Pile, 1 << 62, 0b01 << 30, 0),
        TwoPlayerState(*lanes(2, 3, 0, 0, 0, 11, 32 + unused)),
    )
    *after, play = TwoPlayers(kernel_rules(STANDARD)).step(payer, creditor, pile, play, seat=0)
    assert [[field.array.item() for field in part] for part in after] == [
        [0, 0, 1, unused],
        [0b00100100, 0b0111, 6, unused + 4],
        [1 << 62, 0b10 << 30, 0],
    ]
    assert [field.array.item() for field in (play.debt, play.gap, play.led)] == [3, 0, 2]
