"""Two-player deals that are likely to lie in the middle of a long game.

Each hand has half of every rank. Where the pile goes under first card first, each hand also ends
as a trick does, without which it could not be played backwards. Hands come in pools, and every
leader's hand meets every other hand of its pool, so dealing costs next to nothing.
"""

import numpy as np

from beggar.game.rules import Rules
from beggar.game.shuffle import stream_key
from beggar.kernels.arrays import Counts, Packed, to_row
from beggar.kernels.dealing import dealer
from beggar.kernels.jit import kernel, portable
from beggar.kernels.vector import packed
from beggar.kernels.vector.packed import Hand, on_top_of

POOL = 1024
"""A pool holds this many hands for each player."""
DEALS_IN_POOL = POOL**2


def hand_pools(seed: int, first: int, last: int, rules: Rules) -> Packed:
    """Deal each player's hands for the deals `first` to `last`, and the rest of their pools.

    They are packed in place, so that `|` of any two is a packed deal.
    """
    pool, last_pool = first // DEALS_IN_POOL, last // DEALS_IN_POOL
    penalties = to_row(rules.deck.penalty_cards)
    sizes, shares = rules.deck.hand_sizes(2), (penalties[0::2], penalties[1::2])
    hands = np.empty((2, packed.FIELDS, (last_pool + 1 - pool) * POOL), np.uint32)
    for seat, (size, share) in enumerate(zip(sizes, shares, strict=True)):
        end = Hand(0, 0, 0, 0)
        if not rules.last_card_first and len(share) and size - len(share) >= share[0]:
            # The hand's least penalty card, and the payment for it.
            end, share = Hand(1, int(share[0]) - 1, int(share[0]) + 1, 1), share[1:]
        keys = [stream_key(seed, 1000 * (seat + 1) + nth) for nth in range(len(share))]
        dealer.deal_packed(
            np.array(keys, np.uint64), share.copy(), size - end.size, pool * POOL, hands[seat]
        )
        _put_in_place(hands[seat], seat, end, Hand(0, 0, sizes[1 - seat], len(shares[1 - seat])))
    return hands


@kernel
def _put_in_place(hands: Packed, seat: int, end: Hand, blank: Hand) -> None:
    """Give each hand its `end`, and seat it opposite a `blank` of the other's size."""
    for column in range(hands.shape[1]):
        top, rest = packed.read(hands, column)
        hand = on_top_of(on_top_of(top, rest), end)
        leader, other = (blank, hand) if seat else (hand, blank)
        packed.write(hands, column, on_top_of(leader, other), leader.size, leader.penalties)


@portable
def pair(hands: Packed, game: int, starts: Packed, column: int) -> None:
    """Write a deal, counted from the start of the first pool in `hands`."""
    leader = np.uint64(game) // np.uint64(POOL)
    other = leader - leader % np.uint64(POOL) + np.uint64(game) % np.uint64(POOL)
    for field in range(packed.FIELDS):
        starts[field, column] = hands[0, field, leader] | hands[1, field, other]


@kernel
def pair_hands(hands: Packed, games: Counts) -> Packed:
    starts = np.empty((packed.FIELDS, len(games)), np.uint32)
    for column, game in enumerate(games):
        pair(hands, game, starts, column)
    return starts
