"""A hunt's rate on each GPU back end that is present, and the CPU's share of a hunt on a GPU.

python benchmarks/gpu.py prints the rates as a block to paste into a report.
"""

import argparse
import os
import platform
import sys
import time
from bisect import bisect
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from unittest.mock import patch

from beggar import BeggarError, Harvest, __version__, search, simulate
from beggar.backends import PROCESSORS, gpu, webgpu
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.kernels.sieve import hands
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import FINISHED, Batch, Sifting
from beggar.running.threads import all_cores
from beggar.searching.outlook import Prospects
from beggar.searching.strategies.base import Task
from beggar.searching.strategies.sieve import Sieve

RATE = 1e10
"""Games a second, of the device to keep busy."""
LAUNCH = Cuda().siftings_at_once
STAND_IN = f"""
import time
from beggar.kernels.gpu.webgpu import serve

class AnswersAtOnce:
    compile = load = lambda *_: None
    advance = lambda _, start, until: ({{until if until < 8192 else {FINISHED}}}, 0.0)
    notes = lambda _, size: (24).to_bytes(4, "little") * (size // 4)  # as many as early in a hunt
    seconds = lambda _: time.process_time()

serve(AnswersAtOnce())
"""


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
        Batch.of([Sifting(hands.pools_of(quest.rules, 1, task), 1, 1) for task in tasks])

    return min(seconds_of(partial(launch, nth)) for nth in range(5)) / LAUNCH


def piping(quest):
    """CPU seconds for a task, in both processes, to reach a WebGPU device and hear from it."""
    batch = Batch.of([Sifting(hands.pools_of(quest.rules, 1, n), 1, 1) for n in range(LAUNCH)])

    def launch():
        theirs, ours = driver.call("seconds"), time.process_time()
        driver.load(Layout.of(quest.rules), batch)
        gpu._play_out(driver)
        driver.notes()
        return driver.call("seconds") - theirs + time.process_time() - ours

    with (
        patch.object(webgpu, "PROGRAM", [sys.executable, "-c", STAND_IN]),
        closing(webgpu.Driver()) as driver,
    ):
        return min(launch() for _ in range(5)) / LAUNCH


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
    task, layout = Sifting(hands.pools_of(quest.rules, 1, 0), size, 60), Layout.of(quest.rules)
    checking = seconds_of(lambda: Cpu().sift(layout, [task])) / gpu.CHECK_EVERY * size / RATE
    always = merging / tasks + dealing(quest) + checking
    extras = {"cuda": 0} | ({"webgpu": piping(quest)} if find_spec("wgpu") else {})
    print(f"Cores to keep up with {RATE:.0e} games a second, behind a device that answers at once")
    print(f"{'age of the hunt':16}{'to beat':>8}", *(f"{name:>7}" for name in extras))
    for age, seconds in {"1 s": 1, "10 s": 10, "1 minute": 60, "1 hour": 3600}.items():
        games = RATE * seconds
        to_beat = bisect(range(10_000), games / quest.keep, key=prospects.games_to_reach)
        some = [Task(int(games) // size + nth, size) for nth in range(8)]
        cost = always + following_up(quest, some, to_beat)
        cores = ((cost + extra) * RATE / size for extra in extras.values())
        print(f"{age:16}{to_beat:8}", *(f"{each:7.1f}" for each in cores))


def device_name(backend):
    if backend == "cuda":
        from numba import cuda

        return os.fsdecode(cuda.get_current_device().name)
    if backend == "webgpu":
        return webgpu.WebGpu.driver.name
    return f"{all_cores()} cores, {platform.processor() or platform.machine()}"


def hunt_rates(backend, seconds):
    """Give games a second, and a CPU second, which includes the process of a WebGPU driver."""
    search("longest", games=1e6, seed=1, backend=backend)  # which compiles
    end_driver()
    before = sum(os.times()[:4])
    result = search("longest", seconds=seconds, seed=1, backend=backend)
    end_driver()
    return result.games / result.seconds, result.games / (sum(os.times()[:4]) - before)


def end_driver():
    """A child's CPU time is counted once it has ended."""
    if webgpu.WebGpu.driver:
        webgpu.WebGpu.driver.close()


def report(seconds):
    print(f"```\nbeggar {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print(f"{'hunt':8}{'games a second':>16}{'to cpu':>8}{'a CPU second':>16}{'to cpu':>8}")
    rates = {}
    for backend in PROCESSORS:
        try:
            rates[backend] = hunt_rates(backend, seconds)
        except BeggarError as error:
            print(f"{backend:8}{error}")
            continue
        pairs = zip(rates[backend], rates["cpu"], strict=True)
        columns = "".join(f"{rate:16,.0f}{rate / usual:8.2f}" for rate, usual in pairs)
        print(f"{backend:8}{columns}  {device_name(backend)}")
    for players in (2, 3, 8, 52) if "cuda" in rates else ():
        simulate(1, players=players, backend="cuda")
        result = simulate(2**32 // players, players=players, seed=1, backend="cuda")
        print(f"cuda simulates {players} players at {result.games / result.seconds:,.0f} a second")
    print("```")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30, help="for each back end's hunt")
    report(parser.parse_args().seconds)
    host_share()


if __name__ == "__main__":
    main()
