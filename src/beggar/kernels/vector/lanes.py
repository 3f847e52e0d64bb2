"""Unsigned integers, one for each of many games, that work like a single integer.

Branch-free logic is written once, as plain Python over `Lanes`. Run on `Emitted` lanes it writes
LLVM code: vectors for any CPU, or scalars for a GPU thread. Run on `Computed` lanes it does the
arithmetic with NumPy, which serves when the compiler is off. Numba's own integers would not do:
they widen to 64 bits, which halves the games in a register.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

Operand: TypeAlias = "Lanes | int"
Logic: TypeAlias = "Callable[[Sequence[Lanes]], Sequence[Lanes]]"

FAR = 30
"""`Lanes.trailing_zeros` is sure to count this far."""


class Lanes(ABC):
    """Each lane holds 32 or 64 bits, or the truth value that a comparison gives."""

    is_wide: bool
    """This says whether a lane has 64 bits."""
    picks_at_once = False
    """This says whether `pick` takes one instruction."""

    @abstractmethod
    def _apply(self, operation: str, other: Operand) -> Lanes: ...

    def __add__(self, other: Operand) -> Lanes:
        return self._apply("add", other)

    def __sub__(self, other: Operand) -> Lanes:
        return self._apply("sub", other)

    def __and__(self, other: Operand) -> Lanes:
        return self._apply("and_", other)

    def __or__(self, other: Operand) -> Lanes:
        return self._apply("or_", other)

    def __xor__(self, other: Operand) -> Lanes:
        return self._apply("xor", other)

    def __neg__(self) -> Lanes:
        return (self & 0) - self

    def __invert__(self) -> Lanes:
        return self._apply("xor", -1)

    def __lshift__(self, count: Operand) -> Lanes:
        """Shifting anything but zero by the whole width or more gives some value, not always 0."""
        return self._apply("shl", count)

    def __rshift__(self, count: Operand) -> Lanes:
        return self._apply("lshr", count)

    def __gt__(self, other: Operand) -> Lanes:
        """Order comparisons read lanes as signed, as vector hardware does."""
        return self._apply(">", other)

    def __ge__(self, other: Operand) -> Lanes:
        return self._apply(">=", other)

    def equals(self, other: Operand) -> Lanes:
        return self._apply("==", other)

    def at_most(self, other: Lanes) -> Lanes:
        return (self > other).choose(other, self)

    def at_least(self, other: Operand) -> Lanes:
        return (self > other).choose(self, other)

    def pick(self, yes: Lanes, no: Lanes) -> Lanes:
        """Take the bits of `yes` where these 32-bit lanes have ones, and else those of `no`."""
        return yes & self | no & ~self

    @abstractmethod
    def choose(self, yes: Operand, no: Operand) -> Lanes:
        """Take `yes` in the lanes where this is true, else `no`. Two constants give 32 bits."""

    @abstractmethod
    def widen(self, high: Operand = 0) -> Lanes:
        """Give 64-bit lanes with these as their low halves."""

    @abstractmethod
    def halves(self) -> tuple[Lanes, Lanes]:
        """Give the low and high halves of 64-bit lanes."""

    @abstractmethod
    def trailing_zeros(self) -> Lanes:
        """Count the low zeros of 32-bit lanes. Past `FAR` it may give fewer, but `FAR` at least."""

    @abstractmethod
    def lowest_place(self) -> Lanes:
        """Give the place of the lowest bit of 64-bit lanes that have one, in 32 bits."""

    @abstractmethod
    def repeat(self, times: int, logic: Logic, values: Sequence[Lanes]) -> Sequence[Lanes]:
        """Feed `values`, lanes of this kind, through `logic` several times."""


def one_bit(place: Lanes) -> Lanes:
    """Give 64-bit lanes with just this bit."""
    wide = place.widen()
    return (wide & 0 | 1) << wide


class Computed(Lanes):
    """These lanes are held in a NumPy array."""

    def __init__(self, array: Any) -> None:
        self.array, self.is_wide = array, array.dtype == np.uint64

    def _like(self, other: Any) -> Any:
        if isinstance(other, Computed):
            return other.array
        return np.array([other % 2**64], np.uint64).astype(self.array.dtype)

    def _apply(self, operation: str, other: Operand) -> Lanes:
        left, right = self.array, self._like(other)
        if operation in (">", ">="):
            left, right = left.view(np.int32), right.view(np.int32)
        return Computed(_UFUNCS[operation](left, right))

    def choose(self, yes: Operand, no: Operand) -> Lanes:
        model = next(
            (x for x in (yes, no) if isinstance(x, Computed)), Computed(np.zeros(1, np.uint32))
        )
        return Computed(np.where(self.array, model._like(yes), model._like(no)))

    def widen(self, high: Operand = 0) -> Lanes:
        return Computed(self._like(high).astype(np.uint64) << 32 | self.array)

    def halves(self) -> tuple[Lanes, Lanes]:
        return Computed(self.array.astype(np.uint32)), Computed(
            (self.array >> 32).astype(np.uint32)
        )

    def trailing_zeros(self) -> Lanes:
        return (self | 1 << FAR).lowest_place()

    def lowest_place(self) -> Lanes:
        return Computed(np.bitwise_count(~self.array & (self.array - 1)).astype(np.uint32))

    def repeat(self, times: int, logic: Logic, values: Sequence[Lanes]) -> Sequence[Lanes]:
        for _ in range(times):
            values = logic(values)
        return values


_UFUNCS: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "and_": np.bitwise_and,
    "or_": np.bitwise_or,
    "xor": np.bitwise_xor,
    "shl": np.left_shift,
    "lshr": np.right_shift,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
}
