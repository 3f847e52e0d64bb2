"""A real Dask scheduler and workers, each a process that listens on the loopback address only."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

_SCHEDULER = """
import asyncio, signal
from distributed import Scheduler

async def main():
    async with Scheduler(
        host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0"
    ) as scheduler:
        print(scheduler.address, flush=True)
        asked = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asked.set)
        await asked.wait()

asyncio.run(main())
"""
_WORKER = """
import asyncio, sys
from distributed import Worker

async def main():
    async with Worker(
        sys.argv[1], host="127.0.0.1", nthreads=int(sys.argv[2]), memory_limit=0,
        dashboard=False, dashboard_address="127.0.0.1:0",
    ) as worker:
        print(worker.address, flush=True)
        await worker.finished()

asyncio.run(main())
"""
WITHOUT_BEGGAR = "import sys; sys.modules['beggar'] = None"


class Processes:
    def __init__(self):
        self._started = []
        self.scheduler = self.address = None

    def _start(self, code, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-c", code, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | environment,
        )
        self._started.append(process)
        process.address = process.stdout.readline().strip()
        assert process.address.startswith("tcp://127.0.0.1:")
        return process

    def add_worker(self, prelude="", threads=1, **environment):
        """Returns once it has joined."""
        return self._start(prelude + _WORKER, self.address, threads, **environment)

    def client(self):
        from distributed import Client

        return Client(self.address, set_as_default=False)


@contextmanager
def cluster(workers=0, **environment):
    """The scheduler cannot import beggar, which it must never need."""
    processes = Processes()
    try:
        processes.scheduler = processes._start(WITHOUT_BEGGAR + _SCHEDULER, **environment)
        processes.address = processes.scheduler.address
        for _ in range(workers):
            processes.add_worker()
        yield processes
    finally:
        for process in processes._started:
            process.kill()
            process.communicate()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
