"""All that `beggar` uses of Numba and llvmlite that they do not make public.

Numba's public hook for its cache, the locator, chooses a folder and a stamp for the source. It
cannot see a damaged file, which may crash the process, nor carry on where nothing can be written.
`tests/kernels/test_numba_private.py` says which of these a new Numba has changed.
"""

import contextlib
import hashlib
import logging
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, codegen, serialize
from numba.core.compiler_lock import global_compiler_lock

from beggar.files import write_file

log = logging.getLogger(__name__)

NO_REFERENCE_COUNTS = {"_nrt": False}
"""These options suit a function that never allocates."""


class _CheckedFiles:
    """Each compiled form has a file, which is used only if whole and made from today's source."""

    def __init__(self, stem: Path, source: bytes) -> None:
        self._stem, self._source = stem, source

    def _path(self, key: Any) -> Path:
        signature, machine = key[:2]
        form = hashlib.sha256(repr((signature, machine)).encode()).hexdigest()[:16]
        return Path(f"{self._stem}.{form}.nbc")

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self._source + numba.__version__.encode() + content).digest()

    def load(self, key: Any) -> Any:
        stored = self._path(key).read_bytes()
        checksum, content = stored[:32], stored[32:]
        return pickle.loads(content) if checksum == self._checksum(content) else None

    def save(self, key: Any, compiled: Any) -> None:
        content = serialize.dumps(compiled)
        write_file(self._path(key), self._checksum(content) + content)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Whatever goes wrong with the cache, the answer is to compile afresh."""

    def __init__(self, function: Callable[..., Any], source: bytes) -> None:
        self._cache_path = ""
        with contextlib.suppress(Exception):  # as when no folder can be written
            super().__init__(function)
            stem = Path(self._cache_path, self._impl.filename_base)
            self._cache_file = _CheckedFiles(stem, source)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with contextlib.suppress(Exception):
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        log.info(
            "Compiling kernels for this machine. This takes some seconds, the first time only."
        )
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def keep_in_cache(compiled: Any, source: bytes) -> None:
    """Reuse a kernel's compiled forms for as long as the digest of its `source` is the same."""
    compiled._cache = _Cache(compiled.py_func, source)


def wait_for_compiler() -> None:
    """Wait until no thread is compiling, and keep any other from starting."""
    global_compiler_lock.acquire()


def cpu_features() -> list[str]:
    """Name the features that Numba compiles for. On some virtual machines it leaves out AVX."""
    chosen = numba.config.CPU_FEATURES
    return str(codegen.get_host_cpu_features() if chosen is None else chosen).split(",")


def freeze(builder: Any, value: Any) -> Any:
    """Emit LLVM's `freeze`, for which llvmlite's builder has no method."""
    instruction = ir.Instruction(builder.block, value.type, "freeze", [value])
    builder._insert(instruction)
    return instruction
