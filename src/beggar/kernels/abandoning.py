"""Ending work whose result nobody waits for any more.

A thread cannot be stopped from outside, so whatever takes long asks between its pieces.
"""

import atexit
import threading
from typing import Any

from numba.core import event

from beggar.kernels.numba_private import wait_for_compiler

_this_thread = threading.local()


class Abandoned(BaseException):
    """This unwinds a thread. Like KeyboardInterrupt it is no error, so error handlers let it by."""


def abandon_when(flag: threading.Event) -> None:
    """Have `check_abandoned` end this thread's work once the flag is set."""
    _this_thread.flag = flag


def check_abandoned() -> None:
    flag = getattr(_this_thread, "flag", None)
    if flag and flag.is_set():
        raise Abandoned


class _BetweenCompilerPasses(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        check_abandoned()

    def on_end(self, _: Any) -> None: ...


event.register("numba:run_pass", _BetweenCompilerPasses())
# A process that exits while a thread is inside LLVM may crash, so let that pass end first.
atexit.register(wait_for_compiler)
