"""The CUDA kernels, and the only file that imports numba-cuda.

A launch is a pipeline whose data stays on the device: one kernel deals, one plays, and two reduce
the results to a tally or a short list. Dealing and reducing are passes of their own because there
every thread of a warp does the same thing, while games end at different times.
"""

import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numba import cuda
from numba.cuda.core import config

from beggar.game.rules import Deck
from beggar.kernels import clock
from beggar.kernels.arrays import Counts, Packed, signed
from beggar.kernels.dealing import dealer, paired, streams
from beggar.kernels.dealing.dealer import GAMMA
from beggar.kernels.dealing.paired import POOL
from beggar.kernels.gpu import thread
from beggar.kernels.rules import kernel_rules
from beggar.kernels.tally import Extreme, Tally
from beggar.kernels.vector import packed
from beggar.kernels.vector.burst import NEW_GAME, VectorKernel
from beggar.kernels.vector.packed import GAVE_UP, PLAYING, Hand, result_fields
from beggar.kernels.vector.two_players import TwoPlayers

SIMULATED = bool(config.ENABLE_CUDASIM)
THREADS = 2 if SIMULATED else 256
"""In a block. The simulator starts a Python thread for each."""
RESIDENT_BLOCKS = 4
"""On each multiprocessor. The grid is just this large, so all its threads run from the start."""
SIGNATURES: dict[Callable[..., None], str] = {}
"""Every kernel, with the types of its arguments."""

_NEAR = 64 if SIMULATED else 2048
"""Lengths below this, which is nearly all, are first counted in a block's shared memory."""
_FIRST_ROOM = 2 if SIMULATED else 2**18
_LISTED_FIELDS = 2 + packed.FIELDS
_CARDS, _LOW = packed.MAX_RESULT_CARDS, 2**32 - 1
_0, _1, _2, _8, _BYTE = map(np.uint64, (0, 1, 2, 8, 255))
_STARTS = "uint32[:, ::1]"

is_available = cuda.is_available
_inlined: Any = cuda.jit(device=True, inline="always")

if SIMULATED:
    warnings.filterwarnings("ignore", "overflow encountered", RuntimeWarning, r"beggar\.kernels")
    _make_burst = thread.computed_burst

    def _any_in_warp(flag: bool) -> Any:
        return flag
else:
    from numba.cuda.extending import intrinsic

    warnings.filterwarnings("ignore", "(?s).*Grid size")  # it is small only on a small GPU

    _make_burst = partial(thread.emitted_burst, intrinsic=intrinsic)

    @_inlined  # type: ignore[untyped-decorator]
    def _any_in_warp(flag: bool) -> Any:
        return cuda.any_sync(_LOW, flag)


