"""The problems for `kernels.cycles.solver`, the cheapest and likeliest first."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from beggar.game.deal import Deal
from beggar.game.rules import Rules
from beggar.kernels.arrays import to_counts, to_deal
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.cycles import solver
from beggar.kernels.rules import kernel_rules

_STEPS_IN_BIT = 16
_MOST_ANSWERS = 16
_STEPS_IN_TASK = 48_000_000
"""This many steps take a second or two, so that stopping and saving stay prompt."""


class Problem(NamedTuple):
    hands: tuple[int, ...]
    swaps: tuple[int, ...]
    """Each table has 1 here if its leader's piles go to the next table's other seat."""
    most_apart: int
    most_bits: int


def _one_pass(totals: range, slack: int, bits: int) -> Iterator[list[Problem]]:
    """Pose problems for cycles of one pass through the deck.

    Such a cycle nearly always has a moment when the two small hands are much alike.
    """
    for total in totals:
        for hand in sorted(range(-abs(total), abs(total) + 1), key=lambda n: abs(2 * n - total)):
            if abs(2 * hand - total) <= abs(total) // 3 + 1:
                hands = (hand, total - hand)
                yield [Problem(hands, (swap,), abs(total) + slack, bits) for swap in (0, 1)]


def _two_passes(apart: int, bits: int, in_task: int) -> Iterator[list[Problem]]:
    problems = [
        Problem(hands, swaps, apart, bits)
        for hands in product(range(-apart, apart + 1), repeat=4)
        if sum(map(abs, hands)) <= apart
        for swaps in product((0, 1), repeat=2)
        if (hands, swaps) <= (hands[2:] + hands[:2], swaps[::-1])
    ]
    problems.sort(key=lambda one: abs(sum(one.hands) - 1))
    return (problems[first : first + in_task] for first in range(0, len(problems), in_task))


@cache
def problem_tasks(last_card_first: bool) -> list[list[Problem]]:
    """List each task's problems. A turned pile is far slower, so it gets only the first kind."""
    cheapest = list(_one_pass(range(17), slack=0, bits=20))
    if last_card_first:
        return cheapest
    return [
        *cheapest,
        *_two_passes(apart=8, bits=25, in_task=12),
        *_one_pass(range(-1, -17, -1), slack=0, bits=20),
        *_one_pass(range(-20, 21), slack=4, bits=21),
        *_two_passes(apart=10, bits=26, in_task=4),
    ]


def answers(task: list[Problem], count: int, rules: Rules) -> list[Deal]:
    """Find positions of the whole deck that loop, from the first `count` problems of a task."""
    positions = []
    for one in task[:count]:
        check_abandoned()
        positions += _solve(one, _STEPS_IN_TASK // len(task), rules)
    return positions


def _solve(one: Problem, steps: int, rules: Rules) -> list[Deal]:
    deck, tables = rules.deck, len(one.swaps)
    counts = to_counts(deck)
    sets = range(2 ** len(counts))
    in_set = [sum(n for card, n in enumerate(counts) if cards >> card & 1) for cards in sets]
    surprise = [round(_STEPS_IN_BIT * math.log2(deck.size / max(n, 1))) for n in in_set]
    feeds = [
        2 * ((table + 1) % tables) + (seat ^ swap)
        for table, swap in enumerate(one.swaps)
        for seat in (0, 1)
    ]
    rows, sizes = np.zeros((_MOST_ANSWERS, deck.size), np.uint8), np.zeros(_MOST_ANSWERS, np.int64)
    most_surprise = one.most_bits * _STEPS_IN_BIT
    bounds = solver.Bounds(
        np.array(feeds), np.array(surprise), most_surprise, one.most_apart, steps
    )
    hands = np.array(one.hands)
    found = solver.solve(hands, counts, bounds, kernel_rules(rules), rows, sizes)
    return [to_deal(rows[n], (sizes[n], deck.size - sizes[n])) for n in range(found)]
