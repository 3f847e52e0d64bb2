"""Playing an array of deals."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from beggar.arguments import whole_number
from beggar.errors import BeggarError
from beggar.game.rules import MAX_CARDS, MAX_PLAYERS, RANKS, STANDARD, Deck, Rules, get_rules
from beggar.kernels import batch
from beggar.kernels.arrays import Cards
from beggar.kernels.outcomes import Outcomes, fill_in, new_outcomes


def play_many(
    deals: ArrayLike,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    hand_sizes: Iterable[int] | None = None,
) -> Outcomes:
    """Play many deals on the fast kernels, giving arrays `cards`, `tricks` and `winner`.

    Args:
        deals: A row for each, one hand after another, with cards as 0 (ordinary) to 4 (ace).
        rules: A `Rules`, or a preset's name.
        players: How many equal hands each row is cut into.
        hand_sizes: The cards of each hand instead, where they are not equal.
    """
    rules = get_rules(rules)
    rows = _checked_rows(deals, rules)
    blank = Deck.of("-" * rows.shape[1])
    sizes = blank.hand_sizes(players) if hand_sizes is None else _checked_sizes(hand_sizes, blank)

    outcomes = new_outcomes(len(rows))
    stride = batch.chunk_size(replace(rules, deck=blank), len(sizes))
    for first in range(0, len(rows), stride):
        chunk = np.array(rows[first : first + stride], np.uint8, order="C")
        played = batch.play_rows(chunk, sizes, replace(rules, deck=_covering_deck(chunk)))
        fill_in(outcomes, slice(first, first + stride), played)
    return outcomes


def _covering_deck(rows: Cards) -> Deck:
    """One with the most ordinary cards and the most penalty cards of any row, to pick a kernel."""
    penalties = (rows != 0).sum(axis=1, dtype=np.int16)
    cards = RANKS[rows.max()] * int(penalties.max()) + "-" * (rows.shape[1] - int(penalties.min()))
    return Deck.of(cards[:MAX_CARDS])


def _checked_sizes(given: object, deck: Deck) -> tuple[int, ...]:
    sizes = tuple(whole_number(size) or 0 for size in given) if isinstance(given, Iterable) else ()
    if not 2 <= len(sizes) <= MAX_PLAYERS or min(sizes) < 1 or sum(sizes) != deck.size:
        raise BeggarError(
            f"hand_sizes must be whole numbers that share all {deck.size} cards among 2 to "
            f"{MAX_PLAYERS} hands, none empty"
        )
    return sizes


def _checked_rows(deals: ArrayLike, rules: Rules) -> Cards:
    try:
        rows = np.asarray(deals)
    except ValueError:
        raise BeggarError("the deals differ in length: play each length on its own") from None
    whole = rows.dtype.kind in "iu" or (rows.dtype.kind == "f" and (np.floor(rows) == rows).all())
    if rows.ndim != 2 or not whole or not 2 <= rows.shape[1] <= MAX_CARDS:
        raise BeggarError(
            f"deals must be a 2-D array of integers: one deal of 2 to {MAX_CARDS} cards in each row"
        )
    if rows.size and not 0 <= rows.min() <= rows.max() < len(RANKS):
        raise BeggarError("cards must be 0 (ordinary), 1 (J), 2 (Q), 3 (K) or 4 (A)")
    for penalty, in_deck in enumerate(rules.deck.counts):
        if not in_deck and (rows == penalty).any():
            raise BeggarError(
                f"the deck {rules.deck} has no {RANKS[penalty]}: correct the deals, or choose "
                "other rules"
            )
    return rows
