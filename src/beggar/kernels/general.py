"""Any deck and any number of players, one card at a time.

A table is two arrays: `rings`, with each seat's hand in a ring buffer and the pile in the last
row, and `seats`, with a row of counters for each seat.
"""

from typing import NamedTuple

import numpy as np

from beggar.game.long_games import MAX_PLAYED
from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.jit import helper, kernel
from beggar.kernels.outcomes import LOOP, Outcomes
from beggar.kernels.rules import KernelRules

TOP, BOTTOM, LEFT, RIGHT = range(4)
"""These are the columns of `seats`: the ends of the hand, and the neighbours who are still in."""


class Played(NamedTuple):
    """This is a stretch of play and the table after it. If one player is left, the leader won."""

    cards: int
    tricks: int
    leader: int
    left: int
    period: int
    """The period is in tricks, and is zero unless a position came back."""


@kernel
def new_table(players: int, cards: int) -> tuple[Cards, Counts]:
    ring = 64
    while ring < cards:
        ring *= 2
    return np.zeros((players + 1, ring), np.uint8), np.zeros((players, 4), np.int64)


@helper
def lay_out(row: Cards, sizes: Counts, rings: Cards, seats: Counts) -> int:
    """Seat a position whose first hand leads, and give the number of players in it."""
    start = 0
    for seat in range(len(sizes)):
        for card in range(sizes[seat]):
            rings[seat, card] = row[start + card]
        start += sizes[seat]
        seats[seat, TOP], seats[seat, BOTTOM] = 0, sizes[seat]
        seats[seat, LEFT], seats[seat, RIGHT] = seat + 1, seat - 1
    seats[len(sizes) - 1, LEFT], seats[0, RIGHT] = 0, len(sizes) - 1
    return len(sizes)


@helper
def pick_up(rings: Cards, seats: Counts, leader: int, row: Cards, sizes: Counts) -> None:
    """Write the position out, the leader first, with sizes of zero after the last hand."""
    wrap, used, hands = rings.shape[1] - 1, 0, 0
    for offset in range(len(seats)):
        seat = leader + offset - (len(seats) if leader + offset >= len(seats) else 0)
        size = seats[seat, BOTTOM] - seats[seat, TOP]
        for card in range(size):
            row[used + card] = rings[seat, seats[seat, TOP] + card & wrap]
        used += size
        sizes[offset] = 0
        sizes[hands] = size
        hands += size > 0


@helper
def _unseat(seats: Counts, seat: int) -> int:
    """Take a player out of the circle, and give the next."""
    left, right = signed(seats[seat, LEFT]), seats[seat, RIGHT]
    seats[right, LEFT], seats[left, RIGHT] = left, right
    return left


@helper
def play_trick(
    rings: Cards, seats: Counts, turn: int, left: int, rules: KernelRules
) -> tuple[int, int, int]:
    """Give the cards played, the next leader and the players left. If one is left, they won."""
    wrap, pile = np.uint64(rings.shape[1] - 1), np.uint64(len(seats))
    played, debt, creditor, emptied = 0, 0, signed(-1), 0
    holding = left
    while True:
        seat = np.uint64(turn)
        top = seats[seat, TOP]
        if top == seats[seat, BOTTOM]:
            turn, left = _unseat(seats, turn), left - 1
            if left == 1:
                return played, turn, 1
            continue
        card = rings[seat, np.uint64(top) & wrap]
        seats[seat, TOP] = top + 1
        rings[pile, np.uint64(played)] = card
        played += 1
        if card:
            creditor, debt, turn = turn, signed(card), seats[seat, LEFT]
        elif debt == 0:
            turn = seats[seat, LEFT]
        else:
            debt -= 1
            if debt == 0:
                emptied += top + 1 == seats[seat, BOTTOM]
                break
        if top + 1 == seats[seat, BOTTOM]:
            emptied += 1
            holding -= 1
        if rules.out_at_once and holding < 2:
            owed = creditor >= 0 and seats[creditor, TOP] == seats[creditor, BOTTOM]
            if holding + owed == 1:
                while creditor < 0 and seats[turn, TOP] == seats[turn, BOTTOM]:
                    turn = seats[turn, LEFT]
                return played, turn if creditor < 0 else creditor, 1

    winner = np.uint64(creditor)
    bottom = seats[winner, BOTTOM]
    place, direction = (bottom + played - 1, -1) if rules.last_card_first else (bottom, 1)
    for nth in range(played):
        rings[winner, np.uint64(place) & wrap] = rings[pile, nth]
        place += direction
    seats[winner, BOTTOM] = bottom + played
    payer, turn = turn, seats[winner, LEFT]
    while emptied and turn != creditor:
        left -= seats[turn, TOP] == seats[turn, BOTTOM]
        turn = (
            _unseat(seats, turn) if seats[turn, TOP] == seats[turn, BOTTOM] else seats[turn, LEFT]
        )
    if not rules.payer_leads:
        return played, creditor, left
    while seats[payer, TOP] == seats[payer, BOTTOM]:
        payer = seats[payer, LEFT]
    return played, payer, left


