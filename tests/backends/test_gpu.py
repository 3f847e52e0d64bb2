"""What the GPU back ends share, on a device that is only pretended."""

import threading

import pytest

from beggar import BeggarError, search
from beggar.abandoning import Abandoned, abandoned_when
from beggar.backends import PROCESSORS, gpu
from beggar.game.rules import get_rules
from beggar.kernels.sieve import cpu
from beggar.kernels.sieve.hands import pools_of
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import FINISHED, Sifting
from beggar.running.threads import Background
from beggar.searching.strategies.sieve import Sieve
from tests.support.clusters import eventually

RULES = get_rules(deck="J=2,Q=2,-=16")
TASK = 2**14


class Pretended(gpu.Gpu):
    """It is its own device. The CPU plays for it, and drops the survivors of `faulty` batches."""

    name, limits = "cuda", PROCESSORS["cuda"].limits
    games_at_once = tally = select = None
    siftings_at_once = 4

    def __init__(self, burst_seconds=1e-3, faulty=()):
        self.burst_seconds, self.faulty = burst_seconds, faulty
        self.spans, self.batches = [], []

    def device(self):
        return self

    def load(self, layout, batch):
        self.layout, self.batch = layout, batch
        self.batches.append(len(batch.tasks))

    def advance(self, start, until):
        self.spans.append(until - start)
        return {FINISHED, until if until < 6000 else FINISHED}, self.spans[-1] * self.burst_seconds

    def notes(self):
        pool, (leaders, others, tasks) = pools_of(RULES, 1, 0)[0], self.batch
        notes = []
        for leader, other, *budget in tasks.tolist():
            pools = pool._replace(coded=leaders[leader]), pool._replace(coded=others[other])
            notes.append(cpu.sift(self.layout, Sifting(pools, *budget)))
            notes[-1][0] *= len(self.batches) not in self.faulty
        return notes


def sift_on(device):
    device.sift(Layout.of(RULES), [Sifting(pools_of(RULES, 1, 0), 100, 1)])
    return device.spans


@pytest.fixture
def hunt(monkeypatch):
    def on(device, tasks, **given):
        monkeypatch.setitem(PROCESSORS, "cuda", device)
        given |= {"strategy": "sieve", "seed": 1, "workers": 1, "backend": device.name}
        return search("longest", RULES, games=tasks * TASK, **given)

    monkeypatch.setattr(Sieve, "task_games", lambda *_: TASK)
    return on


@pytest.mark.parametrize(("seconds", "bursts"), [(0.5, 1), (0.02, 5), (1e-3, 100), (0, 2048)])
def test_dispatches_settle_at_a_tenth_of_a_second(seconds, bursts):
    spans = sift_on(Pretended(seconds))
    assert spans[-1] == bursts == max(spans[1:])
    assert sum(spans[:-1]) < 6000 <= sum(spans)


def test_a_stop_comes_between_two_dispatches():
    device = Pretended()
    with abandoned_when(lambda: len(device.spans) == 2), pytest.raises(Abandoned):
        sift_on(device)
    assert len(device.spans) == 2


def test_work_gets_the_device_in_the_order_in_which_it_was_handed_out():
    may_ask, order, background = [threading.Event() for _ in range(4)], [], Background(4)

    def work(nth):
        may_ask[nth].wait()
        with gpu.turn():
            order.append(nth)

    with gpu.turn():
        futures = [background.submit(work, nth) for nth in range(4)]
        for waiting, event in enumerate(reversed(may_ask), 1):
            event.set()
            eventually(lambda waiting=waiting: len(gpu._waiting) == waiting)
    for future in futures:
        future.result()
    background.close()
    assert order == [0, 1, 2, 3]


def test_work_that_waits_for_the_device_is_dropped_at_a_stop():
    device, background = Pretended(), Background(1)
    with gpu.turn():
        future = background.submit(sift_on, device)
        eventually(lambda: gpu._waiting)
        background.close()
        assert isinstance(future.exception(60), Abandoned)
    assert not device.batches and not gpu._waiting


def test_batches_start_small(hunt):
    hunt(device := Pretended(), 12)
    assert device.batches == [1, 2, 4, 4, 1]


def test_each_hunt_starts_with_a_check(hunt):
    hunt(Pretended(), 1)
    with pytest.raises(BeggarError, match="the GPU and the CPU played the same games"):
        hunt(Pretended(faulty=[1]), 1)


def test_a_later_check_saves_what_came_before_it(hunt, monkeypatch, tmp_path):
    assert hunt(Pretended(faulty=[4]), 11).games == 11 * TASK  # no check was due
    monkeypatch.setattr(gpu, "CHECK_EVERY", 0)
    with pytest.raises(BeggarError, match="update its driver"):
        hunt(Pretended(faulty=[4]), 11, store=tmp_path / "hunt.db")
    resumed = hunt(device := Pretended(), 11, store=tmp_path / "hunt.db")
    assert sum(device.batches) == 4
    assert resumed.found == hunt(Pretended(), 11).found
