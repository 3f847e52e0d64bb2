"""Making new cycles by editing positions on known ones.

A cycle is held as its least position: a row of cards, padded to the size of the whole deck, and a
row of counts, which are the hand sizes followed by the facts named below. When a player goes out
makes no difference to a cycle, so that rule does not matter here.
"""

from typing import NamedTuple

import numpy as np

from beggar.game.limits import Limits
from beggar.game.long_games import A_MOMENT, MAX_PLAYED
from beggar.kernels.arrays import Cards, Counts, Words, signed
from beggar.kernels.backward.general_walk import CARDS, DISTANCES, copy_position, walk_back
from beggar.kernels.dealing.dealer import mix
from beggar.kernels.general import BOTTOM, TOP, lay_out, new_table, pick_up, play_out, play_trick
from beggar.kernels.jit import helper, kernel
from beggar.kernels.randomness import roll
from beggar.kernels.rules import KernelRules

LIMITS = Limits(("pickup", "out", "lead"), cards=104, penalty_cards=range(1, 105))
FACTS = 4
NAME, PERIOD_CARDS, PERIOD_TRICKS, UNEVEN = range(-FACTS, 0)
"""The facts are a hash that identifies the cycle, its period in cards and in tricks, and how many
cards its best ancestor is from an equal deal."""
UNDECIDED = -1
"""This is the period in tricks of a position that neither ended nor came back within the limit."""

_CARDS_IN_TASK = 1_000_000_000
"""Once a task has played this many, it drops any try that lasts for more than a moment."""
_EDITS_OF_A_POSITION, _TINY_ONE_IN, _MOST_TRICKS_ON = 16, 32, 48
_ROOM = 20_000
"""This many ancestors are searched. Two players' cycles have far fewer."""
_PAD, _ADD, _GRAFT, _SPLICE, _COVER, _CHANGE, _MOVE, _SWAP = 14, 30, 42, 50, 56, 69, 79, 91
"""A roll under 100 picks the first edit that it is under, or else a cut. The first five add."""
_JACK = 1
_COUNT_BITS = 10


@helper
def _name(row: Cards, sizes: Counts) -> int:
    word = np.uint64(0)
    for size in sizes:
        word = mix(word + np.uint64(size + 1))
    for place in range(total(sizes)):
        word = word * np.uint64(0x100000001B3) + np.uint64(row[place])
    return signed(mix(word) >> np.uint64(1))


@helper
def _find_cycle(
    row: Cards,
    sizes: Counts,
    tables: tuple[Cards, Counts, Cards, Counts],
    rules: KernelRules,
    least_row: Cards,
    least: Counts,
    limit: int,
) -> int:
    """Note the cycle, if a position loops with everyone in, and give the cards played to see that.

    The period is always noted. A cycle overwrites `row`.
    """
    rings, seats, rings_2, seats_2 = tables
    players = lay_out(row, sizes, rings, seats)
    cards, _, leader, left, period = play_out(
        rings, seats, players, players - 1, rings_2, seats_2, rules, limit
    )
    shortest = len(row) + 1
    least[PERIOD_CARDS], least[PERIOD_TRICKS] = 0, period
    if left == players and not period:
        least[PERIOD_TRICKS] = UNDECIDED
    for _ in range(period):
        played, leader, _ = play_trick(rings, seats, leader, players, rules)
        least[PERIOD_CARDS] += played
        if seats[leader, BOTTOM] - seats[leader, TOP] <= shortest:
            pick_up(rings, seats, leader, row, sizes)
            name = _name(row, sizes)
            if sizes[0] < shortest or name < least[NAME]:
                shortest, least[NAME], size = sizes[0], name, total(sizes)
                for seat in range(players):
                    least[seat] = sizes[seat]
                for place in range(len(least_row)):
                    least_row[place] = row[place] if place < size else 0
    return cards


