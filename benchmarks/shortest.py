"""The default for short games: its time to each table's minimum, and its best in a set time.

It uses one core: python benchmarks/shortest.py [--seeds N] [--seconds S]
"""

import argparse
import statistics
import time
from functools import partial

from beggar import search

shortest = partial(search, "shortest", workers=1, keep=1)
TWO_PACKS, TEN_PACKS = "J=8,Q=8,K=8,A=8,-=72", "J=40,Q=40,K=40,A=40,-=360"
TABLES = [
    ("standard", None, 3),
    ("standard", None, 6),
    ("standard", None, 13),
    ("standard", None, 47),
    ("standard,lead=payer", None, 4),
    ("bataille", None, 7),
    ("standard", TWO_PACKS, 2),
    ("standard", TWO_PACKS, 9),
    ("standard", TEN_PACKS, 5),
]


def seconds_to_minimum(players, seed):
    start = time.process_time()
    reached = shortest(players=players, seed=seed, seconds=40).proven
    return time.process_time() - start if reached else float("inf")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=5)
    given = parser.parse_args()

    shortest(players=3, games=1000)  # compiles
    seeds = range(1, given.seeds + 1)
    times = {n: [seconds_to_minimum(n, seed) for seed in seeds] for n in range(2, 53)}
    print("Players  CPU seconds to the minimum: median, worst")
    for players, each in times.items():
        print(f"{players:7}{statistics.median(each):8.2f}{max(each):8.2f}")

    print(f"\nThe best after {given.seconds} seconds")
    for rules, deck, players in TABLES:
        best = shortest(rules, deck=deck, players=players, seed=1, seconds=given.seconds).best
        print(f"{best.cards:6}  {rules}, {deck or 'its own deck'}, {players} players")


if __name__ == "__main__":
    main()
