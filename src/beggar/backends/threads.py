"""Running tasks on this machine. The kernels release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

from beggar.arguments import get_count
from beggar.backends.base import Merge, Result

MAX_WORKERS = 1024


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def get_workers(workers: object) -> int:
    return all_cores() if workers is None else get_count(workers, "workers", MAX_WORKERS)


class Threads:
    """A `base.Pool`."""

    def __init__(self, executor: ThreadPoolExecutor, workers: int) -> None:
        self._executor, self._ahead = executor, 4 * workers

    def map(
        self,
        work: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        merge: Merge[Result] | None = None,
    ) -> Generator[Result, None, None]:
        futures = (self._executor.submit(work, *task) for task in tasks)
        under_way: deque[Future[Result]] = deque(islice(futures, self._ahead))
        try:
            while under_way:
                result = under_way.popleft().result()
                under_way.extend(islice(futures, 1))
                yield result
        finally:
            for future in under_way:
                future.cancel()
