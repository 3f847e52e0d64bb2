"""One simulation for each number of players."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from beggar.backends.base import Stop, never
from beggar.backends.choice import PROCESSORS
from beggar.game.rules import Rules
from beggar.jobs.saving import get_time_allowed
from beggar.jobs.simulate import simulate
from beggar.kernels.clock import playing_clock
from beggar.results.distribution import Distribution

_MOMENT = 0.001


def sweep(
    games: int,
    rules: Rules,
    counts: Sequence[int],
    seed: int | None,
    *,
    seconds: float | None = None,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
    **where: Any,
) -> Iterator[Distribution]:
    """Simulate with each count of players, from one seed. After a stop the last may be short.

    The counts share the `seconds` equally. `progress` is told the games so far, over all counts.
    """
    for players in counts:
        rules.deck.hand_sizes(players)
        PROCESSORS[where.get("backend", "cpu")].check_game(rules, players)
    deadline, played = playing_clock() + get_time_allowed(seconds), 0

    def report(done: int) -> None:
        progress(played + done)

    shared: dict[str, Any] = {"progress": report, "stop": stop, **where}
    for number, players in enumerate(counts):
        share = max(deadline - playing_clock(), _MOMENT) / (len(counts) - number)
        result = simulate(games, rules, players=players, seed=seed, seconds=share, **shared)
        yield result
        if stop() or playing_clock() > deadline:
            return
        seed, played = result.seed, played + result.games
