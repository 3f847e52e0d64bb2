"""What differs between numba-cuda and its simulator."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from numba import cuda
from numba.cuda.core import config

from beggar.kernels.gpu import thread
from beggar.kernels.sieve import words

SIMULATED = bool(config.ENABLE_CUDASIM)
THREADS = 2 if SIMULATED else 256
"""A block has this many threads. The simulator starts a Python thread for each."""
RESIDENT_BLOCKS = 4
"""Each multiprocessor holds this many blocks of most kernels. The grid is just that large, so all
its threads run from the start."""

inlined: Callable[[Any], Any] = cuda.jit(device=True, inline="always")

if SIMULATED:
    warnings.filterwarnings("ignore", "overflow encountered", RuntimeWarning, r"beggar\.kernels")
    make_burst, make_sieve_burst = thread.computed_burst, words.computed_burst
    any_in_warp = inlined(lambda flag: flag)

    def compile_for(kernel: Callable[..., None], resident: int, *arguments: Any) -> Any:
        return cuda.jit(kernel)[2, THREADS]
else:
    from numba.cuda.extending import intrinsic

    warnings.filterwarnings("ignore", "(?s).*Grid size")  # it is small only on a small GPU
    make_burst = partial(thread.emitted_burst, intrinsic=intrinsic)
    make_sieve_burst = partial(words.emitted_burst, width=1, intrinsic=intrinsic)
    any_in_warp = inlined(lambda flag: cuda.any_sync(0xFFFFFFFF, flag))

    def compile_for(kernel: Callable[..., None], resident: int, *arguments: Any) -> Any:
        """Compile a kernel for arguments of these types, and give its launcher."""
        blocks = resident * cuda.get_current_device().MULTIPROCESSOR_COUNT
        compiled = cuda.jit(launch_bounds=(THREADS, resident))(kernel)
        return compiled.specialize(*arguments)[blocks, THREADS]
