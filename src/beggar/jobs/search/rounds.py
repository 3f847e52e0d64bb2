"""Running a strategy: its tasks and rounds, the budget, and the best finds."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, tee

from beggar.backends.base import Pool
from beggar.backends.threads import Background
from beggar.game.goals import length_of
from beggar.jobs.runner import Job
from beggar.quest import Quest
from beggar.results.aside import keeping_bests
from beggar.results.packing import comes_back_as_it_is
from beggar.results.ranking import Rankings
from beggar.results.replays import Replays
from beggar.results.runs import Best, Checkpoint, Find, Milestone, Run, improving, now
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
        self._exhausted = False
        self._fallback: tuple[Checkpoint, Rankings] | None = None
        """A store resumes from here, if a later task was cut short or has a lesson that it cannot
        keep. Otherwise it resumes after the last task."""
        self._replayer = Background(1)
        self._replaying: Future[None] | None = None

    def begin(self, run: Run) -> None:
        saved = run.checkpoint if isinstance(run.checkpoint, Checkpoint) else None
        self._place = place = saved or Checkpoint(self._strategy.start(self.quest))
        self._replays = Replays(self.quest, (*run.finds, *run.undecided))
        self._rankings = Rankings(self.quest, self._replays, place.kept)
        self._undecided_ahead = [find for find in run.undecided if find.games > place.games]

    def work(self, pool: Pool) -> Generator[bool, None, None]:
        quest, strategy, place = self.quest, self._strategy, self._place
        round_over = not self._spent and not self._is_proven()
        while round_over and not self._has_nothing_to_try():
            round_over = False
            tasks, to_hand_out = tee(self._tasks_of_round())
            do_tasks = partial(_do_tasks, strategy, quest, place.state)
            with closing(pool.map(do_tasks, self._batches(to_hand_out))) as batches:
                for task, harvest in zip(tasks, chain.from_iterable(batches), strict=False):
                    whole = task.games == strategy.task_games(quest, task.number)
                    if not (self._fallback or (whole and self._can_store(harvest))):
                        self._fallback = self._snapshot()
                    if strategy.round_tasks:
                        place.lessons.append(harvest.lesson)
                        round_over = whole and len(place.lessons) == strategy.round_tasks
                    self._take_in(task, harvest, round_over)
                    if round_over:
                        place.state = strategy.learn(quest, place.state, place.lessons)
                        place.lessons, self._fallback = [], None
                    if self._is_proven():
                        return
                    yield self._rankings.has_news

    def _is_proven(self) -> bool:
        own_bound = self._strategy.at_least(self.quest, self._place.state)
        return is_proven(self.quest, self._place.best, own_bound)

    def _has_nothing_to_try(self) -> bool:
        place = self._place
        self._exhausted = not place.lessons and self._strategy.is_done(self.quest, place.state)
        return self._exhausted

    def _can_store(self, harvest: Harvest) -> bool:
        return not self._strategy.round_tasks or comes_back_as_it_is(harvest.lesson)

    def _tasks_of_round(self) -> Iterator[Task]:
        games, size = self._place.games, self._strategy.round_tasks
        for number in islice(count(self._place.task), size and size - len(self._place.lessons)):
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

    def _snapshot(self) -> tuple[Checkpoint, Rankings]:
        place = self._place
        # A strategy may change its state in place while this is being saved.
        state, lessons = deepcopy((place.state, place.lessons)) if self._stored else ({}, [])
        copy = replace(place, state=state, lessons=lessons, history=place.history.copy())
        return copy, self._rankings.copy()

    def confirm(self, run: Run) -> Run:
        quest, place, earlier, ranked = self.quest, self._place, run, self._rankings.finds()
        if self._stored:  # The checkpoint may have finds of its own to replay.
            checkpoint, rankings = self._fallback or self._snapshot()
            run = replace(run, checkpoint=replace(checkpoint, kept=rankings.kept()))
        # A run that resumes before its last task stays as it was, until it has caught up.
        caught_up = place.games >= run.games
        finds, undecided = self._settle(ranked if caught_up else (*run.finds, *run.undecided))
        found = [find for find in finds if find.kind == "found"]
        best = [Best(length_of(f.game, quest.by), f.games, self.seconds, now()) for f in found[:1]]
        spent = self._spent or place.games >= self._budget
        over = spent or self._exhausted or self._is_proven()
        run = replace(
            run,
            finds=finds,
            undecided=undecided,
            bests=improving(quest.goal, [*run.bests, *best]),
            finished=over and not self.has_replays_left,
        )
        if not caught_up:
            return run
        if quest.goal.hunts_the_tail and len(found) == quest.keep:
            self._to_beat = length_of(found[-1].game, quest.by)
        run = replace(
            run,
            games=place.games,
            history=tuple(place.history),
            overshoot=place.overshoot,
            own_bound=self._strategy.at_least(quest, place.state),
        )
        ahead, self._undecided_ahead = self._undecided_ahead, []
        return keeping_bests(run, earlier, ahead) if self._stored else run

    def _settle(self, finds: Iterable[Find]) -> tuple[tuple[Find, ...], tuple[Find, ...]]:
        """Sort out the undecided finds, and see that the other thread is at work on them."""
        settled = self._replays.settle(finds)
        self.has_replays_left = bool(self._replays.wanted)
        if self._replaying and self._replaying.done():
            self._replaying = self._replaying.result()
        if self.has_replays_left and not self._replaying:
            self._replaying = self._replayer.submit(self._replays.catch_up)
        return settled

    def result(self, run: Run) -> SearchResult:
        return SearchResult.of(run)

    def close(self) -> None:
        self._replayer.close()


def _do_tasks(
    strategy: Strategy, quest: Quest, state: State, tasks: list[Task], to_beat: int
) -> list[Harvest]:
    """A worker runs this. Games too short to be kept stay behind, or a cluster would swamp us."""
    harvests = strategy.work_through(quest, state, tasks, to_beat)
    return [
        replace(h, candidates=[c for c in h.candidates if c.length is None or c.length > to_beat])
        for h in harvests
    ]
