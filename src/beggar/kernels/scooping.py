"""Games in which each pile is picked up in a random order, on the general kernel's table."""

from collections.abc import Sequence

import numpy as np

from beggar.game.long_games import MAX_PLAYED
from beggar.game.rules import Rules
from beggar.kernels.arrays import Cards, Counts, Words, signed
from beggar.kernels.general import BOTTOM, lay_out, new_table, play_trick
from beggar.kernels.jit import helper, kernel
from beggar.kernels.outcomes import LOOP, Outcomes, new_outcomes
from beggar.kernels.randomness import roll
from beggar.kernels.rules import KernelRules, kernel_rules


def play_scooped(rows: Cards, sizes: Sequence[int], rules: Rules, dice: Words) -> Outcomes:
    """Play each row, cut into hands of these sizes, with its own dice."""
    outcomes = new_outcomes(len(rows))
    _play_rows(rows, np.array(sizes, np.int64), kernel_rules(rules), dice, outcomes)
    return outcomes


@helper
def _shuffle_bottom(ring: Cards, bottom: int, cards: int, dice: Words) -> None:
    wrap, first = len(ring) - 1, bottom - cards
    for nth in range(1, cards):
        place, other = first + nth & wrap, first + roll(dice, nth + 1) & wrap
        ring[place], ring[other] = ring[other], ring[place]


@kernel
def _play_rows(
    rows: Cards, sizes: Counts, rules: KernelRules, dice: Words, outcomes: Outcomes
) -> None:
    """A position that comes back proves nothing here, so only `MAX_PLAYED` cuts a game short."""
    rings, seats = new_table(len(sizes), rows.shape[1])
    bottoms = np.empty_like(sizes)
    for game in range(len(rows)):
        left, own = lay_out(rows[game], sizes, rings, seats), dice[game]
        for seat in range(len(sizes)):
            bottoms[seat] = sizes[seat]
        cards = tricks = leader = signed(0)
        while left > 1 and cards < MAX_PLAYED:
            played, leader, left = play_trick(rings, seats, leader, left, rules)
            cards, tricks = cards + played, tricks + 1
            if left > 1:
                # The taker's hand has grown at the bottom. It leads, or sits just before who does.
                taker = leader
                while seats[taker, BOTTOM] == bottoms[taker]:
                    taker = (taker or len(sizes)) - 1
                bottoms[taker] += played
                _shuffle_bottom(rings[taker], bottoms[taker], played, own)
        outcomes.cards[game], outcomes.tricks[game] = cards, tricks
        outcomes.winner[game] = LOOP if left > 1 else leader + 1