def _kernel(*arguments: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Every kernel's last argument is the number of games."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        SIGNATURES[function] = f"void({', '.join(arguments)}, int64)"
        return function

    return register


@_inlined  # type: ignore[untyped-decorator]
def _put_deal(starts: Any, game: int, mask: Any, ranks: Any, size: int, penalties: int) -> None:
    half = (size + 1) // 2
    other = signed(cuda.popc(mask >> np.uint64(half)))
    both = Hand(signed(mask), signed(ranks), size, penalties)
    packed.write(starts, game, both, half, penalties - other)


@_kernel("uint64[::1]", "uint8[::1]", "int64", "int64", _STARTS)
def _deal_shuffled(
    keys: Any, penalties: Any, size: int, first: int, starts: Any, games: int
) -> None:
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        mask, ranks, offset = _0, _0, np.uint64(first + game) * GAMMA
        for nth in range(len(keys)):
            last, rank = np.uint64(size - len(keys) + nth), np.uint64(penalties[nth])
            word = dealer.mix(keys[nth] + offset)
            mask, ranks = dealer.add_penalty_card(mask, ranks, word, last, np.uint64(nth), rank)
        _put_deal(starts, game, mask, ranks, size, len(keys))


@_kernel("uint64[:, ::1]", "uint64", "uint64", "int64", _STARTS)
def _deal_ordered(
    divisors: Any, deck: Any, deals: Any, first: int, starts: Any, games: int
) -> None:
    """`shuffle.ordered`, with the deck's counts as bytes. 1e15 deals times 36 fit in 64 bits."""
    size = len(divisors)
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        index, counts, orders = np.uint64(first + game), deck, deals
        mask, ranks, penalties = _0, _0, _0
        for place in range(size):
            twos, inverse, rank = divisors[place, 0], divisors[place, 1], _0
            starting_so = (orders * (counts & _BYTE) >> twos) * inverse
            while index >= starting_so:
                index -= starting_so
                rank += _1
                starting_so = (orders * (counts >> rank * _8 & _BYTE) >> twos) * inverse
            counts -= _1 << rank * _8
            orders = starting_so
            if rank:
                mask |= _1 << np.uint64(place)
                ranks |= rank - _1 << penalties * _2
                penalties += _1
        _put_deal(starts, game, mask, ranks, size, np.int64(penalties))


@_kernel("uint32[:, :, :, ::1]", "int64", _STARTS)
def _deal_paired(hands: Any, first: int, starts: Any, games: int) -> None:
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        index = first + game
        pool, leader, other = index // (POOL * POOL), index // POOL % POOL, index % POOL
        for field in range(packed.FIELDS):
            starts[field, game] = hands[pool, 0, field, leader] | hands[pool, 1, field, other]


@_inlined  # type: ignore[untyped-decorator]
def _next_game(taken: Any) -> Any:
    """Blocks own stripes of the games, so that no counter is shared by the whole device."""
    ticket = np.int64(cuda.atomic.add(taken, 0, 1))
    return (ticket // THREADS * cuda.gridDim.x + cuda.blockIdx.x) * THREADS + ticket % THREADS


@cache
def make_play(kernel: VectorKernel) -> Callable[..., None]:
    burst, no_game = _make_burst(kernel), (np.uint32(NEW_GAME),) * kernel.state_words

    @_kernel(_STARTS, "uint32[::1]")
    def play(starts: Any, results: Any, games: int) -> None:
        """Each thread takes a new deal when its game ends, so a long game holds up no other."""
        taken = cuda.shared.array(1, np.int32)
        if cuda.threadIdx.x == 0:
            taken[0] = 0
        cuda.syncthreads()
        state, game = no_game, _next_game(taken)
        at = min(game, games - 1)
        start = (starts[0, at], starts[1, at], starts[2, at], starts[3, at])
        # The vote brings a warp together for every burst. A thread with no game left plays along.
        while _any_in_warp(game < games):
            state = burst(state, start)
            if state[-1] != PLAYING and game < games:
                results[game] = state[-1]
                game = _next_game(taken)
                at = min(game, games - 1)
                start = (starts[0, at], starts[1, at], starts[2, at], starts[3, at])

    return play


@_kernel("uint32[::1]", "int32[::1]", "int64[::1]")
def _tally(results: Any, histogram: Any, totals: Any, games: int) -> None:
    """`totals` are the second player's wins, the tricks, and keys for shortest and longest.

    A key is a length, turned so that more is better, above an index turned likewise.
    """
    near = cuda.shared.array(_NEAR, np.int32)
    block = cuda.shared.array(4, np.int64)
    for cards in range(cuda.threadIdx.x, _NEAR, THREADS):
        near[cards] = 0
    for total in range(cuda.threadIdx.x, 4, THREADS):
        block[total] = 0
    cuda.syncthreads()

    wins = tricks = shortest = longest = 0
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result: Any = np.int64(results[game])
        if result != GAVE_UP:
            cards, its_tricks, winner = result_fields(result)
            if cards < _NEAR:
                cuda.atomic.add(near, cards, 1)
            else:
                cuda.atomic.add(histogram, cards, 1)
            wins += winner - 1
            tricks += its_tricks
            shortest = max(shortest, _CARDS - cards << 32 | _LOW - game)
            longest = max(longest, cards << 32 | _LOW - game)
    cuda.atomic.add(block, 0, wins)
    cuda.atomic.add(block, 1, tricks)
    cuda.atomic.max(block, 2, shortest)
    cuda.atomic.max(block, 3, longest)
    cuda.syncthreads()

    for cards in range(cuda.threadIdx.x, _NEAR, THREADS):
        if near[cards]:
            cuda.atomic.add(histogram, cards, near[cards])
    if cuda.threadIdx.x == 0:
        for total in range(2):
            cuda.atomic.add(totals, total, block[total])
            cuda.atomic.max(totals, total + 2, block[total + 2])


@_kernel(_STARTS, "uint32[::1]", "boolean", "int64", "int64", _STARTS, "int32[::1]")
def _select(
    starts: Any,
    results: Any,
    by_tricks: bool,
    least: int,
    early: int,
    listed: Any,
    count: Any,
    games: int,
) -> None:
    """Counts every game that passes, and lists those for which there is room."""
    for game in range(cuda.grid(1), games, cuda.gridsize(1)):
        result = np.int64(results[game])
        cards, tricks, _ = result_fields(result)
        if (tricks if by_tricks else cards) >= least or result == GAVE_UP or game < early:
            row = cuda.atomic.add(count, 0, 1)
            if row < listed.shape[0]:
                listed[row, 0] = game
                listed[row, 1] = result
                for word in range(packed.FIELDS):
                    listed[row, 2 + word] = starts[word, game]


class Listed(NamedTuple):
    """Some games of a launch, in order."""

    places: Counts
    results: Packed
    starts: Packed


class Device:
    """A GPU and its buffers: deal, play, then read the results. One thread may use it at a time."""

    def __init__(self) -> None:
        self._compiled: dict[Callable[..., None], Any] = {}
        self._buffers: dict[str, Any] = {}
        self._games = 0

    def _launch(self, kernel: Callable[..., None], *arguments: Any) -> None:
        device = cuda.current_context().device  # which also binds the context to this thread
        if kernel not in self._compiled:
            bounds = {} if SIMULATED else {"launch_bounds": (THREADS, RESIDENT_BLOCKS)}
            with clock.stopped():
                self._compiled[kernel] = cuda.jit(SIGNATURES[kernel], **bounds)(kernel)
        blocks = 2 if SIMULATED else RESIDENT_BLOCKS * device.MULTIPROCESSOR_COUNT
        self._compiled[kernel][blocks, THREADS](*arguments, self._games)

    def _buffer(self, name: str, shape: tuple[int, ...], kind: Any = np.uint32) -> Any:
        """Kept between launches, since allocating and freeing make the device wait."""
        held = self._buffers.get(name)
        if held is None or any(have < need for have, need in zip(held.shape, shape, strict=True)):
            held = self._buffers[name] = cuda.device_array(shape, kind)
        return held

    def _upload(self, name: str, array: Any) -> Any:
        held = self._buffer(f"{name}{array.shape}", array.shape, array.dtype)
        held.copy_to_device(array)
        return held

    def _deal(self, kernel: Callable[..., None], games: int, *arguments: Any) -> None:
        self._games = games
        self._launch(kernel, *arguments, self._buffer("starts", (packed.FIELDS, games)))

    def _deal_ordered(self, deck: Deck, first: int, games: int) -> None:
        # A GPU has no divider. These divisions are exact, so a shift and a product do instead.
        twos = {left: (left & -left).bit_length() - 1 for left in range(deck.size, 0, -1)}
        divisors = np.array([(n, pow(left >> n, -1, 2**64)) for left, n in twos.items()], np.uint64)
        counts, deals = map(np.uint64, (int.from_bytes(bytes(deck.counts), "little"), deck.deals))
        self._deal(_deal_ordered, games, self._upload("divisors", divisors), counts, deals, first)

    def play(self, deals: streams.Deals, first: int, games: int) -> None:
        rules = deals.rules
        if isinstance(deals, streams.Shuffled):
            keys, penalties = dealer.keys_and_ranks(deals.seed, rules.deck)
            tables = self._upload("keys", keys), self._upload("penalties", penalties)
            self._deal(_deal_shuffled, games, *tables, rules.deck.size, first)
        elif isinstance(deals, streams.Paired):
            size = paired.DEALS_IN_POOL
            pools = range(first // size, (first + games - 1) // size + 1)
            hands = np.stack([paired.hand_pools(deals.seed, pool, rules) for pool in pools])
            self._deal(_deal_paired, games, self._upload("hands", hands), first % size)
        else:
            self._deal_ordered(rules.deck, first, games)
        results = self._buffer("results", (self._games,))
        self._launch(make_play(TwoPlayers(kernel_rules(rules))), self._buffers["starts"], results)

    def tally(self, first: int) -> Tally:
        """Of the games that the device finished, counting the launch's from index `first`."""
        histogram = self._upload("histogram", np.zeros(_CARDS + 1, np.int32))
        totals = self._upload("totals", np.zeros(4, np.int64))
        self._launch(_tally, self._buffers["results"], histogram, totals)
        wins, tricks, shortest, longest = totals.copy_to_host().tolist()
        if not longest:
            return Tally.empty(2)
        counts = histogram[: (longest >> 32) + 1].copy_to_host().astype(np.int64)
        return Tally(
            wins=np.array([0, counts.sum() - wins, wins], np.int64),
            histogram=counts,
            tricks=tricks,
            shortest=Extreme(_CARDS - (shortest >> 32), first + _LOW - (shortest & _LOW)),
            longest=Extreme(longest >> 32, first + _LOW - (longest & _LOW)),
        )

    def select(self, by: str, least: int, early: int) -> Listed:
        """The games that reach `least`, were given up on, or are among the first `early`."""
        test = (by == "tricks", least, early)
        played, rows = (self._buffers["starts"], self._buffers["results"]), _FIRST_ROOM
        while True:
            listed = self._buffer("listed", (rows, _LISTED_FIELDS))
            count = self._upload("count", np.zeros(1, np.int32))
            self._launch(_select, *played, *test, listed, count)
            rows = int(count.copy_to_host()[0])
            if rows <= listed.shape[0]:
                break
        table = listed[: max(rows, 1)].copy_to_host()[:rows]
        places, results, *starts = table[np.argsort(table[:, 0])].T
        return Listed(places.astype(np.int64), results.copy(), np.array(starts))
