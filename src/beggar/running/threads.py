"""Running tasks on this machine. The kernels release the GIL, so threads use every core."""

import os
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import import_module
from itertools import islice, takewhile
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from beggar.abandoning import abandoned_when
from beggar.arguments import Stop, get_count
from beggar.backends.gpu import asked_at
from beggar.kernels.compiling import check_abandoned

MAX_WORKERS = 1024
POLL = 0.05
"""This many seconds pass between two looks at whether to stop."""
_AHEAD = 4


Result = TypeVar("Result")
Merge = Callable[[Result, Result], None]


class Workers(Protocol):
    """The threads or the Dask cluster on which tasks run."""

    @property
    def count(self) -> int:
        """Say how many threads are at work."""

    def map(
        self,
        work: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        merge: Merge[Result] | None = None,
    ) -> Generator[Result, None, None]:
        """Give `work(*task)` for each task, in order, with a bounded number under way.

        The tasks may never end. Leaving the loop drops those not yet given, and workers that
        are told to stop may end early. Bind what the tasks share into `work`, which travels once.
        With `merge`, which adds a later result to an earlier one, neighbours may come as one.
        """


def all_cores() -> int:
    """Count the cores that this process may use, within its container's quota."""
    # `joblib.cpu_count` is for processes: at most 61 on Windows, and 1 without semaphores, where
    # joblib also warns. The function behind it knows the quota, which Windows does not have.
    if sys.platform != "win32":
        with suppress(ImportError), warnings.catch_warnings(action="ignore"):
            return int(import_module("joblib.externals.loky").cpu_count())
    return os.cpu_count() or 1


def get_workers(workers: object) -> int:
    """More threads than cores would gain nothing, and starve the one that has to stop them."""
    asked = MAX_WORKERS if workers is None else get_count(workers, "workers", MAX_WORKERS)
    return min(asked, all_cores())


class Background:
    """Nobody waits for these threads, unlike those of a `ThreadPoolExecutor`."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._calls: SimpleQueue[Any] = SimpleQueue()
        self._closed = threading.Event()
        for _ in range(threads):
            threading.Thread(target=self._serve, name="beggar", daemon=True).start()

    def submit(self, work: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((future, work, arguments, time.perf_counter()))
        return future

    def close(self) -> None:
        """Abandon whatever is unfinished, which then ends at its next `check_abandoned`."""
        self._closed.set()
        for _ in range(self.threads):
            self._calls.put(None)

    def _serve(self) -> None:
        for future, work, arguments, submitted in iter(self._calls.get, None):
            asked_at.set(submitted)
            if future.set_running_or_notify_cancel():
                try:
                    with abandoned_when(self._closed.is_set):
                        check_abandoned()
                        future.set_result(work(*arguments))
                except BaseException as error:
                    future.set_exception(error)


class Threads:
    """Told to stop, these still wait for their first task, for a result to show."""

    def __init__(self, background: Background, stop: Stop) -> None:
        self._background, self._stop = background, stop
        self._has_given = False

    @property
    def count(self) -> int:
        return self._background.threads

    def map(
        self,
        work: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        merge: Merge[Result] | None = None,
    ) -> Generator[Result, None, None]:
        futures = (self._background.submit(work, *task) for task in tasks)
        under_way: deque[Future[Result]] = deque(islice(futures, _AHEAD * self.count))
        try:
            while under_way and not (self._has_given and self._stop()):
                check_abandoned()
                if wait([under_way[0]], POLL).done:
                    under_way.extend(islice(futures, 1))
                    self._has_given = True
                    yield under_way.popleft().result()
            for finished in list(takewhile(Future.done, under_way)):
                yield finished.result()
        finally:
            for future in under_way:
                future.cancel()
