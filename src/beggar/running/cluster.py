"""Running tasks on a Dask cluster, whose workers may come and go."""

import asyncio
import itertools
import logging
import math
import pickle
import time
import uuid
import warnings
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from typing import Any

import cloudpickle  # type: ignore  # it ships no types, and comes only with the extra

from beggar._version import __version__
from beggar.arguments import Stop
from beggar.errors import BeggarError, quoted
from beggar.running.threads import Merge, Result

log = logging.getLogger(__name__)

BATCH_SECONDS = 0.5
"""Work in one Dask task, since each costs the scheduler a few milliseconds."""
MOST_BATCHES_A_SECOND = 100
"""On a cluster that would finish more than this, batches grow longer."""
SILENCE = 30.0
"""A scheduler counts as lost after this many seconds without an answer."""
_AHEAD = 4
_MOST_IN_BATCH = 4096
_MOST_ATTEMPTS = 8
_LARGE_JOB = 2**16
_POLL, _ROLL_CALL = 0.05, 0.5

# As text, this needs no beggar on the scheduler, and no bytecode passes between Python versions.
_CALL = "__import__('beggar.remote').remote.run(*arguments)"


@dataclass
class _Job:
    """The tasks of one `map` have this in common, such as the state of a round."""

    pickled: bytes
    shared: Any = None
    """Dask's future for it, if it is too large to go with every batch."""


@dataclass
class _Batch:
    tasks: list[tuple[Any, ...]]
    number: int
    attempts: int = 0
    future: Any = None
    reply: Future[Any] | None = None


