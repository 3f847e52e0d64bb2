"""One simulation for each number of players."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from beggar.backends.base import Stop, never
from beggar.backends.choice import PROCESSORS
from beggar.game.rules import Rules
from beggar.jobs.simulate import simulate
from beggar.results.distribution import Distribution


def sweep(
    games: int,
    rules: Rules,
    counts: Sequence[int],
    seed: int,
    *,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
    **where: Any,
) -> Iterator[Distribution]:
    """Simulate with each count of players, from one seed. After a stop the last may be short.

    `progress` is told the games played so far, over all counts.
    """
    for players in counts:
        rules.deck.hand_sizes(players)
        PROCESSORS[where.get("backend", "cpu")].check_game(rules, players)

    def report(before: int, done: int) -> None:
        progress(before + done)

    for number, players in enumerate(counts):
        told = partial(report, number * games)
        yield simulate(games, rules, players=players, seed=seed, progress=told, stop=stop, **where)
        if stop():
            return
