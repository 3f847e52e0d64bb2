"""Searching for long, short and endless games."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from beggar.arguments import MAX_GAMES, check_callbacks, get_choice, get_count
from beggar.backends.base import Stop, never
from beggar.backends.choice import Hardware, get_backend_name
from beggar.game.goals import MEASURES, get_goal
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.jobs.saving import StoreFile, carry_out, get_time_allowed
from beggar.jobs.searching import Searching
from beggar.results.runs import DEFAULT_KEEP, Run, SavedRun, Settings
from beggar.results.search_result import SearchResult, result_of
from beggar.results.store import Store
from beggar.strategies.base import Quest, Strategy, full_name
from beggar.strategies.registry import STRATEGIES, flag_name, get_strategy, option_name

MAX_KEEP = 2000


def search(
    goal: str,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    strategy: Strategy | str | None = None,
    by: str = "cards",
    games: float | str | None = None,
    seconds: float | str | None = None,
    keep: int = DEFAULT_KEEP,
    seed: int | None = None,
    store: StoreFile = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Callable[[SearchResult], None] | None = None,
    stop: Stop = never,
    **options: Any,
) -> SearchResult:
    """Search until the budget is spent, `stop` returns true, or a shortest game is proven.

    Args:
        goal: ``"longest"``, ``"shortest"`` or ``"infinite"``.
        strategy: A name, or a `Strategy`. By default the store's, or else the best for the goal.
        by: Rank by ``"cards"`` or ``"tricks"``.
        games: Stop at this many, a store's earlier ones included.
        keep: How many finds to keep.
        progress: Called with the result so far, at each new best and about twice a second.
        options: For a strategy that is given by name, such as ``population=200``.
        rules, players, deck, seconds, seed, store, workers, client, backend, stop:
            As for `simulate`.
    """
    rules = get_rules(rules, deck)
    quest = Quest(
        get_goal(goal),
        rules,
        len(rules.deck.hand_sizes(players)),
        get_choice(by, MEASURES, "cannot rank by"),
        get_count(keep, "keep", MAX_KEEP),
        get_seed(seed),
        get_backend_name(backend),
    )
    budget = MAX_GAMES if games is None else get_count(games, "games")
    time_allowed = get_time_allowed(seconds)
    check_callbacks(progress, stop)
    asked = get_strategy(quest, strategy, options)
    asked.check_backend(quest)

    def begin(kept: Store | None) -> Searching:
        chosen, given_seed = asked, None if seed is None else quest.seed
        if kept and strategy in (None, "default"):
            chosen = _as_begun(kept.settings(given_seed), quest, asked, options)
            chosen.check_backend(quest)
        settings = _settings(quest, chosen)
        saved = (kept and kept.resume(settings, given_seed)) or SavedRun(Run(settings, quest.seed))
        its_quest = replace(quest, seed=get_seed(saved.run.seed))
        return Searching(saved, its_quest, chosen, budget, stored=kept is not None)

    def report(run: Run, threads: int) -> None:
        if progress and run.games:
            progress(result_of(run, threads))

    hardware = Hardware(quest.backend, workers, client)
    return result_of(carry_out(begin, hardware, store, time_allowed, stop, report))


def _settings(quest: Quest, strategy: Strategy) -> Settings:
    flags = {
        flag_name(name): value.item() if isinstance(value, np.generic) else value
        for name, value in strategy.options.items()
    }
    asked = quest.goal, quest.rules, quest.players, quest.by, quest.keep
    return Settings(*asked, strategy.name, strategy.version, flags)


def _as_begun(
    held: list[Settings], quest: Quest, default: Strategy, options: dict[str, Any]
) -> Strategy:
    """The strategy that a store began with, unless it holds a run of today's default."""
    if any(map(_settings(quest, default).is_like, held)):
        return default
    for settings in held:
        kind = STRATEGIES.get(full_name(settings.strategy, settings.version))
        if kind and quest.goal in kind.goals:
            begun = kind(**{option_name(flag): value for flag, value in settings.options.items()})
            agrees = all(begun.options.get(name) == default.options[name] for name in options)
            if agrees and _settings(quest, begun).is_like(settings):
                return begun
    return default
