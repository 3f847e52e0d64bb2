"""`search`: from a user's arguments to a quest, its strategy and a run of the loop."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any

from beggar.arguments import MAX_GAMES, Stop, check_callbacks, get_count, get_time_allowed, never
from beggar.backends import get_backend_name
from beggar.errors import BeggarError, quoted
from beggar.game.goals import get_goal, get_measure
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.naming import named_game
from beggar.quest import DEFAULT_KEEP, Quest
from beggar.running.runner import Runner, StoreFile
from beggar.runs import Run
from beggar.searching.loop import search_loop
from beggar.searching.result import SearchResult
from beggar.searching.strategies import PROVE, STRATEGIES, get_strategy, load
from beggar.searching.strategies.base import Strategy

MAX_KEEP = 2000


def search(
    goal: str,
    rules: Rules | str | None = None,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    strategy: Strategy | str | None = None,
    prove: bool = False,
    by: str = "cards",
    games: float | str | None = None,
    seconds: float | str | None = None,
    keep: int = DEFAULT_KEEP,
    seed: int | None = None,
    store: StoreFile = None,
    machine: str | None = None,
    finder: str | None = None,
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
        prove: Search exactly for the shortest game, which is ``strategy="prove"``.
        by: Rank by ``"cards"`` or ``"tricks"``.
        games: Stop at this many, a store's earlier ones included.
        keep: How many finds to keep.
        progress: Called with the result so far, at each new best and about twice a second.
        options: For a strategy that is given by name, such as ``population=200``. The game
            `around` which to search is named as for `play`, and may bring its own rules.
        backend: ``"cpu"``, ``"cuda"`` or ``"webgpu"``.
        rules, players, deck, seconds, seed, store, machine, finder, workers, client, stop:
            As for `simulate`.
    """
    goal, keep = get_goal(goal), get_count(keep, "keep", MAX_KEEP)
    if options.get("around") is not None:
        start, rules, _ = named_game(options["around"], rules, deck, goal=goal, by=get_measure(by))
        options["around"] = str(start.deal)
    rules = get_rules(STANDARD if rules is None else rules, deck)
    quest = Quest(goal, rules, players, by, keep, get_seed(seed), get_backend_name(backend))
    budget = MAX_GAMES if games is None else get_count(games, "games")
    time_allowed = get_time_allowed(seconds)
    check_callbacks(progress, stop)
    strategy = _with_proof(strategy, prove)
    chosen = get_strategy(quest, strategy, options)

    with Runner(quest, workers, client, store, machine, finder, stop) as runner:
        named = strategy not in (None, "default")
        if runner.store and not named:
            held = [stored.run.quest for stored in runner.store.held]
            held = [each for each in held if seed is not None and each.seed == quest.seed] or held
            chosen = _as_begun(held, quest, chosen, options)
        runner.resume(_with_strategy(quest, chosen), any_seed=seed is None, named=named)

        def report(run: Run) -> None:
            if progress and run.games:
                progress(SearchResult.of(run, runner.workers.count))

        loop = partial(search_loop, runner, chosen, budget)
        return runner.carry_out(loop, time_allowed, report, SearchResult.of)


def _with_proof(strategy: Strategy | str | None, prove: object) -> Strategy | str | None:
    if prove not in (True, False):
        raise BeggarError(f"prove is True or False, not {quoted(prove)}")
    if prove and strategy not in (None, "default", PROVE):
        raise BeggarError("prove is a strategy of its own: leave out the other strategy, or prove")
    return PROVE if prove else strategy


def _with_strategy(quest: Quest, strategy: Strategy) -> Quest:
    """Note the strategy, with its options as a store would give them back."""
    options = json.loads(json.dumps(strategy.options, default=_plain))
    version = strategy.version_for(quest)
    return replace(quest, strategy=strategy.name, version=version, options=options)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _as_begun(
    held: list[Quest], quest: Quest, default: Strategy, options: Mapping[str, Any]
) -> Strategy:
    """Give the strategy that a store began with, unless it holds a run of today's default."""
    if any(map(_with_strategy(quest, default).is_like, held)):
        return default
    for begun in held:
        if begun.strategy in STRATEGIES and begun.compares_with(quest):
            known = {option.name for option in fields(load(begun.strategy))}
            agrees = all(begun.options.get(name) == default.options[name] for name in options)
            if agrees and begun.keep == quest.keep and known >= set(begun.options):
                return get_strategy(quest, begun.strategy, begun.options)
    return default
