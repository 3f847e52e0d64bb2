"""Measuring how long games last: for random deals, for every deal, or for a range of tables."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from beggar.arguments import MAX_GAMES, Stop, check_callbacks, get_count, get_time_allowed, never
from beggar.backends import get_backend_name, processor_for
from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, replay
from beggar.game.goals import MEASURES, Goal, length_of
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import SEED_LIMIT, get_seed, stream_key
from beggar.kernels.compiling import playing_clock
from beggar.kernels.dealing.streams import Ordered, Shuffled
from beggar.kernels.outcomes import LOOP
from beggar.kernels.tally import MAX_LISTED_LOOPS, Counting, Extreme, Tally
from beggar.quest import Quest
from beggar.results.distribution import Distribution
from beggar.results.shares import odds_of
from beggar.running.runner import Runner, StoreFile
from beggar.runs import Find, Run

DEFAULT_GAMES = 1_000_000
MAX_DEALS = 10**15
"""Enumerating more would take a GPU for weeks, or a core for years."""
_LOOPS_IN_SIMULATION = 10
_MOMENT = 0.001

Progress = Callable[[int], None] | None
Tables = Sequence[tuple[Rules, int]]
"""Each row has its rules, with their deck, and its players."""


def simulate(
    games: float | str | None = None,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    deck: Deck | str | None = None,
    by: str = "cards",
    odds: bool = False,
    seconds: float | str | None = None,
    seed: int | None = None,
    store: StoreFile = None,
    machine: str | None = None,
    finder: str | None = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play uniformly random deals. The same seed and games always give the same result.

    Args:
        games: How many, as in ``1e9`` or ``"10M"``, a store's earlier ones included. By default
            a million, or with `seconds` as many as there is time for.
        rules: A `Rules`, or text such as ``"kingplayer"`` or ``"standard,lead=payer"``.
        players: 2 to 52.
        deck: Other cards than the rules' own, as in ``"J=2,Q=2,K=2,-=14"``.
        by: Measure lengths in ``"cards"`` or ``"tricks"``.
        odds: Also count how often player 1 wins, by the penalty cards dealt to them.
        seconds: Stop after this long, as in ``30`` or ``"2h"``.
        seed: 0 to 2^53 - 1. Without one, the store's or a fresh one.
        store: A file that keeps the progress, so that the same call resumes.
        machine, finder: Names for the store to put on new finds. They stay until others are given.
        workers: Threads; by default, and at most, one for each core.
        client: A Dask client to use instead of threads.
        backend: ``"cpu"`` or ``"cuda"``.
        progress: Called with the games played so far.
        stop: Asked often. Once it returns true, the result so far comes within two seconds.
    """
    rules, budget, seconds = (
        get_rules(rules, deck),
        get_budget(games, seconds),
        get_time_allowed(seconds),
    )
    quest = _measurement(
        rules, players, backend, job="simulate", by=by, odds=odds, seed=get_seed(seed)
    )
    check_callbacks(progress, stop)
    with Runner(quest, workers, client, store, machine, finder, stop) as runner:
        runner.resume(quest, any_seed=seed is None)
        return _measure(runner, budget, seconds, progress)


def get_budget(games: object, seconds: object) -> int:
    if games is None:
        return DEFAULT_GAMES if seconds is None else MAX_GAMES
    return get_count(games, "games")


def enumerate_deals(
    deck: Deck | str,
    rules: Rules | str = STANDARD,
    *,
    players: int = 2,
    by: str = "cards",
    odds: bool = False,
    store: StoreFile = None,
    machine: str | None = None,
    finder: str | None = None,
    workers: int | None = None,
    client: Any = None,
    backend: str = "cpu",
    progress: Progress = None,
    stop: Stop = never,
) -> Distribution:
    """Play every distinct deal of a deck once.

    Args:
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
        rules, players, by, odds, store, machine, finder, workers, client, backend, progress, stop:
            As for `simulate`.
    """
    rules = get_rules(rules, deck)
    _check_enumerable(rules.deck)
    quest = _measurement(rules, players, backend, job="enumerate", by=by, odds=odds)
    check_callbacks(progress, stop)
    with Runner(quest, workers, client, store, machine, finder, stop) as runner:
        runner.resume(quest, any_seed=True)
        return _measure(runner, rules.deck.deals, math.inf, progress)


def _check_enumerable(deck: Deck) -> None:
    if (deals := deck.deals) > MAX_DEALS:
        raise BeggarError(
            f"the deck {deck} has over 1e{len(str(deals)) - 1} deals, and the limit is 1e15: "
            "choose a smaller deck, or simulate this one"
        )


def sweep(
    tables: Tables,
    *,
    games: int,
    seed: int | None = None,
    independent: bool = False,
    seconds: float | None = None,
    progress: Callable[[int], None] = lambda _: None,
    stop: Stop = never,
    **options: Any,
) -> Iterator[Distribution]:
    """Simulate a row for each table. After a stop the last may be short.

    The rows share the `seconds` equally, and unless they are `independent`, the seed too.
    `progress` is told the games so far, over all rows. The `options` are those of `simulate`.
    """
    _check(tables, "simulate", options)
    deadline, played = playing_clock() + get_time_allowed(seconds), 0

    def report(done: int) -> None:
        progress(played + done)

    shared: dict[str, Any] = {"progress": report, "stop": stop, **options}
    for number, (rules, players) in enumerate(tables):
        share = max(deadline - playing_clock(), _MOMENT) / (len(tables) - number)
        result = simulate(games, rules, players=players, seed=seed, seconds=share, **shared)
        yield result
        if stop() or playing_clock() > deadline:
            return
        seed, played = result.seed, played + result.games
        if independent:
            seed = _unrelated(get_seed(seed))


