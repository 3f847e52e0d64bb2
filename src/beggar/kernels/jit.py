"""Compiling with Numba, through a cache that cannot go stale or stop a run."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from beggar.kernels.numba_private import NO_REFERENCE_COUNTS, keep_in_cache

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _source_digest() -> bytes:
    """Hash all the source that kernels may import. Numba would watch only a kernel's own file."""
    package = Path(__file__).parents[1]
    files = sorted(
        file for layer in ("kernels", "game") for file in (package / layer).rglob("*.py")
    )
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so threads run in parallel."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not numba.config.DISABLE_JIT:
        keep_in_cache(compiled, _source_digest())
    return cast(Function, compiled)


def helper(function: Function, inline: bool = False) -> Function:
    """Compile a function that only kernels call.

    It cannot allocate, which spares it the reference counting of its array arguments.
    """
    options = NO_REFERENCE_COUNTS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", forceinline=inline, **options)(function))


def inlined(function: Function) -> Function:
    """Compile a helper for an inner loop, where a call would cost more than its work."""
    return helper(function, inline=True)


def spliced(function: Function) -> Function:
    """Put a long function into the one kernel that calls it, so that it is compiled only once."""
    return cast(Function, numba.njit(inline="always")(function))


def portable(function: Function) -> Function:
    """Compile a helper that Python and GPU kernels can call too."""
    return cast(Function, register_jitable(function))
