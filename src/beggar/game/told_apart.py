"""A loop's period when every card is told apart, as with a real pack.

One time round a cycle brings back the pattern of ranks, but moves the cards among the places of
their rank. Every lap moves them in the same way, so one lap is enough to count how many it takes.
"""

import math
from collections import deque
from functools import lru_cache

from beggar.game.engine import Event, Game, Length, Position, tricks_from


@lru_cache(maxsize=1)  # a report asks more than once, and a lap can take long
def period_told_apart(game: Game) -> Length | None:
    """Give the play until every single card is back in its place; None unless the game loops.

    The lead-in stays the same, so the first such return comes after the lead-in and this.
    """
    if game.period is None:
        return None
    laps = _laps_to_return(_places_after_a_lap(game, game.period.tricks))
    return Length(laps * game.period.cards, laps * game.period.tricks)


def told_apart(game: Game) -> tuple[Length, Length] | None:
    """Give a loop's period and its first return, with every card told apart."""
    period, lead_in = period_told_apart(game), game.lead_in
    if not period or not lead_in:
        return None
    return period, Length(lead_in.cards + period.cards, lead_in.tricks + period.tricks)


def _places_after_a_lap(game: Game, tricks: int) -> list[int]:
    """Say, for each place in the hands, where the card that now lies there began the lap."""
    position = Position(game.last_position.hands)
    places = iter(range(len(game.last_position.cards)))
    hands = [deque(next(places) for _ in hand) for hand in position.hands]
    pile: list[int] = []

    def follow(event: Event) -> None:
        if event.kind in ("plays", "pays"):
            pile.append(hands[event.seat].popleft())
        elif event.kind == "takes":
            hands[event.seat].extend(reversed(pile) if game.rules.last_card_first else pile)
            pile.clear()

    lap = tricks_from(position, game.rules, follow, "Telling apart the cards of")
    for _ in range(tricks):
        next(lap)
    return [place for hand in hands for place in hand]


def _laps_to_return(came_from: list[int]) -> int:
    """Give the least common multiple of each card's own round trip."""
    trips = []
    for home, place in enumerate(came_from):
        laps = 1
        while place != home:
            place, laps = came_from[place], laps + 1
        trips.append(laps)
    return math.lcm(*trips)
