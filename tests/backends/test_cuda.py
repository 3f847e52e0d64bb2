import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from beggar import BeggarError, Deal, Deck, Quest, play, shuffled
from beggar.backends.base import Selection
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda, get_device
from beggar.game.rules import CAMICIA, FULL_DECK, KINGPLAYER, STANDARD, get_rules
from beggar.kernels.arrays import to_row
from beggar.kernels.dealing.streams import Ordered, Shuffled
from beggar.kernels.outcomes import UNSETTLED
from beggar.kernels.rules import kernel_rules
from beggar.kernels.sieve.hands import pools_of
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import Sifting, surviving_deals
from beggar.kernels.tally import Counting
from beggar.kernels.vector import packed, planes
from beggar.kernels.vector.any_players import AnyPlayers
from beggar.kernels.vector.burst import NEW_GAME
from beggar.kernels.vector.two_players import TwoPlayers
from beggar.searching.strategies.backward import Backward
from beggar.searching.strategies.base import Task
from tests.support.games import CAMICIA_LOOP, CASELLA, RECORD
from tests.support.gpus import compiled_burst, gpu_process, needs_cuda

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def on_gpu():
    with gpu_process(quick=True) as call:
        yield call


def thread_results(kernel, starts):
    """What GPU threads would give, from their code compiled for this CPU."""
    burst, results = compiled_burst(kernel), []
    for column in range(starts.shape[1]):
        state = [NEW_GAME] * kernel.state_words
        while (state := burst(tuple(map(np.uint32, state)), starts, column))[-1] == packed.PLAYING:
            pass
        results.append(state[-1])
    return np.array(packed.to_outcomes(np.array(results, np.uint32))).T.tolist()


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="tests compiled code")
@pytest.mark.parametrize("rules", [STANDARD, KINGPLAYER], ids=str)
@pytest.mark.parametrize("players", [2, 5])
def test_the_code_of_a_gpu_thread_agrees_with_the_reference_engine(rules, players):
    """A thread's shifts wrap where the CPU's give zero, so this shows that neither is relied on."""
    decks = [FULL_DECK, CAMICIA.deck, Deck((6, 2, 1, 0, 1)), Deck((36, 1, 0, 0, 1))]
    deals = [shuffled(9, n, deck=deck, players=players) for deck in decks for n in range(60)]
    if players == 2:
        deals += map(Deal.of, (RECORD, CASELLA, CAMICIA_LOOP))
        kernel = TwoPlayers(kernel_rules(rules))
        starts = [packed.from_rows(to_row(deal.cards)[None], len(deal.hands[0])) for deal in deals]
    else:
        kernel = AnyPlayers(kernel_rules(rules))
        layouts = [planes.hand_layout(list(map(len, deal.hands)), stop_at=1) for deal in deals]
        starts = list(map(planes.from_rows, (to_row(deal.cards)[None] for deal in deals), layouts))
    for deal, result in zip(deals, thread_results(kernel, np.hstack(starts)), strict=True):
        game = play(deal, rules)
        if result[-1] == UNSETTLED:
            assert game.period or game.cards > 3000
        else:
            assert result == [game.cards, game.tricks, game.winner]


