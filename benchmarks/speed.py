"""The kernels against a scalar compiled loop, as ratios from one run; then memory and start-up.

Run it on a quiet machine: python benchmarks/speed.py [--repeats N]
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from llvmlite import binding

from beggar import simulate
from beggar.backends.threads import all_cores

U = np.uint64


@numba.njit(nogil=True)
def baseline(games, seed):
    """The usual fast program: shuffle, then a card a step through ring buffers. Counts cards."""
    deck = np.zeros(52, np.uint8)
    for place in range(16):
        deck[place] = place // 4 + 1
    rings, pile = np.zeros(128, np.uint8), np.zeros(64, np.uint8)
    state, cards, one, wrap = U(seed), U(0), U(1), U(63)
    for _ in range(games):
        for last in range(51, 0, -1):
            state = state * U(6364136223846793005) + U(1442695040888963407)
            other = (state >> U(32)) * U(last + 1) >> U(32)
            deck[U(last)], deck[other] = deck[other], deck[U(last)]
        for place in range(26):
            rings[U(place)], rings[U(64 + place)] = deck[U(place)], deck[U(26 + place)]
        ring, top, bottom = U(0), U(0), U(26)
        other_ring, other_top, other_bottom = U(64), U(0), U(26)
        size = debt = U(0)
        while top != bottom:
            card = rings[ring + (top & wrap)]
            pile[size] = card
            top, size = top + one, size + one
            if card:
                debt = U(card)
            elif debt > one:
                debt -= one
                continue
            elif debt:
                for place in range(size):
                    rings[other_ring + (other_bottom + U(place) & wrap)] = pile[U(place)]
                other_bottom, cards, size, debt = other_bottom + size, cards + size, U(0), U(0)
                if top == bottom:
                    break
            ring, other_ring = other_ring, ring
            top, other_top, bottom, other_bottom = other_top, top, other_bottom, bottom
        cards += size
    return cards


def run_baseline(games, workers=1):
    started = time.perf_counter()
    with ThreadPoolExecutor(workers) as pool:
        cards = sum(pool.map(baseline, [games] * workers, range(workers)))
    return time.perf_counter() - started, games * workers, int(cards)


def run_beggar(games, rules="standard", players=2, workers=1, deck=None):
    result = simulate(games, rules, players=players, deck=deck, seed=1, workers=workers)
    return result.seconds, games, result.mean * result.finished


CASES = {
    "scalar baseline": lambda: run_baseline(200_000),
    "standard": lambda: run_beggar(2**21),
    "kingplayer": lambda: run_beggar(2**21, "kingplayer"),
    "camicia": lambda: run_beggar(2**21, "camicia"),
    "baseline, 2 threads": lambda: run_baseline(200_000, workers=2),
    "standard, 2 workers": lambda: run_beggar(2**23, workers=2),
    "3 players": lambda: run_beggar(2**17, players=3),
    "8 players": lambda: run_beggar(2**17, players=8),
    "52 players": lambda: run_beggar(2**17, players=52),
    "two packs (general kernel)": lambda: run_beggar(2**16, deck="J=8,Q=8,K=8,A=8,-=72"),
}


def process(*arguments):
    """Seconds and peak megabytes of a whole command."""
    started = time.perf_counter()
    # A child's peak starts at its parent's size, so a small process stands in between.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-S", "-c", measure, sys.executable, "-m", "beggar", *arguments]
    peak = int(subprocess.run(line, capture_output=True, check=True).stdout)
    return time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats

    features = binding.get_host_cpu_features()
    vectors = next((name for name in ("avx512f", "avx2", "neon") if features.get(name)), "other")
    load = os.getloadavg()[0]
    print(f"{binding.get_host_cpu_name()}, {vectors}, {all_cores()} cores, load {load:.1f}")
    # The cases take turns, so that a slow spell hits them alike. Each keeps its best time.
    rounds = [{name: run() for name, run in CASES.items()} for _ in range(repeats + 1)][1:]
    best = {name: min(one[name] for one in rounds) for name in CASES}
    base_seconds, base_games, base_cards = best["scalar baseline"]
    print(f"{'':28}{'mean cards':>11}{'M games/s':>11}{'games ratio':>13}{'cards ratio':>13}")
    for name, (seconds, games, cards) in best.items():
        ratios = (
            n / seconds / (base / base_seconds)
            for n, base in ((games, base_games), (cards, base_cards))
        )
        print(
            f"{name:28}{cards / games:11.1f}{games / seconds / 1e6:11.2f}",
            *(f"{r:12.2f}" for r in ratios),
        )

    print(f"\n{'command':44}{'seconds':>9}{'peak MB':>9}")
    for line in (
        "--help",
        "play --seed 1",
        "simulate --games 1M",
        "simulate --games 50M",
        "enumerate --deck J=2,Q=2,K=2,-=14",
        "search shortest --rules kingplayer --seed 1",
    ):
        seconds, megabytes = min(process(*line.split()) for _ in range(3))
        print(f"{line:44}{seconds:9.2f}{megabytes:9.0f}")


if __name__ == "__main__":
    main()
