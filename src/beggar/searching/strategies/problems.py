"""The problems for `kernels.cycles.solver` in order of cost, and the positions that answer them."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import RANKS, Deck, Rules
from beggar.kernels.arrays import to_counts
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.cycles import solver
from beggar.kernels.rules import kernel_rules

# These bounds were chosen knowing Long's cycle of 38 cards, Camicia's of 156 and one of 110 under
# kingplayer, so as to take them in.
POINTS = 13, 16, 19, 22
"""Cycles of one pass are sought with each of these in turn, plus half a point for each card of the
small hands."""
_FEW_SMALL_CARDS, MOST_SMALL_CARDS = 6, 16
_TWO_PASSES = {8: range(-6, 7), 10: range(3)}
"""Cycles of two passes are sought with so many cards in the small hands at any time, where each
pass falls short of the deck by so many."""

_MOST_ANSWERS, _MOST_POSITIONS = 256, 2000
"""A problem gives at most this many answers, and they give this many positions."""


class Problem(NamedTuple):
    hands: tuple[int, ...]
    """These are the small hands at each table, the leader's first."""
    swaps: tuple[int, ...]
    """Each table has 1 here if its leader's piles go to the next table's other seat."""
    most_points: int
    most_cards: int = 0
    """With two tables, this bounds the small hands too."""


def _small_hands(players: int, most: int) -> list[tuple[int, ...]]:
    every = product(range(-most, most + 1), repeat=players)
    return sorted((hands for hands in every if _size(hands) <= most), key=_size)


def _size(hands: Sequence[int]) -> int:
    return sum(map(abs, hands))


def one_pass(points: int) -> list[Problem]:
    return [
        Problem(hands, (swap,), points + _size(hands) // 2)
        for hands in _small_hands(2, MOST_SMALL_CARDS)
        for swap in (0, 1)
    ]


def two_passes(cards: int) -> list[Problem]:
    """Either table may be called the first, so only one of the two ways is posed."""
    return [
        Problem(hands, swaps, solver.PENALTY_POINTS * (cards - 2), cards)
        for hands in _small_hands(4, cards - 2)
        if sum(hands[:2]) in _TWO_PASSES[cards] and sum(hands[2:]) in _TWO_PASSES[cards]
        for swaps in product((0, 1), repeat=2)
        if (hands, swaps) >= (hands[2:] + hands[:2], swaps[::-1])
    ]


@cache
def problem_tasks(deck: Deck) -> list[list[Problem]]:
    """List each task's problems, the cheapest sets first.

    A set's cost is its number of tasks, of about half a second each, as fitted to the presets.
    """
    ranks = len(set(deck.penalty_cards))
    sets = []
    for points in POINTS:
        quarter, problems = 8**points // 5**points // 640 + 1, one_pass(points)
        few = sum(_size(problem.hands) <= _FEW_SMALL_CARDS for problem in problems)
        sets += [(quarter, problems[:few]), (3 * quarter, problems[few:])]
    sets += [(ranks**cards // 1300 + 1, two_passes(cards)) for cards in _TWO_PASSES]
    sets.sort(key=lambda each: each[0])
    return [problems[first::tasks] for tasks, problems in sets for first in range(tasks)]


def answers(problems: Sequence[Problem], rules: Rules) -> Iterator[Deal]:
    """Give positions of the whole deck that loop, in each way of filling their free ranks."""
    for problem in problems:
        check_abandoned()
        yield from islice(_solve(problem, rules), _MOST_POSITIONS)


def _solve(problem: Problem, rules: Rules) -> Iterator[Deal]:
    deck, tables = rules.deck, len(problem.swaps)
    if max(sum(problem.hands[:2]), sum(problem.hands[2:])) >= deck.size:
        return
    feeds = [
        2 * ((table + 1) % tables) + (seat ^ swap)
        for table, swap in enumerate(problem.swaps)
        for seat in (0, 1)
    ]
    rows, sizes = np.zeros((_MOST_ANSWERS, deck.size), np.uint8), np.zeros(_MOST_ANSWERS, np.int64)
    posed = np.array(problem.hands), np.array(feeds), problem.most_points, problem.most_cards
    found = solver.solve(*posed, to_counts(deck), kernel_rules(rules), rows, sizes)
    for sets, size in zip(rows[:found].tolist(), sizes[:found].tolist(), strict=True):
        for nth, cards in enumerate(_fillings(sets, deck)):
            position = Deal((cards[:size], cards[size:]))
            # Small hands do not show a real one running out. All fillings play alike.
            if not nth and play(position, rules, limit=8 * deck.size).winner:
                break
            yield position


def _fillings(sets: list[int], deck: Deck) -> Iterator[str]:
    """Give every way to take each card from its set, with the deck's cards."""
    left, cards = list(deck.counts), [""] * len(sets)
    # A set is one rank, or all from some rank up. So with the smallest first, no choice is a dead
    # end unless all are.
    places = sorted(range(len(sets)), key=lambda place: sets[place].bit_count())

    def fill(nth: int) -> Iterator[str | None]:
        if nth == len(places):
            yield "".join(cards)
            return
        ranks = [rank for rank, spare in enumerate(left) if spare and sets[places[nth]] >> rank & 1]
        if not ranks:
            yield None
        for rank in ranks:
            cards[places[nth]], left[rank] = RANKS[rank], left[rank] - 1
            yield from fill(nth + 1)
            left[rank] += 1

    return iter(fill(0).__next__, None)
