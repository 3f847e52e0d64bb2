"""Measuring random deals."""

from typing import Any

from beggar.arguments import MAX_GAMES, Stop, get_count, get_time_allowed, never
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.jobs.measure.tallying import Progress, measure, measurement
from beggar.jobs.runner import Runner, StoreFile
from beggar.results.distribution import Distribution

DEFAULT_GAMES = 1_000_000


def simulate(
    games: float | str | None = None,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    by: str = "cards",
    odds: bool = False,
    seconds: float | str | None = None,
    seed: int | None = None,
    store: StoreFile = None,
    machine: str | None = None,
    finder: str | None = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play uniformly random deals. The same seed and games always give the same result.

    Args:
        games: How many, as in ``1e9`` or ``"10M"``, a store's earlier ones included. By default
            a million, or with `seconds` as many as there is time for.
        rules: A `Rules`, or text such as ``"kingplayer"`` or ``"standard,lead=payer"``.
        players: 2 to 52.
        deck: Other cards than the rules' own, as in ``"J=2,Q=2,K=2,-=14"``.
        by: Measure lengths in ``"cards"`` or ``"tricks"``.
        odds: Also count how often player 1 wins, by the penalty cards dealt to them.
        seconds: Stop after this long, as in ``30`` or ``"2h"``.
        seed: 0 to 2^53 - 1. Without one, the store's or a fresh one.
        store: A file that keeps the progress, so that the same call resumes.
        machine, finder: Names for the store to keep with the run. They stay until others are given.
        workers: Threads; by default, and at most, one for each core.
        client: A Dask client to use instead of threads.
        backend: ``"cpu"`` or ``"cuda"``.
        progress: Called with the games played so far.
        stop: Asked often. Once it returns true, the result so far comes within two seconds.
    """
    rules, budget, seconds = (
        get_rules(rules, deck),
        get_budget(games, seconds),
        get_time_allowed(seconds),
    )
    quest = measurement(
        rules, players, backend, job="simulate", by=by, odds=odds, seed=get_seed(seed)
    )
    with Runner(quest, workers, client, store, machine, finder) as runner:
        runner.resume(quest, any_seed=seed is None)
        return measure(runner, budget, seconds, progress, stop)


def get_budget(games: object, seconds: object) -> int:
    if games is None:
        return DEFAULT_GAMES if seconds is None else MAX_GAMES
    return get_count(games, "games")
