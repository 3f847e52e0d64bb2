"""Measuring random deals."""

from typing import Any

from beggar.arguments import MAX_GAMES, check_callbacks, get_count
from beggar.backends.base import Stop, never
from beggar.backends.choice import Hardware
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.jobs.saving import StoreFile, get_time_allowed
from beggar.jobs.tallying import Progress, measure, tally_settings
from beggar.kernels.dealing.streams import Shuffled
from beggar.results.distribution import Distribution
from beggar.results.runs import Run, SavedRun
from beggar.results.store import Store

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
        workers: Threads; by default, and at most, one for each core.
        client: A Dask client to use instead of threads.
        backend: ``"cpu"`` or ``"cuda"``.
        progress: Called with the games played so far.
        stop: Asked often. Once it returns true, the result so far comes within two seconds.
    """
    rules, its_seed = get_rules(rules, deck), get_seed(seed)
    budget, time_allowed = get_budget(games, seconds), get_time_allowed(seconds)
    players = len(rules.deck.hand_sizes(players))
    settings = tally_settings("simulate", rules, players, by, odds)
    check_callbacks(progress, stop)
    hardware = Hardware(backend, workers, client)
    hardware.processor.check_game(rules, players)

    def begin(kept: Store | None) -> tuple[SavedRun, Shuffled]:
        saved = kept and kept.resume(settings, None if seed is None else its_seed)
        saved = saved or SavedRun(Run(settings, its_seed))
        return saved, Shuffled(rules, players, get_seed(saved.run.seed))

    return measure(begin, budget, hardware, store, time_allowed, stop, progress)


def get_budget(games: object, seconds: object) -> int:
    if games is None:
        return DEFAULT_GAMES if seconds is None else MAX_GAMES
    return get_count(games, "games")
