"""The kernels against scalar loops and an earlier commit, as ratios from one run; then memory.

Run it in a clone, on a quiet machine: python benchmarks/speed.py [--repeats N] [--against COMMIT]
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import scalar
from llvmlite import binding

ROOT = Path(__file__).parents[1]
CASES = {
    "standard": {"games": 2**22},
    "kingplayer": {"games": 2**22, "rules": "kingplayer"},
    "camicia": {"games": 2**22, "rules": "camicia"},
    "standard, 2 workers": {"games": 2**23, "workers": 2},
    **{f"{players} players": {"games": 2**19, "players": players} for players in (3, 4, 8, 52)},
    "52 players, kingplayer": {"games": 2**19, "players": 52, "rules": "kingplayer"},
    "bataille": {"games": 2**19, "rules": "bataille"},
    "60 cards": {"games": 2**19, "deck": "J=5,Q=5,K=5,A=5,-=40"},
    "two packs": {"games": 2**16, "deck": "J=8,Q=8,K=8,A=8,-=72"},
}
SCALAR_GAMES = 100_000
COMMANDS = (
    "--help",
    "play --seed 1",
    "simulate --games 1M",
    "simulate --games 50M",
    "simulate --games 10M --players 52",
    "enumerate --deck J=2,Q=2,K=2,-=14",
    "search shortest --rules kingplayer --seed 1",
)
_SIMULATOR = """
import json, sys, beggar
for line in sys.stdin:
    try:
        result = beggar.simulate(**{"seed": 1, "workers": 1} | json.loads(line))
        print(json.dumps([result.games / result.seconds, result.mean]), flush=True)
    except beggar.BeggarError:
        print("[0, 0]", flush=True)
"""


class Speed(NamedTuple):
    rate: float
    """Games a second, or zero for a game that a commit cannot play."""
    mean: float


@contextmanager
def simulator(source):
    """A process that simulates with the package in this folder."""
    pipe, environment = subprocess.PIPE, os.environ | {"PYTHONPATH": str(source)}
    line = [sys.executable, "-c", _SIMULATOR]
    with subprocess.Popen(line, stdin=pipe, stdout=pipe, text=True, env=environment) as process:

        def simulate(case):
            print(json.dumps(case), file=process.stdin, flush=True)
            return Speed(*json.loads(process.stdout.readline()))

        yield simulate


@contextmanager
def source_of(commit):
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder, "src")


def scalar_loop(case):
    """The loops play only the standard game."""
    if "rules" in case or "deck" in case:
        return Speed(0, 0)
    players, workers = case.get("players", 2), case.get("workers", 1)

    def play(seed):
        if players == 2:
            return scalar.two_players(SCALAR_GAMES, seed)
        return scalar.any_players(SCALAR_GAMES, seed, players)

    started, games = time.perf_counter(), SCALAR_GAMES * workers
    with ThreadPoolExecutor(workers) as pool:
        cards = sum(pool.map(play, range(workers)))
    return Speed(games / (time.perf_counter() - started), cards / games)


def ratio(ours, other):
    return other.rate and ours.rate / other.rate


def compare(repeats, commit):
    with source_of(commit) as old, simulator(ROOT / "src") as now, simulator(old) as then:
        # A machine's speed wanders, so each ratio is of runs that follow one another at once.
        rounds = [
            {name: (scalar_loop(case), now(case), then(case)) for name, case in CASES.items()}
            for _ in range(repeats)
        ]
    titles = "mean cards", "scalar's", "M games/s", "x scalar", f"x {commit}"
    print(f"{'':24}", *(f"{title:>11}" for title in titles))
    for name in CASES:
        loops, ours, olds = zip(*(one[name] for one in rounds), strict=True)
        ratios = (median(map(ratio, ours, others)) for others in (loops, olds))
        cells = ours[0].mean, loops[0].mean, median(run.rate for run in ours) / 1e6, *ratios
        print(f"{name:24}", *(f"{cell:11.2f}" if cell else " " * 11 for cell in cells))


def process(command, **environment):
    """Seconds and peak megabytes of a whole command."""
    started = time.perf_counter()
    # A child's peak starts at its parent's size, so a small process stands in between.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-S", "-c", measure, sys.executable, "-m", "beggar", *command.split()]
    peak = subprocess.run(
        line, capture_output=True, check=True, env=os.environ | environment
    ).stdout
    return time.perf_counter() - started, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def whole_commands():
    rows = {command: min(process(command) for _ in range(3)) for command in COMMANDS}
    for command in ("simulate --games 1000", "simulate --games 1000 --players 3"):
        with tempfile.TemporaryDirectory() as empty:
            rows[f"{command}, first use"] = process(command, NUMBA_CACHE_DIR=empty)
    print(f"\n{'command':48}{'seconds':>9}{'peak MB':>9}")
    for command, (seconds, megabytes) in rows.items():
        print(f"{command:48}{seconds:9.2f}{megabytes:9.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--against", default="aa03e93", metavar="COMMIT")
    given = parser.parse_args()

    features = binding.get_host_cpu_features()
    vectors = next((name for name in ("avx512f", "avx2", "neon") if features.get(name)), "other")
    load = os.getloadavg()[0]
    print(f"{binding.get_host_cpu_name()}, {vectors}, {os.cpu_count()} cores, load {load:.1f}")
    compare(given.repeats, given.against)
    whole_commands()


if __name__ == "__main__":
    main()
