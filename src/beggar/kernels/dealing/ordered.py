"""Every distinct order of a deck, numbered as in a dictionary with - < J < Q < K < A < X."""

from beggar.kernels.arrays import Cards
from beggar.kernels.jit import kernel


@kernel
def follow_on(rows: Cards) -> None:
    """Make each row after the first the next order of the one above."""
    last = rows.shape[1] - 1
    for game in range(1, len(rows)):
        pivot = last - 1
        while rows[game - 1, pivot] >= rows[game - 1, pivot + 1]:
            pivot -= 1
        for place in range(pivot):
            rows[game, place] = rows[game - 1, place]
        card, swapped = rows[game - 1, pivot], False
        for place in range(pivot + 1, last + 1):
            other = rows[game - 1, last + pivot + 1 - place]
            if not swapped and other > card:
                rows[game, pivot], other, swapped = other, card, True
            rows[game, place] = other
