"""Numbered streams of equal deals. Any stretch of one can be played without those before it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from beggar.game import shuffle
from beggar.game.deal import Deal
from beggar.game.rules import Rules
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, Counts, Packed, to_deal, to_row
from beggar.kernels.batch import Kernel, fastest_kernel
from beggar.kernels.dealing import dealer
from beggar.kernels.jit import kernel
from beggar.kernels.outcomes import Outcomes
from beggar.kernels.vector import packed, planes


@dataclass(frozen=True)
class Deals(ABC):
    rules: Rules
    players: int

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return self.rules.deck.hand_sizes(self.players)

    @property
    def is_packed(self) -> bool:
        """Tell whether they are dealt straight to the two-player kernel."""
        return False

    @abstractmethod
    def rows(self, indices: Counts) -> Cards:
        """Give the deals with these indices."""

    def play(self, first: int, games: int) -> Outcomes:
        """Play the deals from index `first` on. A stream that can deal them packed does better."""
        return batch.play_rows(self.stretch(first, games), self.hand_sizes, self.rules)

    def stretch(self, first: int, games: int) -> Cards:
        """Give the deals from index `first` on."""
        return self.rows(np.arange(first, first + games))

    def deal(self, index: int) -> Deal:
        return to_deal(self.rows(np.array([index]))[0], self.hand_sizes)


@dataclass(frozen=True)
class Shuffled(Deals):
    """This stream has the deals of `shuffle.shuffled`."""

    seed: int

    @property
    def is_packed(self) -> bool:
        return fastest_kernel(self.rules, self.players) is Kernel.TWO_PLAYERS

    def rows(self, indices: Counts) -> Cards:
        rows = np.empty((len(indices), self.rules.deck.size), np.uint8)
        dealer.deal_rows(*dealer.keys_and_ranks(self.seed, self.rules.deck), indices, rows)
        return rows

    def starts(self, first: int, games: int) -> Packed:
        deck, starts = self.rules.deck, packed.new_starts(games)
        dealer.deal_packed(*dealer.keys_and_ranks(self.seed, deck), deck.size, first, starts)
        return starts

    def play(self, first: int, games: int) -> Outcomes:
        if self.is_packed:
            return batch.play_packed_deals(self.starts(first, games), self.rules)
        if fastest_kernel(self.rules, self.players) is Kernel.GENERAL:
            return super().play(first, games)
        deck, sizes = self.rules.deck, self.hand_sizes
        starts = np.empty((planes.FIELDS, games), np.uint32)
        layout = batch.hand_layout(sizes, self.rules)
        dealer.deal_planes(
            *dealer.keys_and_ranks(self.seed, deck), deck.size, layout, first, starts
        )
        outcomes = batch.play_planes(starts, deck.size, self.rules)
        return batch.settle(outcomes, lambda late: self.rows(first + late), sizes, self.rules)


@dataclass(frozen=True)
class Ordered(Deals):
    """This stream has the deals of `shuffle.ordered`."""

    def rows(self, indices: Counts) -> Cards:
        deck = self.rules.deck
        cards = "".join(shuffle.ordered(index, deck=deck).cards for index in indices.tolist())
        return to_row(cards).reshape(-1, deck.size)

    def stretch(self, first: int, games: int) -> Cards:
        rows = np.empty((games, self.rules.deck.size), np.uint8)
        rows[:1] = self.rows(np.array([first]))
        _follow_on(rows)
        return rows


@kernel
def _follow_on(rows: Cards) -> None:
    """Make each row after the first the next order of the one above."""
    last = rows.shape[1] - 1
    for game in range(1, len(rows)):
        pivot = last - 1
        while rows[game - 1, pivot] >= rows[game - 1, pivot + 1]:
            pivot -= 1
        for place in range(pivot):
            rows[game, place] = rows[game - 1, place]
        card, swapped = rows[game - 1, pivot], False
        for place in range(pivot + 1, last + 1):
            other = rows[game - 1, last + pivot + 1 - place]
            if not swapped and other > card:
                rows[game, pivot], other, swapped = other, card, True
            rows[game, place] = other
