"""A process with a GPU: the real one if there is one, and otherwise the CUDA simulator."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec

import pytest

needs_cuda = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs beggar[cuda]")
needs_wgpu = pytest.mark.skipif(not find_spec("wgpu"), reason="needs beggar[webgpu]")


@cache
def is_real():
    probe = "from numba import cuda; raise SystemExit(not cuda.is_available())"
    environment = os.environ | {"NUMBA_ENABLE_CUDASIM": "0"}
    probed = subprocess.run([sys.executable, "-c", probe], env=environment, capture_output=True)
    return probed.returncode == 0


def environment():
    return {"NUMBA_ENABLE_CUDASIM": "0" if is_real() else "1"}


def compiled_burst(kernel):
    """The code that a GPU thread is given, compiled for this CPU."""
    from numba import config, extending, njit

    from beggar.kernels.gpu import thread

    assert not config.DISABLE_JIT
    burst = thread.emitted_burst(kernel, extending.intrinsic)
    return njit(lambda state, starts, column: burst(state, starts, column))


def _plain(simulated_array):
    return simulated_array.copy_to_host()


def _prepare(variables, quick):
    os.environ.update(variables)
    # The simulator's main thread spins while it waits, so hand the GIL over quickly.
    sys.setswitchinterval(1e-4)
    import numpy as np
    from numba import config, extending, njit

    from beggar.kernels.gpu import thread
    from beggar.kernels.sieve import words

    def quick_burst(kernel):
        burst = compiled_burst(kernel)
        return lambda state, starts, column: tuple(
            np.array(burst(state, _plain(starts), column), np.uint32)
        )

    def quick_sieve(layout):
        burst = words.emitted_burst(layout, 1, extending.intrinsic)
        play = njit(lambda a, b, c, d, e, f: burst(a, b, c, d, e, f))
        return lambda state, leaders, word, others, *rest: play(
            state, _plain(leaders), word, _plain(others), *rest
        )

    if quick and not config.DISABLE_JIT:
        thread.computed_burst, words.computed_burst = quick_burst, quick_sieve


@contextmanager
def gpu_process(quick):
    """Gives `call(function, ...)`. A `quick` simulator plays each burst with compiled code."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, _prepare, (environment(), quick)) as process:
        yield lambda *call, **options: process.submit(*call, **options).result()
