import json
import operator
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import count, islice

import numpy as np
import pytest

from beggar import BeggarError, __version__, enumerate_deals, search, simulate
from beggar.arguments import never
from beggar.running.cluster import Cluster
from beggar.store.file import Store
from tests.released.record import untimed
from tests.support import gpus
from tests.support.clusters import WITHOUT_BEGGAR, cluster, eventually

distributed = pytest.importorskip("distributed")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="these tests send POSIX signals"),
]

FOREVER = 10**15
PROGRESS = re.compile(r"Compiling|^\d{4}-")


@pytest.fixture(scope="module")
def healthy():
    with cluster(workers=2) as processes, processes.client() as client:
        yield processes, client


@pytest.fixture(scope="module")
def empty():
    """A test that adds a worker kills it again."""
    with cluster() as processes, processes.client() as client:
        yield processes, client


@pytest.fixture
def pool(healthy):
    return Cluster(healthy[1], never)


@pytest.fixture
def submitted(healthy, monkeypatch):
    """The keys of the Dask tasks, with the bytes that each carried."""
    client, seen = healthy[1], []
    submit = client.submit

    def spy(*call, key, **options):
        given = call[-1]["arguments"] if isinstance(call[-1], dict) else call
        seen.append((key, sum(len(part) for part in given if isinstance(part, bytes))))
        return submit(*call, key=key, **options)

    monkeypatch.setattr(client, "submit", spy)
    return seen


