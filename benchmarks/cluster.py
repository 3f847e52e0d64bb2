"""Dask against threads on the same cores, what a task costs, and how many workers that feeds.

Run it on a quiet machine: python benchmarks/cluster.py [--seconds S] [--workers N]
"""

import argparse
import statistics
import sys
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from beggar import Harvest, Quest, Strategy, search, simulate
from beggar.arguments import never
from beggar.game.rules import STANDARD
from beggar.running import cluster
from beggar.running.threads import all_cores
from beggar.searching.strategies.sieve import Sieve

# Dask's LocalCluster would put the scheduler in this process, and mix its cost with the client's.
sys.path.append(str(Path(__file__).parents[1]))
from tests.support import clusters

JOBS = {
    "simulate": partial(simulate, seed=1),
    "search longest": lambda games, **where: search("longest", games=games, seed=1, **where),
}
REPEATS = 3
EMPTY_TASKS = 2000


@dataclass(frozen=True)
class Instant(Strategy):
    """Gives real harvests at once, as if the cluster were vast and the search well under way."""

    name = "instant"

    def task_games(self, quest, task):
        return 1

    def start(self, quest):
        real = Sieve()
        state, games = real.start(quest), real.task_games(quest, 1)
        found = [c for task in range(1, 5) for c in real.work(quest, state, task, games).candidates]
        return {"found": sorted(found, key=lambda candidate: -candidate.length)}

    def work(self, quest, state, task, games):
        return Harvest(state["found"][-quest.keep :] if task else state["found"])


def cpu_seconds(client):
    """Of this process, the scheduler and the workers."""
    workers = sum(client.run(time.process_time).values())
    return time.process_time() + client.run_on_scheduler(time.process_time) + workers


def timed(job, games, clock=time.process_time, **where):
    """Seconds on the wall, and seconds of CPU."""
    cpu, wall = clock(), time.perf_counter()
    job(games, **where)
    return time.perf_counter() - wall, clock() - cpu


def merging_cost(client):
    """The client's CPU time for one search task, as a share of the task's own."""
    marks = []

    def mark(result):
        marks.append((result.games, time.process_time()))

    search("longest", strategy=Instant(), seconds=10, seed=1, client=client, progress=mark)
    (tasks, cpu), (more_tasks, more_cpu) = marks[len(marks) // 2], marks[-1]
    real, quest = Sieve(), Quest("longest", STANDARD, 2, "cards", 100, 1)
    state = real.start(quest)
    _, task = timed(partial(real.work, quest, state, 1), real.task_games(quest, 1))
    return (more_cpu - cpu) / (more_tasks - tasks) / task


def task_costs(client):
    """CPU seconds of the scheduler, and of the client, for a Dask task that does nothing."""
    pool = cluster.Cluster(client, never)
    most, cluster._MOST_IN_BATCH = cluster._MOST_IN_BATCH, 1
    scheduler, own = client.run_on_scheduler(time.process_time), time.process_time()
    list(pool.map(abs, zip(range(EMPTY_TASKS))))
    cluster._MOST_IN_BATCH = most
    spent = client.run_on_scheduler(time.process_time) - scheduler, time.process_time() - own
    return [seconds / EMPTY_TASKS for seconds in spent]


def compare(name, job, client, workers, seconds):
    for where in ({"workers": workers}, {"client": client}):
        job(2**21 * workers, **where)  # loads the kernels
    trial = 2**22 * workers
    games = int(trial * seconds / timed(job, trial, workers=workers)[0])
    pairs = [
        (
            timed(job, games, workers=workers),
            timed(job, games, partial(cpu_seconds, client), client=client),
        )
        for _ in range(REPEATS)
    ]
    wall, cpu = ([threads[i] / dask[i] for threads, dask in pairs] for i in (0, 1))
    print(
        f"{name}: Dask runs at {statistics.median(wall):.0%} of the threads' rate "
        f"({min(wall):.0%} to {max(wall):.0%} in {REPEATS} pairs of {games:,} games), "
        f"or {statistics.median(cpu):.0%} by the CPU time of all its processes"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=20, help="of each timed run")
    parser.add_argument("--workers", type=int, default=all_cores())
    given = parser.parse_args()

    with clusters.cluster() as processes, processes.client() as client:
        processes.add_worker(threads=given.workers)
        scheduler, own = task_costs(client)
        print(
            f"A Dask task costs the scheduler {scheduler * 1e3:.1f} ms and the client "
            f"{own * 1e3:.1f} ms: {scheduler / cluster.BATCH_SECONDS:.2%} and "
            f"{own / cluster.BATCH_SECONDS:.2%} of a batch of {cluster.BATCH_SECONDS} s"
        )
        print(
            f"So a scheduler feeds {cluster.BATCH_SECONDS / scheduler:,.0f} worker threads at that "
            f"length. Longer batches hold it to {cluster.MOST_BATCHES_A_SECOND} tasks a second, "
            f"{cluster.MOST_BATCHES_A_SECOND * scheduler:.0%} of a core"
        )
        print(f"The client merges the searching of {1 / merging_cost(client):,.0f} worker threads")
        for name, job in JOBS.items():
            compare(name, job, client, given.workers, given.seconds)


if __name__ == "__main__":
    main()
