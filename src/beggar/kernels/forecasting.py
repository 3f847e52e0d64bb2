"""What only a forecast needs: filling in unseen cards, and piles picked up in a random order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beggar.game.long_games import MAX_PLAYED
from beggar.game.rules import ORDINARY, Rules
from beggar.game.unseen import UNSEEN, SeenTable
from beggar.kernels.arrays import Cards, Counts, Words, signed, to_row
from beggar.kernels.dealing.dealer import GAMMA, mix
from beggar.kernels.general import BOTTOM, lay_out, new_table, play_trick
from beggar.kernels.jit import helper, kernel
from beggar.kernels.outcomes import LOOP, Outcomes, new_outcomes
from beggar.kernels.randomness import new_dice, roll
from beggar.kernels.rules import KernelRules, kernel_rules


class Blanks(NamedTuple):
    """This is a table as one row, the leader's hand first, and what is to be filled in."""

    row: Cards
    """Each blank holds an ordinary card. What is known to be among a hand lies at its bottom."""
    places: Counts
    """These are the blanks."""
    penalty_cards: Cards
    """These go into some of the blanks."""
    mixed_in: Counts
    """Each line has the place of a card that is somewhere in its hand, and of that hand's top."""


def blanks_of(table: SeenTable) -> Blanks:
    row, mixed_in = "", []
    for seat in table.seats_in_turn:
        cards, among = table.hands[seat]
        top, row = len(row), row + cards[len(among) :] + among
        mixed_in += [(place, top) for place in range(len(row) - len(among), len(row))]
    return Blanks(
        to_row(row.replace(UNSEEN, ORDINARY)),
        np.array([place for place, card in enumerate(row) if card == UNSEEN], np.int64),
        to_row(table.rest.replace(ORDINARY, "")),
        np.array(mixed_in, np.int64).reshape(-1, 2),
    )


def dice_for(seed: int, first: int, games: int) -> Words:
    """Give each game from index `first` on dice of its own, so that no cut into tasks matters."""
    return _dice_for(new_dice(seed, 0), first, games)


@kernel
def _dice_for(key: Words, first: int, games: int) -> Words:
    dice = np.empty((games, 1), np.uint64)
    for game in range(games):
        dice[game, 0] = mix(key[0] + np.uint64(first + game) * GAMMA)
    return dice


@kernel
def filled(blanks: Blanks, dice: Words) -> Cards:
    """Give a row for each of the dice. Both steps are part of a shuffle by Fisher and Yates."""
    given, places, penalty_cards, mixed_in = blanks
    rows = np.empty((len(dice), len(given)), np.uint8)
    free = np.empty_like(places)
    for game in range(len(rows)):
        row, own = rows[game], dice[game]
        for place in range(len(given)):
            row[place] = given[place]
        for nth in range(len(places)):
            free[nth] = places[nth]
        for nth in range(len(penalty_cards)):
            drawn = nth + roll(own, len(free) - nth)
            row[free[drawn]] = penalty_cards[nth]
            free[drawn] = free[nth]
        for nth in range(len(mixed_in)):
            place, top = mixed_in[nth, 0], mixed_in[nth, 1]
            other = top + roll(own, place - top + 1)
            row[place], row[other] = row[other], row[place]
    return rows


def play_scooped(rows: Cards, sizes: Sequence[int], rules: Rules, dice: Words) -> Outcomes:
    """Play each row, cut into hands of these sizes, with its own dice."""
    outcomes = new_outcomes(len(rows))
    _play_rows(rows, np.array(sizes, np.int64), kernel_rules(rules), dice, outcomes)
    return outcomes


@helper
def _shuffle_bottom(ring: Cards, bottom: int, cards: int, dice: Words) -> None:
    wrap, first = len(ring) - 1, bottom - cards
    for nth in range(1, cards):
        place, other = first + nth & wrap, first + roll(dice, nth + 1) & wrap
        ring[place], ring[other] = ring[other], ring[place]


@kernel
def _play_rows(
    rows: Cards, sizes: Counts, rules: KernelRules, dice: Words, outcomes: Outcomes
) -> None:
    """A position that comes back proves nothing here, so only `MAX_PLAYED` cuts a game short."""
    rings, seats = new_table(len(sizes), rows.shape[1])
    bottoms = np.empty_like(sizes)
    for game in range(len(rows)):
        left, own = lay_out(rows[game], sizes, rings, seats), dice[game]
        for seat in range(len(sizes)):
            bottoms[seat] = sizes[seat]
        cards = tricks = leader = signed(0)
        while left > 1 and cards < MAX_PLAYED:
            played, leader, left = play_trick(rings, seats, leader, left, rules)
            cards, tricks = cards + played, tricks + 1
            if left > 1:
                # The taker's hand has grown at the bottom. It leads, or sits just before who does.
                taker = leader
                while seats[taker, BOTTOM] == bottoms[taker]:
                    taker = (taker or len(sizes)) - 1
                bottoms[taker] += played
                _shuffle_bottom(rings[taker], bottoms[taker], played, own)
        outcomes.cards[game], outcomes.tricks[game] = cards, tricks
        outcomes.winner[game] = LOOP if left > 1 else leader + 1