@pytest.fixture
def command():
    """Start the command line in a process of its own, where Dask's noise would show."""
    started = []

    def start(*arguments):
        line = [sys.executable, "-m", "beggar", *map(str, arguments)]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(line, stdout=pipe, stderr=pipe, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def ending(process):
    """The exit code, stdout, and the lines of stderr that tell of no progress."""
    out, err = process.communicate(timeout=120)
    return process.returncode, out, [line for line in err.splitlines() if not PROGRESS.search(line)]


def until_waiting(process):
    assert any("Waiting for a worker" in line for line in process.stderr)


def remove(worker, client):
    worker.kill()
    eventually(lambda: worker.address not in client.nthreads())


def stored_games(path):
    return sum(saved.run.games for saved in Store.for_reading(path).held)


def test_small_tasks_come_in_order_and_in_few_batches(pool, submitted):
    assert list(pool.map(operator.neg, zip(range(20_000)))) == [-n for n in range(20_000)]
    assert len(submitted) < 200


def test_endless_tasks_are_drawn_only_a_little_ahead_and_then_dropped(healthy, pool):
    numbers = count()
    with closing(pool.map(abs, zip(numbers))) as results:
        assert list(islice(results, 1)) == [0]
    assert next(numbers) <= 16
    held = partial(healthy[1].run_on_scheduler, lambda dask_scheduler: len(dask_scheduler.tasks))
    eventually(lambda: held() == 0)


def test_no_tasks(pool):
    assert list(pool.map(abs, [])) == []


def test_neighbours_merge_on_the_workers(pool):
    parts = list(pool.map(list, (([n],) for n in range(2000)), list.extend))
    assert [n for part in parts for n in part] == list(range(2000))
    assert len(parts) < 200


def test_the_state_of_a_round_travels_once_and_every_worker_gets_tasks(pool, submitted):
    def look_up(state, place):
        return int(state[place]), distributed.get_worker().address

    state = np.arange(500_000)
    values, workers = zip(*pool.map(partial(look_up, state), zip(range(12))), strict=True)
    assert values == tuple(range(12))
    assert len(set(workers)) == 2
    assert state.nbytes < sum(size for _, size in submitted) < 1.1 * state.nbytes


def test_a_bug_in_a_task_comes_back_as_itself(pool):
    with pytest.raises(ZeroDivisionError) as caught:
        list(pool.map(operator.truediv, [(1, 0)]))
    assert "On the worker tcp://127.0.0.1" in caught.value.__notes__[0]


def test_work_that_the_workers_cannot_import(pool, monkeypatch):
    module = type(sys)("only_on_the_client")
    exec("def work(): pass", vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    with pytest.raises(BeggarError, match=r"only_on_the_client.*install the same code"):
        list(pool.map(module.work, [()]))


def test_workers_are_killed_and_join_late():
    """With no failures allowed, Dask gives up on a task at once, as in time it would anyway."""
    games, expected = 8_000_000, simulate(8_000_000, "camicia", seed=5)
    with (
        cluster(DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0") as processes,
        processes.client() as client,
    ):
        workers = []

        def replace_worker(done):
            if len(workers) < 3:
                assert done < games
                workers[-1].kill()
                workers.append(processes.add_worker())

        def join_late():
            if not workers:
                workers.append(processes.add_worker())
            return False

        result = simulate(
            games, "camicia", seed=5, client=client, progress=replace_worker, stop=join_late
        )
        assert len(workers) == 3
        assert untimed(result.to_json()) == untimed(expected.to_json())

        # The only copy of a round's state dies with its worker.
        results = Cluster(client, never).map(np.arange(100_000).item, zip(range(300)))
        first = next(results)
        workers[-1].kill()
        processes.add_worker()
        assert [first, *results] == list(range(300))


def test_a_task_that_kills_every_worker_is_not_tried_for_ever(pool, healthy, monkeypatch):
    async def killed(*_, **__):
        raise distributed.KilledWorker("task", None, 3)

    monkeypatch.setattr(healthy[1], "gather", killed)
    with pytest.raises(BeggarError, match=r"same task 8 times \(KilledWorker\)"):
        list(pool.map(abs, [(1,)]))


@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        ("import beggar._version as v; v.__version__ = '0.0.1'", "it has beggar 0.0.1"),
        (WITHOUT_BEGGAR, "cannot import beggar"),
    ],
    ids=["another version", "no beggar"],
)
def test_a_late_joiner_with_the_wrong_software(empty, command, prelude, words):
    processes, client = empty
    run = command("simulate", "--games", FOREVER, "--cluster", processes.address)
    until_waiting(run)
    worker = processes.add_worker(prelude)
    try:
        code, out, [line] = ending(run)
    finally:
        remove(worker, client)
    assert (code, out) == (2, "")
    assert words in line
    assert worker.address in line
    assert f"install beggar {__version__}" in line


def test_ctrl_c_with_no_workers(empty, command):
    run = command("simulate", "--json", "--cluster", empty[0].address)
    until_waiting(run)
    run.send_signal(signal.SIGINT)
    code, out, [line] = ending(run)
    assert (code, json.loads(out)["games"]) == (130, 0)
    assert "Stopped" in line


def test_time_runs_out_with_no_workers(empty, beggar):
    run = beggar("search", "longest", "--time", 0.3, "--cluster", empty[0].address)
    assert run.code == 0
    result = search("longest", seconds=0.3, client=empty[1])
    assert (result.games, result.best) == (0, None)


@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_a_lost_scheduler_ends_in_one_line_and_a_store_that_resumes(how, command, tmp_path):
    path, quest = tmp_path / "hunt.db", {"strategy": "random", "seed": 3, "keep": 5}
    flags = [part for name, value in quest.items() for part in (f"--{name}", value)]
    with cluster(workers=1) as processes:
        run = command("search", "longest", *flags, "--store", path, "--cluster", processes.address)
        eventually(lambda: path.exists() and stored_games(path))
        processes.scheduler.send_signal(getattr(signal, how))
        code, out, lines = ending(run)
    assert (code, out) == (2, "")
    [line] = [line for line in lines if "Waiting" not in line]
    assert "lost the connection to the Dask scheduler" in line
    games = stored_games(path) + 1000
    resumed = search("longest", games=games, store=path, **quest)
    assert untimed(resumed.to_json()) == untimed(search("longest", games=games, **quest).to_json())


def test_a_silent_scheduler_counts_as_lost_and_the_last_work_is_saved(tmp_path, monkeypatch):
    path, deck, seen = tmp_path / "all.db", "J=2,Q=2,K=2,-=15", []
    monkeypatch.setattr("beggar.store.saving.SAVE_EVERY", 1e9)
    with cluster(workers=1) as processes, processes.client() as client:

        def freeze(done):
            seen.append(done)
            processes.scheduler.send_signal(signal.SIGSTOP)
            monkeypatch.setattr("beggar.running.cluster.SILENCE", 0.5)

        try:
            with pytest.raises(BeggarError, match="lost the connection"):
                enumerate_deals(deck, store=path, client=client, progress=freeze)
        finally:
            processes.scheduler.send_signal(signal.SIGCONT)
    assert stored_games(path) == seen[-1]
    resumed = enumerate_deals(deck, store=path)
    assert untimed(resumed.to_json()) == untimed(enumerate_deals(deck).to_json())


def test_an_unreachable_scheduler(command):
    with socket.socket() as refusing, socket.socket() as silent:
        for port in (refusing, silent):
            port.bind(("127.0.0.1", 0))
        silent.listen()
        addresses = [f"127.0.0.1:{port.getsockname()[1]}" for port in (refusing, silent)]
        addresses.append(f"tls://{addresses[0]}")  # with no certificates set up
        runs = [command("simulate", "--cluster", address) for address in addresses]
        for run, address in zip(runs, addresses, strict=True):
            code, out, [line] = ending(run)
            assert (code, out) == (2, "")
            assert f"no Dask scheduler answers at '{address}'" in line


@pytest.mark.parametrize(
    "address", ["", "8786", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999", "a b:1", ":1"]
)
def test_a_malformed_address(beggar, address):
    assert beggar("simulate", "--cluster", address).refused("cannot read the address", "tcp://")


def test_a_missing_extra(beggar, empty, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = beggar("enumerate", "--deck", "J=2,-=4", "--cluster", empty[0].address)
    assert run.refused("beggar[cluster]")


def test_threads_and_a_cluster_do_not_mix(beggar, empty):
    run = beggar("search", "longest", "--workers", 2, "--cluster", empty[0].address)
    assert run.refused("--workers", "--cluster")
    with pytest.raises(BeggarError, match="workers counts threads"):
        simulate(10, workers=2, client=empty[1])


def test_a_client_must_be_one():
    with pytest.raises(BeggarError, match=r"distributed\.Client"):
        simulate(10, client="somewhere")


def test_a_worker_without_a_gpu(beggar, healthy):
    if gpus.is_real():
        pytest.skip("the workers have a GPU")
    run = beggar("simulate", "--backend", "cuda", "--cluster", healthy[0].address)
    assert run.refused("cannot use the worker tcp://127.0.0.1")
    assert "no NVIDIA GPU" in run.err or "beggar[cuda]" in run.err
