"""Long games: how fast they get rarer, how far one is played, and what a user hears meanwhile.

Decks that are rich in penalty cards have cycles of millions of cards, and perhaps far more.
"""

import logging
import math

from beggar.abandoning import check_abandoned
from beggar.errors import quoted

log = logging.getLogger(__name__)

MAX_PLAYED = 50_000_000
"""A game is undecided if this many cards bring neither its end nor the proof of a loop."""
A_MOMENT = 500_000
"""The reference engine plays this many cards in under a second."""
LONG_LOOP = 25_000
"""A loop that takes more cards than this to come back would hold up a search that replayed it."""
QUICK_LIMIT = 2 * LONG_LOOP
"""This limit decides any shorter loop, since the engine needs at most two laps."""

_FIRST_WORD, _BETWEEN_WORDS = 1_000_000, 4_000_000


def fit_decay(games: int, excess: int) -> float | None:
    """Give the likeliest decay, given how far in all some games ran past a starting length."""
    return 1 / math.log1p(games / excess) if excess > 0 else None


class Progress:
    """This follows one pass through a game. It logs a long one, and ends one that is abandoned."""

    def __init__(self, doing: str, hands: tuple[str, ...]) -> None:
        self._doing, self._hands = doing, hands
        self._cards, self._due = 0, _FIRST_WORD

    def add(self, cards: int) -> None:
        check_abandoned()
        self._cards += cards
        if self._cards >= self._due:
            deal = quoted("/".join(self._hands), 24)
            log.info("%s %s: %s cards so far.", self._doing, deal, f"{self._due:,}")
            self._due += _BETWEEN_WORDS
