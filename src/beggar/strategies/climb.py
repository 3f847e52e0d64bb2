"""Hill climbing from many deals at once. It suits short games, which a small change keeps short."""

from dataclasses import dataclass

import numpy as np

from beggar.kernels import randomness
from beggar.kernels.rules import LIMITS
from beggar.quest import Quest
from beggar.strategies.base import Harvest, State, Strategy
from beggar.strategies.picking import pick, play_for_lengths, shuffled_deals, sort_keys

_CLIMBERS, _STEPS = 128, 512


@dataclass(frozen=True)
class Climb(Strategy):
    name = "climb"
    goals = ("shortest",)
    limits = LIMITS

    def task_games(self, quest: Quest, task: int) -> int:
        return _CLIMBERS * _STEPS

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        indices = task * _CLIMBERS + np.arange(min(games, _CLIMBERS))
        rows = shuffled_deals(quest).rows(indices)
        lengths = play_for_lengths(quest, rows)
        dice = randomness.new_dice(quest.seed, task)
        for played in range(_CLIMBERS, games, _CLIMBERS):
            tried = rows[: games - played].copy()
            randomness.nudge(dice, tried)
            new = play_for_lengths(quest, tried)
            # Level steps count too: they carry a climber across plateaus.
            moved = np.flatnonzero(sort_keys(quest, new) <= sort_keys(quest, lengths[: len(new)]))
            rows[moved], lengths[moved] = tried[moved], new[moved]
        return Harvest(pick(quest, lengths, rows.__getitem__))
