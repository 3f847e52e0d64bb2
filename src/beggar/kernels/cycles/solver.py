"""Solving for two-player cycles instead of stumbling on them.

If a cycle takes about one pass through the deck, a player soon wins nearly the very cards that they
are playing. So the game can be followed with tiny hands, even of negative size, which hold only the
difference between the two. If it takes two passes, follow both at two tables, each of which feeds
its piles to the other's hands. Few cards are then unknown at a time, and each is decided only as
far as the rules ask: is it a penalty card, and is its debt paid yet? Where such a game lasts a
whole pass, the cards played in it are a position worth trying.
"""

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.general import lay_out, new_table, play_out
from beggar.kernels.jit import helper, kernel
from beggar.kernels.rules import KernelRules

_ORDINARY = 1
"""An unknown card is the set of what it may be, with one bit for each penalty from 0 to 4."""
_LONGEST_TRICK = 20
_MARGIN = 32
"""Room on both sides of each hand's cards, since a hand may be of negative size."""

# All that a guess can change is in one array: for each table the fields below, then the cards.
# A card links to another that is known to be the same. The last in a chain holds minus its set.
_TURN, _PAID, _CREDITOR, _PLAN, _PILE, _READ, _WRITE, _FIELDS = 0, 1, 2, 3, 4, 5, 7, 9
_UNPLANNED, _FIRST_PLAN = -1, 4
"""A plan is a trick's winner plus twice its length, which is at least two cards."""


@helper
def _find(state: Counts, cell: int) -> int:
    while state[np.uint64(cell)] >= 0:
        cell = state[np.uint64(cell)]
    return cell


@helper
def _set(state: Counts, trail: Counts, changes: int, cell: int, value: int) -> int:
    trail[np.uint64(changes), 0], trail[np.uint64(changes), 1] = cell, state[np.uint64(cell)]
    state[np.uint64(cell)] = value
    return changes + 1


