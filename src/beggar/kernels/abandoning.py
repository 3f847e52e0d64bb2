"""Letting abandoned work leave Numba's compiler."""

import atexit
from typing import Any

from numba.core import event

from beggar.abandoning import check_abandoned as check_abandoned
from beggar.kernels.numba_private import wait_for_compiler


class _BetweenCompilerPasses(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        check_abandoned()

    def on_end(self, _: Any) -> None: ...


event.register("numba:run_pass", _BetweenCompilerPasses())
# A process that exits while a thread is inside LLVM may crash, so let that pass end first.
atexit.register(wait_for_compiler)
