"""Games on a GPU, as the CPU sees them: launching, and settling what the device gave up on.

This file works without numba-cuda, so a client needs none to send such work to a cluster.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from beggar.backends.base import Bar, Processor, Sifted
from beggar.errors import BeggarError, quoted
from beggar.game.rules import Rules
from beggar.kernels import batch
from beggar.kernels.arrays import Counts, Packed
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import Outcomes, lengths_of
from beggar.kernels.tally import MAX_LISTED_LOOPS, Counting, Tally, holdings_of
from beggar.kernels.vector import any_players, packed

if TYPE_CHECKING:
    from beggar.kernels.gpu.device import Device

LAUNCH = 2**24
"""The most games in one launch. Each takes 32 bytes on the device, or 100 as planes."""
_INSTALL = "pip install 'beggar[cuda]'"
_one_at_a_time = threading.Lock()


class Cuda(Processor):
    def check_game(self, rules: Rules, players: int) -> None:
        if limit := any_players.LIMITS.exceeded(rules, players):
            raise BeggarError(f"the cuda back end takes {limit}: choose the cpu back end")

    def check_search(self, goal: str, strategy: str, streamed: bool) -> None:
        if goal != "longest":
            raise BeggarError(
                f"the cuda back end cannot search for {goal} games: choose the cpu back end"
            )
        if not streamed:
            raise BeggarError(
                f"the cuda back end cannot run the strategy {strategy}: choose the default, or "
                "the cpu back end"
            )

    def check_machine(self) -> None:
        get_device()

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

    def sift(self, deals: Deals, first: int, games: int, bar: Bar) -> Sifted:
        with _played(deals, first, games) as device:
            tails, listed = device.select(
                bar.by, -bar.demerit, bar.early - first, min(bar.task_games, games), bar.floor
            )
        indices = listed.places + first
        lengths = lengths_of(_settled(deals, indices, listed.results), bar.by)
        late = listed.results == packed.GAVE_UP
        tails += bar.tails(listed.places[late], lengths[late], games)
        passed = bar.passes(indices, lengths)
        return Sifted(indices[passed], lengths[passed], tails)


@cache
def get_device() -> Device:
    """This process's GPU: the first that CUDA shows it."""
    if not find_spec("numba_cuda"):
        raise BeggarError(f"the cuda back end needs numba-cuda: {_INSTALL}")
    try:
        from beggar.kernels.gpu import device
    except (ImportError, AttributeError, OSError) as error:
        raise BeggarError(f"numba-cuda does not load ({quoted(error, 120)}): {_INSTALL}") from None
    with _explained():
        device.check_hardware()
    return device.Device()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BeggarError:
        raise
    except Exception as error:
        raise BeggarError(
            f"the GPU failed ({quoted(error, 200)}): check its driver and free memory, or "
            "choose the cpu back end"
        ) from error


@contextmanager
def _played(deals: Deals, first: int, games: int) -> Iterator[Device]:
    """The device, with the results of these games on it. Threads take turns."""
    get_device()  # which says what is missing, where the import below would only fail
    from beggar.kernels.gpu.dealing import prepare

    dealing = prepare(deals, first, games)
    with _one_at_a_time, _explained():
        device = get_device()
        device.play(deals, dealing, games)
        yield device


def _settled(deals: Deals, indices: Counts, results: Packed) -> Outcomes:
    outcomes = packed.to_outcomes(results)
    return batch.settle(
        outcomes, lambda late: deals.rows(indices[late]), deals.hand_sizes, deals.rules
    )
