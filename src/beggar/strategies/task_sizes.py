"""Where the tasks of strategies begin. Changing this would change what a seed finds."""

from beggar.game.rules import Deck


def unit_of_games(deck: Deck, players: int) -> int:
    """Tasks that play a stream of deals are multiples of this."""
    ordinary = deck.counts[0]
    if players == 2 and ordinary <= 36 and 0 < deck.size - ordinary <= 16:
        return 2**16
    return 2**14 // (1 + deck.size // 64) ** 2
