"""The maps from an index to a deal: shuffled by a seed, or in order.

These are released formats: stores and published commands rely on them, and the compiled dealers
must agree with them. Any deal can be made without making the ones before it.
"""

import secrets

from beggar.arguments import whole_number
from beggar.errors import BeggarError, quoted
from beggar.game.deal import Deal
from beggar.game.rules import FULL_DECK, ORDINARY, RANKS, Deck

SEED_LIMIT = 2**53
"""Seeds stay below this, so that any JSON reader keeps them exact."""

# The constants of SplitMix64 (Steele, Lea and Flood, 2014, with Stafford's Mix13).
GAMMA = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB
_WORD = 2**64 - 1


def mix(word: int) -> int:
    """Scramble a 64-bit word."""
    word &= _WORD
    word = (word ^ word >> 30) * MIX_1 & _WORD
    word = (word ^ word >> 27) * MIX_2 & _WORD
    return word ^ word >> 31


def stream_key(seed: int, stream: int) -> int:
    """Say where one of a seed's independent streams of random words starts."""
    return mix(mix(seed + GAMMA) + (stream + 1) * GAMMA)


def get_seed(seed: object) -> int:
    """Check a seed, or draw a fresh one."""
    if seed is None:
        return secrets.randbelow(SEED_LIMIT)
    number = whole_number(seed)
    if number is None or not 0 <= number < SEED_LIMIT:
        raise BeggarError(
            f"the seed {quoted(seed)} cannot be used: choose a whole number from 0 to 2^53 - 1"
        )
    return number


def shuffled(seed: int, index: int = 0, *, deck: Deck = FULL_DECK, players: int = 2) -> Deal:
    """Give the `index`-th uniformly random deal of a seed.

    Each penalty card takes one random word. Its high half picks a place in the deck (Floyd's
    sampling), and its low half picks where the card's rank goes among the ranks so far.
    """
    penalty_cards = deck.penalty_cards
    places: set[int] = set()
    ranks: list[str] = []
    for nth, rank in enumerate(penalty_cards):
        high, low = divmod(mix(stream_key(seed, nth) + index * GAMMA), 2**32)
        last = deck.size - len(penalty_cards) + nth
        place = high * (last + 1) >> 32
        places.add(last if place in places else place)
        ranks.insert(low * (nth + 1) >> 32, rank)
    cards = (ranks.pop(0) if place in places else ORDINARY for place in range(deck.size))
    return Deal.cut("".join(cards), players)


def ordered(index: int, *, deck: Deck, players: int = 2) -> Deal:
    """Give the `index`-th deal of a deck, in dictionary order with - < J < Q < K < A < X."""
    counts = {rank: deck.count(rank) for rank in RANKS}
    orders, cards = deck.deals, ""
    for left in range(deck.size, 0, -1):
        for rank in RANKS:
            starting_so = orders * counts[rank] // left
            if index < starting_so:
                break
            index -= starting_so
        cards += rank
        counts[rank] -= 1
        orders = starting_so
    return Deal.cut(cards, players)
