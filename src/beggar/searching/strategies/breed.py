"""Endless games for any table: breed whole-deck cycles for how well more players can be seated.

Few cycles have a deal for many players, but those that come near have relatives that do. So a task
makes variants of some parents, and one beam tries to seat them all. Those that it follows most are
the parents of the next round. The first parents, and later newcomers, come from `Grow`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from beggar.game import backward
from beggar.kernels import batch, randomness
from beggar.kernels.arrays import Cards, Counts, to_deal
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.cycles import growth
from beggar.kernels.cycles.growth import FACTS, NAME, PERIOD_CARDS, PERIOD_TRICKS
from beggar.kernels.outcomes import LOOP
from beggar.kernels.rules import kernel_rules
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies.base import Harvest
from beggar.searching.strategies.grow import Grow
from beggar.searching.strategies.seating import Tree, deals_of, grow_tree, seat

_BREEDING = 6
"""This many tasks of a round breed, once there are parents, unless they go to the solver."""
_TRIES = 8000
_MOST_CYCLES, _MOST_POSITIONS, _ROOM = 96, 40_000, 3000
"""The first two limit one beam, and the last limits the ancestors of one cycle."""
_FAVOURITES, _NEWCOMERS = 2, 6
_REMEMBERED = 8192
_LONGEST_PARENT = 200_000
"""A task plays thousands of variants of a parent, so its period may have only this many cards."""


@dataclass(frozen=True)
class Breed(Grow):
    name = "breed"
    limits = replace(Grow.limits, house_rules=backward.LIMITS.house_rules)
    solver_slots = range(4, 6)

    def start(self, quest: Quest) -> State:
        archive = super().start(quest)
        parents = _parents(*_whole(archive["rows"], archive["counts"]))
        return archive | parents | {"tried": np.zeros(0, np.int64)}

    def growing_games(self, task: int) -> int:
        """Keep every task short, in late rounds as in early ones."""
        return _TRIES

    def candidates(self, quest: Quest, rows: Cards, counts: Counts) -> list[Candidate]:
        """Report each whole-deck cycle as it is. One that has just grown is seated next round."""
        rows, counts = _whole(rows, counts)
        return [_as_cycle(quest, *cycle) for cycle in zip(rows, counts, strict=True)]

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        breeding = task % self.round_tasks < _BREEDING and len(state["parents"])
        if not breeding or self.solver_problems(quest, task):
            return super().work(quest, state, task, games)
        if not (cycles := _untried_cycles(quest, state, task, games)):
            return super().work(quest, state, task, games)
        rows, counts, trees = zip(*cycles, strict=True)
        seated = seat(quest, trees)
        found = [_as_cycle(quest, *cycle) for cycle in zip(rows, counts, strict=True)]
        for nth, dealt in deals_of(quest, seated).items():
            found[nth] = found[nth]._replace(deal=dealt.deal)
        best, facts = np.argsort(-seated.followed, kind="stable")[:_FAVOURITES], np.array(counts)
        lesson = {"rows": np.array(rows)[best], "counts": facts[best], "tried": facts[:, NAME]}
        return Harvest(found, lesson)

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        bred = [lesson for lesson in lessons if isinstance(lesson, dict)]
        grown = [lesson for lesson in lessons if not isinstance(lesson, dict)]
        tried = np.concatenate([state["tried"], *(one["tried"] for one in bred)])[-_REMEMBERED:]
        grown_rows, grown_counts, _ = zip(*grown, strict=True)
        rows, counts = _whole(np.concatenate(grown_rows), np.concatenate(grown_counts))
        new = np.flatnonzero(~np.isin(counts[:, NAME], tried))[:_NEWCOMERS]
        parents = _parents(
            np.concatenate([*(one["rows"] for one in bred), rows[new]]),
            np.concatenate([*(one["counts"] for one in bred), counts[new]]),
        )
        return super().learn(quest, state, grown) | parents | {"tried": tried}


def _parents(rows: Cards, counts: Counts) -> State:
    short = counts[:, PERIOD_CARDS] <= _LONGEST_PARENT
    return {"parents": rows[short], "their_counts": counts[short]}


def _whole(rows: Cards, counts: Counts) -> tuple[Cards, Counts]:
    whole = (counts[:, :-FACTS].sum(axis=1) == rows.shape[1]) & (counts[:, PERIOD_CARDS] > 0)
    return rows[whole], counts[whole]


def _as_cycle(quest: Quest, row: Cards, facts: Counts) -> Candidate:
    period = facts[PERIOD_TRICKS if quest.by == "tricks" else PERIOD_CARDS]
    return Candidate(to_deal(row, facts[:-FACTS]), int(period))


def _untried_cycles(
    quest: Quest, state: State, task: int, games: int
) -> list[tuple[Cards, Counts, Tree]]:
    """Give some parents, then the cycles among `games` variants with a card swapped or moved."""
    rules, parents = quest.rules, np.arange(len(state["parents"]))
    own = parents[task % Breed.round_tasks :: _BREEDING]
    parents = np.append(own, np.resize(parents, games))
    rows, counts = state["parents"][parents], state["their_counts"][parents]
    randomness.nudge(randomness.new_dice(quest.seed, task), rows[len(own) :])
    loops = np.zeros(len(rows), bool)
    for sizes in np.unique(state["their_counts"][:, :-FACTS], axis=0):
        alike = (counts[:, :-FACTS] == sizes).all(axis=1)
        loops[alike] = batch.play_rows(rows[alike], sizes.tolist(), rules).winner == LOOP

    cycles, tried, positions = [], set(state["tried"].tolist()), 0
    # Most changes swap like cards, and so give the same position.
    pairs = zip(rows[loops], counts[loops], strict=True)
    distinct = {(row.tobytes(), facts.tobytes()): (row, facts) for row, facts in pairs}
    for row, facts in distinct.values():
        check_abandoned()
        if growth.note_cycle(row, facts, kernel_rules(rules)) and facts[NAME] not in tried:
            tried.add(facts[NAME])
            laid_out = growth.lay_out_cycle(
                row, facts, len(facts) - FACTS, kernel_rules(rules), _ROOM
            )
            tree = grow_tree(*laid_out, rules, quest.by)
            cycles.append((row, facts, tree))
            positions += len(tree.rows)
            if len(cycles) == _MOST_CYCLES or positions > _MOST_POSITIONS:
                break
    return cycles
