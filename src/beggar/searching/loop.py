"""The loop of every search, whatever its strategy."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count, islice

from beggar.quest import Quest
from beggar.running.runner import Runner
from beggar.runs import Checkpoint, Milestone, Run, State
from beggar.searching.finds import Finds
from beggar.searching.result import is_proven
from beggar.searching.strategies.base import Harvest, Strategy, Task
from beggar.store.packing import comes_back_as_it_is

log = logging.getLogger(__name__)

MAX_HISTORY = 5000


def search_loop(runner: Runner, strategy: Strategy, budget: int) -> None:
    """Play a search's tasks in order, until its budget is spent or nothing is left to find.

    The tasks of a round share one state. A strategy that does not learn has one endless round.
    """
    search = Search(runner, strategy, budget)
    with closing(search.finds), runner.handing_over(search.confirm):
        while not search.is_over():
            for harvests in runner.workers.map(search.next_round(), search.batches()):
                for task, harvest in harvests:
                    search.keep(task, harvest)
                    if search.round_is_over:
                        search.learn()
                    if search.is_proven():
                        return
                    runner.hand_over(search.finds.has_news)
            if runner.is_ending:
                return


@dataclass(frozen=True)
class Round:
    """All that a worker needs to play the tasks of one round."""

    strategy: Strategy
    quest: Quest
    state: State

    def __call__(self, tasks: list[Task], to_beat: int) -> list[tuple[Task, Harvest]]:
        harvests = self.strategy.work_through(self.quest, self.state, tasks, to_beat)
        return [
            (task, _longer_than(to_beat, harvest))
            for task, harvest in zip(tasks, harvests, strict=True)
        ]


def _longer_than(to_beat: int, harvest: Harvest) -> Harvest:
    """Leave the games that are too short to be kept on the worker, or a cluster would swamp us."""
    longer = [each for each in harvest.candidates if each.length is None or each.length > to_beat]
    return replace(harvest, candidates=longer)


class Search:
    """How far a search has come: its place among the tasks, its state and its finds."""

    def __init__(self, runner: Runner, strategy: Strategy, budget: int) -> None:
        self._runner, self._strategy, self._budget = runner, strategy, budget
        self._run = run = runner.replayed_run()
        self._quest = run.quest
        saved = run.checkpoint if isinstance(run.checkpoint, Checkpoint) else None
        self._place = saved or Checkpoint(strategy.start(run.quest))
        self.finds = Finds(run, self._place, stored=runner.store is not None)
        self.round_is_over = False
        self._batch_size, self._starts = 1, strategy.starts(run.quest)

    def is_proven(self) -> bool:
        own_bound = self._strategy.at_least(self._quest, self._place.state)
        return is_proven(self._quest, self._place.best, own_bound)

    def is_over(self) -> bool:
        place = self._place
        if max(place.games, self._run.games) >= self._budget or self.is_proven():
            return True
        return not place.lessons and self._strategy.is_done(self._quest, place.state)

    def next_round(self) -> Round:
        return Round(self._strategy, self._quest, self._place.state)

    def batches(self) -> Iterator[tuple[list[Task], int]]:
        """Give what is left of the round, as many tasks at once as suit the back end."""
        tasks, most = self._tasks_of_round(), self._strategy.tasks_at_once(self._quest)
        while batch := list(islice(tasks, self._batch_size)):
            # They start small, so that a slow GPU soon has something to show.
            self._batch_size = min(2 * self._batch_size, most)
            yield batch, self.finds.to_beat

    def _tasks_of_round(self) -> Iterator[Task]:
        games, size = self._place.games, self._strategy.round_tasks
        for number in islice(count(self._place.task), size and size - len(self._place.lessons)):
            if games >= self._budget:
                return
            allowed = min(self._strategy.task_games(self._quest, number), self._budget - games)
            games += allowed
            yield Task(number, allowed)

    def keep(self, task: Task, harvest: Harvest) -> None:
        """Take in what a task found, and move past it."""
        place, size = self._place, self._strategy.round_tasks
        whole = task.games == self._strategy.task_games(self._quest, task.number)
        if not whole or (size and not comes_back_as_it_is(harvest.lesson)):
            self.finds.hold_checkpoint()
        if size:
            place.lessons.append(harvest.lesson)
        self.round_is_over = whole and len(place.lessons) == size
        place.task, place.games = task.number + 1, place.games + task.games
        (reached, excess), (more, further) = place.overshoot, harvest.overshoot
        place.overshoot = reached + more, excess + further
        for candidate in harvest.candidates:
            self.finds.offer(candidate, place.games)
        self._note_milestone(task, harvest)

    def _note_milestone(self, task: Task, harvest: Harvest) -> None:
        place, before, size = self._place, self._place.best, self._strategy.round_tasks
        lengths = [n for n in (before, *(c.length for c in harvest.candidates)) if n is not None]
        place.best = min(lengths, key=self._quest.goal.sort_key, default=None)
        if place.best != before or self.round_is_over:
            if len(place.history) >= MAX_HISTORY:
                del place.history[1:-1:2]
            generation, seconds = task.number // size if size else None, self._runner.seconds
            place.history.append(
                Milestone(place.games, seconds, place.best, generation, harvest.mean)
            )

    def learn(self) -> None:
        place = self._place
        place.state = self._strategy.learn(self._quest, place.state, place.lessons)
        place.lessons = []
        self.finds.release_checkpoint()

    def confirm(self) -> Run:
        """Replay what is new, and give the run as it now stands."""
        run, place = self.finds.confirm(self._run, self._runner.seconds), self._place
        # A run that resumes before its last task stays as it was, until it has caught up.
        if place.games >= run.games:
            run = replace(
                run,
                games=place.games,
                history=tuple(place.history),
                overshoot=place.overshoot,
                own_bound=self._strategy.at_least(self._quest, place.state),
            )
        if self._starts and run.games > self._starts[0]:
            (starts, instead), self._starts = self._starts, None
            log.warning(
                f"This run has played more games than the {starts:,} that it can start from, so it "
                f"now mostly repeats itself: {instead}."
            )
        self._run = replace(run, finished=self.is_over() and not self.finds.has_replays_left)
        return self._run
