"""One simulation for each number of players, or for each deck."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from beggar.arguments import Stop, get_time_allowed, never
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import SEED_LIMIT, get_seed, stream_key
from beggar.jobs.measure.simulate import simulate
from beggar.jobs.measure.tallying import measurement
from beggar.kernels.clock import playing_clock
from beggar.results.distribution import Distribution

_MOMENT = 0.001


def sweep(
    counts: Sequence[int],
    decks: Sequence[Deck | str | None] = (None,),
    *,
    games: int,
    rules: Rules | str = STANDARD,
    seed: int | None = None,
    independent: bool = False,
    seconds: float | None = None,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
    **options: Any,
) -> Iterator[Distribution]:
    """Simulate a row for each deck and count of players. After a stop the last may be short.

    The rows share the `seconds` equally, and unless they are `independent`, the seed too.
    `progress` is told the games so far, over all rows. The `options` are those of `simulate`.
    """
    backend = options.get("backend", "cpu")
    rows = [
        measurement(get_rules(rules, deck), n, backend, job="simulate")
        for deck in decks
        for n in counts
    ]
    deadline, played = playing_clock() + get_time_allowed(seconds), 0

    def report(done: int) -> None:
        progress(played + done)

    shared: dict[str, Any] = {"progress": report, "stop": stop, **options}
    for number, row in enumerate(rows):
        share = max(deadline - playing_clock(), _MOMENT) / (len(rows) - number)
        result = simulate(games, row.rules, players=row.players, seed=seed, seconds=share, **shared)
        yield result
        if stop() or playing_clock() > deadline:
            return
        seed, played = result.seed, played + result.games
        if independent:
            seed = _unrelated(get_seed(seed))


def _unrelated(seed: int) -> int:
    """Give another seed. With just the next, runs from neighbouring seeds would share shuffles."""
    return stream_key(seed, 0) % SEED_LIMIT
