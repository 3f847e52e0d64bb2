"""Running a strategy: its tasks and rounds, the budget, and the best finds."""

from collections.abc import Generator, Iterator
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, tee

from beggar.backends.base import Pool
from beggar.game.game_json import identified_json
from beggar.game.goals import length_of
from beggar.jobs.runner import Job
from beggar.quest import Quest
from beggar.results.ranking import Rankings
from beggar.results.runs import Best, Checkpoint, Milestone, Run, improving, now
from beggar.results.search_result import SearchResult, is_proven
from beggar.strategies.base import Harvest, State, Strategy, Task

MAX_HISTORY = 5000


class Rounds(Job):
    """This job takes in a strategy's tasks in order, and lets it learn after each round."""

    def __init__(self, run: Run, strategy: Strategy, budget: int, stored: bool) -> None:
        super().__init__(run)
        self._strategy, self._budget, self._stored = strategy, budget, stored
        self._spent = run.games >= budget
        self._to_beat = -1
        """A long game must beat this length to be kept. It may lag, as it changes no result."""

    def begin(self, run: Run) -> None:
        saved = run.checkpoint if isinstance(run.checkpoint, Checkpoint) else None
        self._place = saved or Checkpoint(self._strategy.start(self.quest))
        self._rankings = Rankings(self.quest, self._place.kept)
        self._end_round()
        # Naming a long cycle takes a while the first time, which had better not follow a stop.
        if start := SearchResult.of(run).started_from:
            identified_json(start)

    def work(self, pool: Pool) -> Generator[bool, None, None]:
        quest, strategy, place = self.quest, self._strategy, self._place
        round_over = not self._spent and not self._is_proven()
        while round_over and not strategy.is_done(quest, place.state):
            round_over, lessons = False, []
            tasks, to_hand_out = tee(self._tasks_of_round())
            do_tasks = partial(_do_tasks, strategy, quest, place.state)
            with closing(pool.map(do_tasks, self._batches(to_hand_out))) as batches:
                for task, harvest in zip(tasks, chain.from_iterable(batches), strict=False):
                    whole = task.games == strategy.task_games(quest, task.number)
                    if strategy.round_tasks:
                        lessons.append(harvest.lesson)
                        round_over = whole and len(lessons) == strategy.round_tasks
                    self._take_in(task, harvest, round_over)
                    if round_over:
                        place.state = strategy.learn(quest, place.state, lessons)
                    if round_over or (whole and not strategy.round_tasks):
                        self._end_round()
                    if self._is_proven():
                        return
                    yield self._rankings.has_news

    def _is_proven(self) -> bool:
        own_bound = self._strategy.at_least(self.quest, self._place.state)
        return is_proven(self.quest, self._place.best, own_bound)

    def _tasks_of_round(self) -> Iterator[Task]:
        games = self._place.games
        for number in islice(count(self._place.task), self._strategy.round_tasks):
            if games >= self._budget:
                return
            allowed = min(self._strategy.task_games(self.quest, number), self._budget - games)
            games += allowed
            yield Task(number, allowed)

    def _batches(self, tasks: Iterator[Task]) -> Iterator[tuple[list[Task], int]]:
        size = self._strategy.tasks_at_once(self.quest)
        return ((batch, self._to_beat) for batch in iter(lambda: list(islice(tasks, size)), []))

    def _take_in(self, task: Task, harvest: Harvest, round_over: bool) -> None:
        place, before, size = self._place, self._place.best, self._strategy.round_tasks
        place.task, place.games = task.number + 1, place.games + task.games
        (reached, excess), (more, further) = place.overshoot, harvest.overshoot
        place.overshoot = reached + more, excess + further
        for candidate in harvest.candidates:
            self._rankings.offer(candidate, place.games)
        lengths = [n for n in (before, *(c.length for c in harvest.candidates)) if n is not None]
        place.best = min(lengths, key=self.quest.goal.sort_key, default=None)
        if place.best != before or round_over:
            if len(place.history) >= MAX_HISTORY:
                del place.history[1:-1:2]
            generation = task.number // size if size else None
            milestone = Milestone(place.games, self.seconds, place.best, generation, harvest.mean)
            place.history.append(milestone)

    def _end_round(self) -> None:
        """Note where a store would resume."""
        place = replace(self._place, history=self._place.history.copy())
        self._between_rounds = place, self._rankings.copy()

    def confirm(self, run: Run) -> Run:
        quest, place, finds = self.quest, self._place, self._rankings.finds()
        found = [find for find in finds if find.kind == "found"]
        if quest.goal.hunts_the_tail and len(found) == quest.keep:
            self._to_beat = length_of(found[-1].game, quest.by)
        if self._stored:  # The checkpoint may have finds of its own to replay.
            earlier, rankings = self._between_rounds
            # A strategy may change its state in place while this is being saved.
            state = deepcopy(earlier.state)
            run = replace(run, checkpoint=replace(earlier, state=state, kept=rankings.kept()))
        if place.games < run.games:  # It stopped within a round, which has yet to catch up.
            return run
        best = [Best(length_of(f.game, quest.by), f.games, self.seconds, now()) for f in found[:1]]
        return replace(
            run,
            games=place.games,
            finds=finds,
            history=tuple(place.history),
            bests=improving(quest.goal, [*run.bests, *best]),
            overshoot=place.overshoot,
            own_bound=self._strategy.at_least(quest, place.state),
        )


def _do_tasks(
    strategy: Strategy, quest: Quest, state: State, tasks: list[Task], to_beat: int
) -> list[Harvest]:
    """A worker runs this. Games too short to be kept stay behind, or a cluster would swamp us."""
    harvests = strategy.work_through(quest, state, tasks, to_beat)
    return [
        replace(h, candidates=[c for c in h.candidates if c.length is None or c.length > to_beat])
        for h in harvests
    ]
