"""Brute force: the same uniformly random deals that `simulate` plays."""

from dataclasses import dataclass

from beggar.kernels.arrays import Counts
from beggar.kernels.dealing.streams import Deals
from beggar.quest import Quest
from beggar.strategies.base import Candidate
from beggar.strategies.picking import pick, shuffled_deals
from beggar.strategies.streaming import StreamSearch


@dataclass(frozen=True)
class Random(StreamSearch):
    name = "random"

    def deals(self, quest: Quest) -> Deals:
        return shuffled_deals(quest)

    def games_must_beat(self, quest: Quest, to_beat: int) -> int:
        return to_beat

    def follow_up(self, quest: Quest, games: Counts, lengths: Counts) -> list[Candidate]:
        return pick(quest, lengths, lambda best: self.deals(quest).rows(games[best]))
