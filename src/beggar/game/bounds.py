"""How short a game can be."""

from itertools import accumulate

from beggar.game.rules import PENALTY, Deck


def fewest_cards(deck: Deck, players: int) -> int:
    """No game is shorter than this, though there need not be one this short.

    The losers play all their cards. With two players, each turn of the loser but an opening lead
    follows a card of the winner, and lasts at most that card's penalty, or one card. So the winner
    must play cards whose penalties add up to the loser's hand, and at best plays the highest first.
    """
    sizes = deck.hand_sizes(players)
    if players > 2:
        return deck.size - sizes[0]
    turns = [PENALTY[card] for card in reversed(deck.penalty_cards)] + [1] * deck.counts[0]
    return min(
        hand + next(n for n, forced in enumerate(accumulate(turns, initial=lead)) if forced >= hand)
        for hand, lead in zip(sizes, (1, 0), strict=True)
    )
