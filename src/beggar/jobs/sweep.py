"""One simulation for each number of players, or for each deck."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from beggar.backends.base import Stop, never
from beggar.backends.choice import PROCESSORS
from beggar.game.rules import Deck, Rules, get_rules
from beggar.game.shuffle import SEED_LIMIT, get_seed, stream_key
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
    decks: Sequence[Deck] | None = None,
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
    rows = [(get_rules(rules, deck), count) for deck in decks or [rules.deck] for count in counts]
    for its_rules, players in rows:
        its_rules.deck.hand_sizes(players)
        PROCESSORS[options.get("backend", "cpu")].check_game(its_rules, players)
    deadline, played = playing_clock() + get_time_allowed(seconds), 0

    def report(done: int) -> None:
        progress(played + done)

    shared: dict[str, Any] = {"progress": report, "stop": stop, **options}
    for number, (its_rules, players) in enumerate(rows):
        share = max(deadline - playing_clock(), _MOMENT) / (len(rows) - number)
        result = simulate(games, its_rules, players=players, seed=seed, seconds=share, **shared)
        yield result
        if stop() or playing_clock() > deadline:
            return
        seed, played = result.seed, played + result.games
        if independent:
            seed = _unrelated(get_seed(seed))


def _unrelated(seed: int) -> int:
    """Not just the next one, or two runs from neighbouring seeds would share their shuffles."""
    return stream_key(seed, 0) % SEED_LIMIT
