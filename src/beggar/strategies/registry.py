"""The built-in strategies by name and version, and the default for each kind of search.

A name alone is version 1, since released commands give no version. Later ones are ``NAME@2``.
"""

from dataclasses import fields
from typing import Any

from beggar.arguments import get_choice
from beggar.errors import BeggarError, quoted
from beggar.strategies import both_ways
from beggar.strategies.backward import Backward
from beggar.strategies.base import Quest, Strategy, full_name
from beggar.strategies.both_ways import BothWays
from beggar.strategies.climb import Climb
from beggar.strategies.cycles.grow import Grow
from beggar.strategies.genetic import Genetic
from beggar.strategies.random import Random
from beggar.strategies.seating.breed import Breed
from beggar.strategies.seating.merge import Merge
from beggar.strategies.seating.seat import Seat

STRATEGIES: dict[str, type[Strategy]] = {
    full_name(kind.name, kind.version): kind
    for kind in (Random, Genetic, Backward, BothWays, Seat, Merge, Climb, Grow, Breed)
}
"""A released version stays here for good, for the stores and commands that name it."""
_MOST_DEALS_OF_SMALL_DECK = 10**10
_MOST_CARDS_SEATED = 64
"""With a far larger deck the way back to a deal is so long that a beam loses it."""


def default_kind(quest: Quest, options: dict[str, Any]) -> type[Strategy]:
    reversible = not quest.rules.payer_leads
    if quest.goal == "infinite":
        return Breed if quest.players > 2 and reversible else Grow
    if quest.goal == "shortest":
        return Climb
    if "around" in options:
        return Merge
    if not reversible:
        return Random
    # These two start only from even splits, so they could miss the best game of a small deck.
    if quest.rules.deck.deals > _MOST_DEALS_OF_SMALL_DECK:
        if quest.players > 2 and quest.rules.deck.size <= _MOST_CARDS_SEATED:
            return Seat
        if both_ways.LIMITS.allow(quest.rules, quest.players):
            return BothWays
    return Backward if quest.players < 4 else Random


def get_strategy(quest: Quest, given: Strategy | str | None, options: dict[str, Any]) -> Strategy:
    """Make a strategy from its name and options, or check one that is given ready made."""
    if isinstance(given, Strategy):
        kind = type(given)
    elif given in (None, "default"):
        kind = default_kind(quest, options)
    else:
        name = str(given).removesuffix("@1")
        kind = STRATEGIES[get_choice(name, STRATEGIES, "no strategy called")]
    if quest.goal not in kind.goals:
        others = (name for name, other in STRATEGIES.items() if quest.goal in other.goals)
        raise BeggarError(
            f"{kind.name} cannot search for {quest.goal} games: choose {', '.join(others)}"
        )
    known = () if isinstance(given, Strategy) else [option.name for option in fields(kind)]
    for option in options:
        if option not in known:
            raise BeggarError(
                f"the strategy {kind.name} takes no option {quoted(flag_name(option))} here: "
                "leave it out, or choose another strategy"
            )
    return given if isinstance(given, Strategy) else kind.for_goal(quest.goal, **options)


def flag_name(option: str) -> str:
    return "from" if option == "around" else option.replace("_", "-")


def option_name(flag: str) -> str:
    return "around" if flag == "from" else flag.replace("-", "_")
