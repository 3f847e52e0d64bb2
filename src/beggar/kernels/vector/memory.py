"""`Lanes` that stay in memory, for logic whose state is far larger than the registers."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from llvmlite import ir

from beggar.kernels.vector.emitted import Emitted
from beggar.kernels.vector.lanes import Computed, Lanes

_WORD = ir.IntType(32)


class Fields(Sequence[Lanes]):
    """These are rows of 32-bit lanes. Each is read when it is indexed, and written when set."""

    def __init__(self, count: int) -> None:
        self._rows = range(count)

    @abstractmethod
    def _read(self, row: int) -> Lanes: ...

    @abstractmethod
    def _write(self, row: int, lanes: Any) -> None: ...

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: int) -> Lanes:  # type: ignore[override]
        return self._read(self._rows[place])

    def __setitem__(self, place: int, lanes: Lanes) -> None:
        self._write(self._rows[place], lanes)

    def store(self, values: Iterable[Lanes]) -> None:
        for row, lanes in zip(self._rows, values, strict=True):
            self._write(row, lanes)

    def take(self, count: int) -> Fields:
        """Split off the first few."""
        taken = copy(self)
        taken._rows, self._rows = self._rows[:count], self._rows[count:]
        return taken


class ComputedFields(Fields):
    def __init__(self, array: Any) -> None:
        super().__init__(len(array))
        self._array = array

    def _read(self, row: int) -> Lanes:
        return Computed(self._array[row].copy())

    def _write(self, row: int, lanes: Any) -> None:
        self._array[row] = lanes.array


class EmittedFields(Fields):
    """These start at `words`, and lie `stride` words apart. A `width` of 1 gives scalars."""

    def __init__(self, builder: Any, words: Any, count: int, stride: int, width: int) -> None:
        super().__init__(count)
        self._builder, self._words, self._stride, self._width = builder, words, stride, width

    def _address(self, row: int) -> Any:
        kind = ir.VectorType(_WORD, self._width) if self._width > 1 else _WORD
        word = self._builder.gep(self._words, [_WORD(row * self._stride)])
        return self._builder.bitcast(word, kind.as_pointer())

    def _read(self, row: int) -> Lanes:
        return Emitted(self._builder, self._builder.load(self._address(row), align=4))

    def _write(self, row: int, lanes: Any) -> None:
        self._builder.store(*lanes.parts, self._address(row), align=4)
        if self._width > 1:
            # Without this fence LLVM loads far ahead, and spills what it has loaded.
            self._builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)
