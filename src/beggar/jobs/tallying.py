"""Measuring the distribution of a stream of deals, for `simulate` and `enumerate_deals`."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import cached_property, partial
from typing import Any

import numpy as np

from beggar.backends.base import Backend, Stop
from beggar.backends.choice import PROCESSORS, get_backend_name, open_backend
from beggar.game.engine import Game, replay
from beggar.jobs.saving import Job, StoreFile, carry_out
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import LOOP
from beggar.kernels.tally import MAX_LISTED_LOOPS, Extreme, Tally
from beggar.results.distribution import Distribution
from beggar.results.runs import Run
from beggar.results.store import Store

_LOOPS_IN_SIMULATION = 10

Progress = Callable[[int], None] | None


class _Tallying(Job):
    def __init__(self, run: Run, deals: Deals, games: int, progress: Progress) -> None:
        super().__init__(run)
        self._deals, self._games, self._progress = deals, games, progress
        saved = run.checkpoint
        self._tally = Tally.from_json(saved) if saved else Tally.empty(deals.players)

    def steps(self, backend: Backend) -> Generator[None, None, None]:
        tally, games = self._tally, self._games
        size = backend.processor.games_at_once(self._deals)
        tasks = ((first, min(size, games - first)) for first in range(tally.games, games, size))
        work = partial(backend.processor.tally, self._deals)
        with closing(backend.pool.map(work, tasks, Tally.add)) as parts:
            for part in parts:
                tally.add(part)
                self.run.games, self.run.seconds = tally.games, self.seconds
                if self._progress:
                    self._progress(tally.games)
                yield

    def snapshot(self, last: bool) -> Run:
        self.run.checkpoint = self._tally.to_json()
        if last:
            self.run.keep_games(self.result.longest, self.result.shortest, *self.result.infinite)
        return self.run

    @cached_property
    def result(self) -> Distribution:
        """Once the steps are over."""
        tally, deals, rules = self._tally, self._deals, self._deals.rules

        def replayed(end: Extreme | None) -> Game | None:
            return end and replay(deals.deal(end.game), rules, cards=end.cards, period=None)

        loops = tally.loops[: MAX_LISTED_LOOPS if self.run.seed is None else _LOOPS_IN_SIMULATION]
        return Distribution(
            rules=rules,
            players=deals.players,
            seed=self.run.seed,
            games=tally.games,
            loops=int(tally.wins[LOOP]),
            histogram={int(n): int(tally.histogram[n]) for n in np.flatnonzero(tally.histogram)},
            wins=tuple(tally.wins[1:].tolist()),
            tricks=tally.tricks,
            shortest=replayed(tally.shortest),
            longest=replayed(tally.longest),
            infinite=tuple(replay(deals.deal(index), rules, winner=None) for index in loops),
            seconds=self.run.seconds,
        )


def measure(
    new: Run,
    deals: Deals,
    games: int,
    store: StoreFile,
    workers: object,
    client: Any,
    backend: object,
    progress: Progress,
    stop: Stop,
) -> Distribution:
    """Play the first `games` deals, as a `new` run or as the like of it that the store holds."""

    def begin(kept: Store | None) -> _Tallying:
        run = kept and kept.resume(new.settings, new.seed)
        return _Tallying(run or new, deals, games, progress)

    name = get_backend_name(backend)
    PROCESSORS[name].check_game(deals.rules, deals.players)
    return carry_out(begin, open_backend(name, workers, client, stop), store, stop).result
