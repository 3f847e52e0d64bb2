"""Measuring the distribution of a stream of deals, for `simulate` and `enumerate_deals`."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from beggar.arguments import get_choice
from beggar.backends.base import Backend, Stop
from beggar.backends.choice import Hardware
from beggar.errors import BeggarError, quoted
from beggar.game.backward import cycle_positions, identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, replay
from beggar.game.goals import MEASURES, length_of
from beggar.game.rules import Rules
from beggar.jobs.saving import Job, Report, StoreFile, carry_out
from beggar.kernels.abandoning import check_abandoned
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import LOOP
from beggar.kernels.tally import MAX_LISTED_LOOPS, Counting, Extreme, Tally
from beggar.results.distribution import Distribution
from beggar.results.odds import odds_of
from beggar.results.runs import Find, Run, SavedRun, Settings
from beggar.results.store import Store

_LOOPS_IN_SIMULATION = 10

Progress = Callable[[int], None] | None
_CycleOf = dict[Deal, Deal]
"""For each position on a cycle that a listed loop enters, that cycle's identity."""


class _Tallying(Job):
    """Plays the first `games` deals. Its finds are the longest, the shortest and the loops."""

    def __init__(self, saved: SavedRun, deals: Deals, games: int, cycle_of: _CycleOf) -> None:
        super().__init__(saved)
        self._deals, self._games, self._cycle_of = deals, games, cycle_of

    def prepare(self) -> None:
        self._tally = _tally_of(self.run)
        self._loops = [find for find in self.run.finds if find.kind == "loop"]
        self._ends: dict[Extreme, Find] = {}
        for find in self._loops:
            self._note_cycle(find.game)

    def steps(self, backend: Backend) -> Generator[bool, None, None]:
        tally, games = self._tally, self._games
        size = backend.processor.games_at_once(self._deals)
        tasks = ((first, min(size, games - first)) for first in range(tally.games, games, size))
        settings = self.run.settings
        counting = Counting(settings.by, "odds" in settings.options)
        work = partial(backend.processor.tally, self._deals, counting)
        with closing(backend.pool.map(work, tasks, Tally.add)) as parts:
            for number, part in enumerate(parts):
                tally.add(part)
                yield number == 0

    def confirm(self) -> dict[str, Any]:
        tally, by = self._tally, self.run.settings.by
        self._ends = {
            end: self._ends.get(end) or self._replayed(end.game, period=None, **{by: end.length})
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
        self._note_cycle(game)
        return Find(game, index + 1, "loop" if game.period else "found")

    def _note_cycle(self, game: Game) -> None:
        """Walk each cycle once, and now: after a stop there is no time for it."""
        if game.period and game.last_position not in self._cycle_of:
            check_abandoned()
            self._cycle_of.update(dict.fromkeys(cycle_positions(game), identity(game)))


def measure(
    begin: Callable[[Store | None], tuple[SavedRun, Deals]],
    games: int,
    hardware: Hardware,
    file: StoreFile,
    seconds: float,
    stop: Stop,
    progress: Progress,
) -> Distribution:
    """Play the first `games` of the deals that `begin` gives, going on from its run."""
    cycle_of: _CycleOf = {}

    def job(kept: Store | None) -> _Tallying:
        return _Tallying(*begin(kept), games, cycle_of)

    run = carry_out(job, hardware, file, seconds, stop, _telling_games(progress))
    return _distribution_of(run, cycle_of)


def tally_settings(goal: str, rules: Rules, players: int, by: object, odds: object) -> Settings:
    if odds not in (True, False):
        raise BeggarError(f"odds is True or False, not {quoted(odds)}")
    by = get_choice(by, MEASURES, "cannot measure by")
    return Settings(goal, rules, players, by, options={"odds": True} if odds else {})


def _tally_of(run: Run) -> Tally:
    return Tally.from_json(run.checkpoint) if run.checkpoint else Tally.empty(run.settings.players)


def _telling_games(progress: Progress) -> Report:
    """Tell `progress` the games so far, whenever there are more than it has heard of."""
    told: int | None = None

    def report(run: Run, _: int) -> None:
        nonlocal told
        if progress and told not in (None, run.games):
            progress(run.games)
        told = run.games

    return report


def _distribution_of(run: Run, cycle_of: _CycleOf) -> Distribution:
    tally, games, settings = _tally_of(run), [find.game for find in run.finds], run.settings
    loops = tuple(game for game in games if game.period and game.last_position in cycle_of)
    cycles: dict[Deal, list[Game]] = {}
    for game in loops:
        cycles.setdefault(cycle_of[game.last_position], []).append(game)
    ends = {length_of(game, settings.by): game for game in games if not game.period}
    histogram = {int(n): int(tally.histogram[n]) for n in np.flatnonzero(tally.histogram)}
    totals = dict.fromkeys(MEASURES, tally.other_total)
    totals[settings.by] = sum(length * count for length, count in histogram.items())
    return Distribution(
        rules=settings.rules,
        players=settings.players,
        seed=run.seed,
        games=tally.games,
        loops=int(tally.wins[LOOP]),
        histogram=histogram,
        wins=tuple(tally.wins[1:].tolist()),
        tricks=totals["tricks"],
        shortest=tally.shortest and ends.get(tally.shortest.length),
        longest=tally.longest and ends.get(tally.longest.length),
        infinite=loops,
        seconds=run.seconds,
        cycles=cycles,
        by=settings.by,
        cards=totals["cards"],
        odds=odds_of(tally.holdings, settings.rules.deck) if "odds" in settings.options else None,
    )
