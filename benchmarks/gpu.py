"""The CPU's share of a hunt on a GPU; and, where there is a GPU, its rates.

The first part needs only the cuda extra: python benchmarks/gpu.py
"""

import time
from bisect import bisect
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

from beggar import BeggarError, Harvest, search, simulate
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.kernels.gpu import playing
from beggar.kernels.sieve import hands
from beggar.kernels.sieve.words import Sifting
from beggar.searching.outlook import Prospects
from beggar.searching.strategies.base import Task
from beggar.searching.strategies.sieve import Sieve

RATE = 1e10
"""Games a second, of the device to keep busy."""
LAUNCH = Cuda.siftings_at_once


def seconds_of(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def following_up(quest, tasks, to_beat):
    """CPU seconds for a task, behind a device that answers at once."""
    work = partial(Sieve().work_through, quest, Sieve().start(quest), tasks, to_beat)
    survivors, sift = [], Cpu().sift
    with patch.object(Cpu, "sift", lambda _, *given: survivors.extend(sift(*given)) or survivors):
        work()
    with patch.object(Cpu, "sift", lambda *_: survivors):
        return min(seconds_of(work) for _ in range(5)) / len(tasks)


def dealing(quest):
    """CPU seconds for a task, to deal new pools and to make them ready for the device."""

    def launch(nth):
        tasks = range(nth * LAUNCH, (nth + 1) * LAUNCH)
        playing.prepare([Sifting(hands.pools_of(quest.rules, 1, task), 1, 1) for task in tasks])

    return min(seconds_of(partial(launch, nth)) for nth in range(5)) / LAUNCH


@dataclass(frozen=True)
class FindsNothing(Sieve):
    def tasks_at_once(self, quest):
        return LAUNCH

    def work_through(self, quest, state, tasks, to_beat=-1):
        return [Harvest([]) for _ in tasks]


def host_share(tasks=20_000):
    trial = search("longest", games=1e8, seed=1)
    quest, prospects, size = trial.quest, Prospects.of(trial), Sieve().task_games(trial.quest, 0)
    merging = seconds_of(lambda: search("longest", strategy=FindsNothing(), games=tasks * size))
    always = merging / tasks + dealing(quest)
    print(f"{'age of the hunt':16}{'to beat':>8}{'ms a task':>11}{'cores':>7}")
    for age, seconds in {"1 s": 1, "10 s": 10, "1 minute": 60, "1 hour": 3600}.items():
        games = RATE * seconds
        to_beat = bisect(range(10_000), games / quest.keep, key=prospects.games_to_reach)
        some = [Task(int(games) // size + nth, size) for nth in range(8)]
        cost = always + following_up(quest, some, to_beat)
        print(f"{age:16}{to_beat:8}{cost * 1e3:11.2f}{cost * RATE / size:7.1f}")


def device_rates():
    for players in (2, 3, 8, 52):
        simulate(1, players=players, backend="cuda")
        result = simulate(2**32 // players, players=players, seed=1, backend="cuda")
        print(f"simulate, {players} players: {result.games / result.seconds:,.0f} games a second")
    result = search("longest", seconds=20, seed=1, backend="cuda")
    print(f"search longest: {result.games / result.seconds:,.0f} games a second")


def main():
    host_share()
    try:
        device_rates()
    except BeggarError as error:
        print(f"No rates: {error}")


if __name__ == "__main__":
    main()
