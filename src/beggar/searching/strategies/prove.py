"""The exact search, shared among tasks. docs/proof.md says why it is sound.

It asks for a game of `at_least` cards, and raises that bound when every branch has failed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from beggar.kernels.rules import kernel_rules
from beggar.kernels.shortest.bounds import ALL_BOUNDS
from beggar.kernels.shortest.exact import EXHAUSTED, explore
from beggar.kernels.shortest.playing import NO, YES
from beggar.kernels.shortest.table import Aim, new_path, new_table, some_deal
from beggar.quest import Quest
from beggar.runs import State
from beggar.searching.strategies.anneal import Anneal, offered, possible_winners
from beggar.searching.strategies.base import Harvest

EXACT_TASKS = 28
"""This many tasks of a round share the branches. The rest anneal, as does one that runs out."""

Branch = tuple[int, str]
"""A branch is a winner and some first answers, as digits. It stands for all games that begin so."""


def _roots(quest: Quest, limit: int) -> list[Branch]:
    return [(winner, "") for winner in possible_winners(quest, limit)]


def _left_to_do(winner: int, path: str, fixed: int) -> list[Branch]:
    """Give the branches from this path on that share its first `fixed` answers."""
    forks = (place for place in range(fixed, len(path)) if path[place] == str(NO))
    return [*((winner, f"{path[:place]}{YES}") for place in forks), (winner, path)]


@dataclass(frozen=True)
class Prove(Anneal):
    """Its state also holds the branches that are still open, the shortest first."""

    name = "prove"
    round_tasks: ClassVar[int] = 32

    def start(self, quest: Quest) -> State:
        state = super().start(quest)
        return state | {"branches": _roots(quest, state["at_least"])}

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        share = task % self.round_tasks - (self.round_tasks - EXACT_TASKS)
        branches = state["branches"][share::EXACT_TASKS] if share >= 0 else []
        table, path = new_table(quest.rules.deck, quest.players), new_path(quest.rules.deck)
        rules, found = kernel_rules(quest.rules), None
        # Taking the longest first keeps the branches few: see the proof's page.
        while branches and games and not found:
            winner, answers = branches.pop()
            aim, fixed = Aim(winner, state["at_least"]), len(answers)
            path[:fixed] = list(map(int, answers))
            ending, played, given = explore(
                table, aim, rules, ALL_BOUNDS, path, fixed, fixed, games
            )
            games -= played
            if not ending.missed_by:
                found = offered(quest, some_deal(table), ending.cards, winner)
            elif given != EXHAUSTED:
                branches += _left_to_do(winner, "".join(map(str, path[:given])), fixed)
        annealed = super().work(quest, state, task, games)
        harvest = found or annealed
        return replace(harvest, lesson=harvest.lesson | {"branches": branches})

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        state = super().learn(quest, state, lessons)
        branches = [branch for lesson in lessons for branch in lesson["branches"]]
        if branches or (state["best"] and state["best"][0] == state["at_least"]):
            return state | {"branches": sorted(branches, key=lambda branch: len(branch[1]))}
        limit = state["at_least"] + 1
        return state | {"at_least": limit, "branches": _roots(quest, limit)}
