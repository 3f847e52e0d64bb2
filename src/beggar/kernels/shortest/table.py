"""A game in which little is known of the cards, and what is wanted of it.

A card is a number: its place in the deal, hand after hand. Its rank is the number of cards that it
demands, so an ordinary card has rank 0.
"""

from typing import NamedTuple

import numpy as np

from beggar.game.rules import RANKS, Deck
from beggar.kernels.arrays import Cards, Counts, to_row
from beggar.kernels.jit import inlined

NOBODY = -1
KINDS = len(RANKS)


class Aim(NamedTuple):
    """This seat is to win, in a game of at most `limit` cards."""

    winner: int
    limit: int


class FaceDown(NamedTuple):
    """These arrays are the deck, the hands and what is known of each card."""

    deck: Counts
    """This counts the cards of each rank."""
    highest: int
    """No card has a higher rank. It is at least 1."""

    # For each seat:
    dealt: Counts
    first_card: Counts
    played: Counts
    held: Counts
    is_in: Counts
    taken: Counts
    """A seat's row is a ring of the cards that it has taken, which follow those dealt to it."""

    pile: Counts

    # For each card that has been played:
    least: Counts
    """Its rank is at least this. A 0 is always exact."""
    is_exact: Counts

    # For each rank:
    with_least: Counts
    """This many of the cards that have been played have it as their `least`."""
    with_exact: Counts
    """This many penalty cards are known to have exactly that rank."""


def new_table(deck: Deck, players: int) -> FaceDown:
    def zeros(*shape: int) -> Counts:
        return np.zeros(shape, np.int64)

    dealt = np.array(deck.hand_sizes(players), np.int64)
    return FaceDown(
        deck=np.array(deck.counts, np.int64),
        highest=int(to_row(deck.penalty_cards).max(initial=1)),
        dealt=dealt,
        first_card=np.cumsum(dealt) - dealt,
        played=zeros(players),
        held=zeros(players),
        is_in=zeros(players),
        taken=zeros(players, 1 << deck.size.bit_length()),
        pile=zeros(deck.size),
        least=zeros(deck.size),
        is_exact=zeros(deck.size),
        with_least=zeros(KINDS),
        with_exact=zeros(KINDS),
    )


def new_path(deck: Deck) -> Cards:
    """Make room for a game's answers. A card is asked about once more than its rank, at most."""
    return np.zeros(deck.size + int(to_row(deck.penalty_cards).sum()), np.uint8)


@inlined
def reset(table: FaceDown) -> None:
    for seat in range(len(table.dealt)):
        table.played[seat], table.held[seat], table.is_in[seat] = 0, table.dealt[seat], 1
    for rank in range(KINDS):
        table.with_least[rank] = table.with_exact[rank] = 0


@inlined
def spare(table: FaceDown, rank: int) -> int:
    """Count the deck's cards of this rank or higher, less those that are known to be so high."""
    cards = 0
    for higher in range(rank, KINDS):
        cards += table.deck[higher] - table.with_least[higher]
    return cards


def some_deal(table: FaceDown) -> Cards:
    """Give every card a rank that agrees with what is known of it."""
    seats = zip(table.first_card, np.minimum(table.played, table.dealt), strict=True)
    seen = [card for first, played in seats for card in range(first, first + played)]
    unseen = [card for card in range(len(table.least)) if card not in seen]
    ranks = np.repeat(np.arange(KINDS), table.deck).tolist()
    row = np.zeros(len(ranks), np.uint8)
    # The exact ranks go first. Then the most demanding cards take the highest ranks that are left.
    for card in sorted(seen, key=lambda card: (-table.is_exact[card], -table.least[card])) + unseen:
        is_exact = card in seen and table.is_exact[card]
        row[card] = ranks.pop(ranks.index(table.least[card]) if is_exact else -1)
    return row
