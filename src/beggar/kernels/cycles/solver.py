"""Solving for two-player cycles instead of stumbling on them.

If a cycle takes about one pass through the deck, a player soon wins nearly the very cards that they
are playing. So the game can be followed with tiny hands, even of negative size, which hold only the
difference between the two. If it takes two passes, follow both at two tables, each of which feeds
its piles to the other's hands. Few cards are then unknown at a time, and each is decided only as
far as the rules ask: is it a penalty card, and is its debt paid yet? Where such a game lasts a
whole pass, the cards played in it are a position worth trying.
"""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.bits import trailing_zeros
from beggar.kernels.general import lay_out, new_table, play_out
from beggar.kernels.jit import inlined, kernel
from beggar.kernels.rules import KernelRules

_ORDINARY = 1
"""An unknown card is the set of what it may be, with one bit for each penalty from 0 up."""
_LONGEST_TRICK = 20
_MARGIN = 32
"""This much room lies on both sides of each hand's cards, since a hand may be of negative size."""
_TURN, _PAID, _CREDITOR, _PLAN, _PILE, _READ, _WRITE, _FIELDS = 0, 1, 2, 3, 4, 5, 7, 9
"""These are a table's fields. `_PAID` counts the cards since the creditor's, and is negative if
more are owed."""
_UNPLANNED, _FIRST_PLAN = -1, 4
"""A plan is a trick's winner plus twice its length, which is at least two cards."""
_CELL, _VALUE, _CHANGES, _SURPRISE, _FORKS, _STEPS = range(6)
"""A row of `trail` has the first two of these, one of `forks` four, and `now` the last four."""


class Bounds(NamedTuple):
    """These bounds say which games the search keeps to."""

    feeds: Counts  # to which hand each player's piles go
    surprise: Counts  # for each set, minus the logarithm of the chance that a card is in it
    most_surprise: int
    most_apart: int  # cards in all hands, counting negative hands as positive
    most_steps: int


class _Solver(NamedTuple):
    # Each table's fields, then the cards. A card links to another that is known to be the same,
    # and the last in a chain holds minus its set.
    state: Counts
    trail: Counts  # what the cells of `state` held before each change
    forks: Counts  # the guesses not yet tried
    now: Counts
    cards_from: int  # where the cards begin in `state`
    span: int  # the room for each hand


@inlined
def _find(state: Counts, cell: int) -> int:
    while state[np.uint64(cell)] >= 0:
        cell = state[np.uint64(cell)]
    return cell


@inlined
def _set(search: _Solver, cell: int, value: int) -> None:
    change, at = search.trail[np.uint64(search.now[_CHANGES])], np.uint64(cell)
    search.now[_CHANGES] += 1
    change[_CELL], change[_VALUE], search.state[at] = cell, search.state[at], value


@inlined
def _fork(search: _Solver, cell: int, value: int, surprise: int) -> None:
    """Note another guess, to be tried later."""
    fork = search.forks[np.uint64(search.now[_FORKS])]
    fork[_CELL], fork[_VALUE] = cell, value
    fork[_CHANGES], fork[_SURPRISE] = search.now[_CHANGES], surprise
    search.now[_FORKS] += 1


@inlined
def _try_last_fork(search: _Solver, rules: KernelRules) -> None:
    now = search.now
    now[_FORKS] -= 1
    fork = search.forks[np.uint64(now[_FORKS])]
    for change in range(now[_CHANGES] - 1, fork[_CHANGES] - 1, -1):
        undo = search.trail[np.uint64(change)]
        search.state[np.uint64(undo[_CELL])] = undo[_VALUE]
    now[_CHANGES], now[_SURPRISE] = fork[_CHANGES], fork[_SURPRISE]
    cell, value = fork[_CELL], fork[_VALUE]
    if cell < search.cards_from and rules.last_card_first and value < 2 * _LONGEST_TRICK:
        _fork(search, cell, value + 1, now[_SURPRISE])  # the next plan
    _set(search, cell, value)


