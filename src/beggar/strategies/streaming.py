"""Strategies that play a stream of deals and look closer at the few that pass a bar."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from beggar.backends.base import Bar
from beggar.kernels.arrays import Counts
from beggar.kernels.dealing.streams import Deals
from beggar.kernels.outcomes import lengths_of
from beggar.strategies.base import Candidate, Harvest, Quest, Share, State, Strategy, processor_of
from beggar.strategies.picking import demerits
from beggar.strategies.task_sizes import unit_of_games

_UNITS_IN_TASK = 16
_EARLY_GAMES = 1024
"""The first games of a search all pass, so that even the smallest budget finds something."""


@dataclass(frozen=True)
class StreamSearch(Strategy):
    @property
    def rarity(self) -> int:
        """About one game in this many passes the bar."""
        return 1024

    @abstractmethod
    def deals(self, quest: Quest) -> Deals:
        """The stream to play."""

    @abstractmethod
    def follow_up(self, quest: Quest, games: Counts, lengths: Counts) -> list[Candidate]:
        """The candidates that come of one task's games that passed, given by their indices."""

    def floor_of_games(self, quest: Quest, floor: int) -> int:
        """A `Bar.floor` that changes no candidate longer than `floor`."""
        return -1

    def unit(self, quest: Quest) -> int:
        deals = self.deals(quest)
        return unit_of_games(deals.rules.deck, deals.players)

    def task_games(self, quest: Quest, task: int) -> int:
        return _UNITS_IN_TASK * self.unit(quest)

    def check_backend(self, quest: Quest) -> None:
        processor, deals = processor_of(quest), self.deals(quest)
        processor.check_search(quest.goal, self.name, streamed=True)
        processor.check_game(deals.rules, deals.players)

    def _first_lengths(self, quest: Quest, games: int) -> Counts:
        return lengths_of(self.deals(quest).play(0, games), quest.by)

    def start(self, quest: Quest) -> State:
        """Set the bar from a trial run, since lengths vary so much from deck to deck."""
        trial = np.sort(demerits(quest, self._first_lengths(quest, self.unit(quest))))
        # A sample cannot show its far tail, which goes on as the part before it.
        known = min(self.rarity, max(len(trial) // 64, 1))
        bar, before = (int(trial[min(len(trial) * n // known, len(trial) - 1)]) for n in (1, 8))
        if quest.goal == "longest" and before < 0:
            bar += (bar - before) * ((self.rarity // known).bit_length() - 1) // 3
        return {"bar": bar}

    def tasks_at_once(self, quest: Quest) -> int:
        """As many as suit the processor, or fewer if the games that pass would fill memory."""
        games = processor_of(quest).games_at_once(self.deals(quest))
        return max(min(games // self.task_games(quest, 0), self.rarity // 8), 1)

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        return self.work_through(quest, state, [Share(task, games)])[0]

    def work_through(
        self, quest: Quest, state: State, shares: Sequence[Share], floor: int = -1
    ) -> list[Harvest]:
        size, floor = self.task_games(quest, 0), self.floor_of_games(quest, floor)
        bar = Bar(quest.goal, quest.by, state["bar"], _EARLY_GAMES, size, floor)
        first, games = shares[0].task * size, sum(share.games for share in shares)
        passed, lengths, tails = processor_of(quest).sift(self.deals(quest), first, games, bar)
        cuts = np.searchsorted(passed, first + size * np.arange(len(shares) + 1)).tolist()
        return [
            self._harvest(quest, share, passed[start:end], lengths[start:end], *tail)
            for share, (start, end), tail in zip(
                shares, pairwise(cuts), tails.tolist(), strict=True
            )
        ]

    def _harvest(
        self, quest: Quest, share: Share, passed: Counts, lengths: Counts, reached: int, excess: int
    ) -> Harvest:
        if not share.task and not reached:
            # The search was too short for the bar, so its best game may be any of them.
            passed, lengths = np.arange(share.games), self._first_lengths(quest, share.games)
        candidates = self.follow_up(quest, passed, lengths) if len(passed) else []
        return Harvest(candidates, tail=(reached, excess) if quest.goal == "longest" else (0, 0))