@kernel
def lay_out_cycle(
    row: Cards, facts: Counts, players: int, rules: KernelRules, room: int
) -> tuple[Cards, Counts, int]:
    """Give a cycle's positions, their number and `room` for ancestors, as `walk_back` needs."""
    sizes, period = facts[:-FACTS], facts[PERIOD_TRICKS]
    size = total(sizes)
    rings, seats = new_table(len(sizes), size)
    tree = np.empty((period + room, size), np.uint8)
    counts = np.zeros((period + room, players + DISTANCES), np.int64)
    left, leader, given = lay_out(row, sizes, rings, seats), signed(0), signed(0)
    while True:
        pick_up(rings, seats, leader, tree[given], counts[given])
        if given and _name(tree[given], counts[given]) == _name(tree[0], counts[0]):
            break
        leader = play_trick(rings, seats, leader, left, rules)[1]
        given += 1
    rows = given if rules.payer_leads else len(tree)  # such games are not played backwards
    return tree[:rows], counts[:rows], given


@kernel
def nearest_deal(
    row: Cards, facts: Counts, players: int, rules: KernelRules, room: int, deal: Cards
) -> int:
    """Write a cycle's best ancestor to `deal`, and give how many cards it is from an equal deal.

    The search stops after `room` ancestors.
    """
    tree, counts, given = lay_out_cycle(row, facts, players, rules, room)
    best_row, best = deal[: tree.shape[1]], counts[0].copy()
    return walk_back(tree, counts, given, rules, signed(CARDS), best_row, best)


@kernel
def _measure_unevenness(row: Cards, facts: Counts, rules: KernelRules) -> None:
    """Fill in `UNEVEN`. Ancestors are slow, so search them only for a fairly even whole deck."""
    players, deal = len(facts) - FACTS, row.copy()
    facts[UNEVEN] = nearest_deal(row, facts, players, rules, signed(1), deal)
    if total(facts[:-FACTS]) == len(row) and 0 < facts[UNEVEN] <= len(row) // 5:
        facts[UNEVEN] = nearest_deal(row, facts, players, rules, signed(_ROOM), deal)


@kernel
def note_cycle(row: Cards, facts: Counts, rules: KernelRules) -> bool:
    """If this position loops with everyone in, replace it by the entry for its cycle."""
    sizes = facts[:-FACTS].copy()
    tables = new_table(len(sizes), len(row)) + new_table(len(sizes), len(row))
    _find_cycle(row.copy(), sizes, tables, rules, row, facts, signed(MAX_PLAYED))
    if facts[PERIOD_TRICKS] <= 0:
        return False
    _measure_unevenness(row, facts, rules)
    return True


class KnownCycles(NamedTuple):
    """These cycles were found earlier, and are the parents of new ones."""

    rows: Cards
    counts: Counts
    odds: Counts  # the running total of each one's odds of being a parent
    names: Counts  # sorted


class Recipe(NamedTuple):
    """A recipe says what new cycles are made of, and how they are played."""

    deck: Counts
    rules: KernelRules
    from_scratch: bool  # whether some parents are tiny random decks instead of known cycles


class NewCycles(NamedTuple):
    """These arrays are the room for the cycles that `grow` finds."""

    rows: Cards
    counts: Counts


