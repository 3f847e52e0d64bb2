"""The CPU's share of a search on a GPU; and, where there is a GPU, its rates.

The first part needs only the cuda extra: python benchmarks/gpu.py [--launches N]
"""

import argparse
import math
import time
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np

from beggar import BeggarError, Harvest, Quest, search, simulate
from beggar.backends import cuda
from beggar.backends.base import Bar
from beggar.backends.cpu import Cpu
from beggar.game.rules import STANDARD
from beggar.kernels.backward.packed_walk import line_lengths
from beggar.kernels.gpu.device import Listed
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector.packed import result_word
from beggar.results.distribution import fit_decay
from beggar.strategies.base import Share
from beggar.strategies.both_ways import BothWays

RATE = 3e9
"""Games a second, of the device to keep busy."""
STRATEGY = BothWays()
QUEST = Quest("longest", STANDARD, 2, "cards", 100, 1, "cuda")
TASK = STRATEGY.task_games(QUEST, 0)
TASKS = cuda.LAUNCH // TASK


class InstantDevice:
    """Gives at once what a device would for one launch, which the CPU has played beforehand."""

    def __init__(self, launch, bar):
        deals, first = STRATEGY.deals(QUEST), launch * cuda.LAUNCH
        self.shares = [Share(launch * TASKS + task, TASK) for task in range(TASKS)]
        sifted = Cpu().sift(deals, first, cuda.LAUNCH, Bar("longest", "cards", bar, 0, TASK))
        lines = line_lengths(deals.starts(sifted.indices), kernel_rules(STANDARD), False)
        self.reach, self.tails = sifted.lengths + lines, sifted.tails
        self.listed = Listed(sifted.indices - first, result_word(sifted.lengths, 0, 1))

    def play(self, *_):
        pass

    def sift(self, by, least, early, task_games, floor):
        places, results = (column[self.reach > floor] for column in self.listed)
        return self.tails.copy(), Listed(places, results.astype(np.uint32))


def follow_up(devices, state, floor):
    """CPU seconds for one launch, and the lengths of the finds over the floor."""
    started, found = time.process_time(), []
    for device in devices:
        with patch.object(cuda, "get_device", lambda device=device: device):
            harvests = STRATEGY.work_through(QUEST, state, device.shares, floor)
        found += [c.length for harvest in harvests for c in harvest.candidates if c.length > floor]
    return (time.process_time() - started) / len(devices), sorted(found, reverse=True)


@dataclass(frozen=True)
class FindsNothing(BothWays):
    def tasks_at_once(self, quest):
        return TASKS

    def work_through(self, quest, state, shares, floor=-1):
        return [Harvest([]) for _ in shares]


def merging_seconds(launches=2000):
    """What the search's own loop costs for one launch."""
    started = time.process_time()
    search("longest", strategy=FindsNothing(), games=launches * cuda.LAUNCH, seed=1)
    return (time.process_time() - started) / launches


def host_share(launches):
    state = STRATEGY.start(QUEST)
    devices = [InstantDevice(1 + launch, state["bar"]) for launch in range(launches)]
    follow_up(devices[:1], state, 3000)  # loads the kernels
    merging, (cost, everything) = merging_seconds(), follow_up(devices, state, -1)
    rows = {"with no finds yet": (-1, cost, everything)}
    # The last find kept grows by the tail's decay whenever the games grow e times.
    last = everything[QUEST.keep - 1]
    decay = fit_decay(QUEST.keep, sum(everything[: QUEST.keep]) - QUEST.keep * last)
    for age, seconds in {"0.1 s": 0.1, "1 s": 1, "10 s": 10, "1 hour": 3600}.items():
        floor = round(last + decay * math.log(RATE * seconds / (launches * cuda.LAUNCH)))
        rows[f"after {age}"] = floor, *min(follow_up(devices, state, floor) for _ in range(3))
    print(f"{'search':20}{'floor':>7}{'ms a launch':>13}{'cores':>8}{'finds':>7}{'lost':>6}")
    for name, (floor, cost, found) in rows.items():
        lost, cores = (
            sum(n > floor for n in everything) - len(found),
            (cost + merging) * RATE / cuda.LAUNCH,
        )
        print(f"{name:20}{floor:7}{(cost + merging) * 1e3:13.2f}{cores:8.2f}{len(found):7}{lost:6}")


def device_rates():
    for players in (2, 3, 8, 52):
        simulate(1, players=players, backend="cuda")
        result = simulate(2**32 // players, players=players, seed=1, backend="cuda")
        print(f"simulate, {players} players: {result.games / result.seconds:,.0f} games a second")
    result = search("longest", seconds=20, seed=1, backend="cuda")
    print(f"search longest: {result.games / result.seconds:,.0f} games a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--launches", type=int, default=8, help="to play on the CPU beforehand")
    host_share(parser.parse_args().launches)
    try:
        device_rates()
    except BeggarError as error:
        print(f"No rates: {error}")


if __name__ == "__main__":
    main()
