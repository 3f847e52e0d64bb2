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
from llvmlite import binding, ir
from numba import config

from beggar.kernels.numba_private import freeze

Operand: TypeAlias = "Lanes | int"
Logic: TypeAlias = "Callable[[Sequence[Lanes]], Sequence[Lanes]]"

FAR = 30
"""The most trailing zeros that `Lanes.trailing_zeros` reports."""


class Lanes(ABC):
    """32 or 64 bits a lane, or the truth values that a comparison gives."""

    is_wide: bool
    """Whether they have 64."""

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

    def __lshift__(self, count: Operand) -> Lanes:
        """Shifting anything but zero by the whole width or more gives an arbitrary value."""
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

    @abstractmethod
    def choose(self, yes: Operand, no: Operand) -> Lanes:
        """`yes` in the lanes where this is true, else `no`. Two constants give 32 bits."""

    @abstractmethod
    def widen(self, high: Operand = 0) -> Lanes:
        """64-bit lanes with these as their low halves."""

    @abstractmethod
    def halves(self) -> tuple[Lanes, Lanes]:
        """The low and high halves of 64-bit lanes."""

    @abstractmethod
    def trailing_zeros(self) -> Lanes:
        """Of 32-bit lanes, up to `FAR`."""

    @abstractmethod
    def repeat(self, times: int, logic: Logic, values: Sequence[Lanes]) -> Sequence[Lanes]:
        """Feed `values`, lanes of this kind, through `logic` several times."""


class Computed(Lanes):
    """Lanes held in a NumPy array."""

    def __init__(self, array: Any) -> None:
        self.array, self.is_wide = array, array.dtype == np.uint64

    def _like(self, other: Operand) -> Any:
        if isinstance(other, Computed):
            return other.array
        return np.full(self.array.shape, other, np.uint64 if self.is_wide else np.uint32)

    def _apply(self, operation: str, other: Operand) -> Lanes:
        left, right = self.array, self._like(other)
        if operation in (">", ">="):
            left, right = left.view(np.int32), right.view(np.int32)
        return Computed(_UFUNCS[operation](left, right))

    def choose(self, yes: Operand, no: Operand) -> Lanes:
        model = next((x for x in (yes, no) if isinstance(x, Computed)), self)
        return Computed(np.where(self.array, model._like(yes), model._like(no)))

    def widen(self, high: Operand = 0) -> Lanes:
        return Computed(self._like(high).astype(np.uint64) << 32 | self.array)

    def halves(self) -> tuple[Lanes, Lanes]:
        return Computed(self.array.astype(np.uint32)), Computed(
            (self.array >> 32).astype(np.uint32)
        )

    def trailing_zeros(self) -> Lanes:
        bits = self.array | 1 << FAR
        return Computed(np.bitwise_count(~bits & (bits - 1)).astype(np.uint32))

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


