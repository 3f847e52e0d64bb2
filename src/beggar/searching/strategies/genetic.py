"""Kingplayer's genetic algorithm: keep an elite, and mutate copies of the best of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from beggar.arguments import get_count, real_number
from beggar.errors import BeggarError, quoted
from beggar.kernels import randomness
from beggar.kernels.outcomes import ENDLESS
from beggar.kernels.rules import LIMITS
from beggar.quest import Quest
from beggar.runs import State
from beggar.searching.strategies.base import Harvest, Strategy, Task
from beggar.searching.strategies.picking import best_first, pick, play_for_lengths, shuffled_deals

MAX_POPULATION = 100_000
KINGPLAYER_SETTINGS = {"shortest": (500, 5, 50, 2.0), "longest": (2500, 100, 1000, 5.0)}


@dataclass(frozen=True)
class Genetic(Strategy):
    name = "genetic"
    version = 2
    limits = LIMITS
    round_tasks = 1

    population: int = 2500
    elite: int = 100
    """This many of the best pass on unchanged."""
    selection: int = 1000
    """This many of the best are parents."""
    mutation: float = 5.0
    """This is each card's chance of a swap, in percent."""

    @classmethod
    def for_goal(cls, goal: str, **options: Any) -> Self:
        """Use Kingplayer's settings, with elite and selection in proportion to the population."""
        usual, elite, selection, mutation = KINGPLAYER_SETTINGS[goal]
        population = get_count(options.get("population", usual), "population", MAX_POPULATION, 2)
        scaled = {
            "population": population,
            "elite": max(elite * population // usual, 1),
            "selection": max(selection * population // usual, 1),
            "mutation": mutation,
        }
        return cls(**scaled | options)  # type: ignore[arg-type]

    def __post_init__(self) -> None:
        population = get_count(self.population, "population", MAX_POPULATION, least=2)
        checked = {
            "population": population,
            "elite": get_count(self.elite, "elite", population - 1, least=0),
            "selection": get_count(self.selection, "selection", population),
            "mutation": real_number(str(self.mutation).strip().removesuffix("%")),
        }
        if not 0 <= checked["mutation"] <= 100:
            raise BeggarError(
                f"mutation is a percentage: give 0 to 100, not {quoted(self.mutation)}"
            )
        vars(self).update(checked)

    def task_games(self, quest: Quest, task: int) -> int:
        return self.population - self.elite if task else self.population

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        return self._generation(quest, state, task, games, to_beat=-1)

    def work_through(
        self, quest: Quest, state: State, tasks: Sequence[Task], to_beat: int = -1
    ) -> list[Harvest]:
        return [self._generation(quest, state, task, games, to_beat) for task, games in tasks]

    def _generation(
        self, quest: Quest, state: State, task: int, games: int, to_beat: int
    ) -> Harvest:
        if not task:
            rows = shuffled_deals(quest).rows(np.arange(games))
            lengths = play_for_lengths(quest, rows)
            candidates = pick(quest, lengths, rows.__getitem__)
        else:
            dice, parents = randomness.new_dice(quest.seed, task), state["rows"][: self.selection]
            children = randomness.mutated_copies(
                dice, parents, games, round(self.mutation * 10_000)
            )
            rows = np.concatenate((state["rows"][: self.elite], children))
            lengths = np.concatenate(
                (state["lengths"][: self.elite], play_for_lengths(quest, children))
            )
            # Many children are copies of their parents, which have been offered already.
            known = set(map(np.ndarray.tobytes, parents))
            worthy = np.flatnonzero((lengths > to_beat) | (lengths == ENDLESS))
            new = np.array([nth for nth in worthy if rows[nth].tobytes() not in known], np.int64)
            candidates = pick(quest, lengths[new], lambda games: rows[new[games]])
        order = best_first(quest, lengths)
        finished = lengths[lengths != ENDLESS]
        mean = float(finished.mean()) if len(finished) else None
        return Harvest(candidates, {"rows": rows[order], "lengths": lengths[order]}, mean)

    def learn(self, quest: Quest, state: State, lessons: Sequence[State]) -> State:
        return lessons[0]
