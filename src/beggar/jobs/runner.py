"""The one loop that runs a long job: it reports, saves and stops, whatever the job is busy with.

All that can take long happens in the background. The caller's thread only looks at the last run
that the job has confirmed, so it can walk away at any moment with a result that is whole.
"""

import logging
import math
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, Self, TypeAlias

from beggar._version import __version__
from beggar.arguments import Stop, get_name
from beggar.backends.base import Pool
from beggar.backends.choice import open_pool
from beggar.backends.threads import POLL, Background
from beggar.errors import BeggarError, UnsavedError
from beggar.game.long_games import QUICK_LIMIT
from beggar.kernels.clock import playing_clock
from beggar.quest import Quest
from beggar.results.runs import Find, Run, now
from beggar.results.saver import SAVE_EVERY, Saver
from beggar.results.store import Store

log = logging.getLogger(__name__)

REPORT_EVERY = 0.5
GRACE = 1.0
"""A job gets this many seconds, once it is told to stop, to confirm what it has."""

StoreFile: TypeAlias = str | os.PathLike[str] | None


class Job(ABC):
    """A job is work that can be saved between any two tasks, and taken up again from its run."""

    has_replays_left = False
    """When it last confirmed its run, another thread was still replaying some of the finds."""

    def __init__(self, run: Run) -> None:
        self.quest = run.quest
        self._started = playing_clock() - run.seconds

    @property
    def seconds(self) -> float:
        """Give the time over the whole life of the run."""
        return playing_clock() - self._started

    @abstractmethod
    def begin(self, run: Run) -> None:
        """Get ready for the first task, from the run's checkpoint if it has one."""

    @abstractmethod
    def work(self, pool: Pool) -> Generator[bool, None, None]:
        """Do what is left. After each task, yield whether it brought news."""

    @abstractmethod
    def confirm(self, run: Run) -> Run:
        """Replay what is new, and bring the run up to date."""

    @abstractmethod
    def result(self, run: Run) -> object:
        """Give a run as the job's caller gets it."""

    def close(self) -> None:
        """Abandon whatever the job has under way on threads of its own."""


class Runner:
    """Enter a runner to open the pool and the store, `resume` a quest, then `carry_out` its job."""

    run: Run
    """The caller has last been told of this run. Leaving the runner saves it."""

    def __init__(
        self,
        quest: Quest,
        workers: object,
        client: Any,
        file: StoreFile,
        machine: object = None,
        finder: object = None,
    ) -> None:
        self._machine, self._finder = get_name(machine, "machine"), get_name(finder, "finder")
        self._ending = threading.Event()
        self._replayed: list[Find] = []
        self._confirmed: Run | None = None
        self._job: Job | None = None
        self._slow_until = 0.0
        """Up to this time of the job's, it confirms its run after every task."""
        with ExitStack() as stack:
            self.pool = stack.enter_context(open_pool(quest, workers, client, self._ending.is_set))
            self.store = None if file is None else stack.enter_context(Store.for_writing(file))
            self._saver = stack.enter_context(closing(Saver(self.store)))
            self._background = stack.enter_context(closing(Background(1)))
            stack.callback(self._ending.set)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        if self._job and (failure := self._saver.failure):
            raise UnsavedError(str(failure), self._job.result(self.run)) from failure.__cause__

    def resume(self, quest: Quest, any_seed: bool, named: bool = False) -> Run:
        """Give the store's run for a quest, as yet without its finds, or else a new run."""
        self._stored = self.store.resume(quest, any_seed, named) if self.store else None
        run = Run(quest)
        if self.store and self._stored:
            run = replace(self._stored.run, checkpoint=self.store.checkpoint(self._stored))
        self.run = replace(
            run,
            quest=replace(run.quest, backend=quest.backend),
            machine=self._machine or run.machine,
            finder=self._finder or run.finder,
        )
        return self.run

    def carry_out(self, job: Job, seconds: float, stop: Stop) -> Iterator[Run]:
        """Yield the run at each piece of news and about twice a second, until the job ends."""
        deadline, give_up, due = job.seconds + seconds, math.inf, math.inf
        self._job, games_before, tasks = job, self.run.games, job.work(self.pool)
        self._stack.callback(job.close)
        step = self._background.submit(self._begin, job)
        self._stack.callback(lambda: tasks.close() if step.done() else None)
        while time.monotonic() < give_up:
            if not self._ending.is_set() and (
                job.seconds >= deadline or self._saver.failure or stop()
            ):
                self._ending.set()
                give_up = time.monotonic() + GRACE
            done, latest = wait([step], POLL).done, self._confirmed
            self._saver.offer(latest)
            if latest and (latest is not self.run or time.monotonic() > due):
                self.run, due = latest, time.monotonic() + REPORT_EVERY
                yield replace(latest, seconds=job.seconds)
            if done and not step.result():
                break
            if done:
                step = self._background.submit(self._advance, job, tasks)
        if not latest and self.run.games:
            log.info("Stopped while replaying the store's finds, so some are not shown.")
            self.run = self.run.with_finds(self._replayed.copy())
        if job.seconds >= deadline and 0 < games_before == self.run.games and not self.run.finished:
            log.info("No new task had finished when the time was up: give the run more time.")

    # These two run in the background, and tell whether there is more to do.

    def _begin(self, job: Job) -> bool:
        run = self.run
        if self.store and self._stored:
            limit = QUICK_LIMIT if run.quest.is_search else None  # It replays the rest as it goes.
            for find in self.store.replay(self._stored, limit=limit):
                self._replayed.append(find)
            run = run.with_finds(self._replayed, self.store.aside(self._stored))
        job.begin(run)
        self._confirm(job, run)
        return True

    def _advance(self, job: Job, tasks: Iterator[bool]) -> bool:
        began = job.seconds
        due = began if began < self._slow_until else began + REPORT_EVERY
        try:
            more = any(news or job.seconds >= due for news in tasks)
        except BeggarError:  # such as a lost scheduler
            self._confirm(job, self.run)
            raise
        # Slow tasks end in bursts, and the last of a burst must not wait unsaved for the next.
        if (waited := job.seconds - began) > SAVE_EVERY:
            self._slow_until = job.seconds + waited
        self._confirm(job, self.run)
        if not more and job.has_replays_left and not self._ending.is_set():
            self._ending.wait(REPORT_EVERY)
            return True
        return more

    def _confirm(self, job: Job, run: Run) -> None:
        run = job.confirm(run)
        self._confirmed = replace(run, seconds=job.seconds, saved=now(), release=__version__)
