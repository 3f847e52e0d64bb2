"""The one loop that runs a long job, and keeps it in a store."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing
from typing import TypeAlias, TypeVar

from beggar.backends.base import Backend, Stop
from beggar.errors import BeggarError
from beggar.kernels.clock import playing_clock
from beggar.results.runs import Run
from beggar.results.store import Store

SAVE_EVERY = 2.0
"""Seconds of work that a crash can cost."""

StoreFile: TypeAlias = str | os.PathLike[str] | None


class Job(ABC):
    """Work that can be saved between any two steps, and taken up again from its run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._started = playing_clock() - run.seconds

    @property
    def seconds(self) -> float:
        """Over the whole life of the run."""
        return playing_clock() - self._started

    @abstractmethod
    def steps(self, backend: Backend) -> Generator[None, None, None]:
        """Do what is left of the work, pausing after each task."""

    @abstractmethod
    def snapshot(self, last: bool) -> Run:
        """The run as it is to be saved now. The `last` one may take longer to make."""


SomeJob = TypeVar("SomeJob", bound=Job)


def carry_out(
    begin: Callable[[Store | None], SomeJob],
    opening: AbstractContextManager[Backend],
    file: StoreFile,
    stop: Stop,
) -> SomeJob:
    """Run the job that `begin` makes from the store, until it is done or `stop` returns true."""
    with ExitStack() as stack:
        backend = stack.enter_context(opening)
        store = None if file is None else stack.enter_context(Store.for_writing(file))
        job = begin(store)

        def save(last: bool = False) -> float:
            if store:
                store.save(job.snapshot(last))
            return job.seconds

        saved = save()
        try:
            with closing(job.steps(backend)) as steps:
                for _ in steps:
                    if stop():
                        break
                    if job.seconds > saved + SAVE_EVERY:
                        saved = save()
        except BeggarError:  # such as a lost scheduler
            save()
            raise
        save(last=True)
    return job