@kernel
def grow(dice: Words, games: int, known: KnownCycles, recipe: Recipe, out: NewCycles) -> int:
    """Try `games` edited positions, write the new cycles to `out`, and give their number.

    A position of the whole deck that stays undecided is written too, as it is.
    """
    rows, counts, odds, names = known
    deck, rules, from_scratch = recipe
    new_rows, new_counts = out
    players, cards = counts.shape[1] - FACTS, rows.shape[1]
    tables = new_table(players, 2 * cards) + new_table(players, 2 * cards)
    rings, seats = tables[:2]
    base, row = np.zeros(2 * cards, np.uint8), np.zeros(2 * cards, np.uint8)
    base_sizes, sizes = np.zeros(players, np.int64), np.zeros(players, np.int64)
    found, seen, donor = 0, np.zeros(1 << 14, np.int64), base
    played = 0
    for game in range(games):
        new_base = game % _EDITS_OF_A_POSITION == 0
        if new_base and from_scratch and (not len(rows) or not roll(dice, signed(_TINY_ONE_IN))):
            base_sizes[:] = 0
            for seat in range(players):
                for _ in range(2 + roll(dice, signed(6))):
                    size = total(base_sizes)
                    card = 0 if roll(dice, signed(4)) else spare_card(dice, base, size, deck)
                    insert(base, base_sizes, seat, size, card)
            donor = base[: total(base_sizes)]
        elif new_base:
            parent = signed(np.searchsorted(odds, 1 + roll(dice, odds[-1])))
            left, leader = lay_out(rows[parent], counts[parent, :players], rings, seats), signed(0)
            for _ in range(roll(dice, min(counts[parent, PERIOD_TRICKS], _MOST_TRICKS_ON))):
                leader = play_trick(rings, seats, leader, left, rules)[1]
            pick_up(rings, seats, leader, base, base_sizes)
            if roll(dice, signed(3)):
                parent = signed(np.searchsorted(odds, 1 + roll(dice, odds[-1])))
            donor = rows[parent, : total(counts[parent, :players])]

        if found == len(new_rows) or not _vary(dice, base, base_sizes, deck, donor, row, sizes):
            continue
        new_row, new = new_rows[found], new_counts[found]
        limit = MAX_PLAYED if played < _CARDS_IN_TASK else A_MOMENT
        played += _find_cycle(row, sizes, tables, rules, new_row, new, limit)
        if new[PERIOD_TRICKS] == UNDECIDED and limit == MAX_PLAYED and total(sizes) == cards:
            for place in range(cards):
                new_row[place] = row[place]
            for seat in range(players):
                new[seat] = sizes[seat]
            found += 1
        elif new[PERIOD_TRICKS] > 0:
            name = new[NAME]
            place = np.searchsorted(names, name)
            if seen[name % len(seen)] != name and (place == len(names) or names[place] != name):
                seen[name % len(seen)] = name
                _measure_unevenness(new_row, new, rules)
                found += 1
    return found


@helper
def _vary(
    dice: Words,
    base: Cards,
    base_sizes: Counts,
    deck: Counts,
    donor: Cards,
    row: Cards,
    sizes: Counts,
) -> bool:
    """Make one to three edits of `base` within the deck, and tell whether a few tries found any."""
    for _ in range(8):
        copy_position(base, base_sizes, row, sizes)
        for _ in range(1 + roll(dice, 1 + roll(dice, signed(3)))):
            edit(dice, row, sizes, deck, donor)
        if playable(row, sizes, deck):
            return True
    return False


@helper
def total(sizes: Counts) -> int:
    return signed(sizes.sum())


@helper
def insert(row: Cards, sizes: Counts, seat: int, place: int, card: int) -> None:
    size = total(sizes)
    if size < len(row):
        for later in range(size, place, -1):
            row[later] = row[later - 1]
        row[place] = card
        sizes[seat] += 1


@helper
def _remove(row: Cards, sizes: Counts, seat: int, place: int) -> int:
    card = signed(row[place])
    sizes[seat] -= 1
    for later in range(place, total(sizes)):
        row[later] = row[later + 1]
    return card


@helper
def _somewhere(dice: Words, sizes: Counts, between: int) -> tuple[int, int]:
    """Pick a seat and a place in the row: on a card or, if `between` is 1, before or after one."""
    place, start = roll(dice, total(sizes) + between * len(sizes)), 0
    for seat in range(len(sizes)):
        if place < sizes[seat] + between:
            return seat, start + place
        place, start = place - sizes[seat] - between, start + sizes[seat]
    return 0, 0


@helper
def spare_card(dice: Words, row: Cards, size: int, deck: Counts) -> int:
    """Draw a penalty card that the position lacks, or an ordinary one if the draw finds none."""
    penalties = len(deck) - 1
    card = 1 + roll(dice, penalties)
    for _ in range(penalties):
        held = 0
        for place in range(size):
            held += row[place] == card
        if held < deck[card]:
            return card
        card = card % penalties + 1
    return 0


