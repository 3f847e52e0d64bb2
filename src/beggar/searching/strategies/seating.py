"""From games and cycles to equal deals for the whole table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beggar.game.deal import Deal
from beggar.game.rules import FULL_DECK, Rules
from beggar.kernels.arrays import Cards, Counts, to_deal, to_row
from beggar.kernels.backward.general_walk import CARDS, DISTANCES, TRICKS, walk_back
from beggar.kernels.rules import kernel_rules
from beggar.kernels.seating import beam, likelihood
from beggar.kernels.seating.beam import NONE
from beggar.quest import Quest
from beggar.runs import Candidate

_FOLLOWED, _NARROWEST, _WIDEST = 24_000, 1000, 4000
"""A beam follows this many positions in all, within these bounds for each number of players."""
_CARDS_IN_TRICK = 7


class Tree(NamedTuple):
    """These positions all lead into one game, with nobody going out on the way."""

    rows: Cards
    sizes: Counts
    lengths: Counts

    def part(self, positions: Counts | slice) -> "Tree":
        return Tree(self.rows[positions], self.sizes[positions], self.lengths[positions])


def grow_tree(rows: Cards, counts: Counts, given: int, rules: Rules, by: str) -> Tree:
    """Fill the blank rows after the `given` ones, as `walk_back` takes them."""
    measure = TRICKS if by == "tricks" else CARDS
    walk_back(rows, counts, given, kernel_rules(rules), measure, rows[0].copy(), counts[0].copy())
    tree = Tree(rows, counts[:, :-DISTANCES], counts[:, measure])
    return tree.part(np.flatnonzero(counts[:, 0]))


def tree_behind(position: Deal, length: int, rules: Rules, by: str, room: int) -> Tree:
    """Find the nearest `room` ancestors, at most, of a position whose game lasts `length`."""
    rows = np.zeros((room, rules.deck.size), np.uint8)
    counts = np.zeros((room, position.players + DISTANCES), np.int64)
    rows[0], counts[0] = to_row(position.cards), [*map(len, position.hands), length, length]
    return grow_tree(rows, counts, 1, rules, by)


def _length_in_bit(quest: Quest) -> int:
    """Give the extra length that makes a game half as common, or 0 if the goal ignores length.

    That is 140 cards or so, and grows as the square of the deck.
    """
    cards = quest.rules.deck.size**2 // 19
    length = max(cards // _CARDS_IN_TRICK if quest.by == "tricks" else cards, 1)
    return length if quest.goal.hunts_the_tail else 0


def seat(quest: Quest, trees: Sequence[Tree], effort: int = 1) -> beam.Seated:
    """Run one beam for all the trees. Each unit of `effort` takes about a fifth of a second."""
    rules, games = quest.rules, np.repeat(np.arange(len(trees)), [len(t.rows) for t in trees])
    rows, sizes, lengths = map(np.concatenate, zip(*trees, strict=True))
    width = min(max(_FOLLOWED // quest.players, _NARROWEST), _WIDEST) * effort
    width = min(width, width * FULL_DECK.size // rules.deck.size)
    wanted = beam.Wanted(
        np.array(quest.hand_sizes), width, quest.by == "tricks", _length_in_bit(quest)
    )
    seated = beam.Seated(
        np.empty((len(trees), rules.deck.size), np.uint8),
        np.full(len(trees), NONE),
        np.zeros(len(trees), np.int64),
    )
    starts = beam.Starts(rows, np.ascontiguousarray(sizes), games, lengths)
    beam.seat(starts, likelihood.learn(rules, quest.players), wanted, kernel_rules(rules), seated)
    return seated


def deals_of(quest: Quest, seated: beam.Seated) -> dict[int, Candidate]:
    """Give the deal of each tree that led to one, by the number of the tree."""
    return {
        nth: Candidate(to_deal(seated.rows[nth], quest.hand_sizes), length)
        for nth, length in enumerate(seated.lengths.tolist())
        if length != NONE
    }
