"""Running a strategy: its tasks and rounds, the budget, and the best finds."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice, tee
from typing import Any

from beggar.backends.base import Backend, Pool
from beggar.formats.game_json import describe
from beggar.game.goals import demerit, length_of
from beggar.jobs.saving import Job
from beggar.results.ranking import Rankings
from beggar.results.runs import Best, Milestone, SavedRun, Settings, improving, now
from beggar.results.search_result import is_proven, result_of
from beggar.strategies.base import Harvest, Quest, Share, State, Strategy

_MAX_HISTORY = 5000


@dataclass
class _Place:
    """How far a search has come. A store resumes from the last place between two rounds."""

    rankings: Rankings
    state: State
    task: int = 0
    games: int = 0
    best: int | None = None
    tail: tuple[int, int] = (0, 0)
    history: list[Milestone] = field(default_factory=list)

    def copy(self) -> _Place:
        return replace(self, rankings=self.rankings.copy(), history=self.history.copy())

    def to_json(self) -> dict[str, Any]:
        rest = {name: value for name, value in vars(self).items() if name != "rankings"}
        # A strategy may change its state in place while this is being saved.
        return {"boards": self.rankings.to_json(), **rest, "state": deepcopy(self.state)}

    @classmethod
    def from_json(cls, settings: Settings, saved: dict[str, Any]) -> _Place:
        plain = {name: saved[name] for name in ("state", "task", "games", "best")}
        history = [Milestone(*row) for row in saved["history"]]
        rankings = Rankings.from_json(settings, saved["boards"])
        return cls(rankings, **plain, tail=tuple(saved["tail"]), history=history)


def _work(
    strategy: Strategy, quest: Quest, state: State, floor: int, *shares: Share
) -> list[Harvest]:
    """Run some tasks. Games too short to be kept stay behind, or a cluster would swamp us."""
    return [
        replace(one, candidates=[c for c in one.candidates if c.length is None or c.length > floor])
        for one in strategy.work_through(quest, state, shares, floor)
    ]


class Searching(Job):
    def __init__(
        self, saved: SavedRun, quest: Quest, strategy: Strategy, budget: int, stored: bool
    ) -> None:
        super().__init__(saved)
        self.quest, self.strategy, self._budget, self._stored = quest, strategy, budget, stored
        self._floor = -1
        """A length that a long game must beat to be kept. It may lag, as it changes no result."""

    def prepare(self) -> None:
        run = self.run
        if run.checkpoint:
            self.place = _Place.from_json(run.settings, run.checkpoint)
        else:
            self.place = _Place(Rankings(run.settings), self.strategy.start(self.quest))
        self._between_rounds = self.place.copy()
        # Describing a long cycle takes a while the first time, which had better not follow a stop.
        if start := result_of(run).started_from:
            describe(start)

    def steps(self, backend: Backend) -> Generator[bool, None, None]:
        place, settings = self.place, self.run.settings
        if self.run.games >= self._budget or is_proven(settings, place.best):
            return
        with closing(self._advance(backend.pool)) as tasks:
            for _ in tasks:
                if is_proven(settings, place.best):
                    return
                yield place.rankings.has_news

    def _shares(self) -> Iterator[Share]:
        """The coming tasks of this round, each with its share of the budget."""
        games = self.place.games
        for task in islice(count(self.place.task), self.strategy.round_tasks):
            if games >= self._budget:
                return
            share = min(self.strategy.task_games(self.quest, task), self._budget - games)
            games += share
            yield Share(task, share)

    def _harvests(self, pool: Pool, shares: Iterator[Share]) -> Generator[Harvest, None, None]:
        size = self.strategy.tasks_at_once(self.quest)
        calls = ((self._floor, *some) for some in iter(lambda: tuple(islice(shares, size)), ()))
        work = partial(_work, self.strategy, self.quest, self.place.state)
        with closing(pool.map(work, calls)) as groups:
            for group in groups:
                yield from group

    def _advance(self, pool: Pool) -> Generator[None, None, None]:
        """Work through the tasks in order, pausing after each."""
        quest, strategy, place = self.quest, self.strategy, self.place
        while place.games < self._budget and not strategy.is_done(quest, place.state):
            to_run, to_count = tee(self._shares())
            state, lessons = place.state, []
            with closing(self._harvests(pool, to_run)) as harvests:
                for task, share in to_count:
                    harvest = next(harvests, None)
                    if harvest is None:  # the pool was told to stop
                        return
                    whole = share == strategy.task_games(quest, task)
                    if strategy.round_tasks:
                        lessons.append(harvest.lesson)
                    round_over = whole and len(lessons) == (strategy.round_tasks or 0)
                    self._take_in(harvest, share, round_over)
                    if round_over:
                        place.state = strategy.learn(quest, state, lessons) if lessons else state
                        self._between_rounds = place.copy()
                    yield

    def _take_in(self, harvest: Harvest, share: int, round_over: bool) -> None:
        place, before, size = self.place, self.place.best, self.strategy.round_tasks
        generation = place.task // size if size else None
        place.task, place.games = place.task + 1, place.games + share
        place.tail = (place.tail[0] + harvest.tail[0], place.tail[1] + harvest.tail[1])
        for candidate in harvest.candidates:
            place.rankings.offer(candidate, place.games)
        lengths = [n for n in (before, *(c.length for c in harvest.candidates)) if n is not None]
        place.best = min(lengths, key=partial(demerit, self.quest.goal), default=None)
        if place.best != before or (size and round_over):
            if len(place.history) >= _MAX_HISTORY:
                del place.history[1:-1:2]
            milestone = Milestone(place.games, self.seconds, place.best, generation, harvest.mean)
            place.history.append(milestone)

    def confirm(self) -> dict[str, Any]:
        run, place, by = self.run, self.place, self.quest.by
        finds, bests, seconds = place.rankings.finds(), run.known_bests(), self.seconds
        found = [find for find in finds if find.kind == "found"]
        if self.quest.goal == "longest" and len(found) == self.quest.keep:
            self._floor = length_of(found[-1].game, by)
        # The checkpoint may have finds of its own to replay, which only a store needs.
        checkpoint = self._between_rounds.to_json() if self._stored else {}
        if place.games < run.games:  # it stopped within a round, which has yet to catch up
            return {"checkpoint": checkpoint, "bests": bests}
        latest = [Best(length_of(game, by), games, seconds, now()) for game, games, _ in found[:1]]
        return {
            "games": place.games,
            "finds": finds,
            "history": place.history.copy(),
            "bests": improving(self.quest.goal, bests + latest),
            "tail": place.tail,
            "checkpoint": checkpoint,
        }