@needs_cuda
def test_every_kernel_compiles_and_links_as_a_real_launch_would():
    environment = os.environ | {"NUMBA_ENABLE_CUDASIM": "0", "NUMBA_DISABLE_JIT": "0"}
    line = [sys.executable, "-m", "tests.support.linking"]
    done = subprocess.run(line, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    dealing = {"deal_packed", "deal_planes", "deal_ordered"}
    rest = {"play", "hand_over", "join_results", "tally", "count_holdings", "shortlist"}
    assert set(done.stdout.split()) == dealing | rest | {"sift"}


@needs_cuda
@pytest.mark.parametrize(
    ("driver", "capability", "words"),
    [
        ((12, 8), (9, 0), "supports CUDA 12.8"),
        ((99, 0), (7, 0), "Tesla V100 has compute capability 7.0"),
    ],
)
def test_old_hardware_is_refused_by_name(beggar, monkeypatch, driver, capability, words):
    from beggar.kernels.gpu.device import compiler, cuda

    if compiler.SIMULATED:
        pytest.skip("the simulator has no driver")
    found = SimpleNamespace(name=b"Tesla V100", compute_capability=capability)
    monkeypatch.setattr(cuda, "is_available", lambda: True)
    monkeypatch.setattr(cuda, "get_current_device", lambda: found)
    monkeypatch.setattr(cuda.cudadrv.driver, "get_version", lambda: driver)
    get_device.cache_clear()
    assert beggar("simulate", "--backend", "cuda").refused(words, "cpu back end")


@needs_cuda
def test_a_missing_compiler_is_not_taken_for_a_missing_gpu(beggar, monkeypatch):
    from beggar.kernels.gpu.device import compiler, nvvm

    if compiler.SIMULATED:
        pytest.skip("the simulator needs no compiler")
    monkeypatch.setattr(nvvm, "is_available", lambda: False)
    get_device.cache_clear()
    assert beggar("simulate", "--backend", "cuda").refused("NVVM", "beggar[cuda]")


def tally_with_a_game_left_out():
    from beggar.kernels.gpu import device, reducing

    launch = device.Device._launch

    def lossy(self, kernel, *arguments):
        self._games -= kernel is reducing.tally
        launch(self, kernel, *arguments)
        self._games += kernel is reducing.tally

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(device.Device, "_launch", lossy)
        Cuda().tally(Shuffled(STANDARD, 2, 1), Counting(), 0, 5)


@needs_cuda
def test_a_launch_that_loses_a_game_is_noticed(on_gpu):
    with pytest.raises(BeggarError, match="counted 9 games of 10"):
        on_gpu(tally_with_a_game_left_out)


HUGE = get_rules(deck="J=3,Q=3,K=3,A=2,-=33")


@needs_cuda
@pytest.mark.parametrize(
    ("deals", "first", "games"),
    [
        (Shuffled(STANDARD, 2, 7), 10**18 - 80, 80),
        (Shuffled(KINGPLAYER, 2, 7), 0, 80),
        (Shuffled(STANDARD, 2, 7), 0, 1),
        (Shuffled(get_rules(deck="J=1,A=1,-=35"), 2, 7), 0, 40),
        (Shuffled(STANDARD, 52, 7), 10**18 - 30, 30),
        (Shuffled(KINGPLAYER, 3, 7), 0, 40),
        (Shuffled(get_rules("bataille"), 4, 7), 0, 30),
        (Ordered(get_rules(deck="J=2,Q=1,-=4"), 2), 0, 105),
        (Ordered(get_rules(deck="J=3,-=6"), 3), 0, 84),
        (Ordered(get_rules(deck="J=1,X=1,-=6"), 2), 0, 56),
        (Ordered(HUGE, 2), 0, 5),
        (Ordered(HUGE, 2), HUGE.deck.deals - 30, 30),
        (Ordered(HUGE, 2), HUGE.deck.deals // 3, 30),
    ],
)
def test_tallies_equal_those_of_the_cpu(on_gpu, deals, first, games):
    for counting in (Counting(), Counting("tricks", odds=True)):
        expected = Cpu().tally(deals, counting, first, games)
        tally = on_gpu(Cuda().tally, deals, counting, first, games)
        np.testing.assert_equal(vars(tally), vars(expected))


def test_the_tallies_above_reach_the_limits():
    assert 5e14 < HUGE.deck.deals <= 1e15
    assert Cpu().tally(Ordered(get_rules(deck="J=3,-=6"), 3), Counting(), 0, 84).loops


@needs_cuda
@pytest.mark.parametrize(("by", "rules"), [("cards", STANDARD), ("tricks", KINGPLAYER)])
def test_selecting_gives_the_games_and_overshoots_of_the_cpu(on_gpu, by, rules):
    deals, first = Shuffled(rules, 2, 11), 3 * 2**20 - 40
    lengths = np.sort(getattr(deals.play(first, 80), by))
    selection = Selection(by, int(lengths[-40]), 30, to_beat=int(lengths[-8]))
    expected = Cpu().select(deals, first, 80, selection)
    assert 7 <= len(expected.indices) < 40 <= expected.overshoots[:, 0].sum()
    assert all(map(np.array_equal, on_gpu(Cuda().select, deals, first, 80, selection), expected))


@needs_cuda
def test_the_sieve_gives_each_task_the_survivors_of_the_cpu(on_gpu):
    """The tasks share some pools and not others."""
    rules = get_rules("kingplayer", "J=3,Q=1,-=11")
    tasks = [
        Sifting(pools_of(rules, 1, task), games, patience)
        for task, games, patience in [(30, 3, 0), (31, 20_000, 2), (32, 9_000, 1)]
    ]
    ours, theirs = Cpu().sift(Layout.of(rules), tasks), on_gpu(Cuda().sift, Layout.of(rules), tasks)
    for task, expected, survivors in zip(tasks, ours, theirs, strict=True):
        assert expected[0].any()
        assert np.array_equal(surviving_deals(task, survivors), surviving_deals(task, expected))


def sift_a_burst_at_a_time(layout, tasks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("beggar.backends.gpu.FIRST_BURSTS", 1)
        patch.setattr("beggar.backends.gpu.MOST_BURSTS", 1)
        return Cuda().sift(layout, tasks)


@needs_cuda
def test_the_sieve_keeps_its_games_between_launches(on_gpu):
    rules = get_rules("kingplayer", "J=3,Q=1,-=11")
    layout, task = Layout.of(rules), Sifting(pools_of(rules, 1, 0), 12_000, 2)
    [expected], [notes] = Cpu().sift(layout, [task]), on_gpu(sift_a_burst_at_a_time, layout, [task])
    assert expected[0].any()
    assert np.array_equal(surviving_deals(task, notes), surviving_deals(task, expected))


@dataclass(frozen=True)
class SmallTasks(Backward):
    def unit(self, quest):
        return 4


@needs_cuda
def test_one_launch_gives_each_task_the_harvest_of_the_cpu(on_gpu):
    """The tasks begin with the first, hold loops, and end with a part of one."""
    strategy, quest = SmallTasks(), Quest("longest", get_rules(deck="J=3,-=11"), 2, "cards", 3, 5)
    state = {"bar": -40}
    tasks = [*(Task(task, 64) for task in range(4)), Task(4, 1)]
    expected = [strategy.work(quest, state, *share) for share in tasks]
    assert any(found.length is None for harvest in expected for found in harvest.candidates)
    assert on_gpu(strategy.work_through, replace(quest, backend="cuda"), state, tasks) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("simulate --deck J=4,-=60", "up to 63 cards"),
        ("enumerate --deck J=1,-=70", "up to 63 cards"),
        ("simulate --rules lead=payer", "lead=taker"),
        ("search shortest --strategy random", "shortest games"),
        ("search longest --strategy genetic", "strategy genetic"),
    ],
)
def test_what_a_gpu_cannot_do_is_refused(beggar, arguments, words):
    assert beggar(*arguments.split(), "--backend", "cuda").refused(words, "cpu back end")


def test_a_missing_extra(beggar, monkeypatch):
    get_device.cache_clear()
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    assert beggar("simulate", "--backend", "cuda").refused("beggar[cuda]")


@needs_cuda
def test_no_gpu(tmp_path):
    line = ["search", "longest", "--backend", "cuda", "--store", tmp_path / "hunt.db"]
    hidden = os.environ | {"NUMBA_ENABLE_CUDASIM": "0", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [sys.executable, "-m", "beggar", *line], env=hidden, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "no NVIDIA GPU" in done.stderr
    assert not list(tmp_path.iterdir())