@helper
def same_hands(rings: Cards, seats: Counts, other_rings: Cards, other_seats: Counts) -> bool:
    wrap = rings.shape[1] - 1
    for seat in range(len(seats)):
        top, other_top = seats[seat, TOP], other_seats[seat, TOP]
        size = seats[seat, BOTTOM] - top
        if size != other_seats[seat, BOTTOM] - other_top:
            return False
        for card in range(size):
            if rings[seat, top + card & wrap] != other_rings[seat, other_top + card & wrap]:
                return False
    return True


@helper
def play_out(
    rings: Cards,
    seats: Counts,
    left: int,
    until_left: int,
    marked_rings: Cards,
    marked_seats: Counts,
    rules: KernelRules,
    limit: int = MAX_PLAYED,
) -> Played:
    """Play until few enough are left, a position returns (Brent's method), or `limit` cards."""
    cards = tricks = leader = signed(0)
    marked_leader, marked_size, marked_at, next_mark = -1, 0, 0, 32
    wrap = rings.shape[1] - 1
    while left > until_left and cards < limit:
        played, leader, left = play_trick(rings, seats, leader, left, rules)
        cards, tricks = cards + played, tricks + 1
        size = seats[leader, BOTTOM] - seats[leader, TOP]
        alike = (leader == marked_leader) & (size == marked_size) & (left > 1)
        if alike and same_hands(rings, seats, marked_rings, marked_seats):
            return Played(cards, tricks, leader, left, tricks - marked_at)
        if tricks == next_mark:
            marked_leader, marked_size, marked_at, next_mark = leader, size, tricks, 2 * tricks
            for seat in range(len(seats)):
                marked_seats[seat, TOP] = seats[seat, TOP]
                marked_seats[seat, BOTTOM] = seats[seat, BOTTOM]
                for place in range(seats[seat, TOP], seats[seat, BOTTOM]):
                    marked_rings[seat, place & wrap] = rings[seat, place & wrap]
    return Played(cards, tricks, leader, left, signed(0))


@kernel
def play_rows(rows: Cards, sizes: Counts, rules: KernelRules, outcomes: Outcomes) -> None:
    """Play each row, cut into hands of these sizes."""
    rings, seats = new_table(len(sizes), rows.shape[1])
    rings_2, seats_2 = new_table(len(sizes), rows.shape[1])
    for game in range(len(rows)):
        left = lay_out(rows[game], sizes, rings, seats)
        cards, tricks, leader, left, period = play_out(
            rings, seats, left, signed(1), rings_2, seats_2, rules
        )
        undecided = left > 1 and not period
        if period:
            # Two games, one period apart, meet where the cycle starts.
            left = lay_out(rows[game], sizes, rings, seats)
            left_2 = lay_out(rows[game], sizes, rings_2, seats_2)
            cards = tricks = leader = leader_2 = signed(0)
            while not (
                tricks >= period
                and leader == leader_2
                and same_hands(rings, seats, rings_2, seats_2)
            ):
                if tricks >= period:
                    _, leader_2, left_2 = play_trick(rings_2, seats_2, leader_2, left_2, rules)
                played, leader, left = play_trick(rings, seats, leader, left, rules)
                cards, tricks = cards + played, tricks + 1
        outcomes.cards[game], outcomes.tricks[game] = cards, tricks
        outcomes.winner[game] = LOOP if period or undecided else leader + 1


@kernel
def play_to_last_trick(rows: Cards, sizes: Counts, rules: KernelRules) -> None:
    """Replace each row of cards and of hand sizes by the start of its game's last trick."""
    rings, seats = new_table(sizes.shape[1], rows.shape[1])
    rings_2, seats_2 = new_table(sizes.shape[1], rows.shape[1])
    for game in range(len(rows)):
        left = lay_out(rows[game], sizes[game], rings, seats)
        tricks = play_out(rings, seats, left, signed(1), rings_2, seats_2, rules).tricks
        left, leader = lay_out(rows[game], sizes[game], rings, seats), signed(0)
        for _ in range(tricks - 1):
            _, leader, left = play_trick(rings, seats, leader, left, rules)
        pick_up(rings, seats, leader, rows[game], sizes[game])
