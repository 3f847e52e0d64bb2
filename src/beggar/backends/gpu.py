"""What the GPU back ends share: taking turns, pacing the sieve, and checking it against the CPU."""

import random
import threading
import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

import numpy as np

from beggar.abandoning import check_abandoned
from beggar.backends.base import Processor
from beggar.errors import BeggarError, quoted
from beggar.game.goals import Goal
from beggar.kernels.arrays import Packed
from beggar.kernels.sieve import cpu
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import FINISHED, Batch, Sifting, surviving_deals

DISPATCH_SECONDS = 0.1
"""A screen waits while a dispatch runs, and Windows resets a GPU that takes two seconds."""
FIRST_BURSTS, MOST_BURSTS = 8, 2048
"""Mesa's software driver ends a shader after 65,535 turns of its loops, about 4,500 bursts."""
MOST_GROWTH = 8
"""A dispatch has at most this many times the bursts of the one before."""
CHECK_EVERY = 30.0
"""After this many seconds, the CPU plays another of the device's tasks."""
_POLL = 0.05

asked_at: ContextVar[float] = ContextVar("asked_at")
"""This thread's work was handed out at this `time.perf_counter`, which is its place in line."""
_waiting: list[tuple[float, int]] = []
_in_use = False
_line = threading.Condition()
_checked_at: dict[tuple[str, Layout, int], float] = {}


class Sifter(Protocol):
    """A device that plays the sieve a span of bursts at a time."""

    def load(self, layout: Layout, batch: Batch) -> None: ...

    def advance(self, start: int, until: int) -> tuple[set[int], float]:
        """Play these bursts. Give those at which words stopped, or `FINISHED`, and the seconds."""

    def notes(self) -> Sequence[Packed]:
        """Give each task's notes of its survivors."""


class Gpu(Processor):
    goals = (Goal.LONGEST,)

    @abstractmethod
    def device(self) -> Sifter:
        """Give this process's device, to a thread that has the `turn`."""

    @property
    def siftings_at_once(self) -> int:
        return 256

    def check_machine(self) -> None:
        _checked_at.clear()  # so that each hunt starts with a check
        with turn():
            self.device()

    def sift(self, layout: Layout, tasks: Sequence[Sifting]) -> Sequence[Packed]:
        batch = Batch.of(tasks)
        with turn():
            device = self.device()
            device.load(layout, batch)
            _play_out(device)
            notes = device.notes()
        # A fault may show only with some number of tasks, so each number is checked in its time.
        kind = self.name, layout, len(tasks)
        if time.monotonic() >= _checked_at.get(kind, -np.inf) + CHECK_EVERY:
            nth = random.randrange(len(tasks))
            _compare_with_cpu(layout, tasks[nth], notes[nth])
            _checked_at[kind] = time.monotonic()
        return notes


@contextmanager
def turn() -> Iterator[None]:
    """Have the device alone, and explain its errors. Results are used in order, so the earliest
    work that is waiting goes first."""
    global _in_use
    place = asked_at.get(time.perf_counter()), threading.get_ident()
    with _line:
        _waiting.append(place)
        try:
            while _in_use or place != min(_waiting):
                check_abandoned()
                _line.wait(_POLL)
        finally:
            _waiting.remove(place)
        _in_use = True
    try:
        check_abandoned()
        yield
    except BeggarError:
        raise
    except Exception as error:
        raise BeggarError(
            f"the GPU failed ({quoted(error, 200)}): check its driver and free memory, or "
            "choose the cpu back end"
        ) from error
    finally:
        with _line:
            _in_use = False
            _line.notify_all()


def _play_out(device: Sifter) -> None:
    """Play until every word has finished, sizing each dispatch by the time that the last took.

    Bursts get quicker as words finish, so the pace of one batch is no guide to the next.
    """
    played, bursts = 0, FIRST_BURSTS
    while True:
        check_abandoned()
        reached, took = device.advance(played, played + bursts)
        played += bursts
        if reached == {FINISHED}:
            return
        if reached - {played, FINISHED}:
            raise RuntimeError("its driver cut the work short")
        growth = DISPATCH_SECONDS / max(took, DISPATCH_SECONDS / MOST_GROWTH)
        bursts = min(max(round(bursts * growth), 1), MOST_BURSTS)


def _compare_with_cpu(layout: Layout, task: Sifting, notes: Packed) -> None:
    theirs, ours = (surviving_deals(task, each) for each in (notes, cpu.sift(layout, task)))
    if not np.array_equal(theirs, ours):
        raise BeggarError(
            "the GPU and the CPU played the same games and found different ones, so the GPU may "
            "be missing finds: update its driver, or choose the cpu back end"
        )