class Cluster:
    """These workers never block on the network, so they can always see `stop`."""

    def __init__(self, client: Any, stop: Stop) -> None:
        if not hasattr(client, "scheduler_comm") or client.asynchronous:
            raise BeggarError(
                f"cannot use {quoted(client)} as a client: give a blocking distributed.Client"
            )
        self._client, self._stop = client, stop
        self._numbers, self._batch_size = itertools.count(), 1
        self._threads: list[str] = []
        """Give a worker's address for each of its threads."""
        self._idle = False
        self._roll_call: Future[Any] | None = None
        self._answered = -math.inf
        self._unanswered_since: float | None = None

    @property
    def count(self) -> int:
        return len(self._threads)

    def map(
        self,
        work: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        merge: Merge[Result] | None = None,
    ) -> Generator[Result, None, None]:
        job, tasks = _Job(cloudpickle.dumps((work, merge))), iter(tasks)
        coming: deque[tuple[Any, ...]] = deque()
        under_way: deque[_Batch] = deque()
        try:
            while not self._stop():
                self._call_roll()
                threads = len(self._threads)
                size = 0
                while len(under_way) < _AHEAD * threads:
                    coming.extend(islice(tasks, max(self._batch_size * threads - len(coming), 0)))
                    if not coming:
                        break
                    # The last few tasks, or a small round, are spread over all the threads.
                    size = size or min(self._batch_size, math.ceil(len(coming) / threads))
                    some = [coming.popleft() for _ in range(min(size, len(coming)))]
                    under_way.append(_Batch(some, next(self._numbers)))
                    self._submit(job, under_way[-1])
                if under_way:
                    if (results := self._collect(job, under_way[0])) is not None:
                        under_way.popleft().future.release()
                        yield from results
                elif threads:
                    return
                else:
                    time.sleep(_POLL)
        finally:
            for future in (job.shared, *(batch.future for batch in under_way)):
                if future is not None:
                    future.release()

    def _ask(self, method: Callable[..., Awaitable[Any]], *arguments: Any) -> Future[Any]:
        """Call one of the client's methods in the background. A failure comes as the answer."""

        async def answer() -> Any:
            try:
                return await method(*arguments, asynchronous=True)
            except (Exception, asyncio.CancelledError) as error:
                return error

        return asyncio.run_coroutine_threadsafe(answer(), self._client.loop.asyncio_loop)

    def _check_connection(self) -> None:
        stream, since = self._client.scheduler_comm, self._unanswered_since
        silent = since is not None and time.monotonic() > since + SILENCE
        if silent or self._client.status != "running" or not stream or stream.comm.closed():
            raise BeggarError(
                "lost the connection to the Dask scheduler: start it again and repeat the command, "
                "which resumes if it has a store"
            )

    def _call_roll(self) -> None:
        """Keep the list of threads fresh, which also shows that the scheduler is alive."""
        if self._roll_call and self._roll_call.done():
            answer, self._roll_call = self._roll_call.result(), None
            self._answered = time.monotonic()
            if isinstance(answer, dict):
                if not answer and not self._idle:
                    log.info("Waiting for a worker to join the cluster.")
                self._idle = not answer
                places = sorted((n, worker) for worker in answer for n in range(answer[worker]))
                self._threads, self._unanswered_since = [worker for _, worker in places], None
        self._check_connection()
        if not self._roll_call and time.monotonic() > self._answered + _ROLL_CALL:
            self._roll_call = self._ask(self._client.nthreads)
            self._unanswered_since = self._unanswered_since or time.monotonic()

    def _submit(self, job: _Job, batch: _Batch) -> None:
        def submit(name: str, *call: Any, **options: Any) -> Any:
            key = f"{name}-{uuid.uuid4().hex}"
            return self._client.submit(*call, key=key, priority=-batch.number, **options)

        options: dict[str, Any] = {}
        try:
            if len(job.pickled) > _LARGE_JOB:
                if job.shared is None or job.shared.status in ("error", "cancelled"):
                    # Unlike scattered data, a task's result outlives the worker that holds it.
                    with warnings.catch_warnings(action="ignore"):  # that the task is large
                        job.shared = submit("state", bytes, job.pickled)
                if self._threads:  # or Dask would put every batch where the state is
                    worker = self._threads[batch.number % len(self._threads)]
                    options = {"workers": [worker], "allow_other_workers": True}
            common = job.pickled if job.shared is None else job.shared
            arguments = [__version__, common, cloudpickle.dumps(batch.tasks)]
            batch.future = submit("beggar", eval, _CALL, {"arguments": arguments}, **options)
        except Exception:
            self._check_connection()
            raise
        batch.attempts += 1
        batch.reply = self._ask(self._client.gather, batch.future)

    def _collect(self, job: _Job, batch: _Batch) -> list[Any] | None:
        """Give a batch's results, if they come within a moment."""
        assert batch.reply
        if not wait([batch.reply], _POLL).done:
            return None
        reply = batch.reply.result()
        if isinstance(reply, BaseException):
            self._try_again(job, batch, reply)
            return None
        reply = pickle.loads(reply)
        if isinstance(reply, BaseException):
            raise reply
        results, seconds = reply
        aim = max(BATCH_SECONDS, len(self._threads) / MOST_BATCHES_A_SECOND)
        fitting = math.ceil(len(batch.tasks) * aim / max(seconds, 1e-6))
        # One quick task proves little, so batches grow by steps.
        self._batch_size = min(fitting, max(8 * len(batch.tasks), self._batch_size), _MOST_IN_BATCH)
        return list(results)

    def _try_again(self, job: _Job, batch: _Batch, failure: BaseException) -> None:
        """Dask gives up on a task that was on a few workers as they died, but it is seldom why."""
        self._check_connection()
        if isinstance(failure, ImportError):
            raise BeggarError(
                f"cannot use {self._worker_without_beggar()}: it cannot import beggar "
                f"({quoted(failure, 80)}): install beggar {__version__} there"
            )
        if batch.attempts >= _MOST_ATTEMPTS:
            raise BeggarError(
                f"the cluster failed the same task {batch.attempts} times "
                f"({type(failure).__name__}): see the workers' logs, and check their memory"
            )
        batch.future.release()
        self._submit(job, batch)

    def _worker_without_beggar(self) -> str:
        asked = self._ask(self._client.run, find_spec, "beggar")
        answers = asked.result() if wait([asked], 2).done else None
        if not isinstance(answers, dict):
            answers = {}
        return next((f"the worker {at}" for at, has in answers.items() if not has), "a worker")