@inlined
def _destination(table: Counts, rules: KernelRules) -> int:
    """Give the cell where the next card goes."""
    plan, pile = signed(table[_PLAN]), signed(table[_PILE])
    bottom: int = table[_WRITE + (plan & 1)]
    return bottom + (plan // 2 - 1 - pile if rules.last_card_first else pile)


@inlined
def _is_open(state: Counts, cell: int) -> bool:
    card: int = -state[_find(state, cell)]
    return card & _ORDINARY > 0 and card != _ORDINARY


@inlined
def _next_table(search: _Solver, rules: KernelRules) -> int:
    """Pick a table that can go on without a guess or, failing that, the one furthest behind."""
    best, least = 0, 1 << 30
    for at in range(0, search.cards_from, _FIELDS):
        table = search.state[at:]
        guess = table[_PAID] <= 0 and _is_open(search.state, table[_READ + table[_TURN]])
        if guess and table[_PLAN] != _UNPLANNED:
            guess = _is_open(search.state, _destination(table, rules))
        cost = (guess - at // _FIELDS) * 4 * search.span + table[_READ] + table[_READ + 1]
        if cost < least:
            best, least = at, cost
    return best


@inlined
def _apart(state: Counts, feeds: Counts) -> int:
    cards = 0
    for hand in range(len(feeds)):
        at, seat, fed = hand // 2 * _FIELDS, hand % 2, feeds[hand]
        bottom = state[at + _WRITE + seat] + state[at + _PILE] * (state[at + _PLAN] & 1 == seat)
        cards += abs(bottom - state[fed // 2 * _FIELDS + _READ + fed % 2])
    return cards


@inlined
def _link(search: _Solver, cell: int, other: int, surprise: Counts) -> bool:
    """Make two cards the same one, if they can be."""
    one, another = -search.state[cell], -search.state[other]
    if cell != other and one & another:
        search.now[_SURPRISE] += surprise[one & another] - surprise[one] - surprise[another]
        _set(search, cell, other)
        _set(search, other, -(one & another))
    return bool(one & another)


@inlined
def _guess(search: _Solver, cell: int, asked: int, bounds: Bounds) -> bool:
    """Guess that an open card is the one asked for. Give False if that is too unlikely."""
    card, surprise = -search.state[cell], bounds.surprise
    if not card & asked or card == asked:
        return True
    so_far = search.now[_SURPRISE] - surprise[card]
    if so_far + surprise[card ^ asked] <= bounds.most_surprise:
        _fork(search, cell, -(card ^ asked), so_far + surprise[card ^ asked])
    search.now[_SURPRISE] = so_far + surprise[asked]
    _set(search, cell, -asked)
    return bool(search.now[_SURPRISE] <= bounds.most_surprise)


@inlined
def _play_card(search: _Solver, at: int, bounds: Bounds, rules: KernelRules) -> bool:
    table, first, span = search.state[at:], search.cards_from + _MARGIN, search.span
    turn, pile = table[_TURN], table[_PILE]
    source, place = table[_READ + turn], _destination(table, rules)
    if pile >= (table[_PLAN] // 2 if rules.last_card_first else _LONGEST_TRICK):
        return False
    if max((source - first) % span, (place - first + _MARGIN) % span) >= span - _MARGIN:
        return False
    played, cell = _find(search.state, source), _find(search.state, place)
    if not _link(search, played, cell, bounds.surprise):
        return False
    if not _guess(search, cell, signed(_ORDINARY), bounds):
        return False
    _set(search, at + _READ + turn, source + 1)
    _set(search, at + _PILE, pile + 1)
    if search.state[cell] != -_ORDINARY:
        _set(search, at + _CREDITOR, cell)
        _set(search, at + _PAID, signed(0))
    elif table[_CREDITOR]:
        _set(search, at + _PAID, 1 - table[_PAID])
        return True
    _set(search, at + _TURN, 1 - turn)
    return True


@inlined
def _settle_debt(search: _Solver, at: int, bounds: Bounds, rules: KernelRules) -> bool:
    """Decide whether the debt is paid. If so, the trick must have gone as planned."""
    table = search.state[at:]
    cell, asked = _find(search.state, table[_CREDITOR]), 1 << table[_PAID]
    winner, plan, pile = 1 - table[_TURN], table[_PLAN], table[_PILE]
    if not _guess(search, cell, asked, bounds):
        return False
    if search.state[cell] != -asked:
        _set(search, at + _PAID, -table[_PAID])
        return True
    if winner != plan & 1 or (rules.last_card_first and pile != plan // 2):
        return False
    _set(search, at + _WRITE + winner, table[_WRITE + winner] + pile)
    _set(search, at + _TURN, winner)
    _set(search, at + _PLAN, signed(_UNPLANNED))
    for field in (_PAID, _CREDITOR, _PILE):
        _set(search, at + field, signed(0))
    return True


@inlined
def _next_answer(search: _Solver, reach: int, bounds: Bounds, rules: KernelRules) -> bool:
    """Search on, depth first, until the first table has played `reach` cards of each hand."""
    state, now, end = search.state, search.now, search.cards_from + _MARGIN + reach
    possible = not now[_STEPS]
    while possible or (now[_FORKS] and now[_STEPS] <= bounds.most_steps):
        if not possible:
            _try_last_fork(search, rules)
        now[_STEPS] += 1
        if state[_READ] >= end and state[_READ + 1] >= end + search.span:
            return True
        at = _next_table(search, rules) if search.cards_from > _FIELDS else 0
        possible = _apart(state, bounds.feeds) <= bounds.most_apart
        if possible and state[at + _PLAN] == _UNPLANNED:
            # Guessing the winner, and for a turned pile its length, gives each card its place.
            _fork(search, at + _PLAN, _FIRST_PLAN + 1, now[_SURPRISE])
            _set(search, at + _PLAN, signed(_FIRST_PLAN))
        elif possible and state[at + _PAID] > 0:
            possible = _settle_debt(search, at, bounds, rules)
        elif possible:
            possible = _play_card(search, at, bounds, rules)
    return False


@inlined
def _name_cards(state: Counts, starts: Counts, sizes: Counts, left: Counts, row: Cards) -> bool:
    """Take from `left` a rank for the first cards of both hands, the least free choices first."""
    ranks = len(left)
    for urgency in range(ranks, 0, -1):
        for seat in range(2):
            for nth in range(sizes[seat]):
                options = -state[_find(state, starts[seat] + nth)]
                card = trailing_zeros(np.uint64(options))
                if urgency == (ranks if options == 1 << card else card):
                    while card < ranks and not (options >> card & 1 and left[card]):
                        card += 1
                    if card == ranks:
                        return False
                    row[seat * sizes[0] + nth] = card
                    left[card] -= 1
    return True


@kernel
def solve(
    hands: Counts, deck: Counts, bounds: Bounds, rules: KernelRules, rows: Cards, leaders: Counts
) -> int:
    """Write looping positions to `rows` and their first hands' sizes to `leaders`; give how many.

    `hands` are the starting sizes at each table, the leader first.
    """
    cards, cards_from = rows.shape[1], len(hands) // 2 * _FIELDS
    reach = (cards + 1) // 2 + 2
    span, any_card = 2 * reach + 2 * _MARGIN, ((deck > 0) << np.arange(len(deck))).sum()
    starts = cards_from + _MARGIN + span * np.arange(len(hands))
    state = np.full(starts[-1] + span, -any_card, np.int64)
    state[:cards_from] = 0
    for hand, fed in enumerate(bounds.feeds):
        table, seat = state[hand // 2 * _FIELDS :], hand % 2
        table[_PLAN], table[_READ + seat] = _UNPLANNED, starts[hand]
        table[_WRITE + seat] = starts[fed] + hands[fed]
    trail, forks = np.empty((32 * len(state), 2), np.int64), np.empty((8 * len(state), 4), np.int64)
    search = _Solver(state, trail, forks, np.zeros(_STEPS + 1, np.int64), cards_from, span)
    rings, seats, rings_2, seats_2 = new_table(signed(2), cards) + new_table(signed(2), cards)
    found, sizes = 0, np.zeros(2, np.int64)
    while found < len(rows) and _next_answer(search, reach, bounds, rules):
        ordinary = 0
        for nth in range(reach):
            ordinary += state[_find(state, starts[1] + nth)] == -_ORDINARY
        for size in range(1, reach + 1):
            ordinary += state[_find(state, starts[0] + size - 1)] == -_ORDINARY
            if cards - size < reach:
                ordinary -= state[_find(state, starts[1] + cards - size)] == -_ORDINARY
            sizes[0], sizes[1] = size, cards - size
            if ordinary != deck[0] or cards - size > reach or found == len(rows):
                continue
            if _name_cards(state, starts, sizes, deck.copy(), rows[found]):
                players = lay_out(rows[found], sizes, rings, seats)
                if play_out(rings, seats, players, signed(1), rings_2, seats_2, rules).period:
                    leaders[found] = size
                    found += 1
    return found
