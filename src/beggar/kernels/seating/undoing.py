"""Undoing a trick card by card, on hand shapes alone, as `hands` defines them.

Each card goes back to whoever played before, or to a player who went out with it. The hands wait
in a queue against the order of play, and one that has had its cards joins the back again. Nothing
in the queue is overwritten, so a search can return to an earlier `UndoStep` as it is.
"""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.jit import inlined, kernel
from beggar.kernels.seating.hands import NO_CARDS, hand_shape_of

SITUATIONS = 6
"""A card pays, passes the turn or is the lead; and the next one was a player's last, or not."""


class Undoing(NamedTuple):
    """This holds a position, and room to undo its last trick."""

    row: Cards
    sizes: Counts
    pile: Cards
    passes: Cards
    went_out: Cards
    queue: Counts


class UndoStep(NamedTuple):
    """This is the state of a trick that is partly undone."""

    card: int  # the place in the pile of the next to go back
    head: int
    tail: int  # the ends of the queue
    hand: int  # the hand shape of whoever played the card after it
    after_exit: int  # 1 if they went out with that


@kernel
def new(players: int, cards: int) -> Undoing:
    row, counts = np.zeros(cards, np.uint8), np.zeros(cards + players, np.int64)
    return Undoing(row, counts[:players].copy(), row.copy(), row.copy(), row.copy(), counts)


@inlined
def first_step(trick: Undoing, hands: int, cards: int, payer: int, topped: Counts) -> UndoStep:
    """Take a pile of `cards` off the leader. `fill_hand_shapes` must have filled the queue."""
    trick.queue[0] = hand_shape_of(trick.row, signed(0), trick.sizes[0] - cards, topped)
    return UndoStep(cards - 1, signed(0), hands - 1, payer, signed(0))


@inlined
def players_in(step: UndoStep) -> int:
    return step.tail - step.head + 1


@inlined
def situation(trick: Undoing, step: UndoStep) -> int:
    return 2 * (signed(trick.passes[np.uint64(step.card)]) + (step.card == 0)) + step.after_exit


@inlined
def given_back(trick: Undoing, step: UndoStep, topped: Counts) -> int:
    """Give the shape of the hand that gets the card, if nobody went out with it."""
    card = np.uint64(step.card)
    hand = trick.queue[np.uint64(step.head)] if trick.passes[card] else step.hand
    return signed(topped[np.uint64(hand), trick.pile[card]])


@inlined
def undo_card(trick: Undoing, step: UndoStep, went_out: int, topped: Counts) -> UndoStep:
    card = np.uint64(step.card)
    trick.went_out[card], trick.queue[np.uint64(step.tail)] = went_out, step.hand
    if went_out:
        hand = topped[NO_CARDS, trick.pile[card]]
        return UndoStep(step.card - 1, step.head, step.tail + 1, hand, went_out)
    hand, passed = given_back(trick, step, topped), signed(trick.passes[card])
    return UndoStep(step.card - 1, step.head + passed, step.tail + passed, hand, went_out)
