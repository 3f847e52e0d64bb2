"""If one of these fails after an upgrade, mend `kernels/numba_private.py` to match."""

import inspect

import numba
import numpy as np
import pytest
from llvmlite import ir
from numba.core import caching

from beggar.kernels import numba_private

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="tests the compiler")


def double(number):
    return 2 * number


@pytest.mark.parametrize("method", ["load_overload", "save_overload"])
def test_the_cache_has_the_methods_that_we_override(method):
    assert len(inspect.signature(getattr(caching.FunctionCache, method)).parameters) == 3


def test_a_kernel_is_saved_and_loaded_through_our_files(tmp_path, monkeypatch):
    """The cache hides its own errors, so a change would otherwise only make every start slow."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    loaded = []
    for source in (b"first", b"first", b"edited"):
        compiled = numba.njit(double)
        numba_private.keep_in_cache(compiled, source)
        assert compiled(2) == 4
        loaded.append(bool(compiled.stats.cache_hits))
    assert loaded == [False, True, False], "Numba's FunctionCache has changed"
    assert [file.suffix for file in tmp_path.rglob("*.nb?")] == [".nbc"]


def test_reference_counts_can_be_turned_off():
    allocate = numba.njit(**numba_private.NO_REFERENCE_COUNTS)(lambda: len(np.zeros(3)))
    with pytest.raises(numba.TypingError, match="Only accept returning of array"):
        allocate()


def test_an_instruction_can_be_added_by_hand():
    word = ir.IntType(32)
    function = ir.Function(ir.Module(), ir.FunctionType(word, [word]), "f")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(numba_private.freeze(builder, function.args[0]))
    assert "= freeze i32" in str(function), "llvmlite's builder has changed"
