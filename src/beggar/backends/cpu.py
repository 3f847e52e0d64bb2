"""Games on the CPU, a chunk at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from beggar.backends.base import Processor, Selected, Selection
from beggar.kernels import batch
from beggar.kernels.arrays import Packed
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import Outcomes, lengths_of
from beggar.kernels.rules import LIMITS
from beggar.kernels.sieve import cpu as sieve
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import Sifting
from beggar.kernels.tally import Counting, Tally, holdings_of

_CHUNKS_AT_ONCE = 4


class Cpu(Processor):
    name = "cpu"
    limits = LIMITS

    def games_at_once(self, deals: Deals) -> int:
        return _CHUNKS_AT_ONCE * batch.chunk_size(deals.rules, deals.players)

    def tally(self, deals: Deals, counting: Counting, first: int, games: int) -> Tally:
        tally = Tally.empty(deals.players)
        for start, outcomes in _chunks(deals, first, games):
            part = Tally.of(outcomes, start, deals.players, counting.by)
            if counting.odds:
                rows = deals.stretch(start, len(outcomes.winner))
                part.holdings = holdings_of(rows, deals.hand_sizes[0], outcomes.winner)
            tally.add(part)
        return tally

    def select(self, deals: Deals, first: int, games: int, selection: Selection) -> Selected:
        chunks = _chunks(deals, first, games)
        lengths = np.concatenate([lengths_of(outcomes, selection.by) for _, outcomes in chunks])
        passed = selection.passes(lengths)
        overshoots = selection.overshoots(np.arange(games), lengths, games)
        return Selected(first + np.flatnonzero(passed), lengths[passed], overshoots)

    def sift(self, layout: Layout, tasks: Sequence[Sifting]) -> Sequence[Packed]:
        return [sieve.sift(layout, task) for task in tasks]


def _chunks(deals: Deals, first: int, games: int) -> Iterator[tuple[int, Outcomes]]:
    size = batch.chunk_size(deals.rules, deals.players)
    for start in range(first, first + games, size):
        yield start, deals.play(start, min(size, first + games - start))
