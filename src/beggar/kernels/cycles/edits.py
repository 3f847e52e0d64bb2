"""Random changes to a position, held as a row of cards with room to spare and its hand sizes."""

from beggar.kernels.arrays import Cards, Counts, Words, signed
from beggar.kernels.jit import helper
from beggar.kernels.randomness import roll

_PAD, _ADD, _GRAFT, _SPLICE, _COVER, _CHANGE, _MOVE, _SWAP = 14, 30, 42, 50, 56, 69, 79, 91
"""A roll under 100 picks the first edit that it is under, or else a cut. The first five add."""
_JACK = 1
_COUNT_BITS = 10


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
