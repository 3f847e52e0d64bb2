"""A stop waits for nothing that takes long. No test here is timed: the slow work never ends."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass

import pytest

from beggar import Candidate, Harvest, Strategy, play, search, shuffled
from beggar.abandoning import Abandoned, check_abandoned
from beggar.arguments import Interrupt
from beggar.kernels.jit import kernel
from beggar.running import threads
from beggar.searching import finds
from beggar.store import file as stores

PATIENCE = 60


class Endless:
    """Work that lasts until it is abandoned."""

    def __init__(self):
        self.begun, self.ended = threading.Event(), threading.Event()

    def __call__(self, *_, **__):
        self.begun.set()
        try:
            for _ in range(PATIENCE * 100):
                check_abandoned()
                time.sleep(0.01)
        except Abandoned:
            self.ended.set()
            raise
        raise AssertionError("the job waited for this")


@dataclass(frozen=True)
class OneATask(Strategy):
    name = "one-a-task"
    round_tasks = 1

    def task_games(self, quest, task):
        return 1

    def work(self, quest, state, task, games):
        game = play(shuffled(quest.seed, task))
        return Harvest([Candidate(game.deal, game.cards)])


def hunt(**given):
    return search("longest", strategy=OneATask(), seed=1, **given)


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr("beggar.running.runner.GRACE", 0.1)
    monkeypatch.setattr("beggar.running.runner.REPORT_EVERY", -1)
    return Endless()


@pytest.mark.parametrize(
    ("owner", "slow", "calls", "games"),
    [(OneATask, "start", 0, 0), (OneATask, "work", 3, 3), (OneATask, "learn", 3, 3),
     (finds, "_played", 3, 3)],
)  # fmt: skip
def test_a_stop_gives_a_result_that_repeats(monkeypatch, endless, owner, slow, calls, games):
    quick = iter([getattr(owner, slow)] * calls)
    with monkeypatch.context() as patch:
        patch.setattr(owner, slow, lambda *given: next(quick, endless)(*given))
        result = hunt(stop=endless.begun.is_set)
    assert endless.ended.wait(PATIENCE)
    assert (result.games, len(result.found)) == (games, games)
    assert not games or result == hunt(games=games)


def test_a_ctrl_c_during_a_slow_start_has_had_its_grace(monkeypatch, endless):
    monkeypatch.setattr("beggar.running.runner.GRACE", 10 * PATIENCE)
    monkeypatch.setattr(OneATask, "work", endless)
    long_ago = Interrupt()
    long_ago.at = time.monotonic() - 10 * PATIENCE
    assert hunt(stop=long_ago).games == 0


def test_the_time_runs_out_within_a_task(monkeypatch, endless):
    monkeypatch.setattr(OneATask, "work", endless)
    assert hunt(seconds=0.1, workers=48).games == 0


def test_a_stop_while_resuming_leaves_the_store_whole(monkeypatch, endless, tmp_path):
    store = tmp_path / "hunt.db"
    whole, before = hunt(games=5, store=store), store.read_bytes()
    quick = iter([stores.replay] * 2)
    monkeypatch.setattr(stores, "replay", lambda *a, **k: next(quick, endless)(*a, **k))
    result = hunt(store=store, stop=endless.begun.is_set)
    assert (result.games, result.found) == (5, whole.found[:2])
    assert store.read_bytes() == before


def test_the_last_of_some_slow_tasks_is_saved_before_the_next_ends(monkeypatch, tmp_path):
    """The second task takes a minute by the job's clock, the third no time, the fourth for ever."""
    store, clock, work, never = tmp_path / "hunt.db", [0], OneATask.work, Endless()

    def slowly(self, quest, state, task, games):
        clock[0] += 60 * (task == 1)
        return never() if task == 3 else Harvest([]) if task else work(self, quest, state, 0, 1)

    def is_saved():
        assert not never.begun.is_set() or time.monotonic() < give_up
        return store.exists() and stores.Store.for_reading(store).held[0].run.games == 3

    monkeypatch.setattr("beggar.running.runner.playing_clock", lambda: clock[0])
    monkeypatch.setattr("beggar.store.saving.SAVE_EVERY", 0)
    monkeypatch.setattr(OneATask, "work", slowly)
    give_up = time.monotonic() + PATIENCE / 2
    assert hunt(store=store, stop=is_saved).games == 3


def test_an_interrupted_call_saves_what_it_had(tmp_path):
    def interrupt(so_far):
        if so_far.games > 1:
            seen.append(so_far)
            raise KeyboardInterrupt

    seen, store = [], tmp_path / "hunt.db"
    with pytest.raises(KeyboardInterrupt):
        hunt(store=store, progress=interrupt)
    assert [hunt(store=store, games=1)] == seen


def test_abandoned_work_leaves_the_compiler():
    background, scope = threads.Background(1), {}
    exec("def double(number): return 2 * number", scope)  # with no file, it is never cached
    double = kernel(scope["double"])
    future = background.submit(lambda: background.close() or double(1))
    assert isinstance(future.exception(PATIENCE), Abandoned)
    assert double(2) == 4


def test_the_workers_fit_the_cores(monkeypatch):
    monkeypatch.setattr("beggar.running.threads.all_cores", lambda: 3)
    assert [threads.get_workers(asked) for asked in (None, 2, 48)] == [3, 2, 3]


@pytest.mark.skipif(os.name != "posix", reason="Windows always has semaphores")
@pytest.mark.parametrize(
    "lack",
    [
        "del m.SemLock, m.sem_unlink",
        "m.SemLock = type('S', (), {'SEM_VALUE_MAX': 9, '__new__': lambda *_, **k: open('')})",
    ],
)
def test_a_machine_without_semaphores_keeps_its_cores(lack):
    program = (
        f"import _multiprocessing as m; {lack}; "
        "from beggar.running.threads import all_cores; print(all_cores())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert int(done.stdout) >= threads.all_cores() and not done.stderr


def test_windows_may_have_more_threads_than_processes(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.setattr("os.cpu_count", lambda: 128)
        assert threads.get_workers(None) == 128
