"""Measuring every deal of a small deck."""

import math
from typing import Any

from beggar.arguments import Stop, never
from beggar.errors import BeggarError
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.jobs.measure.tallying import Progress, measure, measurement
from beggar.jobs.runner import Runner, StoreFile
from beggar.results.distribution import Distribution

MAX_DEALS = 10**15
"""Enumerating more would take a GPU for weeks, or a core for years."""


def enumerate_deals(
    deck: Deck | str,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    by: str = "cards",
    odds: bool = False,
    store: StoreFile = None,
    machine: str | None = None,
    finder: str | None = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play every distinct deal of a deck once.

    Args:
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
        rules, players, by, odds, store, machine, finder, workers, client, backend, progress, stop:
            As for `simulate`.
    """
    rules = get_rules(rules, deck)
    check_enumerable(rules.deck)
    quest = measurement(rules, players, backend, job="enumerate", by=by, odds=odds)
    with Runner(quest, workers, client, store, machine, finder) as runner:
        runner.resume(quest, any_seed=True)
        return measure(runner, rules.deck.deals, math.inf, progress, stop)


def check_enumerable(deck: Deck) -> None:
    if (deals := deck.deals) > MAX_DEALS:
        raise BeggarError(
            f"the deck {deck} has over 1e{len(str(deals)) - 1} deals, and the limit is 1e15: "
            "choose a smaller deck, or simulate this one"
        )
