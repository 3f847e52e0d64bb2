"""The one loop that runs a long job: it reports, saves and stops, whatever the job is busy with.

All that can take long happens in the background. The caller's thread only looks at the job's last
confirmed run, so it can walk away at any moment with a result that is whole.
"""

import logging
import math
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from concurrent.futures import wait
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, TypeAlias

from beggar.arguments import get_seconds
from beggar.backends.base import Backend, Stop
from beggar.backends.choice import Hardware
from beggar.backends.threads import POLL, Background
from beggar.errors import BeggarError
from beggar.kernels.abandoning import check_abandoned
from beggar.kernels.clock import playing_clock
from beggar.results.runs import Run, SavedRun, now
from beggar.results.store import Store, StoreBusyError

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0
"""Seconds of work that a crash can cost."""
REPORT_EVERY = 0.5
GRACE = 1.0
"""Seconds that a job gets, once it is told to stop, to confirm what it has."""
_WORK_PER_SAVE = 20
"""A large store or a slow disk is saved less often, so that saving takes a twentieth at most."""
_LAST_SAVE_PATIENCE = 10.0

StoreFile: TypeAlias = str | os.PathLike[str] | None
Report: TypeAlias = Callable[[Run, int], None]
"""Is told the run so far, and how many threads work on it."""


class Job(ABC):
    """Work that can be saved between any two steps, and taken up again from its run."""

    def __init__(self, saved: SavedRun) -> None:
        self._saved = saved
        self.run = saved.run
        """What is confirmed. The store's gains its finds as they are replayed, and is never saved.
        Each later one replaces it whole, so any thread may look."""
        self._started = playing_clock() - self.run.seconds

    @property
    def seconds(self) -> float:
        """Over the whole life of the run."""
        return playing_clock() - self._started

    @abstractmethod
    def prepare(self) -> None:
        """Get ready for the first step, from the run's checkpoint if it has one."""

    @abstractmethod
    def steps(self, backend: Backend) -> Generator[bool, None, None]:
        """Do what is left of the work. After each task, yield whether it brought news."""

    @abstractmethod
    def confirm(self) -> dict[str, Any]:
        """Replay what is new, and give the fields of `run` that have changed."""

    def stages(self, backend: Backend) -> Generator[Run, None, None]:
        """Do the work, with a new `run` about twice a second and at the end."""

        def stage() -> Run:
            self.run = replace(self.run, seconds=self.seconds, saved=now(), **self.confirm())
            return self.run

        for find in self._saved.replay():
            self.run.finds.append(find)
            check_abandoned()
        self.prepare()
        yield stage()
        due = self.seconds + REPORT_EVERY
        try:
            with closing(self.steps(backend)) as steps:
                for news in steps:
                    if news or self.seconds > due:
                        yield stage()
                        due = self.seconds + REPORT_EVERY
        except BeggarError:  # such as a lost scheduler
            yield stage()
            raise
        yield stage()


def get_time_allowed(seconds: object) -> float:
    return math.inf if seconds is None else get_seconds(seconds)


def carry_out(
    begin: Callable[[Store | None], Job],
    hardware: Hardware,
    file: StoreFile,
    seconds: float,
    stop: Stop,
    report: Report,
) -> Run:
    """Run the job that `begin` makes from the store, until it is done, out of time or stopped."""
    ending = threading.Event()
    with ExitStack() as stack:
        pool = stack.enter_context(hardware.open_pool(ending.is_set))
        store = None if file is None else stack.enter_context(Store.for_writing(file))
        job = begin(store)
        deadline = job.seconds + seconds
        held = reported = job.run
        saver = stack.enter_context(closing(_Saver(store, held)))

        stages = job.stages(Backend(pool, hardware.processor))
        looks = _watch(stages, lambda: job.seconds >= deadline or stop(), ending)
        due = math.inf
        for _ in stack.enter_context(closing(looks)):
            run = job.run
            saver.offer(run)
            if run is not reported or time.monotonic() > due:
                report(replace(run, seconds=job.seconds), pool.workers)
                reported, due = run, time.monotonic() + REPORT_EVERY
    if reported is held and held.games:
        log.info("Stopped while replaying the store's finds, so some are not shown.")
    return replace(reported, finds=reported.finds.copy())


def _watch(
    stages: Generator[Run, None, None], stop: Stop, ending: threading.Event
) -> Generator[None, None, None]:
    """Take the stages in the background, and yield after each one and while waiting for it."""
    give_up = math.inf
    with closing(Background(1)) as background:
        stage = background.submit(next, stages, None)
        try:
            while time.monotonic() < give_up:
                if not ending.is_set() and stop():
                    ending.set()
                    give_up = time.monotonic() + GRACE
                done = wait([stage], POLL).done
                yield
                if done:
                    if stage.result() is None:
                        return
                    stage = background.submit(next, stages, None)
        finally:
            ending.set()
            if stage.done():
                stages.close()


class _Saver:
    """Saves the runs that it is offered, now and then, and the last one when it is closed."""

    def __init__(self, store: Store | None, held: Run) -> None:
        self._store, self._held, self._latest = store, held, held
        self._due = -math.inf

    def offer(self, run: Run) -> None:
        self._latest = run
        if time.monotonic() > self._due:
            try:
                self._save(patience=0)
            except StoreBusyError:
                log.warning("Another program holds the store, so saving has to wait.")
                self._due = time.monotonic() + SAVE_EVERY

    def close(self) -> None:
        self._save(_LAST_SAVE_PATIENCE)

    def _save(self, patience: float) -> None:
        if self._store and self._latest is not self._held:
            began = time.monotonic()
            self._store.save(self._latest, patience=patience)
            took = time.monotonic() - began
            self._held, self._due = self._latest, began + max(SAVE_EVERY, _WORK_PER_SAVE * took)