@helper
def _destination(state: Counts, table: int, rules: KernelRules) -> int:
    """Where the next card goes."""
    plan, pile = signed(state[table + _PLAN]), signed(state[table + _PILE])
    bottom: int = state[table + _WRITE + (plan & 1)]
    return bottom + (plan // 2 - 1 - pile if rules.last_card_first else pile)


@helper
def _is_open(state: Counts, cell: int) -> bool:
    card: int = -state[_find(state, cell)]
    return card & _ORDINARY > 0 and card != _ORDINARY


@helper
def _next_table(state: Counts, tables: int, span: int, rules: KernelRules) -> int:
    """One that can go on without a guess or, failing that, the one that is furthest behind."""
    best, least = 0, 1 << 30
    for table in range(0, tables * _FIELDS, _FIELDS):
        guess = state[table + _PAID] <= 0 and _is_open(
            state, state[table + _READ + state[table + _TURN]]
        )
        if guess and state[table + _PLAN] != _UNPLANNED:
            guess = _is_open(state, _destination(state, table, rules))
        cost = (
            guess * 4 * span
            + state[table + _READ]
            + state[table + _READ + 1]
            - table // _FIELDS * 4 * span
        )
        if cost < least:
            best, least = table, cost
    return best


@helper
def _apart(state: Counts, feeds: Counts) -> int:
    """The cards in all hands, counting negative hands as positive."""
    cards = 0
    for hand in range(len(feeds)):
        table, seat, fed = hand // 2 * _FIELDS, hand % 2, feeds[hand]
        bottom = state[table + _WRITE + seat] + state[table + _PILE] * (
            state[table + _PLAN] & 1 == seat
        )
        cards += abs(bottom - state[fed // 2 * _FIELDS + _READ + fed % 2])
    return cards


@helper
def _name_cards(
    state: Counts, starts: Counts, sizes: Counts, deck: Counts, left: Counts, row: Cards
) -> bool:
    """Choose ranks from the deck for the first cards of both hands, the most demanding first."""
    for card in range(5):
        left[card] = deck[card]
    for demand in range(5, 0, -1):
        for seat in range(2):
            for nth in range(sizes[seat]):
                options = -state[_find(state, starts[seat] + nth)]
                lowest = options & -options
                if demand == 5 if options == lowest else lowest == 1 << demand:
                    card = 0
                    while card < 5 and not (options >> card & 1 and left[card]):
                        card += 1
                    if card == 5:
                        return False
                    row[seat * sizes[0] + nth] = card
                    left[card] -= 1
    return True


@helper
def _guess_on(
    state: Counts,
    trail: Counts,
    forks: Counts,
    marks: Counts,
    tables: int,
    span: int,
    reach: int,
    surprise: Counts,
    most_surprise: int,
    most_apart: int,
    feeds: Counts,
    rules: KernelRules,
) -> bool:
    """Search depth first until the first table has played `reach` cards of each hand.

    `forks` holds the guesses not yet tried and `trail` undoes changes. `marks` keeps the number of
    forks, changes and steps, so that another call goes on to the next answer, and the most steps.
    """
    depth, changes, steps, most_steps = marks[0], marks[1], marks[2], marks[3]
    first = tables * _FIELDS + _MARGIN
    alive, spent = not steps, 0
    while True:
        if not alive:
            if not depth or steps > most_steps:
                return False
            depth -= 1
            while changes > forks[depth, 0]:
                changes -= 1
                state[np.uint64(trail[changes, 0])] = trail[changes, 1]
            spent, cell, value = forks[depth, 1], forks[depth, 2], forks[depth, 3]
            if cell < tables * _FIELDS and rules.last_card_first and value < 2 * _LONGEST_TRICK:
                forks[depth, 3] += 1  # the next plan stays to be tried
                depth += 1
            changes = _set(state, trail, changes, cell, value)
        steps += 1
        if state[_READ] >= first + reach and state[_READ + 1] >= first + span + reach:
            marks[0], marks[1], marks[2] = depth, changes, steps
            return True

        table = _next_table(state, tables, span, rules) if tables > 1 else 0
        turn, paid, plan = state[table + _TURN], state[table + _PAID], state[table + _PLAN]
        pile, alive = state[table + _PILE], True
        if _apart(state, feeds) > most_apart:
            alive = False
            continue
        if plan == _UNPLANNED:
            # Guessing the winner, and for a turned pile its length, gives each card its place.
            forks[depth, 0], forks[depth, 1] = changes, spent
            forks[depth, 2], forks[depth, 3] = table + _PLAN, _FIRST_PLAN + 1
            depth, changes = (
                depth + 1,
                _set(state, trail, changes, table + _PLAN, signed(_FIRST_PLAN)),
            )
            continue

        # `paid` counts the ordinary cards since the creditor's; negative if the debt is larger.
        if paid > 0:
            cell, asked = _find(state, state[table + _CREDITOR]), 1 << paid
        else:
            source, place = state[table + _READ + turn], _destination(state, table, rules)
            alive = pile < (plan // 2 if rules.last_card_first else _LONGEST_TRICK)
            if (
                not alive
                or max((source - first) % span, (place - first + _MARGIN) % span) >= span - _MARGIN
            ):
                alive = False
                continue
            cell, under, asked = _find(state, source), _find(state, place), _ORDINARY
            if cell != under:
                both = -state[cell] & -state[under]
                if not both:
                    alive = False
                    continue
                spent += surprise[both] - surprise[-state[cell]] - surprise[-state[under]]
                changes = _set(state, trail, changes, cell, under)
                changes, cell = _set(state, trail, changes, under, -both), under
        card = -state[cell]
        if card & asked and card != asked:
            spent -= surprise[card]
            if spent + surprise[card ^ asked] <= most_surprise:
                forks[depth, 0], forks[depth, 1] = changes, spent + surprise[card ^ asked]
                forks[depth, 2], forks[depth, 3] = cell, -(card ^ asked)
                depth += 1
            spent += surprise[asked]
            changes, card = _set(state, trail, changes, cell, -asked), asked
            if spent > most_surprise:
                alive = False
                continue

        if paid <= 0:
            changes = _set(state, trail, changes, table + _READ + turn, source + 1)
            changes = _set(state, trail, changes, table + _PILE, pile + 1)
            if card == _ORDINARY and state[table + _CREDITOR]:
                changes = _set(state, trail, changes, table + _PAID, 1 - paid)
                continue
            changes = _set(state, trail, changes, table + _TURN, 1 - turn)
            if card != _ORDINARY:
                changes = _set(state, trail, changes, table + _CREDITOR, cell)
                changes = _set(state, trail, changes, table + _PAID, signed(0))
        elif card != asked:
            changes = _set(state, trail, changes, table + _PAID, -paid)
        elif turn == plan & 1 or (rules.last_card_first and pile != plan // 2):
            alive = False
        else:
            bottom = table + _WRITE + 1 - turn
            changes = _set(state, trail, changes, bottom, state[bottom] + pile)
            changes = _set(state, trail, changes, table + _TURN, 1 - turn)
            changes = _set(state, trail, changes, table + _PLAN, signed(_UNPLANNED))
            for field in (_PAID, _CREDITOR, _PILE):
                changes = _set(state, trail, changes, table + field, signed(0))


@kernel
def solve(
    hands: Counts,
    feeds: Counts,
    deck: Counts,
    surprise: Counts,
    any_card: int,
    most_surprise: int,
    most_apart: int,
    most_steps: int,
    rules: KernelRules,
    rows: Cards,
    leader_sizes: Counts,
) -> int:
    """Write looping positions to `rows` and `leader_sizes`, and give their number.

    `hands` are the starting sizes at each table, the leader first, and `feeds` says to which hand
    each player's piles go. The search keeps to games whose hands stay within `most_apart` cards in
    all, and whose cards are not too unlikely: `surprise` is, for each set, minus the logarithm of
    the chance that a card is in it.
    """
    tables, cards = len(hands) // 2, rows.shape[1]
    reach = (cards + 1) // 2 + 2
    span, first = 2 * reach + 2 * _MARGIN, tables * _FIELDS + _MARGIN
    state = np.full(first + len(hands) * span, -any_card, np.int64)
    state[: tables * _FIELDS] = 0
    starts = first + span * np.arange(len(hands))
    for hand in range(len(hands)):
        table, seat = hand // 2 * _FIELDS, hand % 2
        state[table + _PLAN], state[table + _READ + seat] = _UNPLANNED, starts[hand]
        state[table + _WRITE + seat] = starts[feeds[hand]] + hands[feeds[hand]]
    trail, forks = np.empty((32 * len(state), 2), np.int64), np.empty((8 * len(state), 4), np.int64)
    rings, seats = new_table(signed(2), cards)
    rings_2, seats_2 = new_table(signed(2), cards)
    marks, sizes, left = np.array([0, 0, 0, most_steps]), np.zeros(2, np.int64), deck.copy()

    found = 0
    while found < len(rows) and _guess_on(
        state,
        trail,
        forks,
        marks,
        tables,
        span,
        reach,
        surprise,
        most_surprise,
        most_apart,
        feeds,
        rules,
    ):
        ordinary = 0
        for nth in range(reach):
            ordinary += state[_find(state, starts[1] + nth)] == -_ORDINARY
        for size in range(1, reach + 1):
            ordinary += state[_find(state, starts[0] + size - 1)] == -_ORDINARY
            if cards - size < reach:
                ordinary -= state[_find(state, starts[1] + cards - size)] == -_ORDINARY
            sizes[0], sizes[1] = size, cards - size
            if ordinary != deck[0] or sizes[1] > reach or found == len(rows):
                continue
            if _name_cards(state, starts, sizes, deck, left, rows[found]):
                players = lay_out(rows[found], sizes, rings, seats)
                if play_out(rings, seats, players, signed(1), rings_2, seats_2, rules).period:
                    leader_sizes[found] = size
                    found += 1
    return found
