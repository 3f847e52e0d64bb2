"""The sieve on any GPU, through WebGPU. A client needs no wgpu to send such work to a cluster."""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import numpy as np

from beggar.backends.gpu import Gpu
from beggar.errors import BeggarError, quoted
from beggar.kernels import compiling, gpu
from beggar.kernels.arrays import Packed
from beggar.kernels.sieve.hands import WORDS
from beggar.kernels.sieve.layout import LIMITS, Layout
from beggar.kernels.sieve.shader import WORKGROUP, shader
from beggar.kernels.sieve.words import ROOM, Batch
from beggar.quest import Quest

log = logging.getLogger(__name__)

CHOICE = "BEGGAR_ADAPTER"
"""This environment variable holds an adapter's number, or a part of its name."""
PROGRAM = [sys.executable, "-P", str(Path(gpu.__file__).with_name("webgpu.py"))]
_SOFTWARE = "CPU"
_TASKS_AT_ONCE = {_SOFTWARE: 2, "IntegratedGPU": 64}
"""These fill such adapters. With more, their results would only come later."""
_INSTALL = "pip install 'beggar[webgpu]'"


class Driver:
    """The process that holds an adapter, and runs the shader on it."""

    name: str
    kind: str

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, it outlasts the signals that ask a hunt to save and stop.
        self._process: Any = subprocess.Popen(
            PROGRAM, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self._layout: Layout | None = None

    @property
    def is_closed(self) -> bool:
        return self._process.returncode is not None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # which closes the pipes, and waits for it
            pass

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of `kernels.gpu.webgpu.Device`. A device that fails is not used again."""
        try:
            pickle.dump((method, arguments), self._process.stdin, protocol=5)
            self._process.stdin.flush()
            failure, result = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            failure = "the device was lost"
        if failure:
            self.close()
            raise RuntimeError(failure)
        return result

    def open(self) -> None:
        """Take the adapter that the user chose, or else the fastest."""
        try:
            adapters = self.call("adapters")
        except RuntimeError:
            raise BeggarError(
                f"wgpu does not start: update the graphics driver, and {_INSTALL} --upgrade"
            ) from None
        nth = _chosen([name for name, _ in adapters], os.environ.get(CHOICE, "").strip())
        self.name, self.kind = adapters[nth]
        self.call("open", nth)
        log.info(f"Playing on {self.name}.")
        if self.kind == _SOFTWARE:
            log.info("That adapter is software, not a GPU: the cpu back end is faster.")

    def load(self, layout: Layout, batch: Batch) -> None:
        if layout != self._layout:
            with compiling.stopped():
                self.call("compile", shader(layout))
            self._layout = layout
        self._words = len(batch.tasks) * WORDS
        sizes = [8, *(4 * rows * self._words for rows in (layout.fields, 1, 1 + ROOM))]
        inputs = [pickle.PickleBuffer(array.data) for array in batch]
        self.call("load", inputs, sizes, self._words // WORKGROUP)

    def advance(self, start: int, until: int) -> tuple[set[int], float]:
        reached, seconds = self.call("advance", start, until)
        return reached, seconds

    def notes(self) -> Sequence[Packed]:
        """Fetch only the rows in use, which in a long hunt are few."""

        def first(rows: int) -> Packed:
            notes = np.frombuffer(self.call("notes", 4 * rows * self._words), np.uint32)
            return notes.reshape(rows, -1, WORDS)

        return list(first(1 + int(first(1).max())).swapaxes(0, 1))


def _chosen(names: list[str], choice: str) -> int:
    if not names:
        raise BeggarError(
            "found no WebGPU adapter: install the GPU's driver (on Linux its Vulkan driver, such "
            "as mesa-vulkan-drivers), or choose the cpu back end"
        )
    for nth, name in enumerate(names):
        # Taken for a part of a name, a lone digit would give some other GPU.
        if choice == str(nth) or (len(choice) != 1 and choice.lower() in name.lower()):
            return nth
    listed = "; ".join(f"{nth} for {name}" for nth, name in enumerate(names))
    raise BeggarError(f"no adapter matches {quoted(choice)}: set {CHOICE} to {listed}")


class WebGpu(Gpu):
    name = "webgpu"
    limits = LIMITS
    driver: ClassVar[Driver | None] = None
    """A process opens one, when it first needs it."""

    def device(self) -> Driver:
        if not WebGpu.driver or WebGpu.driver.is_closed:
            if not find_spec("wgpu"):
                raise BeggarError(f"the webgpu back end needs wgpu: {_INSTALL}")
            driver = Driver()
            try:
                driver.open()
            except BaseException:
                driver.close()
                raise
            WebGpu.driver = driver
        return WebGpu.driver

    @property
    def siftings_at_once(self) -> int:
        """A cluster's client has no adapter, and allows for large ones."""
        kind = self.driver.kind if self.driver else ""
        return _TASKS_AT_ONCE.get(kind, super().siftings_at_once)

    def check(self, quest: Quest) -> None:
        if not quest.is_search or quest.goal not in self.goals:
            self._refuse()
        # However many players `seat` is asked for, it sifts games for two.
        self.limits.check("the webgpu back end", quest.rules, 2, "choose the cpu back end")

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise BeggarError(
            "the webgpu back end runs only search longest, with the strategy sieve or seat: "
            "choose the cpu back end"
        )

    games_at_once = tally = select = _refuse


def idle_gpu() -> str | None:
    """Name a real GPU that this back end could use, if there is one. This takes about a second."""
    if not find_spec("wgpu"):
        return None
    with suppress(OSError, RuntimeError), closing(Driver()) as driver:
        return next((name for name, kind in driver.call("adapters") if kind != _SOFTWARE), None)
    return None