def enumerate_each(
    tables: Tables, *, progress: Callable[[int], None], stop: Stop = never, **options: Any
) -> Iterator[Distribution]:
    """Enumerate a row for each table, as `sweep` simulates one."""
    for rules, _ in tables:
        _check_enumerable(rules.deck)
    _check(tables, "enumerate", options)
    played = 0

    def report(done: int) -> None:
        progress(played + done)

    for rules, players in tables:
        result = enumerate_deals(
            rules.deck, rules, players=players, progress=report, stop=stop, **options
        )
        yield result
        if stop():
            return
        played += result.games


def _check(tables: Tables, job: str, options: dict[str, Any]) -> None:
    """Refuse a row that the back end does not take before any other has been played."""
    for rules, players in tables:
        _measurement(rules, players, options.get("backend", "cpu"), job=job)


def _unrelated(seed: int) -> int:
    """Give another seed. With just the next, runs from neighbouring seeds would share shuffles."""
    return stream_key(seed, 0) % SEED_LIMIT


def _measurement(rules: Rules, players: int, backend: str, **rest: Any) -> Quest:
    """Make a quest to measure, if the back end takes its game."""
    quest = Quest(Goal.LONGEST, rules, players, backend=get_backend_name(backend), **rest)
    processor_for(quest).check(quest)
    return quest


def _measure(runner: Runner, games: int, seconds: float, progress: Progress) -> Distribution:
    """Play the first `games` deals of the runner's quest."""
    told = runner.run.games

    def report(run: Run) -> None:
        nonlocal told
        if progress and run.games != told:
            progress(told := run.games)

    return runner.carry_out(partial(_tally_loop, runner, games), seconds, report, _result)


def _tally_loop(runner: Runner, games: int) -> None:
    so_far = _Tallying(runner.replayed_run(), games)
    quest, deals, tally = runner.run.quest, so_far.deals, so_far.tally
    processor = processor_for(quest)
    size = processor.games_at_once(deals)
    tasks = ((first, min(size, games - first)) for first in range(tally.games, games, size))
    play = partial(processor.tally, deals, Counting(quest.by, quest.odds))
    with runner.handing_over(so_far.confirm):
        for number, part in enumerate(runner.workers.map(play, tasks, Tally.add)):
            tally.add(part)
            runner.hand_over(has_news=number == 0)


def _tally_of(run: Run) -> Tally:
    saved = run.checkpoint
    return replace(saved) if isinstance(saved, Tally) else Tally.empty(run.quest.players)


class _Tallying:
    """How far a measurement has come. Its finds are the longest game, the shortest, and loops."""

    def __init__(self, run: Run, games: int) -> None:
        self._run, self._games, self.tally = run, games, _tally_of(run)
        rules, players, seed = run.quest.rules, run.quest.players, run.quest.seed_used
        self.deals = Ordered(rules, players) if seed is None else Shuffled(rules, players, seed)
        self._ends: dict[Extreme, Find] = {}
        loops = (find for find in (*run.finds, *run.undecided) if find.kind == "loop")
        self._loops = sorted(loops, key=lambda find: find.games)

    def confirm(self) -> Run:
        run, tally, by = self._run, self.tally, self._run.quest.by
        self._ends = {
            end: self._ends.get(end) or self._replayed(end.game, period=None, **{by: end.length})
            for end in (tally.longest, tally.shortest)
            if end
        }
        listed = MAX_LISTED_LOOPS if run.quest.seed_used is None else _LOOPS_IN_SIMULATION
        new_loops = tally.loops[len(self._loops) : listed]
        self._loops += [self._replayed(index, winner=None) for index in new_loops]
        run = replace(run, games=tally.games, finished=tally.games >= self._games)
        return replace(run, checkpoint=replace(tally)).with_finds(
            (*self._ends.values(), *self._loops)
        )

    def _replayed(self, index: int, **claimed: Any) -> Find:
        game = replay(self.deals.deal(index), self.deals.rules, **claimed)
        return Find(game, index + 1, "found" if game.winner else "loop")


def _result(run: Run) -> Distribution:
    tally, games, quest = _tally_of(run), [find.game for find in run.finds], run.quest
    loops = [game for game in games if game.period]
    cycles: dict[Deal, list[Game]] = {}
    for game in loops:
        cycles.setdefault(identity(game), []).append(game)
    ends = {length_of(game, quest.by): game for game in games if not game.period}
    histogram = {int(n): int(tally.histogram[n]) for n in np.flatnonzero(tally.histogram)}
    totals = dict.fromkeys(MEASURES, tally.other_total)
    totals[quest.by] = sum(length * count for length, count in histogram.items())
    sampled = quest.seed_used is not None
    return Distribution(
        rules=quest.rules,
        players=quest.players,
        seed=quest.seed_used,
        games=tally.games,
        loops=int(tally.wins[LOOP]),
        histogram=histogram,
        wins=tuple(tally.wins[1:].tolist()),
        tricks=totals["tricks"],
        shortest=tally.shortest and ends.get(tally.shortest.length),
        longest=tally.longest and ends.get(tally.longest.length),
        infinite=(*loops, *(find.game for find in run.undecided)),
        seconds=run.seconds,
        cycles=cycles,
        by=quest.by,
        cards=totals["cards"],
        odds=odds_of(tally.holdings, quest.rules.deck, sampled) if quest.odds else None,
    )
