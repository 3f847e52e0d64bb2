"""Running a long job, so that it is reported, saved and stopped whatever it is busy with.

The job is one function in the background, which hands its run over whenever the reference engine
has confirmed it. The caller's thread only takes those runs, so it can walk away at any moment with
a result that is whole.
"""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeAlias

from beggar._version import __version__
from beggar.abandoning import check_abandoned
from beggar.arguments import Interrupt, Stop, get_name
from beggar.backends import processor_for
from beggar.errors import BeggarError, UnsavedError
from beggar.game.long_games import QUICK_LIMIT
from beggar.kernels.compiling import playing_clock
from beggar.quest import Quest
from beggar.running.threads import POLL, Background, Result, Threads, Workers, get_workers
from beggar.runs import Credit, Find, Run, Stint, now
from beggar.store.file import Store
from beggar.store.saving import SAVE_EVERY, Saver

log = logging.getLogger(__name__)

REPORT_EVERY = 0.5
GRACE = 1.0
"""A job gets this many seconds, once it is told to stop, to confirm what it has."""

StoreFile: TypeAlias = str | os.PathLike[str] | None


class Runner:
    """Enter a runner to open the workers and the store, `resume` a quest, and `carry_out` a job."""

    run: Run
    """The caller has last been told of this run."""

    def __init__(
        self,
        quest: Quest,
        workers: object,
        client: Any,
        file: StoreFile,
        machine: object,
        finder: object,
        stop: Stop,
    ) -> None:
        self._machine, self._finder = get_name(machine, "machine"), get_name(finder, "finder")
        self._stop, self._ending = stop, threading.Event()
        self._give_up_at = math.inf
        self._replayed: list[Find] = []
        self._handed: SimpleQueue[Run | None] = SimpleQueue()
        """The job's runs wait here for the caller's thread. None follows the last."""
        self._room = threading.Semaphore()
        """Only one run may wait, or they would pile up behind a slow `progress`."""
        with ExitStack() as stack:
            self.workers = stack.enter_context(self._opened(quest, workers, client))
            self.store = None if file is None else stack.enter_context(Store.for_writing(file))
            self._stack = stack.pop_all()

    @contextmanager
    def _opened(self, quest: Quest, workers: object, client: Any) -> Iterator[Workers]:
        """Open threads, unless a Dask client is given."""
        if client is not None:
            if workers is not None:
                raise BeggarError("workers counts threads here, not on a cluster: leave it out")
            from beggar.running.cluster import Cluster

            yield Cluster(client, self._ending.is_set)
            return
        with closing(Background(get_workers(workers))) as background:
            # A GPU's driver takes seconds to start, and a stop must not wait for it.
            checked = background.submit(processor_for(quest).check_machine)
            while not self.is_ending:
                if wait([checked], POLL).done:
                    checked.result()  # which raises what the check did
                    break
                if self._stop():
                    self._begin_to_end()
            yield Threads(background, self._ending.is_set)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def seconds(self) -> float:
        """Give the time over the whole life of the run."""
        return playing_clock() - self._started

    @property
    def is_ending(self) -> bool:
        return self._ending.is_set()

    def resume(self, quest: Quest, any_seed: bool, named: bool = False) -> None:
        """Take up the store's run for a quest, as yet without its finds, or else begin one."""
        names = self._finder, self._machine
        self._stored = self.store.resume(quest, any_seed, named, names) if self.store else None
        run = Run(quest)
        if self.store and self._stored:
            run = replace(self._stored.run, checkpoint=self.store.checkpoint(self._stored))
            # Before format 4, finds that only the checkpoint held were not credited one by one.
            held = run.crediting(Credit(run.finder, run.machine)).credits
            run = replace(run, credits={**held, **run.credits})
        finder, machine = self._finder or run.finder, self._machine or run.machine
        quest = replace(run.quest, backend=quest.backend)
        self.run = self._begun = replace(run, quest=quest, finder=finder, machine=machine)
        self._credits = run.credits
        self._began, self._started = now("microseconds"), playing_clock() - run.seconds

    def carry_out(
        self,
        job: Callable[[], None],
        seconds: float,
        report: Callable[[Run], None],
        result_of: Callable[[Run], Result],
    ) -> Result:
        """Run a job in the background. Save each run that it hands over, and then `report` it."""
        deadline, games_before = self.seconds + seconds, self.run.games
        saver, background = Saver(self.store), Background(1)
        try:
            done = background.submit(job)
            done.add_done_callback(lambda _: self._handed.put(None))
            self._follow(saver, deadline, report)
            if done.done():
                done.result()  # which raises what the job did
        finally:
            self._ending.set()
            background.close()
            saver.close()
            if failure := saver.failure:
                raise UnsavedError(str(failure), result_of(self.run)) from failure.__cause__
        if (
            self.seconds >= deadline
            and 0 < games_before == self.run.games
            and not self.run.finished
        ):
            log.info("No new task had finished when the time was up: give the run more time.")
        return result_of(self.run)

    def _follow(self, saver: Saver, deadline: float, report: Callable[[Run], None]) -> None:
        """Take the job's runs until it ends, or has had its grace after being told to."""
        latest, report_at = None, math.inf
        while time.monotonic() < self._give_up_at:
            if not self.is_ending and (saver.failure or self.seconds >= deadline or self._stop()):
                self._begin_to_end()
            with suppress(Empty):
                if (latest := self._handed.get(timeout=POLL)) is None:
                    return
                self.run, report_at = latest, -math.inf
                self._room.release()
            saver.offer(latest)
            if time.monotonic() > report_at:
                report_at = time.monotonic() + REPORT_EVERY
                report(replace(self.run, seconds=self.seconds))
        if not latest and self.run.games:
            log.info("Stopped while replaying the store's finds, so some are not shown.")
            self.run = self.run.with_finds(self._replayed.copy())

    def _begin_to_end(self) -> None:
        """Tell the job to stop. After a Ctrl-C, the time spent starting up comes off its grace."""
        told_at = self._stop.at if isinstance(self._stop, Interrupt) else math.inf
        self._give_up_at = min(told_at, time.monotonic()) + GRACE
        self._ending.set()

    # The job calls the rest, in the background.

    def replayed_run(self) -> Run:
        """Give the run to go on with, once the reference engine has replayed its stored finds."""
        run = self.run
        limit = QUICK_LIMIT if run.quest.is_search else None  # It replays the rest as it goes.
        if self.store and run.quest.is_search:
            run = replace(run, rivals=tuple(self.store.bests_apart_from(self._stored, limit)))
        if not (self.store and self._stored):
            return run
        for find in self.store.replay(self._stored, limit=limit):
            self._replayed.append(find)  # one by one, for a stop to show
        return run.with_finds(self._replayed, self.store.aside(self._stored))

    @contextmanager
    def handing_over(self, confirm: Callable[[], Run]) -> Iterator[None]:
        """Hand over the run that `confirm` gives: before the body, after it, and at `hand_over`."""
        self._confirm, self._slow_until = confirm, 0.0
        self._send()
        try:
            yield
        except BeggarError:  # such as a lost scheduler
            self._send()
            raise
        # With all its games played, a run is still not finished while long replays are under way.
        while not (self._send().finished or self.is_ending):
            self._ending.wait(REPORT_EVERY)

    def hand_over(self, has_news: bool) -> None:
        """Call this after each task. It hands the run over if that has news, or it is time to."""
        waited = self.seconds - self._sent_at
        # Slow tasks end in groups, and the last of a group must not wait unsaved for the next.
        if waited > SAVE_EVERY:
            self._slow_until = self.seconds + waited
        if has_news or waited >= REPORT_EVERY or self._sent_at < self._slow_until:
            self._send()

    def _send(self) -> Run:
        run = self._signed(self._confirm())
        while not self._room.acquire(timeout=POLL):
            check_abandoned()
        self._handed.put(run)
        self._sent_at = self.seconds
        return run

    def _signed(self, run: Run) -> Run:
        """Credit a run's new finds, and note the time and what this stint has played."""
        run = replace(run, seconds=self.seconds, saved=now(), release=__version__)
        begun, names = self._begun, (run.finder, run.machine)
        run = replace(run, credits=self._credits).crediting(Credit(*names, now("microseconds")))
        self._credits = run.credits
        if run.games == begun.games:
            return run
        played = run.games - begun.games, run.seconds - begun.seconds
        stint = Stint(self._began, begun.games, *played, run.saved, *names)
        return replace(run, stints=(*begun.stints, stint))
