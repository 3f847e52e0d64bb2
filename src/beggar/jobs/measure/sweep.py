"""One measurement for each of several tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from beggar.arguments import Stop, get_time_allowed, never
from beggar.game.rules import Rules
from beggar.game.shuffle import SEED_LIMIT, get_seed, stream_key
from beggar.jobs.measure.enumerate import check_enumerable, enumerate_deals
from beggar.jobs.measure.simulate import simulate
from beggar.jobs.measure.tallying import measurement
from beggar.kernels.clock import playing_clock
from beggar.results.distribution import Distribution

_MOMENT = 0.001

Tables = Sequence[tuple[Rules, int]]
"""Each row has its rules, with their deck, and its players."""


def sweep(
    tables: Tables,
    *,
    games: int,
    seed: int | None = None,
    independent: bool = False,
    seconds: float | None = None,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
    **options: Any,
) -> Iterator[Distribution]:
    """Simulate a row for each table. After a stop the last may be short.

    The rows share the `seconds` equally, and unless they are `independent`, the seed too.
    `progress` is told the games so far, over all rows. The `options` are those of `simulate`.
    """
    _check(tables, "simulate", options)
    deadline, played = playing_clock() + get_time_allowed(seconds), 0

    def report(done: int) -> None:
        progress(played + done)

    shared: dict[str, Any] = {"progress": report, "stop": stop, **options}
    for number, (rules, players) in enumerate(tables):
        share = max(deadline - playing_clock(), _MOMENT) / (len(tables) - number)
        result = simulate(games, rules, players=players, seed=seed, seconds=share, **shared)
        yield result
        if stop() or playing_clock() > deadline:
            return
        seed, played = result.seed, played + result.games
        if independent:
            seed = _unrelated(get_seed(seed))


def enumerate_each(
    tables: Tables, *, progress: Callable[[int], None], stop: Stop = never, **options: Any
) -> Iterator[Distribution]:
    """Enumerate a row for each table, as `sweep` simulates one."""
    for rules, _ in tables:
        check_enumerable(rules.deck)
    _check(tables, "enumerate", options)
    played = 0

    def report(done: int) -> None:
        progress(played + done)

    for rules, players in tables:
        result = enumerate_deals(
            rules.deck, rules, players=players, progress=report, stop=stop, **options
        )
        yield result
        if stop():
            return
        played += result.games


def _check(tables: Tables, job: str, options: dict[str, Any]) -> None:
    """Refuse a row that the back end does not take before any other has been played."""
    for rules, players in tables:
        measurement(rules, players, options.get("backend", "cpu"), job=job)


def _unrelated(seed: int) -> int:
    """Give another seed. With just the next, runs from neighbouring seeds would share shuffles."""
    return stream_key(seed, 0) % SEED_LIMIT
