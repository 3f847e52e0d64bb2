"""Measuring the distribution of a stream of deals, for `simulate` and `enumerate_deals`."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from beggar.backends.base import Backend
from beggar.game.engine import Game, replay
from beggar.jobs.saving import Job, Report
from beggar.kernels.abandoning import check_abandoned
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import LOOP
from beggar.kernels.tally import MAX_LISTED_LOOPS, Extreme, Tally
from beggar.results.distribution import Distribution
from beggar.results.runs import Find, Run, SavedRun

_LOOPS_IN_SIMULATION = 10

Progress = Callable[[int], None] | None


class Tallying(Job):
    """Plays the first `games` deals. Its finds are the longest, the shortest and the loops."""

    def __init__(self, saved: SavedRun, deals: Deals, games: int) -> None:
        super().__init__(saved)
        self._deals, self._games = deals, games

    def prepare(self) -> None:
        self._tally = _tally_of(self.run)
        self._loops = [find for find in self.run.finds if find.kind == "loop"]
        self._ends: dict[Extreme, Find] = {}

    def steps(self, backend: Backend) -> Generator[bool, None, None]:
        tally, games = self._tally, self._games
        size = backend.processor.games_at_once(self._deals)
        tasks = ((first, min(size, games - first)) for first in range(tally.games, games, size))
        work = partial(backend.processor.tally, self._deals)
        with closing(backend.pool.map(work, tasks, Tally.add)) as parts:
            for number, part in enumerate(parts):
                tally.add(part)
                yield number == 0

    def confirm(self) -> dict[str, Any]:
        tally = self._tally
        self._ends = {
            end: self._ends.get(end) or self._replayed(end.game, cards=end.cards, period=None)
            for end in (tally.longest, tally.shortest)
            if end
        }
        listed = MAX_LISTED_LOOPS if self.run.seed is None else _LOOPS_IN_SIMULATION
        new_loops = tally.loops[len(self._loops) : listed]
        self._loops += [self._replayed(index, winner=None) for index in new_loops]
        finds = [*self._ends.values(), *self._loops]
        return {"games": tally.games, "finds": finds, "checkpoint": tally.to_json()}

    def _replayed(self, index: int, **claimed: object) -> Find:
        check_abandoned()
        game = replay(self._deals.deal(index), self._deals.rules, **claimed)
        return Find(game, index + 1, "loop" if game.period else "found")


def _tally_of(run: Run) -> Tally:
    return Tally.from_json(run.checkpoint) if run.checkpoint else Tally.empty(run.settings.players)


def telling_games(progress: Progress) -> Report:
    """Tell `progress` the games so far, whenever there are more than it has heard of."""
    told: int | None = None

    def report(run: Run, _: int) -> None:
        nonlocal told
        if progress and told not in (None, run.games):
            progress(run.games)
        told = run.games

    return report


def distribution_of(run: Run) -> Distribution:
    tally, games = _tally_of(run), [find.game for find in run.finds]

    def game_at(end: Extreme | None) -> Game | None:
        return end and next((g for g in games if not g.period and g.cards == end.cards), None)

    return Distribution(
        rules=run.settings.rules,
        players=run.settings.players,
        seed=run.seed,
        games=tally.games,
        loops=int(tally.wins[LOOP]),
        histogram={int(n): int(tally.histogram[n]) for n in np.flatnonzero(tally.histogram)},
        wins=tuple(tally.wins[1:].tolist()),
        tricks=tally.tricks,
        shortest=game_at(tally.shortest),
        longest=game_at(tally.longest),
        infinite=tuple(game for game in games if game.period),
        seconds=run.seconds,
    )
