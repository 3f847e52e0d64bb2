"""Games on a GPU, as the CPU sees them: launching, and settling what the device gave up on.

This file works without numba-cuda, so a client needs none to send such work to a cluster.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from beggar.backends.base import Selected, Selection
from beggar.backends.gpu import Gpu, turn
from beggar.errors import BeggarError, quoted
from beggar.kernels import batch
from beggar.kernels.arrays import Counts, Packed
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import Outcomes, lengths_of
from beggar.kernels.tally import MAX_LISTED_LOOPS, Counting, Tally, holdings_of
from beggar.kernels.vector import any_players, packed

if TYPE_CHECKING:
    from beggar.kernels.gpu.device import Device

LAUNCH = 2**24
"""One launch plays at most this many games. Each takes 32 bytes on the device, or 100 as planes."""
_INSTALL = "pip install 'beggar[cuda]'"


class Cuda(Gpu):
    name = "cuda"
    limits = any_players.LIMITS

    def device(self) -> Device:
        return get_device()

    def games_at_once(self, deals: Deals) -> int:
        return LAUNCH if deals.is_packed else LAUNCH // 4

    def tally(self, deals: Deals, counting: Counting, first: int, games: int) -> Tally:
        with _played(deals, first, games) as device:
            total, listed = device.tally(counting, first)
        if not len(listed.places):
            return total
        indices = listed.places + first
        outcomes = _settled(deals, indices, listed.results)
        rest = Tally.of(outcomes, 0, deals.players, counting.by)
        if counting.odds:
            rest.holdings = holdings_of(deals.rows(indices), deals.hand_sizes[0], outcomes.winner)
        rest.loops = indices[rest.loops[:MAX_LISTED_LOOPS]].tolist()
        rest.shortest, rest.longest = (
            end and end._replace(game=int(indices[end.game]))
            for end in (rest.shortest, rest.longest)
        )
        total.add(rest)
        return total

    def select(self, deals: Deals, first: int, games: int, selection: Selection) -> Selected:
        with _played(deals, first, games) as device:
            task_games = min(selection.task_games, games)
            overshoots, listed = device.select(
                selection.by, selection.threshold, task_games, selection.to_beat
            )
        indices = listed.places + first
        lengths = lengths_of(_settled(deals, indices, listed.results), selection.by)
        late = listed.results == packed.GAVE_UP
        overshoots += selection.overshoots(listed.places[late], lengths[late], games)
        passed = selection.passes(lengths)
        return Selected(indices[passed], lengths[passed], overshoots)


@cache
def get_device() -> Device:
    """Give this process's GPU, the first that CUDA shows it, to a thread that has the turn."""
    if not find_spec("numba_cuda"):
        raise BeggarError(f"the cuda back end needs numba-cuda: {_INSTALL}")
    try:
        from beggar.kernels.gpu import device
    except (ImportError, AttributeError, OSError) as error:
        raise BeggarError(f"numba-cuda does not load ({quoted(error, 120)}): {_INSTALL}") from None
    device.check_hardware()
    return device.Device()


@contextmanager
def _played(deals: Deals, first: int, games: int) -> Iterator[Device]:
    """Give the device, with the results of these games on it. Threads take turns."""
    with turn():
        get_device()  # which says what is missing, where the import below would only fail
    from beggar.kernels.gpu.dealing import prepare

    dealing = prepare(deals, first, games)
    with turn():
        device = get_device()
        device.play(deals, dealing, games)
        yield device


def _settled(deals: Deals, indices: Counts, results: Packed) -> Outcomes:
    outcomes = packed.to_outcomes(results)
    return batch.settle(
        outcomes, lambda late: deals.rows(indices[late]), deals.hand_sizes, deals.rules
    )
