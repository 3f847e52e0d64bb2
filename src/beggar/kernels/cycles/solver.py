"""Solving for two-player cycles instead of stumbling on them.

If a cycle takes about one pass through the deck, a player soon wins nearly the very cards that they
are playing. So the game can be followed with small hands, which hold only the difference between
the two. Their sizes add up to the deck less the period, so they may be negative: a card is then
guessed when it is played, and checked when it is won. If a cycle takes two passes, follow both at
two tables, each of which feeds its piles to the other's hands.

A depth-first search decides each card only as far as the rules ask: is it a penalty card, and is
its debt paid yet? It bounds the guesses that are still unchecked.
"""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.jit import inlined, kernel
from beggar.kernels.rules import KernelRules

ORDINARY = 1
"""A card is the set of what it may be, with one bit for each demand from 0 up."""
PENALTY_POINTS = 4
"""An unchecked ordinary card costs one point. A penalty card has ranks to try as well."""
MOST_STEPS = 2**28
"""A problem is given up after this many, which take some seconds. Many jacks can lead to that."""
_UNKNOWN = 63
_TURN, _PAID, _CREDITOR, _PLAN, _PILE, _LEFT, _CHECKED = range(7)
_READ, _WRITE, _FIELDS = 7, 9, 11
"""These are a table's fields. `_PAID` counts the cards since the creditor's, and is negative if
more are owed. `_PLAN` is the guessed winner of the trick, and `_LEFT` the cards still to play.
`_CHECKED` has the points that come back when the trick ends."""
_UNPLANNED = -1
_CELL, _VALUE, _CHANGES, _POINTS, _FORKS = range(5)
"""A row of `trail` has the first two of these, one of `forks` four, and `now` the last three."""


class _Solver(NamedTuple):
    # Each table's fields, then a row of cards for each hand. A card links to another that is known
    # to be the same, and the last in a chain holds minus its set.
    state: Counts
    trail: Counts  # what the cells of `state` held before each change
    forks: Counts  # the guesses not yet tried
    played: Counts  # the cell of each card that a table has played, by the cards left after it
    now: Counts
    hands: Counts  # the size of each small hand at the start
    feeds: Counts  # to which hand each player's piles go
    tops: Counts  # the cell of each hand's first card
    deck: Counts
    seen: Counts  # room to count the cards of each set
    penalty_card: int  # the set of the deck's ranks
    most_points: int
    turns_pile: bool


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
def _fork(search: _Solver, cell: int, value: int, points: int) -> None:
    """Note another guess, to be tried later."""
    fork = search.forks[np.uint64(search.now[_FORKS])]
    fork[_CELL], fork[_VALUE] = cell, value
    fork[_CHANGES], fork[_POINTS] = search.now[_CHANGES], points
    search.now[_FORKS] += 1


@inlined
def _try_last_fork(search: _Solver) -> None:
    now = search.now
    now[_FORKS] -= 1
    fork = search.forks[np.uint64(now[_FORKS])]
    for change in range(now[_CHANGES] - 1, fork[_CHANGES] - 1, -1):
        undo = search.trail[np.uint64(change)]
        search.state[np.uint64(undo[_CELL])] = undo[_VALUE]
    now[_CHANGES], now[_POINTS] = fork[_CHANGES], fork[_POINTS]
    _set(search, fork[_CELL], fork[_VALUE])


@inlined
def _link(search: _Solver, one: int, other: int) -> bool:
    """Make two cards the same one, if they can be."""
    one, other = _find(search.state, one), _find(search.state, other)
    both = -search.state[one] & -search.state[other]
    if both and one != other:
        _set(search, other, one)
        if both != -search.state[one]:
            _set(search, one, -both)
    return bool(both)


@inlined
def _points(search: _Solver, cell: int) -> int:
    return 1 if search.state[_find(search.state, cell)] == -ORDINARY else PENALTY_POINTS


@inlined
def _put_under(search: _Solver, at: int, card: int, place: int) -> bool:
    """Put a won card in its place. If that has been played already, it checks the guess."""
    if search.state[place] != -_UNKNOWN:
        _set(search, at + _CHECKED, search.state[at + _CHECKED] + _points(search, place))
    return _link(search, card, place)


@inlined
def _planned_place(table: Counts) -> int:
    """Give the cell where the next card will go, unless the pile is turned over."""
    place: int = table[_WRITE + table[_PLAN]] + table[_PILE]
    return place


@inlined
def _must_guess(search: _Solver, table: Counts) -> bool:
    if table[_PAID] > 0 or search.state[table[_READ + table[_TURN]]] != -_UNKNOWN:
        return False
    return bool(table[_PLAN] == _UNPLANNED or search.state[_planned_place(table)] == -_UNKNOWN)


