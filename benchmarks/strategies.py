"""The strategies for the longest game, at equal time over several seeds.

Run it on a quiet machine: python benchmarks/strategies.py [--rules NAME] [--seconds S] [--seeds N]
"""

import argparse
import statistics

from beggar import search


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--deck")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--over", type=int, default=3500, help="count the games longer than this")
    parser.add_argument("--strategies", default="random,genetic,backward,sieve")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=int, help="by default, enough to count every find")
    given = parser.parse_args()

    names = given.strategies.split(",")
    # Enough to keep every find that counts, without spending the time on replaying shorter ones.
    keep = given.keep or min(2000, max(100, round(18 * given.seconds)))
    results = {name: [] for name in names}
    for seed in range(1, given.seeds + 1):
        for name in names:  # in turns, so that a slow spell hits them alike
            how = {"players": given.players, "seconds": given.seconds, "seed": seed, "keep": keep}
            how["deck"] = given.deck
            results[name].append(
                search("longest", given.rules, strategy=name, workers=given.workers, **how)
            )

    print("           M games/s  finds  a second  ratio  median best  bests")
    first = None
    for name, runs in results.items():
        seconds = sum(run.seconds for run in runs)
        counts = [sum(game.cards > given.over for game in run.found) for run in runs]
        rate = sum(counts) / seconds
        first = rate if first is None else first
        bests = [run.best.cards for run in runs]
        print(
            f"{name:10}{sum(run.games for run in runs) / seconds / 1e6:10.1f}{sum(counts):7}"
            f"{rate:10.2f}{rate / first if first else float('nan'):7.1f}"
            f"{statistics.median(bests):13.0f}  {bests}",
            "(undercounted: raise --over)" if keep in counts else "",
        )


if __name__ == "__main__":
    main()
