"""`game.backward.ancestors`, compiled, for any deck and number of players."""

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.general import lay_out, new_table, pick_up, play_trick
from beggar.kernels.jit import helper, kernel
from beggar.kernels.rules import KernelRules

DISTANCES = 2
CARDS, TRICKS = range(-DISTANCES, 0)
"""A position's row of counts holds the size of each hand, then how far back it lies."""
_UNFINISHED, TOO_LONG = -1, -2
"""These say that no trick ends within the cards, or that one ends early, as it will within any more
of them."""
_TRIES_IN_ROW = 16


@helper
def read_pile(
    row: Cards, end: int, length: int, rules: KernelRules, pile: Cards, passes: Cards
) -> int:
    """If these cards are exactly one trick, give the place of its winning card; or why not."""
    debt, winning = 0, -1
    for nth in range(length):
        card = row[end - 1 - nth] if rules.last_card_first else row[end - length + nth]
        pile[nth], passes[nth] = card, card > 0 or debt == 0
        if card:
            debt, winning = signed(card), nth
        elif debt == 1:
            return winning if nth == length - 1 else TOO_LONG
        elif debt:
            debt -= 1
    return _UNFINISHED


@helper
def hand_back(
    row: Cards,
    sizes: Counts,
    hands: int,
    pile: Cards,
    passes: Cards,
    went_out: Cards,
    work: tuple[Counts, Counts, Counts, Counts],
    new_row: Cards,
    new_sizes: Counts,
) -> None:
    """Undo a trick. `went_out` marks the cards that were a vanished player's last."""
    right, held, place, owner = work
    for seat in range(hands):
        right[seat], held[seat] = seat - 1 if seat else hands - 1, sizes[seat]
    held[0] -= len(pile)
    turn, seated = 1, hands
    for nth in range(len(pile) - 1, -1, -1):
        if went_out[nth]:
            right[seated], held[seated] = right[turn], 0
            right[turn] = turn = seated
            seated += 1
        elif passes[nth]:
            turn = right[turn]
        owner[nth] = turn
        held[turn] += 1

    end, seat = len(row), turn
    for hand in range(len(new_sizes) - DISTANCES - 1, -1, -1):
        new_sizes[hand] = 0
        if hand < seated:
            seat = right[seat]
            end -= held[seat]
            place[seat], new_sizes[hand] = end, held[seat]
    for nth in range(len(pile)):
        new_row[place[owner[nth]]] = pile[nth]
        place[owner[nth]] += 1
    start = 0
    for seat in range(hands):
        for card in range(sizes[seat] - (0 if seat else len(pile))):
            new_row[place[seat] + card] = row[start + card]
        start += sizes[seat]


@helper
def _next_subset(chosen: Cards, most: int) -> bool:
    """Count upwards in binary, skipping numbers with too many ones."""
    ones = signed(chosen.sum())
    for nth in range(len(chosen)):
        if chosen[nth]:
            chosen[nth] = 0
            ones -= 1
        elif ones < most:
            chosen[nth] = 1
            return True
    return False


@helper
def _could_have_won(row: Cards, size: int, rules: KernelRules) -> bool:
    under = 0
    while under < size and not row[size - 1 - under]:
        under += 1
    return under < size and (rules.last_card_first or row[size - 1 - under] == under)


@helper
def _same(row: Cards, sizes: Counts, other_row: Cards, other_sizes: Counts) -> bool:
    for hand in range(len(sizes) - DISTANCES):
        if sizes[hand] != other_sizes[hand]:
            return False
    for place in range(len(row)):  # noqa: SIM110 - Numba has no generator expressions
        if row[place] != other_row[place]:
            return False
    return True


@helper
def copy_position(row: Cards, sizes: Counts, new_row: Cards, new_sizes: Counts) -> None:
    for place in range(len(row)):
        new_row[place] = row[place]
    for field in range(len(sizes)):
        new_sizes[field] = sizes[field]


