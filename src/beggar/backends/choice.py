"""The back end that a job's arguments ask for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from beggar.arguments import get_choice
from beggar.backends.base import Processor, Stop
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.backends.threads import Background, Threads, get_workers
from beggar.errors import BeggarError

if TYPE_CHECKING:
    from beggar.backends.cluster import Cluster

PROCESSORS: dict[str, Processor] = {"cpu": Cpu(), "cuda": Cuda()}


def get_backend_name(name: object) -> str:
    return get_choice(name, PROCESSORS, "no back end called")


class Hardware(NamedTuple):
    """A job's arguments of these names."""

    backend: str
    workers: object
    client: Any

    @property
    def processor(self) -> Processor:
        return PROCESSORS[get_backend_name(self.backend)]

    @contextmanager
    def open_pool(self, stop: Stop) -> Iterator[Threads | Cluster]:
        """Threads, unless a Dask client is given."""
        if self.client is not None:
            if self.workers is not None:
                raise BeggarError("workers counts threads here, not on a cluster: leave it out")
            from beggar.backends.cluster import Cluster

            yield Cluster(self.client, stop)
            return
        threads = get_workers(self.workers)
        self.processor.check_machine()
        with closing(Background(threads)) as background:
            yield Threads(background, stop)
