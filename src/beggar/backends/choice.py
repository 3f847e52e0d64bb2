"""The back end that a job's arguments ask for."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from beggar.arguments import get_choice
from beggar.backends.base import Backend, Processor, Stop
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.backends.threads import Threads, get_workers
from beggar.errors import BeggarError

PROCESSORS: dict[str, Processor] = {"cpu": Cpu(), "cuda": Cuda()}


def get_backend_name(name: object) -> str:
    return get_choice(name, PROCESSORS, "no back end called")


@contextmanager
def open_backend(name: str, workers: object, client: Any, stop: Stop) -> Iterator[Backend]:
    """On threads, unless a Dask client is given."""
    processor = PROCESSORS[name]
    if client is not None:
        if workers is not None:
            raise BeggarError("workers counts threads here, not on a cluster: leave it out")
        from beggar.backends.cluster import Cluster

        yield Backend(Cluster(client, stop), processor)
        return
    threads = get_workers(workers)
    processor.check_machine()
    with ThreadPoolExecutor(threads, "beggar") as executor:
        yield Backend(Threads(executor, threads), processor)
