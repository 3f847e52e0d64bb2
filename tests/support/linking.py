"""Take real launches as far as they go without a GPU: through NVVM and nvJitLink to machine code.

It runs in a process of its own, and prints the name of each kernel that it linked.
"""

from contextlib import suppress
from types import SimpleNamespace

import numpy as np
from numba import cuda
from numba.cuda import dispatcher
from numba.cuda.cudadrv import devices

from beggar.game.rules import KINGPLAYER, STANDARD, get_rules
from beggar.kernels.dealing.streams import Ordered, Shuffled
from beggar.kernels.gpu import dealing, device
from beggar.kernels.sieve.hands import pools_of
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import Batch, Sifting
from beggar.kernels.tally import Counting

GPU = SimpleNamespace(compute_capability=device.OLDEST_DEVICE, MULTIPROCESSOR_COUNT=1, id=0)


class Array(np.ndarray):
    """Stands in for device memory, and has the same type for the compiler."""

    __numba_array_subtype_dispatch__ = True

    def copy_to_device(self, array):
        self[...] = array

    def copy_to_host(self):
        return np.array(self)


def link(kernel):
    library, name = kernel._codelibrary, kernel.py_func.__name__.strip("_")
    assert library.get_cubin(GPU.compute_capability)
    ptx = (
        library.get_lto_ptx(GPU.compute_capability)
        if library._lto
        else library.get_asm_str(GPU.compute_capability)
    )
    # Floats would mean that signed and unsigned words met, which the simulator does not show.
    assert ".f64" not in ptx and ".local" not in ptx, name
    assert ("vote.sync.any" in ptx) == (name in ("play", "sift"))
    print(name)


def stand_in_for_gpu(link):
    """Have each kernel that is launched given to `link`, and never run."""
    cuda.get_current_device = dispatcher.get_current_device = lambda: GPU
    cuda.current_context = devices.get_context = lambda: SimpleNamespace(device=GPU)
    cuda.device_array = lambda shape, kind: np.zeros(shape, kind).view(Array)
    dispatcher._Kernel.bind = link
    dispatcher._Kernel.launch = lambda *_: None
    return device.Device()


def launch_sieve(gpu, rules):
    gpu.load(Layout.of(rules), Batch.of([Sifting(pools_of(rules, 1, 0), 5, 5)]))
    gpu.advance(0, 1)


def main():
    gpu = stand_in_for_gpu(link)
    small = get_rules("kingplayer", "J=2,-=4")
    for deals in (
        Shuffled(KINGPLAYER, 2, 1),
        Shuffled(small, 3, 1),
        Ordered(small, 2),
    ):
        gpu.play(deals, dealing.prepare(deals, 0, 5), 5)
    for rules in (STANDARD, KINGPLAYER):
        launch_sieve(gpu, rules)
    counting = Counting(odds=True)
    for reduce in (lambda: gpu.tally(counting, 0), lambda: gpu.select("cards", 100, 5, 200)):
        with suppress(RuntimeError):  # that nothing was counted, since nothing ran
            reduce()


if __name__ == "__main__":
    main()
