"""Measuring every deal of a small deck."""

import math
from typing import Any

from beggar.arguments import check_callbacks
from beggar.backends.base import Stop, never
from beggar.backends.choice import Hardware
from beggar.errors import BeggarError
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.jobs.saving import StoreFile
from beggar.jobs.tallying import Progress, measure, tally_settings
from beggar.kernels.dealing.streams import Ordered
from beggar.results.distribution import Distribution
from beggar.results.runs import Run, SavedRun
from beggar.results.store import Store

MAX_DEALS = 10**15
"""Enumerating more would take a GPU for weeks, or a core for years."""


def check_enumerable(deck: Deck) -> None:
    if deck.deals > MAX_DEALS:
        raise BeggarError(
            f"the deck {deck} has over 1e{len(str(deck.deals)) - 1} deals, and the limit is 1e15: "
            "choose a smaller deck, or simulate this one"
        )


def enumerate_deals(
    deck: Deck | str,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    by: str = "cards",
    odds: bool = False,
    store: StoreFile = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play every distinct deal of a deck once.

    Args:
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
        rules, players, by, odds, store, workers, client, backend, progress, stop: As for
            `simulate`.
    """
    rules = get_rules(rules, deck)
    check_enumerable(rules.deck)
    players = len(rules.deck.hand_sizes(players))
    settings = tally_settings("enumerate", rules, players, by, odds)
    check_callbacks(progress, stop)
    hardware = Hardware(backend, workers, client)
    hardware.processor.check_game(rules, players)

    def begin(kept: Store | None) -> tuple[SavedRun, Ordered]:
        saved = (kept and kept.resume(settings, None)) or SavedRun(Run(settings, None))
        return saved, Ordered(rules, players)

    return measure(begin, rules.deck.deals, hardware, store, math.inf, stop, progress)
