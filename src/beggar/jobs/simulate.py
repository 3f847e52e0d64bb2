"""Measuring random deals."""

from typing import Any

from beggar.arguments import MAX_GAMES, check_callbacks, get_count
from beggar.backends.base import Stop, never
from beggar.backends.choice import Hardware
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.jobs.saving import StoreFile, carry_out, get_time_allowed
from beggar.jobs.tallying import Progress, Tallying, distribution_of, telling_games
from beggar.kernels.dealing.streams import Shuffled
from beggar.results.distribution import Distribution
from beggar.results.runs import Run, SavedRun, Settings
from beggar.results.store import Store

DEFAULT_GAMES = 1_000_000


def simulate(
    games: float | str | None = None,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    seconds: float | str | None = None,
    seed: int | None = None,
    store: StoreFile = None,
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
        rules: A `Rules`, or a preset's name.
        players: 2 to 52.
        deck: Other cards than the rules' own, as in ``"J=2,Q=2,K=2,-=14"``.
        seconds: Stop after this long, as in ``30`` or ``"2h"``.
        seed: 0 to 2^53 - 1. Without one, the store's or a fresh one.
        store: A file that keeps the progress, so that the same call resumes.
        workers: Threads; by default, and at most, one for each core.
        client: A Dask client to use instead of threads.
        backend: ``"cpu"`` or ``"cuda"``.
        progress: Called with the games played so far.
        stop: Asked often. Once it returns true, the result so far comes within two seconds.
    """
    rules, its_seed, time_allowed = (
        get_rules(rules, deck),
        get_seed(seed),
        get_time_allowed(seconds),
    )
    budget, players = get_budget(games, seconds), len(rules.deck.hand_sizes(players))
    check_callbacks(progress, stop)
    hardware = Hardware(backend, workers, client)
    hardware.processor.check_game(rules, players)

    def begin(kept: Store | None) -> Tallying:
        settings = Settings("simulate", rules, players)
        saved = kept and kept.resume(settings, None if seed is None else its_seed)
        saved = saved or SavedRun(Run(settings, its_seed))
        return Tallying(saved, Shuffled(rules, players, get_seed(saved.run.seed)), budget)

    report = telling_games(progress)
    return distribution_of(carry_out(begin, hardware, store, time_allowed, stop, report))


def get_budget(games: object, seconds: object) -> int:
    if games is None:
        return DEFAULT_GAMES if seconds is None else MAX_GAMES
    return get_count(games, "games")
