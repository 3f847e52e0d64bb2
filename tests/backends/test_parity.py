"""The same seed and games give the same result on threads, a cluster and a GPU."""

from functools import cache, partial

import pytest

from beggar import enumerate_deals, search, simulate
from beggar.searching.finds import Finds
from tests.released.record import untimed
from tests.support import gpus
from tests.support.clusters import cluster

pytestmark = pytest.mark.slow

longest = partial(search, "longest", keep=5, seed=4)

# Each runs to several tasks, and ends within one.
LARGE = {
    "simulate": partial(simulate, 3_000_001, seed=1),
    "simulate kingplayer": partial(simulate, 600_000, "kingplayer", by="tricks", odds=True, seed=2),
    "three players": partial(simulate, 150_000, players=3, seed=3),
    "enumerate": partial(enumerate_deals, "J=3,Q=2,-=22"),
    "random": partial(longest, strategy="random", games=2_200_000),
    "backward": partial(longest, strategy="backward", by="tricks", games=2_200_000),
    "sieve": partial(longest, strategy="sieve", games=17_000_001),
}
CPU_ONLY = {
    "genetic": partial(longest, strategy="genetic", games=12_000),
    "infinite": partial(search, "infinite", deck="J=2,Q=2,K=2,-=14", seed=2, games=400_000),
    "shortest": partial(search, "shortest", "kingplayer", keep=5, seed=4, games=150_000),
}
# For the simulator. The searches go past the early games, which all pass.
SMALL = {
    "small simulate": partial(simulate, 100, seed=1),
    "small table": partial(longest, deck="J=2,Q=1,-=9", players=4, strategy="random", games=100),
    "small enumerate": partial(enumerate_deals, "J=3,-=11", by="tricks", odds=True),
    "small random": partial(longest, deck="J=3,-=11", strategy="random", games=1200),
    "small backward": partial(
        longest, "kingplayer", deck="J=2,Q=2,-=9", strategy="backward", games=300
    ),
    "small sieve": partial(longest, deck="J=2,Q=2,-=16", strategy="sieve", games=9000),
}
TINY = {
    "tiny search": partial(longest, deck="J=2,-=6", strategy="backward", games=20),
    "tiny sieve": partial(longest, deck="J=2,-=10", strategy="sieve", games=3),
    "tiny simulate": partial(simulate, 12, seed=1),
    "tiny enumerate": partial(enumerate_deals, "J=1,Q=1,-=4", "kingplayer"),
}
JOBS = LARGE | CPU_ONLY | SMALL | TINY


def outcome(name, **where):
    return untimed(JOBS[name](**where).to_json())


@cache
def on_one_thread(name):
    return outcome(name, workers=1)


@pytest.fixture(scope="module")
def client():
    pytest.importorskip("distributed")
    with cluster() as processes, processes.client() as client:
        for _ in range(2):
            processes.add_worker(**gpus.environment())
        yield client


@pytest.fixture(scope="module")
def on_gpu():
    with gpus.gpu_process(quick=True) as call:
        yield call


@pytest.mark.parametrize("name", LARGE | CPU_ONLY)
def test_two_threads(name):
    assert outcome(name, workers=2) == on_one_thread(name)


@pytest.mark.parametrize("name", LARGE | CPU_ONLY)
def test_a_cluster(client, name):
    assert outcome(name, client=client) == on_one_thread(name)


def test_leaving_short_games_on_the_workers_changes_nothing(monkeypatch):
    job = partial(longest, strategy="genetic", population=200, games=20_000, workers=1)
    offered = []
    offer = Finds.offer
    monkeypatch.setattr(Finds, "offer", lambda *given: offered.append(offer(*given)))
    results = []
    for seconds in (1e9, -1):  # how often the length to beat rises
        monkeypatch.setattr("beggar.running.runner.REPORT_EVERY", seconds)
        offered.clear()
        results.append((untimed(job().to_json()), len(offered)))
    (never, many), (always, few) = results
    assert never == always
    assert few < many


@gpus.needs_cuda
@pytest.mark.parametrize("name", SMALL | LARGE)
def test_a_gpu(on_gpu, name):
    if name in LARGE and not gpus.is_real():
        pytest.skip("too large for the simulator")
    assert on_gpu(outcome, name, backend="cuda") == on_one_thread(name)


@gpus.needs_cuda
@pytest.mark.parametrize("name", TINY)
def test_gpus_on_a_cluster(client, name):
    """Here the simulator has no compiled help, so it plays with `lanes.Computed`."""
    assert outcome(name, client=client, backend="cuda") == on_one_thread(name)


def test_webgpu(adapter):
    assert outcome("sieve", backend="webgpu") == on_one_thread("sieve")


def test_webgpu_on_a_cluster(adapter, client):
    assert outcome("small sieve", client=client, backend="webgpu") == on_one_thread("small sieve")
