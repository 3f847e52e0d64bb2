"""The built-in strategies and their options, and the default for each kind of search.

A strategy loads when it is first asked for, so that the command line can list them without Numba.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import fields
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from beggar.arguments import get_choice
from beggar.errors import BeggarError, quoted
from beggar.quest import Quest, flag_name

if TYPE_CHECKING:
    from beggar.searching.strategies.base import Strategy

PROVE = "prove"
"""`--prove` chooses this strategy."""

STRATEGIES = {
    "random": "random:Random",
    "genetic": "genetic:Genetic",
    "backward": "backward:Backward",
    "sieve": "sieve:Sieve",
    "seat": "seat:Seat",
    "merge": "merge:Merge",
    "anneal": "anneal:Anneal",
    PROVE: "prove:Prove",
    "grow": "grow:Grow",
    "breed": "breed:Breed",
}
"""Each name has its module in this package, and its class."""

OPTIONS = {
    "population": ("N", "genetic: deals in a generation."),
    "elite": ("N", "genetic: the best, which pass on unchanged."),
    "selection": ("N", "genetic: the best, which are parents."),
    "mutation": ("PERCENT", "genetic: each card's chance of a swap."),
    "around": (
        "GAME",
        "longest: find the longest deal that merges with this game. infinite: explore around it.",
    ),
    "stay": ("N", "infinite: players who must stay in.  [default: 2]"),
}
"""Each field of a strategy is a flag of `beggar search`. This gives its value's name and help."""

_MOST_DEALS_OF_SMALL_DECK = 10**11
_MOST_CARDS_SEATED = 64
"""With a far larger deck the way back to a deal is so long that a beam loses it."""


def load(name: str) -> type[Strategy]:
    kind: type[Strategy] = resolve_name(f"{__package__}.{STRATEGIES[name]}")
    return kind


def is_built_in(quest: Quest) -> bool:
    """Tell whether the quest's command runs in some release. A user's own strategy has none."""
    return not quest.is_search or quest.is_retired or quest.strategy in STRATEGIES


def _preferred(quest: Quest, options: Mapping[str, Any]) -> Iterator[str]:
    """Name the strategies that suit a quest, the best first."""
    deck, players = quest.rules.deck, quest.players
    if quest.goal.endless:
        yield from ["breed", "grow"] if players > 2 else ["grow"]
    elif not quest.goal.longer_is_better:
        yield "anneal"
    elif "around" in options:
        yield "merge"
    else:
        # Where the pile is turned over, a beam seldom reaches a deal for a large table.
        most_seated = 5 if quest.rules.last_card_first else players
        # These start only from even splits, so they could miss the best game of a small deck.
        if deck.deals > _MOST_DEALS_OF_SMALL_DECK:
            if 2 < players <= most_seated and deck.size <= _MOST_CARDS_SEATED:
                yield "seat"
            yield "sieve"
        yield from ["backward", "random"] if players < 4 else ["random"]


def _default(quest: Quest, options: Mapping[str, Any]) -> str:
    """Name the best strategy that takes the quest, or else the last, which will say why not."""
    for name in _preferred(quest, options):
        if load(name).takes(quest):
            break
    return name


def get_strategy(
    quest: Quest, given: Strategy | str | None, options: Mapping[str, Any]
) -> Strategy:
    """Make a strategy from its name and options, or check one that is given ready made."""
    from beggar.searching.strategies.base import Strategy

    if isinstance(given, Strategy):
        kind, known = type(given), []
    else:
        named = given not in (None, "default")
        name = get_choice(given, STRATEGIES, "no strategy called") if named else None
        kind = load(name or _default(quest, options))
        known = [option.name for option in fields(kind)]
    _check(kind, quest)
    for option in options:
        if option not in known:
            raise BeggarError(
                f"the strategy {kind.name} takes no option {quoted(flag_name(option))} here: "
                "leave it out, or choose another strategy"
            )
    return given if isinstance(given, Strategy) else kind.for_goal(quest.goal, **options)


def _check(kind: type[Strategy], quest: Quest) -> None:
    """Refuse a quest that the strategy or the back end does not take."""
    from beggar.backends import processor_for

    if not kind.takes(quest):
        others = ", ".join(name for name in STRATEGIES if load(name).takes(quest))
        fix = f"choose {others or 'other rules or another deck'}"
        if quest.goal not in kind.goals:
            raise BeggarError(f"{kind.name} cannot search for {quest.goal} games: {fix}")
        kind.limits.check(kind.name, quest.rules, quest.players, fix)
    processor_for(quest).check(quest)
    if quest.backend not in kind.backends:
        able = ", ".join(name for name in STRATEGIES if quest.backend in load(name).backends)
        raise BeggarError(
            f"the {quest.backend} back end cannot run the strategy {kind.name}, only {able}: "
            f"choose one of those, or the {' or '.join(kind.backends)} back end"
        )
