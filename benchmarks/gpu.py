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
from beggar.backends.base import Selection
from beggar.backends.cpu import Cpu
from beggar.game.rules import STANDARD
from beggar.kernels.backward.packed_walk import line_lengths
from beggar.kernels.gpu.device import Listed
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector.packed import result_word
from beggar.results.distribution import fit_decay
from beggar.strategies.base import Task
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
        self.tasks = [Task(launch * TASKS + task, TASK) for task in range(TASKS)]
        selected = Cpu().select(
            deals, first, cuda.LAUNCH, Selection(QUEST.goal, "cards", -bar, 0, TASK)
        )
        lines = line_lengths(deals.starts(selected.indices), kernel_rules(STANDARD), False)
        self.reach, self.overshoots = selected.lengths + lines, selected.overshoots
        self.listed = Listed(selected.indices - first, result_word(selected.lengths, 0, 1))

    def play(self, *_):
        pass

    def select(self, by, least, early, task_games, to_beat):
        places, results = (column[self.reach > to_beat] for column in self.listed)
        return self.overshoots.copy(), Listed(places, results.astype(np.uint32))


def follow_up(devices, state, to_beat):
    """CPU seconds for one launch, and the lengths of the finds over `to_beat`."""
    started, found = time.process_time(), []
    for device in devices:
        with patch.object(cuda, "get_device", lambda device=device: device):
            harvests = STRATEGY.work_through(QUEST, state, device.tasks, to_beat)
        found += [
            c.length for harvest in harvests for c in harvest.candidates if c.length > to_beat
        ]
    return (time.process_time() - started) / len(devices), sorted(found, reverse=True)


@dataclass(frozen=True)
class FindsNothing(BothWays):
    def tasks_at_once(self, quest):
        return TASKS

    def work_through(self, quest, state, tasks, to_beat=-1):
        return [Harvest([]) for _ in tasks]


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
        to_beat = round(last + decay * math.log(RATE * seconds / (launches * cuda.LAUNCH)))
        rows[f"after {age}"] = to_beat, *min(follow_up(devices, state, to_beat) for _ in range(3))
    print(f"{'search':20}{'to beat':>7}{'ms a launch':>13}{'cores':>8}{'finds':>7}{'lost':>6}")
    for name, (to_beat, cost, found) in rows.items():
        lost, cores = (
            sum(n > to_beat for n in everything) - len(found),
            (cost + merging) * RATE / cuda.LAUNCH,
        )
        print(
            f"{name:20}{to_beat:7}{(cost + merging) * 1e3:13.2f}{cores:8.2f}{len(found):7}{lost:6}"
        )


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
