"""Look for cycles among positions made of one block of cards, repeated or mirrored.

A cycle is a position that comes back, which may be likelier if its parts are alike. Each row of
cards is cut between two players at every place. Unpatterned shuffles are played for comparison.

python benchmarks/symmetric_cycles.py [--rules NAME] [--deck SPEC] [--blocks N]
"""

import argparse

import numpy as np

from beggar import Deck, play
from beggar.game.rules import get_rules
from beggar.kernels.arrays import to_deal
from beggar.kernels.batch import play_rows
from beggar.kernels.dealing.streams import Ordered, Shuffled
from beggar.kernels.outcomes import LOOP

PATTERNS = (">", ">>", "><", ">>>>", ">>><", ">><>", ">><<", "><>>", "><><", "><<>", "><<<")
"""Each arrow is the block, forwards or backwards."""


def rows_in(pattern, rules, blocks):
    """From every block, if there are few enough."""
    part = get_rules(rules, Deck(tuple(count // len(pattern) for count in rules.deck.counts)))
    deals = Ordered(part, 2) if part.deck.deals <= blocks else Shuffled(part, 2, seed=1)
    rows = deals.rows(np.arange(min(part.deck.deals, blocks)))
    return np.hstack([rows if arrow == ">" else rows[:, ::-1] for arrow in pattern])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="kingplayer")
    parser.add_argument("--deck")
    parser.add_argument("--blocks", type=int, default=1_000_000)
    given = parser.parse_args()
    rules = get_rules(given.rules, given.deck)

    print("Pattern     Positions  Loops")
    for pattern in PATTERNS:
        if any(count % len(pattern) for count in rules.deck.counts):
            continue
        rows, size = rows_in(pattern, rules, given.blocks), rules.deck.size
        loops = [
            to_deal(row, (cut, size - cut))
            for cut in range(1, size)
            for row in rows[play_rows(rows, (cut, size - cut), rules).winner == LOOP]
        ]
        assert all(play(deal, rules).period for deal in loops[:100])
        print(f"{pattern:7}{len(rows) * (size - 1):14,}{len(loops):7,}", *loops[:1], flush=True)


if __name__ == "__main__":
    main()
