"""The longest deal, for any number of players, that merges with a given game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from beggar.errors import BeggarError
from beggar.game import backward
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import length_of
from beggar.game.rules import Rules
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies.base import Harvest, Strategy
from beggar.searching.strategies.seating import Tree, deals_of, seat, tree_behind

_CARDS_IN_TREE = 20_000_000
_FIRST_TASK, _LARGEST_TASK = 4, 20_000
_EFFORT = 3


@lru_cache(maxsize=2)
def _played(deal: str, rules: Rules) -> Game:
    return play(Deal.of(deal), rules)


@lru_cache(maxsize=2)
def _tasks(deal: str, rules: Rules, by: str) -> list[Tree]:
    """Cut up all that leads to the game's last trick, so that the longest get the most care."""
    game = _played(deal, rules)
    last, room = game.last_position, _CARDS_IN_TREE // rules.deck.size
    tree = tree_behind(last, length_of(play(last, rules), by), rules, by, room)
    order, tasks, size = np.argsort(-tree.lengths, kind="stable"), [], _FIRST_TASK
    while len(order):
        tasks.append(tree.part(order[:size]))
        order, size = order[size:], min(size + 1 + size // 8, _LARGEST_TASK)
    return tasks


@dataclass(frozen=True)
class Merge(Strategy):
    name = "merge"
    goals = ("longest",)
    limits = backward.LIMITS
    round_tasks = 16

    around: str | None = None
    """This is the deal of the given game."""

    def _game(self, quest: Quest) -> Game:
        if self.around is None:
            raise BeggarError("the strategy merge needs a game to start from: give --from GAME")
        return _played(self.around, quest.rules)

    def start(self, quest: Quest) -> State:
        game = self._game(quest)
        if game.deal.deck != quest.rules.deck:
            deck = game.deal.deck.as_typed
            raise BeggarError(f"that deal is not the whole deck: give --deck {deck}")
        if game.period:
            raise BeggarError("that game never ends: use it with search infinite")
        if game.is_undecided:
            raise BeggarError(
                f"that game is undecided after {game.cards:,} cards: use it with search infinite"
            )
        if (left := game.last_position.players) > quest.players:
            raise BeggarError(
                f"that game ends with {left} players in: give --players {left} or more"
            )
        return {"tasks": 0}

    def _tree(self, quest: Quest, task: int) -> Tree:
        """It is empty after the last task."""
        tasks = _tasks(str(self.around), quest.rules, quest.by)
        return tasks[task] if task < len(tasks) else tasks[0].part(slice(0))

    def task_games(self, quest: Quest, task: int) -> int:
        """Each position that is played back from counts as a game."""
        return len(self._tree(quest, task).rows)

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        found: list[Candidate] = []
        if not task and (given := self._game(quest)).deal.is_dealt_to(quest.players):
            found.append(Candidate(given.deal, length_of(given, quest.by)))
        if games:
            tree = self._tree(quest, task).part(slice(games))
            found += deals_of(quest, seat(quest, [tree], _EFFORT)).values()
        return Harvest(found)

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        return {"tasks": state["tasks"] + len(lessons)}

    def is_done(self, quest: Quest, state: State) -> bool:
        return not self.task_games(quest, state["tasks"])