@helper
def _few(dice: Words, most: int) -> int:
    """Draw a number from 1 to `most`, the smaller the likelier."""
    return 1 + roll(dice, 1 + roll(dice, signed(most)))


@helper
def _cut(row: Cards, sizes: Counts, seat: int, place: int, cards: int) -> None:
    for _ in range(min(cards, total(sizes[: seat + 1]) - place)):
        _remove(row, sizes, seat, place)


@helper
def _splice(row: Cards, sizes: Counts, seat: int, place: int, stretch: Cards) -> None:
    for nth in range(min(len(stretch), len(row) - total(sizes))):
        insert(row, sizes, seat, place + nth, signed(stretch[nth]))


@helper
def _next_jack(cards: Cards, place: int, end: int) -> int:
    while place < end and cards[place] != _JACK:
        place += 1
    return place


@helper
def _graft(
    dice: Words, row: Cards, sizes: Counts, seat: int, place: int, donor: Cards, start: int
) -> None:
    """Splice from jack to jack. In many cycles each such piece plays out on its own."""
    end = total(sizes[: seat + 1])
    place, start = _next_jack(row, place, end), _next_jack(donor, start, len(donor))
    if roll(dice, signed(2)):
        _cut(row, sizes, seat, place, _next_jack(row, place + 1, end) - place)
    _splice(row, sizes, seat, place, donor[start : _next_jack(donor, start + 1, len(donor))])


@helper
def edit(dice: Words, row: Cards, sizes: Counts, deck: Counts, donor: Cards) -> None:
    """Make one random change, perhaps with a stretch of the `donor` position."""
    kind, size = roll(dice, signed(100)), total(sizes)
    if not size:
        return
    seat, place = _somewhere(dice, sizes, signed(kind < _COVER))
    start = roll(dice, len(donor))
    stretch = donor[start : start + 1 + roll(dice, len(donor) - start)]
    if kind < _PAD:
        for _ in range(_few(dice, signed(12))):
            insert(row, sizes, seat, place, signed(0))
    elif kind < _ADD:
        for _ in range(_few(dice, signed(6))):
            card = spare_card(dice, row, total(sizes), deck) if roll(dice, signed(2)) else 0
            insert(row, sizes, seat, place, card)
    elif kind < _GRAFT:
        _graft(dice, row, sizes, seat, place, donor, start)
    elif kind < _SPLICE:
        if roll(dice, signed(2)):
            _cut(row, sizes, seat, place, roll(dice, len(stretch) + 4))
        _splice(row, sizes, seat, place, stretch)
    elif kind < _COVER:
        # Whole tricks, put on top of every hand, may pass without disturbing the rest.
        for seat in range(len(sizes) - 1, -1, -1):
            start, length = roll(dice, len(donor)), roll(dice, signed(10))
            _splice(row, sizes, seat, total(sizes[:seat]), donor[start : start + length])
    elif kind < _CHANGE:
        row[place] = 0
        row[place] = spare_card(dice, row, size, deck) if roll(dice, signed(4)) else 0
    elif kind < _MOVE:
        card = _remove(row, sizes, seat, place)
        seat, place = _somewhere(dice, sizes, signed(1))
        insert(row, sizes, seat, place, card)
    elif kind < _SWAP:
        other = roll(dice, size) if roll(dice, signed(2)) else min(place + 1, size - 1)
        row[place], row[other] = row[other], row[place]
    else:
        _cut(row, sizes, seat, place, _few(dice, signed(12)))


@helper
def playable(row: Cards, sizes: Counts, deck: Counts) -> bool:
    """Tell whether everyone holds a card, and the deck has all the cards held."""
    held = 0  # a count for each rank, side by side in one word
    for place in range(total(sizes)):
        held += 1 << _COUNT_BITS * signed(row[place])
    fits = True
    for size in sizes:
        fits &= size > 0
    for card in range(len(deck)):
        fits &= (held >> _COUNT_BITS * card) % 2**_COUNT_BITS <= deck[card]
    return fits
