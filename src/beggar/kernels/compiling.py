"""While Numba compiles or loads kernels, the clock stands still and abandoned work may leave."""

import atexit
import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event

from beggar.abandoning import check_abandoned as check_abandoned
from beggar.kernels.numba_private import wait_for_compiler

_COMPILING = "numba:compiler_lock"


class _Waiting(event.Listener):  # type: ignore[misc]
    """This adds up the time in which any thread waits for the compiler."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth, self._since, self._total = 0, 0.0, 0.0

    def on_start(self, _: Any) -> None:
        with self._lock:
            if not self._depth:
                self._since = time.monotonic()
            self._depth += 1

    def on_end(self, _: Any) -> None:
        with self._lock:
            self._depth -= 1
            if not self._depth:
                self._total += time.monotonic() - self._since

    def clock(self) -> float:
        with self._lock:
            return (self._since if self._depth else time.monotonic()) - self._total


def stopped() -> AbstractContextManager[None]:
    """Stop the clock for another compiler than Numba's own."""
    context: AbstractContextManager[None] = event.trigger_event(_COMPILING)
    return context


_waiting = _Waiting()
event.register(_COMPILING, _waiting)
playing_clock = _waiting.clock


class _BetweenCompilerPasses(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        check_abandoned()

    def on_end(self, _: Any) -> None: ...


event.register("numba:run_pass", _BetweenCompilerPasses())
# A process that exits while a thread is inside LLVM may crash, so let that pass end first.
atexit.register(wait_for_compiler)