@helper
def _unevenness(sizes: Counts, cards: int) -> int:
    """Count how many cards would have to change hands to make an equal deal."""
    players, missing = len(sizes) - DISTANCES, 0
    for hand in range(players):
        missing += max((cards + players - 1 - hand) // players - sizes[hand], 0)
    return missing


@kernel
def walk_back(
    rows: Cards,
    counts: Counts,
    given: int,
    rules: KernelRules,
    measure: int,
    best_row: Cards,
    best_counts: Counts,
) -> int:
    """Find the ancestor nearest to an equal deal, and give how many cards it is short of one.

    The first `given` rows hold one position, or a whole cycle in the order of play. The rest is
    room for the search, which stops when that is full. Ties go to the furthest back by `measure`.
    """
    size, players = rows.shape[1], counts.shape[1] - DISTANCES
    pile, passes = np.empty(size, np.uint8), np.empty(size, np.uint8)
    went_out, blank = np.zeros(size, np.uint8), np.empty(size + players, np.int64)
    work = blank, blank.copy(), blank.copy(), blank.copy()
    least, tried = signed(size), 0
    for node in range(given):
        uneven = _unevenness(counts[node], size)
        if uneven < least:
            least = uneven
            copy_position(rows[node], counts[node], best_row, best_counts)

    node, free = 0, given
    while node < free:
        row, sizes, hands = rows[node], counts[node], 0
        while hands < players and sizes[hands]:
            hands += 1
        for length in range(2, sizes[0] + 1):
            winning = read_pile(row, sizes[0], length, rules, pile, passes)
            if winning == TOO_LONG:
                break
            more = winning >= 0
            while more:
                tried += 1
                if free == len(rows) or tried > _TRIES_IN_ROW * len(rows):
                    return least
                if not went_out[winning]:
                    new_row, new = rows[free], counts[free]
                    hand_back(
                        row, sizes, hands, pile[:length], passes, went_out, work, new_row, new
                    )
                    new[CARDS], new[TRICKS] = sizes[CARDS] + length, sizes[TRICKS] + 1
                    before = node - 1 if node else given - 1
                    if node >= given or not _same(new_row, new, rows[before], counts[before]):
                        uneven = _unevenness(new, size)
                        if (uneven, -new[measure]) < (least, -best_counts[measure]):
                            least = uneven
                            copy_position(new_row, new, best_row, best_counts)
                        free += _could_have_won(new_row, new[0], rules)
                more = hands < players and _next_subset(went_out[:length], players - hands)
        node += 1
    return least


@kernel
def lengthen(
    rows: Cards,
    sizes: Counts,
    players: int,
    ahead: int,
    room: int,
    rules: KernelRules,
    by_tricks: bool,
) -> tuple[Counts, Counts]:
    """Play each position `ahead` cards forward, then search up to `room` of its ancestors.

    Each row becomes the furthest equal deal for `players` among them, if there is one. Gives the
    cards (or tricks) that each gained, and whether there was one.
    """
    rings, seats = new_table(len(sizes), rows.shape[1])
    tree = np.empty((room, rows.shape[1]), np.uint8)
    counts = np.zeros((room, players + DISTANCES), np.int64)
    best_row, best_counts = tree[0].copy(), counts[0].copy()
    gains, found = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
    measure = TRICKS if by_tricks else CARDS
    for game in range(len(rows)):
        left = lay_out(rows[game], sizes, rings, seats)
        cards = tricks = leader = signed(0)
        while left > 1:
            pick_up(rings, seats, leader, tree[0], counts[0])
            counts[0, CARDS], counts[0, TRICKS] = -cards, -tricks
            if cards >= ahead:
                break
            played, leader, left = play_trick(rings, seats, leader, left, rules)
            cards, tricks = cards + played, tricks + 1
        if walk_back(tree, counts, signed(1), rules, measure, best_row, best_counts) == 0:
            gains[game], found[game] = best_counts[measure], 1
            for place in range(len(best_row)):
                rows[game, place] = best_row[place]
    return gains, found
