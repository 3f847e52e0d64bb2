"""A GPU and its buffers.

A launch is a pipeline whose data stays on the device: it deals, plays, and reduces the results.
Dealing and reducing are passes of their own because there every thread of a warp does the same
thing, while games end at different times.
"""

import os
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import cuda
from numba.cuda.cudadrv import nvvm

from beggar.errors import BeggarError
from beggar.kernels import compiling
from beggar.kernels.arrays import Counts, Packed
from beggar.kernels.batch import hands_over
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.gpu import compiler, playing, reducing
from beggar.kernels.gpu.dealing import Dealing
from beggar.kernels.gpu.reducing import LAST_PLACE, LONGEST, OTHER_TOTAL, SHORTEST, DeviceSelection
from beggar.kernels.rules import kernel_rules
from beggar.kernels.sieve.hands import WORDS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import ROOM, Batch
from beggar.kernels.tally import Counting, Extreme, Tally, new_holdings
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.any_players import AnyPlayers
from beggar.kernels.vector.burst import VectorKernel
from beggar.kernels.vector.packed import MAX_RESULT_CARDS
from beggar.kernels.vector.two_players import TwoPlayers

OLDEST_DEVICE = (7, 5)


def check_hardware() -> None:
    if not compiler.SIMULATED and not nvvm.is_available():
        raise BeggarError("numba-cuda lacks its compiler, NVVM: pip install 'beggar[cuda]'")
    if not cuda.is_available():
        raise BeggarError(
            "found no NVIDIA GPU with a driver: check nvidia-smi and CUDA_VISIBLE_DEVICES, or "
            "choose the cpu back end"
        )
    if compiler.SIMULATED:
        return
    driver, (needed, _) = cuda.cudadrv.driver.get_version(), cuda.runtime.get_version()
    if driver < (needed, 0):
        raise BeggarError(
            f"the NVIDIA driver supports CUDA {driver[0]}.{driver[1]}, and the cuda back end needs "
            f"{needed}: update the driver, or choose the cpu back end"
        )
    device = cuda.get_current_device()
    if tuple(device.compute_capability) < OLDEST_DEVICE:
        has, needs = (".".join(map(str, cc)) for cc in (device.compute_capability, OLDEST_DEVICE))
        raise BeggarError(
            f"the GPU {os.fsdecode(device.name)} has compute capability {has}, and the cuda back "
            f"end needs {needs}: choose another with CUDA_VISIBLE_DEVICES, or the cpu back end"
        )


class Listed(NamedTuple):
    """These are some games of a launch, in order."""

    places: Counts
    results: Packed


