"""How the sieve holds its games.

Only penalty cards are kept. Each has its demand less one, and a code for the ordinary cards that
were played just before it, when it last went to the pile. Inside a trick that is their number,
which is less than a demand. For a trick's first penalty card it is `first_code` plus the cards led.

The payer's next penalty card is held apart. All the others stand in one queue, in the order in
which they were played, so the pile is at its end.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import comb

from beggar.game.limits import Limits
from beggar.game.rules import JOKER, ORDINARY, Rules
from beggar.kernels.vector.memory import Fields

LIMITS = Limits(
    ("pickup", "out"), players=2, cards=108, fewest_ordinary_cards=10, penalty_cards=range(2, 37)
)
"""Two packs with their jokers fit, and each hand can end with the payment for a joker. `out` only
changes how a game ends once it is decided."""

PATIENCE_BITS = 10
OVER, LASTED, TO_DEAL = range(3)
"""The first three fields of `Games` lie here."""
_TRICKS_TO_OVERFLOW = 10**5


@dataclass(frozen=True)
class Layout:
    """A layout is all that the sieve's code depends on."""

    penalty_cards: int
    demand_bits: int
    gap_bits: int
    last_card_first: bool

    @classmethod
    def of(cls, rules: Rules) -> Layout:
        """Allow for all but the rarest runs of ordinary cards. One that overflows turns its game
        into another, which costs a find at worst, since survivors are played again exactly."""
        deck = rules.deck
        demand_bits = 3 if deck.count(JOKER) else 2

        def is_enough(gap_bits: int) -> bool:
            run = 2**gap_bits - 2**demand_bits
            return comb(deck.count(ORDINARY), run) * _TRICKS_TO_OVERFLOW <= comb(deck.size, run)

        gap_bits = next(filter(is_enough, count(demand_bits + 1)))
        return cls(len(deck.penalty_cards), demand_bits, gap_bits, rules.last_card_first)

    @property
    def first_code(self) -> int:
        return 1 << self.demand_bits

    @property
    def card_bits(self) -> int:
        return self.demand_bits + self.gap_bits

    @property
    def slots(self) -> int:
        return self.penalty_cards - 1

    @property
    def leader_cards(self) -> int:
        """The leader is dealt this many of the penalty cards."""
        return (self.penalty_cards + 1) // 2

    @property
    def fields(self) -> int:
        """Count the fields that `Games` takes."""
        queue = self.slots * (self.card_bits + 2)
        return 4 + PATIENCE_BITS + queue + 2 * self.demand_bits + 3 * self.gap_bits


class Games:
    """These are the games in play. `take` sets aside so many fields of memory."""

    def __init__(self, layout: Layout, take: Callable[[int], Fields]) -> None:
        self.layout = layout
        self.over = take(1)
        """These games are decided, or have lasted, so their bits are free."""
        self.lasted = take(1)
        """These games outlived their patience in the last burst."""
        self.to_deal = take(1)
        """This is no plane, but a count of the games that each word has yet to start."""
        self.patience = take(PATIENCE_BITS)
        """A game must last this many more bursts."""

        self.queue = [take(layout.slots) for _ in range(layout.card_bits)]
        """Each bit of a card, its demand and then its code, has a plane for each slot."""
        self.in_pile = take(layout.slots)
        self.payers = take(layout.slots)
        """These cards were the payer's in the last step. It means nothing for the pile."""
        self.swapped = take(1)
        """The payer of the last step is now the creditor."""

        self.debt = take(layout.demand_bits)
        self.next_demand = take(layout.demand_bits)
        self.next_gap = take(layout.gap_bits)
        """The payer has this many ordinary cards on top."""

        self.next_code, self.last_code = take(layout.gap_bits), take(layout.gap_bits)
        """Where a pile is turned over, a card's code tells of the cards under it. So the codes of
        the payer's next card and of the creditor's last are still needed."""
