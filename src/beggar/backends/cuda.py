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

from beggar.backends.base import Bar, Processor
from beggar.errors import BeggarError, quoted
from beggar.game.rules import Rules
from beggar.kernels import batch
from beggar.kernels.arrays import Counts
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import Outcomes, lengths_of
from beggar.kernels.tally import MAX_LISTED_LOOPS, Tally
from beggar.kernels.vector import packed, two_players

if TYPE_CHECKING:
    from beggar.kernels.gpu.device import Device, Listed

LAUNCH = 2**24
"""The most games in one launch. Each takes 20 bytes on the device."""
_INSTALL = "pip install 'beggar[cuda]'"
_one_at_a_time = threading.Lock()


class Cuda(Processor):
    def check_game(self, rules: Rules, players: int) -> None:
        if limit := two_players.LIMITS.exceeded(rules, players):
            raise BeggarError(f"the cuda back end takes {limit}: choose the cpu back end")

    def check_search(self, goal: str, strategy: str, streamed: bool) -> None:
        if goal != "longest":
            raise BeggarError(
                f"the cuda back end cannot search for {goal} games: choose the cpu back end"
            )
        if not streamed:
            raise BeggarError(
                f"the cuda back end cannot run the strategy {strategy}: choose random, backward "
                "or both-ways, or the cpu back end"
            )

    def check_machine(self) -> None:
        get_device()

    def games_at_once(self, deals: Deals) -> int:
        return LAUNCH

    def tally(self, deals: Deals, first: int, games: int) -> Tally:
        with _played(deals, first, games) as device:
            total, listed = device.tally(first), device.select("cards", least=2**32, early=0)
        if not len(listed.places):
            return total
        indices = listed.places + first
        rest = Tally.of(_settled(listed, deals), 0, deals.players)
        rest.loops = indices[rest.loops[:MAX_LISTED_LOOPS]].tolist()
        rest.shortest, rest.longest = (
            end and end._replace(game=int(indices[end.game]))
            for end in (rest.shortest, rest.longest)
        )
        total.add(rest)
        return total

    def sift(self, deals: Deals, first: int, games: int, bar: Bar) -> tuple[Counts, Counts]:
        with _played(deals, first, games) as device:
            listed = device.select(bar.by, -bar.demerit, bar.early - first)
        indices, lengths = listed.places + first, lengths_of(_settled(listed, deals), bar.by)
        passed = bar.passes(indices, lengths)
        return indices[passed], lengths[passed]


@cache
def get_device() -> Device:
    """This process's GPU: the first that CUDA shows it."""
    if not find_spec("numba_cuda"):
        raise BeggarError(f"the cuda back end needs numba-cuda: {_INSTALL}")
    try:
        from beggar.kernels.gpu import device
    except (ImportError, AttributeError, OSError) as error:
        raise BeggarError(f"numba-cuda does not load ({quoted(error, 120)}): {_INSTALL}") from None
    if not device.is_available():
        raise BeggarError(
            "found no NVIDIA GPU with a driver for CUDA 13: check nvidia-smi and "
            "CUDA_VISIBLE_DEVICES, or choose the cpu back end"
        )
    return device.Device()


@contextmanager
def _played(deals: Deals, first: int, games: int) -> Iterator[Device]:
    """The device, with the results of these games on it. Threads take turns."""
    with _one_at_a_time:
        device = get_device()
        try:
            device.play(deals, first, games)
            yield device
        except Exception as error:
            raise BeggarError(
                f"the GPU failed ({quoted(error, 200)}): check its driver and free memory, or "
                "choose the cpu back end"
            ) from error


def _settled(listed: Listed, deals: Deals) -> Outcomes:
    return batch.settle(
        packed.to_outcomes(listed.results),
        lambda games: packed.to_rows(listed.starts[:, games], deals.rules.deck.size),
        deals.hand_sizes,
        deals.rules,
    )
