"""Running a strategy: its tasks and rounds, the budget, and the best finds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice, tee
from typing import Any

from beggar.backends.base import Backend, Pool
from beggar.game.bounds import fewest_cards
from beggar.game.goals import demerit, length_of
from beggar.jobs.saving import Job
from beggar.results.ranking import Rankings
from beggar.results.runs import Milestone, Run, Settings
from beggar.results.search_result import SearchResult
from beggar.strategies.base import Harvest, Quest, Share, State, Strategy

_MAX_HISTORY = 5000
_REPORT_EVERY = 0.5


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
        return {"boards": self.rankings.to_json(), **rest}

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
        for one in strategy.work_through(quest, state, shares)
    ]


class Searching(Job):
    def __init__(
        self,
        run: Run,
        quest: Quest,
        strategy: Strategy,
        budget: int,
        progress: Callable[[SearchResult], None] | None,
    ) -> None:
        super().__init__(run)
        self.quest, self.strategy, self._budget, self._progress = quest, strategy, budget, progress
        if run.checkpoint:
            self.place = _Place.from_json(run.settings, run.checkpoint)
        else:
            self.place = _Place(Rankings(run.settings), strategy.start(quest))
        self._between_rounds = self.place.copy()
        self._floor = -1
        """A length that a long game must beat to be kept. It may lag, as it changes no result."""
        self._least = 1 if quest.by == "tricks" else fewest_cards(quest.rules.deck, quest.players)

    def _proves(self, best: int | None) -> bool:
        return self.quest.goal == "shortest" and best == self._least

    def steps(self, backend: Backend) -> Generator[None, None, None]:
        if self.run.games >= self._budget or self._proves(self.place.best):
            return
        reported = self.seconds
        with closing(self._advance(backend.pool)) as tasks:
            for _ in tasks:
                if self._proves(self.place.best):
                    return
                yield
                if self.seconds > reported + _REPORT_EVERY:
                    so_far = self.result()  # which also raises the floor
                    if self._progress:
                        self._progress(so_far)
                    reported = self.seconds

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

    def _update_run(self) -> None:
        """A run that stopped within a round keeps its finds until that round is caught up."""
        run, place = self.run, self.place
        run.seconds = self.seconds
        if place.games >= run.games:
            run.games, run.finds, run.history = place.games, place.rankings.finds(), place.history
            found = [find.game for find in run.finds if find.kind == "found"]
            if self.quest.goal == "longest" and len(found) == self.quest.keep:
                self._floor = length_of(found[-1], self.quest.by)

    def snapshot(self, last: bool) -> Run:
        self._update_run()
        self.run.checkpoint = self._between_rounds.to_json()
        return self.run

    def result(self) -> SearchResult:
        self._update_run()
        run = self.run
        best = next(
            (length_of(f.game, self.quest.by) for f in run.finds if f.kind == "found"), None
        )
        return SearchResult(
            run.settings,
            self.quest.seed,
            run.games,
            run.seconds,
            tuple(run.finds),
            tuple(run.history),
            self._proves(best),
            self.place.tail,
        )
