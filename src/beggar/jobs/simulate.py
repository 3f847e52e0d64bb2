"""Measuring random deals."""

from typing import Any

from beggar.arguments import check_callbacks, get_count
from beggar.backends.base import Stop, never
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.jobs.tallying import Progress, measure
from beggar.kernels.dealing.streams import Shuffled
from beggar.results.distribution import Distribution
from beggar.results.runs import Run, Settings


def simulate(
    games: float | str = 1_000_000,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play uniformly random deals. The same seed and games always give the same result.

    Args:
        games: How many, as in ``1e9`` or ``"10M"``.
        rules: A `Rules`, or a preset's name.
        players: 2 to 52.
        deck: Other cards than the rules' own, as in ``"J=2,Q=2,K=2,-=14"``.
        seed: 0 to 2^53 - 1. Without one, a fresh one is drawn.
        workers: Threads; by default one for each core.
        client: A Dask client to use instead of threads.
        backend: ``"cpu"`` or ``"cuda"``.
        progress: Called with the games played so far.
        stop: Asked now and then. Once it returns true, the result so far is returned.
    """
    rules, seed, games = get_rules(rules, deck), get_seed(seed), get_count(games, "games")
    players = len(rules.deck.hand_sizes(players))
    check_callbacks(progress, stop)
    run, deals = Run(Settings("simulate", rules, players), seed), Shuffled(rules, players, seed)
    return measure(run, deals, games, None, workers, client, backend, progress, stop)
