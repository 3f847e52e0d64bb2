"""Where the CPU time of a hunt's first seconds goes.

Run it as: python benchmarks/hunt_start.py [--seconds S] [--seeds N]
"""

import argparse
import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

from beggar import search
from beggar.kernels.sieve import cpu, hands
from beggar.searching import finds
from beggar.searching.strategies import sieve

PARTS = {
    "the sieve's kernel": (cpu, "sift"),
    "dealing its hands": (hands, "pools_of"),
    "playing survivors exactly": (sieve, "play_for_lengths"),
    "playing them backwards": (sieve, "_follow_up"),
    "replaying finds": (finds, "_played"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    spent, calls = Counter(), Counter()

    def timed(part, function):
        def call(*arguments):
            started = time.thread_time()
            result = function(*arguments)
            spent[part] += time.thread_time() - started
            calls[part] += 1
            return result

        return call

    search("longest", games=1e7, seed=0)  # loads the kernels
    with ExitStack() as stack:
        for part, (module, name) in PARTS.items():
            stack.enter_context(patch.object(module, name, timed(part, getattr(module, name))))
        started = time.process_time()
        for seed in range(1, given.seeds + 1):
            search("longest", seconds=given.seconds, seed=seed)
        total = time.process_time() - started
    for part in PARTS:
        print(f"{part:28}{spent[part] / total:5.0%}{calls[part] // given.seeds:7} calls a hunt")


if __name__ == "__main__":
    main()
