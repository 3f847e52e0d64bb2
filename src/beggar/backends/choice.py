"""The processor and the pool that a job's arguments ask for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from beggar.arguments import Stop, get_choice
from beggar.backends.base import Pool, Processor
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.backends.threads import Background, Threads, get_workers
from beggar.errors import BeggarError
from beggar.quest import Quest

PROCESSORS: dict[str, Processor] = {processor.name: processor for processor in (Cpu(), Cuda())}


def get_backend_name(name: object) -> str:
    return get_choice(name, PROCESSORS, "no back end called")


def processor_for(quest: Quest) -> Processor:
    return PROCESSORS[quest.backend]


@contextmanager
def open_pool(quest: Quest, workers: object, client: Any, stop: Stop) -> Iterator[Pool]:
    """Open threads, unless a Dask client is given."""
    if client is not None:
        if workers is not None:
            raise BeggarError("workers counts threads here, not on a cluster: leave it out")
        from beggar.backends.cluster import Cluster

        yield Cluster(client, stop)
        return
    threads = get_workers(workers)
    processor_for(quest).check_machine()
    with closing(Background(threads)) as background:
        yield Threads(background, stop)
