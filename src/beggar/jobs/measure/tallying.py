"""Measuring the distribution of a stream of deals, for `simulate` and `enumerate_deals`."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from beggar.arguments import Stop, check_callbacks
from beggar.backends.base import Pool
from beggar.backends.choice import get_backend_name, processor_for
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, replay
from beggar.game.goals import MEASURES, Goal, length_of
from beggar.game.rules import Rules
from beggar.jobs.runner import Job, Runner
from beggar.kernels.dealing.streams import Deals, Ordered, Shuffled
from beggar.kernels.outcomes import LOOP
from beggar.kernels.tally import MAX_LISTED_LOOPS, Counting, Extreme, Tally
from beggar.quest import Quest
from beggar.results.distribution import Distribution
from beggar.results.odds import odds_of
from beggar.results.runs import Find, Run

_LOOPS_IN_SIMULATION = 10

Progress = Callable[[int], None] | None


def measurement(rules: Rules, players: int, backend: str, **rest: Any) -> Quest:
    """Make a quest to measure, if the back end takes its game."""
    quest = Quest(Goal.LONGEST, rules, players, backend=get_backend_name(backend), **rest)
    processor_for(quest).check(quest)
    return quest


def measure(
    runner: Runner, games: int, seconds: float, progress: Progress, stop: Stop
) -> Distribution:
    """Play the first `games` deals of the runner's quest."""
    check_callbacks(progress, stop)
    job, told = _Tallying(runner.run, games), runner.run.games
    for run in runner.carry_out(job, seconds, stop):
        if progress and run.games != told:
            progress(told := run.games)
    return job.result(runner.run)


class _Tallying(Job):
    """This job's finds are the longest game, the shortest, and the loops."""

    def __init__(self, run: Run, games: int) -> None:
        super().__init__(run)
        rules, players, seed = self.quest.rules, self.quest.players, self.quest.seed_used
        self._deals: Deals = (
            Ordered(rules, players) if seed is None else Shuffled(rules, players, seed)
        )
        self._games = games
        self._ends: dict[Extreme, Find] = {}

    def _tally_of(self, run: Run) -> Tally:
        saved = run.checkpoint
        return replace(saved) if isinstance(saved, Tally) else Tally.empty(self.quest.players)

    def begin(self, run: Run) -> None:
        self._tally = self._tally_of(run)
        loops = (find for find in (*run.finds, *run.undecided) if find.kind == "loop")
        self._loops = sorted(loops, key=lambda find: find.games)

    def work(self, pool: Pool) -> Generator[bool, None, None]:
        tally, games, processor = self._tally, self._games, processor_for(self.quest)
        size = processor.games_at_once(self._deals)
        tasks = ((first, min(size, games - first)) for first in range(tally.games, games, size))
        play = partial(processor.tally, self._deals, Counting(self.quest.by, self.quest.odds))
        with closing(pool.map(play, tasks, Tally.add)) as parts:
            for number, part in enumerate(parts):
                tally.add(part)
                yield number == 0

    def confirm(self, run: Run) -> Run:
        tally, by = self._tally, self.quest.by
        self._ends = {
            end: self._ends.get(end) or self._replayed(end.game, period=None, **{by: end.length})
            for end in (tally.longest, tally.shortest)
            if end
        }
        listed = MAX_LISTED_LOOPS if self.quest.seed_used is None else _LOOPS_IN_SIMULATION
        new_loops = tally.loops[len(self._loops) : listed]
        self._loops += [self._replayed(index, winner=None) for index in new_loops]
        run = replace(run, games=tally.games, finished=tally.games >= self._games)
        return replace(run, checkpoint=replace(tally)).with_finds(
            (*self._ends.values(), *self._loops)
        )

    def _replayed(self, index: int, **claimed: Any) -> Find:
        game = replay(self._deals.deal(index), self._deals.rules, **claimed)
        return Find(game, index + 1, "found" if game.winner else "loop")

    def result(self, run: Run) -> Distribution:
        tally, games, quest = self._tally_of(run), [find.game for find in run.finds], self.quest
        loops = [game for game in games if game.period]
        cycles: dict[Deal, list[Game]] = {}
        for game in loops:
            cycles.setdefault(identity(game), []).append(game)
        ends = {length_of(game, quest.by): game for game in games if not game.period}
        histogram = {int(n): int(tally.histogram[n]) for n in np.flatnonzero(tally.histogram)}
        totals = dict.fromkeys(MEASURES, tally.other_total)
        totals[quest.by] = sum(length * count for length, count in histogram.items())
        sampled = quest.seed_used is not None
        return Distribution(
            rules=quest.rules,
            players=quest.players,
            seed=quest.seed_used,
            games=tally.games,
            loops=int(tally.wins[LOOP]),
            histogram=histogram,
            wins=tuple(tally.wins[1:].tolist()),
            tricks=totals["tricks"],
            shortest=tally.shortest and ends.get(tally.shortest.length),
            longest=tally.longest and ends.get(tally.longest.length),
            infinite=(*loops, *(find.game for find in run.undecided)),
            seconds=run.seconds,
            cycles=cycles,
            by=quest.by,
            cards=totals["cards"],
            odds=odds_of(tally.holdings, quest.rules.deck, sampled) if quest.odds else None,
        )
