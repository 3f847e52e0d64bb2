"""Long games for any table: hunt between two players, and seat the others at the best games.

Seating a game takes longer than a task's hunt, so it must first beat one of its rivals: the longest
few games of earlier rounds. That happens ever more seldom.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from beggar.game.deal import Deal
from beggar.game.engine import Position, tricks_from
from beggar.quest import Quest
from beggar.runs import State
from beggar.searching.strategies.backward import Backward
from beggar.searching.strategies.base import Harvest, Strategy, Task
from beggar.searching.strategies.picking import pick, play_for_lengths, shuffled_deals
from beggar.searching.strategies.seating import Tree, deals_of, seat, tree_behind
from beggar.searching.strategies.sieve import Sieve

_FEWEST_RIVALS, _KEPT_FOR_RIVAL = 6, 16
_NO_RIVAL = -1
_TRICKS_AHEAD, _ROOM = 150, 10_000
"""Deals are sought that join a game within this many tricks, through this many positions."""
_EFFORT = 2
_TRIES = 4
"""A beam can fail, so a task goes down this many of its longest games until one is seated."""
_SHUFFLES = 1024


@dataclass(frozen=True)
class Seat(Strategy):
    name = "seat"
    version = 2
    goals = ("longest",)
    limits = Backward.limits
    backends = Sieve.backends
    round_tasks = 32

    def _between_two(self, quest: Quest) -> tuple[Strategy, Quest]:
        two = replace(quest, players=2, keep=_TRIES)
        return Sieve() if Sieve.takes(two) else Backward(), two

    def version_for(self, quest: Quest) -> int:
        hunter, two = self._between_two(quest)
        return self.version + hunter.version_for(two) - 1

    def starts(self, quest: Quest) -> tuple[int, str] | None:
        hunter, two = self._between_two(quest)
        return hunter.starts(two)

    def start(self, quest: Quest) -> State:
        hunter, two = self._between_two(quest)
        return hunter.start(two) | {"rivals": []}

    def task_games(self, quest: Quest, task: int) -> int:
        hunter, two = self._between_two(quest)
        return hunter.task_games(two, task)

    def tasks_at_once(self, quest: Quest) -> int:
        hunter, two = self._between_two(quest)
        return hunter.tasks_at_once(two)

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        return self.work_through(quest, state, [Task(task, games)])[0]

    def work_through(
        self, quest: Quest, state: State, tasks: Sequence[Task], to_beat: int = -1
    ) -> list[Harvest]:
        hunter, two = self._between_two(quest)
        rival = state["rivals"][-1] if len(state["rivals"]) == _rivals(quest) else _NO_RIVAL
        hunts = zip(tasks, hunter.work_through(two, state, tasks, rival), strict=True)
        return [self._seated(quest, rival, task.number, hunt) for task, hunt in hunts]

    def _seated(self, quest: Quest, rival: int, task: int, hunt: Harvest) -> Harvest:
        games = [(deal, length) for deal, length in hunt.candidates if length]
        # A loop between two is no deal for this table, but it would be a discovery.
        found = [game for game in hunt.candidates if game.length is None]
        if rival != _NO_RIVAL or task < _rivals(quest):
            trees = (_tree(quest, deal, length) for deal, length in games if length > rival)
            seatings = (deals_of(quest, seat(quest, [tree], _EFFORT)) for tree in trees)
            found += next(filter(None, seatings), {}).values()
        if not task:  # a beam can fail, but a search must not end empty
            rows = shuffled_deals(quest).rows(np.arange(_SHUFFLES))
            found += pick(quest, play_for_lengths(quest, rows), rows.__getitem__, most=1)
        return Harvest(found, games[0][1] if games else 0, overshoot=hunt.overshoot)

    def learn(self, quest: Quest, state: State, lessons: Sequence[int]) -> State:
        lengths = sorted((*state["rivals"], *lessons), reverse=True)
        return state | {"rivals": lengths[: _rivals(quest)]}


def _rivals(quest: Quest) -> int:
    return max(quest.keep // _KEPT_FOR_RIVAL, _FEWEST_RIVALS)


def _tree(quest: Quest, deal: Deal, length: int) -> Tree:
    position = Position(deal.hands)
    for trick in islice(tricks_from(position, quest.rules), _TRICKS_AHEAD):
        if not trick.last:
            position = trick.after
            length -= 1 if quest.by == "tricks" else len(trick.pile)
    return tree_behind(position.as_deal(), length, quest.rules, quest.by, _ROOM)