class Device:
    """A device plays a launch, whose results are then read one way, by one thread at a time."""

    def __init__(self) -> None:
        self._launchers: dict[Callable[..., None], Any] = {}
        self._buffers: dict[str, Any] = {}

    def _launch(
        self, kernel: Callable[..., None], *arguments: Any, resident: int = compiler.RESIDENT_BLOCKS
    ) -> None:
        """Launch a kernel, adding the number of games, which is every kernel's last argument."""
        if kernel not in self._launchers:
            with compiling.stopped():
                self._launchers[kernel] = compiler.compile_for(
                    kernel, resident, *arguments, self._games
                )
        self._launchers[kernel](*arguments, self._games)

    def _buffer(self, name: str, *fields: int, kind: Any = np.uint32) -> Any:
        """Give a buffer with room for each game. It is kept, since allocating and freeing stall."""
        held = self._buffers.get(name)
        if held is None or held.shape[len(fields)] < self._games:
            held = self._buffers[name] = cuda.device_array((*fields, self._games), kind)
        return held

    def _array(self, name: str, shape: tuple[int, ...], kind: Any) -> Any:
        name = f"{name} {shape} {kind}"
        if name not in self._buffers:
            self._buffers[name] = cuda.device_array(shape, kind)
        return self._buffers[name]

    def _upload(self, name: str, array: Any) -> Any:
        copy = self._array(name, array.shape, array.dtype)
        copy.copy_to_device(array)
        return copy

    def play(self, deals: Deals, dealing: Dealing, games: int) -> None:
        cuda.current_context()  # which binds it to this thread
        self._deals, self._games, self._passes = deals, games, 0
        self._counters = self._upload("counters", np.zeros(playing.COUNTERS, np.int64))
        arguments = (
            self._upload(f"dealing {nth}", value) if isinstance(value, np.ndarray) else value
            for nth, value in enumerate(dealing.arguments)
        )
        rules, cards = kernel_rules(deals.rules), deals.rules.deck.size
        pairs = self._buffer("pairs", packed.FIELDS)
        if deals.is_packed:
            self._launch(dealing.kernel, *arguments, pairs)
            self._results = self._play(TwoPlayers(rules), pairs)[0]
            return
        starts = self._buffer("planes", planes.FIELDS)
        self._launch(dealing.kernel, *arguments, starts)
        stops = self._play(AnyPlayers(rules), starts)
        self._results = stops[planes.RESULT]
        if hands_over(deals.rules):
            self._launch(playing.hand_over, stops, cards, pairs)
            self._results = self._play(TwoPlayers(rules), pairs)[0]
            self._launch(playing.join_results, stops, cards, self._results)

    def _play(self, kernel: VectorKernel, starts: Any) -> Any:
        results = self._buffer(type(kernel).__name__, kernel.result_words)
        self._launch(playing.player(kernel), starts, results, self._counters)
        self._passes += 1
        return results

    def _listed(self) -> Listed:
        """Check that each pass was complete, and give the games that the reducing pass listed."""
        counters = self._counters.copy_to_host()
        passed, due = counters[playing.PASSED], (self._passes + 1) * self._games
        if passed != due:
            raise RuntimeError(f"its passes counted {passed:,} games of {due:,}")
        count, listed = int(counters[playing.LISTED]), self._buffer("listed", kind=np.int64)
        entries = np.sort(listed[:count].copy_to_host() if count else np.empty(0, np.int64))
        return Listed(entries >> 32, entries.astype(np.uint32))

    def tally(self, counting: Counting, first: int) -> tuple[Tally, Listed]:
        """Tally the finished games, counting them from index `first`, and list the rest."""
        histogram = self._upload("histogram", np.zeros(MAX_RESULT_CARDS + 1, np.int32))
        sums = self._upload("totals", np.zeros(reducing.TOTALS, np.int64))
        listed = self._buffer("listed", kind=np.int64)
        outputs = histogram, sums, listed, self._counters
        self._launch(reducing.tally, self._results, counting.by == "tricks", *outputs)
        totals, tally = sums.copy_to_host().tolist(), Tally.empty(self._deals.players)
        if totals[LONGEST]:
            (turned, shortest), (most, longest) = (
                divmod(totals[end], LAST_PLACE + 1) for end in (SHORTEST, LONGEST)
            )
            tally.shortest = Extreme(MAX_RESULT_CARDS - turned, first + LAST_PLACE - shortest)
            tally.longest = Extreme(most, first + LAST_PLACE - longest)
            tally.histogram = histogram[: most + 1].copy_to_host().astype(np.int64)
            tally.other_total, *tally.wins[1:] = totals[OTHER_TOTAL:][: len(tally.wins)]
        if counting.odds:
            tally.holdings = self._holdings()
        return tally, self._listed()

    def _holdings(self) -> Counts:
        is_packed, hand = self._deals.is_packed, self._deals.hand_sizes[0]
        starts = self._buffers["pairs" if is_packed else "planes"]
        table = self._upload("holdings", new_holdings(hand))
        self._launch(reducing.count_holdings, starts, is_packed, hand, self._results, table)
        holdings: Counts = table.copy_to_host()
        return holdings

    def select(
        self, by: str, threshold: int, task_games: int, to_beat: int
    ) -> tuple[Counts, Listed]:
        """Give each task's overshoot of finished games, and the games for the CPU to look at."""
        selection = DeviceSelection(by == "tricks", threshold, task_games, to_beat)
        overshoots = self._upload(
            "overshoots", np.zeros((-(-self._games // task_games), 2), np.int64)
        )
        outputs = overshoots, self._buffer("listed", kind=np.int64), self._counters
        self._launch(reducing.shortlist, self._results, selection, *outputs)
        return overshoots.copy_to_host(), self._listed()

    def load(self, layout: Layout, batch: Batch) -> None:
        """Begin tasks of the sieve, a word on each thread."""
        cuda.current_context()
        tasks, self._sifter = len(batch.tasks), playing.sifter(layout)
        self._games = words = tasks * WORDS
        self._inputs = (
            self._upload("leaders", batch.leaders),
            self._upload("others", batch.others),
            self._upload("tasks", batch.tasks.astype(np.int64)),
        )
        self._kept = self._array("kept", (words * layout.fields,), np.uint32)
        self._progress = self._upload("progress", np.zeros(words, np.uint32))
        self._survivors = self._array("survivors", (tasks, 1 + ROOM, WORDS), np.uint32)

    def advance(self, start: int, until: int) -> tuple[set[int], float]:
        began = time.perf_counter()
        arguments = *self._inputs, start, until, self._kept, self._progress, self._survivors
        self._launch(self._sifter, *arguments, resident=playing.RESIDENT_BLOCKS)
        return set(np.unique(self._progress.copy_to_host()).tolist()), time.perf_counter() - began

    def notes(self) -> Sequence[Packed]:
        notes: Sequence[Packed] = self._survivors.copy_to_host()
        return notes
