"""`Lanes` that write LLVM code: for a vector register of any CPU, or for one GPU thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from llvmlite import ir

from beggar.kernels.numba_private import cpu_features, freeze
from beggar.kernels.vector.lanes import FAR, Lanes, Logic, Operand

_I1, _I32, _I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)
AVX2, AVX512 = (f"+{name}" in cpu_features() for name in ("avx2", "avx512f"))
_PICK = 0xF0 & 0xCC | ~0xF0 & 0xAA
"""PTX names a function of three words by what it makes of these three bytes."""
REGISTER = 16 if AVX512 else 8
"""A vector register has this many lanes. That only affects speed: LLVM splits or joins vectors as
it must."""


def align_stack(builder: Any) -> None:
    """Registers spill to the stack, at half speed unless something there demands alignment."""
    with builder.goto_entry_block():
        anchor = builder.alloca(_I32)
    anchor.align = 64
    builder.asm(ir.FunctionType(ir.VoidType(), [anchor.type]), "", "r", [anchor], True)


class Emitted(Lanes):
    """These lanes exist only when the code being written runs.

    Its `parts` are LLVM values: one scalar, or some vectors, twice as many for 64-bit lanes.
    """

    def __init__(self, builder: Any, *parts: Any) -> None:
        self.builder, self.parts, self._type = builder, parts, parts[0].type
        self._count: int = getattr(self._type, "count", 0)
        self.is_wide = self._type == self._of(_I64)
        self.picks_at_once = AVX512 or not self._count

    def _new(self, *parts: Any) -> Emitted:
        return Emitted(self.builder, *parts)

    def _of(self, element: Any) -> Any:
        return ir.VectorType(element, self._count) if self._count else element

    def _like(self, other: Operand) -> tuple[Any, ...]:
        if isinstance(other, Emitted):
            return other.parts
        return (self._type([other] * self._count if self._count else other),) * len(self.parts)

    def _each(self, emit: Callable[..., Any], *others: Operand) -> Emitted:
        return self._new(*map(emit, self.parts, *map(self._like, others)))

    def _call(self, name: str, *arguments: Any) -> Any:
        module, kind = self.builder.module, ir.FunctionType(self._type, [x.type for x in arguments])
        return self.builder.call(
            module.globals.get(name) or ir.Function(module, kind, name), arguments
        )

    def _apply(self, operation: str, other: Operand) -> Lanes:
        if operation in (">", ">=", "=="):
            return self._each(lambda *pair: self.builder.icmp_signed(operation, *pair), other)
        if operation in ("shl", "lshr") and isinstance(other, Emitted):
            return self._shifted(operation, other)
        return self._each(getattr(self.builder, operation), other)

    def _shifted(self, operation: str, count: Emitted) -> Lanes:
        """Shift. LLVM's shift, unlike those of x86, is undefined at the whole width, even of 0."""
        width = 64 if self.is_wide else 32
        family = {256: AVX2 and "avx2", 512: AVX512 and "avx512"}.get(width * self._count)
        if not family:
            return self._each(getattr(self.builder, operation), count & width - 1)
        shift = ("psllv" if operation == "shl" else "psrlv") + (".q" if self.is_wide else ".d")
        name = f"llvm.x86.{family}.{shift}.{width * self._count}"
        return self._each(lambda *pair: self._call(name, *pair), count)

    def pick(self, yes: Any, no: Any) -> Lanes:
        if not self.builder.module.triple.startswith("nvptx"):
            return super().pick(yes, no)
        # Left to itself, a GPU's assembler splits neighbouring picks up to share their parts.
        kind, line = ir.FunctionType(_I32, [_I32] * 3), f"lop3.b32 $0, $1, $2, $3, {_PICK};"
        return self._each(
            lambda *three: self.builder.asm(kind, line, "=r,r,r,r", three, False), yes, no
        )

    def choose(self, yes: Operand, no: Operand) -> Lanes:
        words = self._new(*[self._of(_I32)(None)] * len(self.parts))
        model = next((x for x in (yes, no) if isinstance(x, Emitted)), words)
        if len(model.parts) == len(self.parts):
            return self._new(*map(self.builder.select, self.parts, *map(model._like, (yes, no))))
        mask = self.choose(-1, 0)
        mask = mask.widen(mask)
        return mask & yes | ~mask & no

    def _shuffle(self, left: Any, right: Any, picks: Sequence[int]) -> Any:
        """Take the same `picks` in each 128 bits, in one instruction; 4 to 7 are of `right`."""
        count = left.type.count
        order = [four + n % 4 + n // 4 * count for four in range(0, count, 4) for n in picks]
        return self.builder.shuffle_vector(left, right, ir.VectorType(_I32, count)(order))

    def widen(self, high: Operand = 0) -> Lanes:
        builder = self.builder
        if not self._count:
            low, top = (self._new(builder.zext(*self._like(x), _I64)) for x in (self, high))
            return low | top << 32
        # The lanes change order, which only `halves` ever sees.
        parts = (
            self._shuffle(low, top, picks)
            for low, top in zip(self.parts, self._like(high), strict=True)
            for picks in ((0, 4, 1, 5), (2, 6, 3, 7))
        )
        return self._new(
            *(builder.bitcast(x, ir.VectorType(_I64, self._count // 2)) for x in parts)
        )

    def halves(self) -> tuple[Lanes, Lanes]:
        builder = self.builder
        if not self._count:
            low, high = (self._new(builder.trunc(*self._like(x), _I32)) for x in (self, self >> 32))
            return low, high
        words = [builder.bitcast(x, ir.VectorType(_I32, 2 * self._count)) for x in self.parts]
        low, high = (
            self._new(*map(partial(self._shuffle, picks=picks), words[0::2], words[1::2]))
            for picks in ((0, 2, 4, 6), (1, 3, 5, 7))
        )
        return low, high

    def trailing_zeros(self) -> Lanes:
        if self._count and not AVX512:
            return self._exponent(self | 1 << FAR) - 127
        name = f"llvm.cttz.v{self._count}i32" if self._count else "llvm.cttz.i32"
        return self._each(lambda word: self._call(name, word, _I1(0)))

    def lowest_place(self) -> Lanes:
        low, high = self.halves()
        in_high = low.equals(0)
        word = in_high.choose(high, low)
        if self._count and not AVX512:
            return (self._exponent(word) & 255) + in_high.choose(32 - 127, -127)
        return word.trailing_zeros() + in_high.choose(32, 0)

    def _exponent(self, word: Any) -> Lanes:
        """Give the exponent of the lowest bit as a float, which counts zeros as AVX2 cannot."""
        builder, kind = self.builder, word._of(ir.FloatType())
        # Frozen, or LLVM may see that it is positive and pick the slow unsigned conversion.
        number = (word & -word)._each(lambda bit: builder.sitofp(freeze(builder, bit), kind))
        bits: Lanes = number._each(lambda each: builder.bitcast(each, word._type))
        return bits >> 23

    def repeat(self, times: int, logic: Logic, values: Sequence[Any]) -> Sequence[Lanes]:
        builder = self.builder
        entry, body = builder.block, builder.append_basic_block("repeat")
        builder.branch(body)
        builder.position_at_end(body)
        firsts = [_I32(1), *(part for value in values for part in value.parts)]
        counter, *currents = phis = [builder.phi(first.type) for first in firsts]
        parts = iter(currents)
        results: Sequence[Any] = logic([self._new(*islice(parts, len(x.parts))) for x in values])
        nexts = [builder.add(counter, _I32(1)), *(part for x in results for part in x.parts)]
        for phi, first, following in zip(phis, firsts, nexts, strict=True):
            phi.add_incoming(first, entry)
            phi.add_incoming(following, builder.block)
        done = builder.append_basic_block("repeated")
        builder.cbranch(builder.icmp_signed("<", counter, _I32(times)), body, done)
        builder.position_at_end(done)
        return results