@inlined
def _play_card(search: _Solver, at: int) -> bool:
    state, now, table = search.state, search.now, search.state[at:]
    turn = table[_TURN]
    card = table[_READ + turn]
    if _must_guess(search, table):
        if now[_POINTS] + PENALTY_POINTS <= search.most_points:
            _fork(search, card, -search.penalty_card, now[_POINTS] + PENALTY_POINTS)
        _set(search, card, signed(-ORDINARY))
        now[_POINTS] += 1
    elif state[card] == -_UNKNOWN:
        now[_POINTS] += _points(search, _planned_place(table))
    if not search.turns_pile and not _put_under(search, at, card, _planned_place(table)):
        return False
    _set(search, at + _READ + turn, card + 1)
    _set(search, at + _PILE, table[_PILE] + 1)
    _set(search, at + _LEFT, table[_LEFT] - 1)
    search.played[at // _FIELDS, table[_LEFT]] = card
    if state[_find(state, card)] != -ORDINARY:
        _set(search, at + _CREDITOR, card)
        _set(search, at + _PAID, signed(0))
    elif table[_CREDITOR]:
        _set(search, at + _PAID, 1 - table[_PAID])
    if not table[_PAID]:
        _set(search, at + _TURN, 1 - turn)
    return bool(now[_POINTS] <= search.most_points)


@inlined
def _settle_debt(search: _Solver, at: int) -> bool:
    """Decide whether the debt is paid. If so, its creditor takes the pile."""
    table = search.state[at:]
    cell, paid = _find(search.state, table[_CREDITOR]), 1 << table[_PAID]
    ranks, winner = -search.state[cell], 1 - table[_TURN]
    if not ranks & paid:
        _set(search, at + _PAID, -table[_PAID])
        return True
    if ranks != paid:
        _fork(search, cell, -(ranks ^ paid), search.now[_POINTS])
        _set(search, cell, -paid)
    bottom = table[_WRITE + winner]
    if search.turns_pile:
        for nth in range(table[_PILE]):
            if not _put_under(
                search, at, search.played[at // _FIELDS, table[_LEFT] + nth], bottom + nth
            ):
                return False
    elif winner != table[_PLAN]:
        return False
    _set(search, at + _WRITE + winner, bottom + table[_PILE])
    _set(search, at + _TURN, winner)
    _set(search, at + _PLAN, signed(_UNPLANNED))
    search.now[_POINTS] -= table[_CHECKED]
    for field in (_PAID, _CREDITOR, _PILE, _CHECKED):
        _set(search, at + field, signed(0))
    return not (len(search.hands) == 2 and _is_better_start(search)) and _fits_deck(search, at)


@inlined
def _fits_deck(search: _Solver, at: int) -> bool:
    """Tell whether the deck has the cards that a table has played.

    Those that are won into a negative hand are played twice, and so are taken off again.
    """
    state, deck, seen, twice = search.state, search.deck, search.seen, 0
    seen[:] = 0
    for seat in range(2):
        hand = at // _FIELDS * 2 + seat
        for cell in range(search.tops[hand], state[at + _READ + seat]):
            seen[-state[_find(state, cell)]] += 1
        top = search.tops[search.feeds[hand]]
        for cell in range(top + search.hands[search.feeds[hand]], top):
            if cell < state[at + _WRITE + seat]:
                seen[-state[_find(state, cell)]] -= 1
            else:
                twice += 1
    too_many = over = most_over = 0
    for rank in range(len(deck) - 1, 0, -1):
        exactly, at_least = 1 << rank, search.penalty_card >> rank << rank
        too_many += max(seen[exactly] - deck[rank], 0)
        if deck[rank]:
            over += seen[exactly] + seen[at_least] * (at_least != exactly) - deck[rank]
        most_over = max(most_over, over)
    return bool(max(too_many, most_over) + max(seen[ORDINARY] - deck[0], 0) <= twice)


@inlined
def _size(search: _Solver, feeder: int) -> int:
    """Give the present size of the small hand to which this player's piles go."""
    state, at, seat, fed = search.state, feeder // 2 * _FIELDS, feeder % 2, search.feeds[feeder]
    bottom = state[at + _WRITE + seat] + state[at + _PILE] * (state[at + _PLAN] == seat)
    size: int = bottom - state[fed // 2 * _FIELDS + _READ + fed % 2]
    return size


@inlined
def _is_better_start(search: _Solver) -> bool:
    """A cycle needs only one start: where its small hands are smallest, and then most even."""
    one, other = _size(search, signed(0)), _size(search, signed(1))
    first, second = search.hands[0], search.hands[1]
    now = abs(one) + abs(other), abs(one - other)
    return bool(now < (abs(first) + abs(second), abs(first - second)))


@inlined
def _next_table(search: _Solver, most_cards: int) -> int:
    """Pick a table that can go on without a guess or, failing that, the one that has played less.

    Give -1 if the small hands hold more than `most_cards`.
    """
    first, second = search.state, search.state[_FIELDS:]
    if _is_over(first) or _is_over(second):
        return _FIELDS * _is_over(first)
    cards = -(first[_PILE] + second[_PILE]) * search.turns_pile  # Such a pile has no place yet.
    for feeder in range(len(search.feeds)):
        cards += abs(_size(search, feeder))
    if cards > most_cards:
        return -1
    guesses = _must_guess(search, first), _must_guess(search, second)
    if guesses[0] != guesses[1]:
        return _FIELDS * guesses[0]
    lead = first[_READ] + first[_READ + 1] - second[_READ] - second[_READ + 1]
    return _FIELDS * bool(lead + 2 * (search.tops[2] - search.tops[0]) > 0)


@inlined
def _is_over(table: Counts) -> bool:
    return not table[_LEFT] and table[_PAID] <= 0


@inlined
def _comes_round(search: _Solver) -> bool:
    """Tell whether each table ends with the leader and the small hands that the next began with."""
    for hand in range(len(search.hands)):
        table, seat, after = search.state[hand // 2 * _FIELDS :], hand % 2, search.feeds[hand]
        if table[_PILE] or (table[_TURN] == seat) != (after % 2 == 0):
            return False
        if _size(search, hand) != search.hands[search.feeds[after]]:
            return False
        for nth in range(min(search.hands[after], 0), max(search.hands[after], 0)):
            if not _link(search, table[_READ + seat] + nth, search.tops[after] + nth):
                return False
    return True


@inlined
def _write_position(search: _Solver, row: Cards) -> int:
    """Write the whole hands with which the first table starts, and give the leader's size."""
    state, place, size = search.state, 0, 0
    for seat in range(2):
        size = state[_READ + seat] - search.tops[seat] + search.hands[search.feeds[seat]]
        if not 0 < size < len(row):
            return 0
        hand, cell = seat, search.tops[seat]
        for _ in range(size):
            if cell == state[hand // 2 * _FIELDS + _READ + hand % 2]:
                hand = search.feeds[hand]
                cell = search.tops[hand]
            row[place] = -state[_find(state, cell)]
            place, cell = place + 1, cell + 1
    return len(row) - size


@kernel
def solve(
    hands: Counts,
    feeds: Counts,
    most_points: int,
    most_cards: int,
    deck: Counts,
    rules: KernelRules,
    rows: Cards,
    leaders: Counts,
) -> int:
    """Find positions that come round, if their ranks fit the deck and no hand runs out on the way.

    `hands` are the small hands at each table, the leader first. Each position's sets are written to
    `rows`, and its first hand's size to `leaders`, until those are full. Give their number.
    """
    cards, tables, margin = rows.shape[1], len(hands) // 2, np.abs(hands).sum()
    span = cards + 4 * margin + 1
    tops = tables * _FIELDS + margin + span * np.arange(len(hands))
    state = np.full(tops[-1] + span, -_UNKNOWN, np.int64)
    state[: tables * _FIELDS] = 0
    for hand, fed in enumerate(feeds):
        table, seat = state[hand // 2 * _FIELDS :], hand % 2
        table[_PLAN], table[_LEFT] = _UNPLANNED, cards - hands[fed] - hands[fed ^ 1]
        table[_READ + seat], table[_WRITE + seat] = tops[hand], tops[fed] + hands[fed]
    search = _Solver(
        state,
        np.empty((16 * len(state), 2), np.int64),
        np.empty((4 * len(state), 4), np.int64),
        np.empty((tables, span), np.int64),
        np.zeros(_FORKS + 1, np.int64),
        hands,
        feeds,
        tops,
        deck,
        np.empty(_UNKNOWN + 1, np.int64),
        ((deck > 0) << np.arange(len(deck))).sum() & ~ORDINARY,
        most_points,
        rules.last_card_first,
    )
    found, possible = 0, True
    for _ in range(MOST_STEPS):
        if found == len(rows) or not (possible or search.now[_FORKS]):
            break
        if not possible:
            _try_last_fork(search)
        at = _next_table(search, most_cards) if tables > 1 else 0
        if at < 0:
            possible = False
        elif _is_over(state[at:]):
            if _comes_round(search):
                leaders[found] = _write_position(search, rows[found])
                found += leaders[found] > 0 and (rows[found] == ORDINARY).sum() == deck[0]
            possible = False
        elif state[at + _PAID] > 0:
            possible = _settle_debt(search, at)
        elif state[at + _PLAN] == _UNPLANNED and not rules.last_card_first:
            # Guessing the winner gives each card its place, so that it is checked at once.
            _fork(search, at + _PLAN, signed(1), search.now[_POINTS])
            _set(search, at + _PLAN, signed(0))
            possible = True
        else:
            possible = _play_card(search, at)
    return found