class Emitted(Lanes):
    """Lanes that exist only when the code being written runs: an LLVM vector or scalar."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value
        self.count: int | None = getattr(value.type, "count", None)
        self.is_wide = value.type == self._type(_I64)

    def _new(self, value: Any) -> Emitted:
        return Emitted(self.builder, value)

    def _type(self, element: Any) -> Any:
        return ir.VectorType(element, self.count) if self.count else element

    def _like(self, other: Operand, kind: Any = None) -> Any:
        if isinstance(other, Emitted):
            return other.value
        return ir.Constant(kind or self.value.type, [other] * self.count if self.count else other)

    def _apply(self, operation: str, other: Operand) -> Lanes:
        builder, right = self.builder, self._like(other)
        if operation in (">", ">=", "=="):
            return self._new(builder.icmp_signed(operation, self.value, right))
        value = getattr(builder, operation)(self.value, right)
        return self._new(self._frozen(value) if operation in ("shl", "lshr") else value)

    def _frozen(self, value: Any) -> Any:
        """Keeps an over-long shift, in a lane that no longer matters, from being undefined."""
        # Scalars are for NVVM, whose LLVM is older than this instruction.
        return freeze(self.builder, value) if self.count else value

    def choose(self, yes: Operand, no: Operand) -> Lanes:
        kinds = (x.value.type for x in (yes, no) if isinstance(x, Emitted))
        kind = next(kinds, self._type(_I32))
        return self._new(
            self.builder.select(self.value, self._like(yes, kind), self._like(no, kind))
        )

    def _wide_order(self) -> list[int]:
        """Which lane each 64-bit lane stands for.

        Any order serves, as only `halves` ever sees it. In this one no data crosses a 128-bit
        boundary, so widening takes one instruction for each register.
        """
        assert self.count
        return [
            group + four + pair + lane
            for group in range(0, self.count, REGISTER)
            for pair in (0, 2)
            for four in range(0, REGISTER, 4)
            for lane in (0, 1)
        ]

    def _shuffle(self, left: Any, right: Any, order: list[int]) -> Any:
        picks = ir.Constant(ir.VectorType(_I32, len(order)), order)
        return self.builder.shuffle_vector(left, right, picks)

    def widen(self, high: Operand = 0) -> Lanes:
        builder, wide = self.builder, self._type(_I64)
        if not self.count:
            low, top = (self._new(builder.zext(x, wide)) for x in (self.value, self._like(high)))
            return low | top << 32
        order = [lane + half for lane in self._wide_order() for half in (0, self.count)]
        return self._new(builder.bitcast(self._shuffle(self.value, self._like(high), order), wide))

    def halves(self) -> tuple[Lanes, Lanes]:
        builder = self.builder
        if not self.count:
            top = builder.lshr(self.value, self._like(32))
            return self._new(builder.trunc(self.value, _I32)), self._new(builder.trunc(top, _I32))
        words = builder.bitcast(self.value, ir.VectorType(_I32, 2 * self.count))
        places = [2 * self._wide_order().index(lane) for lane in range(self.count)]
        low, high = (self._shuffle(words, words, [i + half for i in places]) for half in (0, 1))
        return self._new(low), self._new(high)

    def trailing_zeros(self) -> Lanes:
        # AVX2 cannot count zeros, but the exponent of the lowest bit as a float is that count.
        builder = self.builder
        bits = builder.or_(self.value, self._like(1 << FAR))
        lowest = builder.and_(bits, builder.sub(self._like(0), bits))
        # Frozen, or LLVM would see that it is positive and pick the slow unsigned conversion.
        number = builder.sitofp(self._frozen(lowest), self._type(ir.FloatType()))
        return (self._new(builder.bitcast(number, self.value.type)) >> 23) - 127

    def repeat(self, times: int, logic: Logic, values: Sequence[Lanes]) -> Sequence[Lanes]:
        builder = self.builder
        entry, body = builder.block, builder.append_basic_block("repeat")
        builder.branch(body)
        builder.position_at_end(body)
        firsts = [_I32(1), *map(self._like, values)]
        counter, *currents = phis = [builder.phi(first.type) for first in firsts]
        results = logic([self._new(current) for current in currents])
        nexts = [builder.add(counter, _I32(1)), *map(self._like, results)]
        for phi, first, following in zip(phis, firsts, nexts, strict=True):
            phi.add_incoming(first, entry)
            phi.add_incoming(following, builder.block)
        done = builder.append_basic_block("repeated")
        builder.cbranch(builder.icmp_signed("<", counter, _I32(times)), body, done)
        builder.position_at_end(done)
        return results


_I32, _I64 = ir.IntType(32), ir.IntType(64)
# The features that Numba compiles for, and so the ones that its cache goes by.
_FEATURES = config.CPU_FEATURES
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()
REGISTER = 16 if "+avx512f" in _FEATURES else 8
"""Lanes in a vector register. This only affects speed: LLVM splits or joins vectors as it must."""
