"""Brute force: play the deals that `simulate` does, and keep the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from beggar.backends import processor_for
from beggar.backends.base import Selection
from beggar.kernels.arrays import Counts
from beggar.kernels.outcomes import lengths_of
from beggar.kernels.rules import LIMITS
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies.base import Harvest, Strategy, Task
from beggar.searching.strategies.picking import pick, shuffled_deals, sort_keys, unit_of_games

THRESHOLD = "bar"
"""Stored states keep the sort key of the threshold under this name."""
_RARITY = 1024
"""About one game in this many reaches the threshold. Those show how fast long games get rarer."""
_UNITS_IN_TASK = 16


@dataclass(frozen=True)
class Random(Strategy):
    """A subclass may make more of the games that pass, in `follow_up` and `games_must_beat`."""

    name = "random"
    version = 2
    limits = LIMITS
    backends = ("cpu", "cuda")

    def follow_up(
        self, quest: Quest, games: Counts, lengths: Counts, threshold: int, to_beat: int
    ) -> list[Candidate]:
        """Give the candidates that come of a task's selected games, known by their indices."""
        return pick(quest, lengths, lambda best: shuffled_deals(quest).rows(games[best]), to_beat)

    def games_must_beat(self, threshold: int, to_beat: int) -> int:
        """Give a `Selection.to_beat` that changes no candidate longer than `to_beat`."""
        return to_beat

    def starts(self, quest: Quest) -> tuple[int, str]:
        return quest.rules.deck.deals, "beggar enumerate plays each once"

    def unit(self, quest: Quest) -> int:
        return unit_of_games(quest.rules.deck, quest.players)

    def task_games(self, quest: Quest, task: int) -> int:
        return _UNITS_IN_TASK * self.unit(quest)

    def start(self, quest: Quest) -> State:
        """Set the threshold from a trial run, since lengths vary so much from deck to deck."""
        lengths = lengths_of(shuffled_deals(quest).play(0, self.unit(quest)), quest.by)
        trial = np.sort(sort_keys(quest, lengths))
        # A sample cannot show its far tail, which goes on as the part before it.
        known = min(_RARITY, max(len(trial) // 64, 1))
        key, before = (int(trial[min(len(trial) * n // known, len(trial) - 1)]) for n in (1, 8))
        if quest.goal.hunts_the_tail and before < 0:
            key += (key - before) * ((_RARITY // known).bit_length() - 1) // 3
        return {THRESHOLD: key}

    def tasks_at_once(self, quest: Quest) -> int:
        """Take as many as suit the processor, or fewer if the games that pass would fill memory."""
        games = processor_for(quest).games_at_once(shuffled_deals(quest))
        return max(min(games // self.task_games(quest, 0), _RARITY // 8), 1)

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        return self.work_through(quest, state, [Task(task, games)])[0]

    def work_through(
        self, quest: Quest, state: State, tasks: Sequence[Task], to_beat: int = -1
    ) -> list[Harvest]:
        size, threshold = self.task_games(quest, 0), quest.goal.sort_key(state[THRESHOLD])
        selection = Selection(quest.by, threshold, size, self.games_must_beat(threshold, to_beat))
        first, games = tasks[0].number * size, sum(task.games for task in tasks)
        selected = processor_for(quest).select(shuffled_deals(quest), first, games, selection)
        passed, lengths, overshoots = selected
        cuts = np.searchsorted(passed, first + size * np.arange(len(tasks) + 1)).tolist()
        return [
            Harvest(
                self.follow_up(quest, passed[start:end], lengths[start:end], threshold, to_beat),
                overshoot=(reached, excess) if quest.goal.hunts_the_tail else (0, 0),
            )
            for (start, end), (reached, excess) in zip(
                pairwise(cuts), overshoots.tolist(), strict=True
            )
        ]
