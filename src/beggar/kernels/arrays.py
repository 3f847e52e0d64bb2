"""The arrays that kernels pass around, and deals to and from them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from beggar.game.deal import Deal
from beggar.game.rules import JOKER, RANKS, Deck

Cards: TypeAlias = NDArray[np.uint8]
Counts: TypeAlias = NDArray[np.int64]
Packed: TypeAlias = NDArray[np.uint32]
Words: TypeAlias = NDArray[np.uint64]

signed = cast("Callable[[Any], int]", np.int64)
"""This makes a kernel's plain integer. A constant passed through it saves compiling the callee
again."""
unsigned = cast("Callable[[Any], int]", np.uint64)
"""This makes an index that spares the test for a negative one."""

_TO_PENALTIES = bytes.maketrans(RANKS.encode(), bytes(range(len(RANKS))))
_TO_RANKS = bytes.maketrans(bytes(range(len(RANKS))), RANKS.encode())


def to_row(cards: str) -> Cards:
    return np.frombuffer(bytearray(cards.encode().translate(_TO_PENALTIES)), np.uint8)


def to_deal(row: Cards, sizes: Sequence[int] | Counts) -> Deal:
    """Cut a row into a deal, leaving out empty hands and any cards past the last hand."""
    cards = row.tobytes().translate(_TO_RANKS)
    hands, start = [], 0
    for size in map(int, sizes):
        hands.append(cards[start : start + size].decode())
        start += size
    return Deal(tuple(filter(None, hands)))


def to_counts(deck: Deck) -> Counts:
    """Count each kind of card. Kernels draw ranks by this length, so absent jokers get no place."""
    return np.array(deck.counts if deck.count(JOKER) else deck.counts[:-1], np.int64)
