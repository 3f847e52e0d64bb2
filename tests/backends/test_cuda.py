import os
import subprocess
import sys
from dataclasses import dataclass, replace

import numba
import numpy as np
import pytest

from beggar import Deal, Deck, Quest, Rules, play, shuffled
from beggar.backends.base import Bar
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda, get_device
from beggar.game.rules import CAMICIA, FULL_DECK, KINGPLAYER, STANDARD, get_rules
from beggar.kernels.arrays import to_row
from beggar.kernels.dealing import paired
from beggar.kernels.dealing.streams import Ordered, Paired, Shuffled
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector import packed, two_players
from beggar.kernels.vector.burst import NEW_GAME
from beggar.strategies import streaming
from beggar.strategies.backward import Backward
from beggar.strategies.base import Share
from tests.support.games import CAMICIA_LOOP, CASELLA, RECORD
from tests.support.gpus import compiled_burst, gpu_process, needs_cuda


@pytest.fixture(scope="module")
def on_gpu():
    with gpu_process(quick=True) as call:
        yield call


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="tests compiled code")
@pytest.mark.parametrize("last_card_first", [False, True])
def test_the_code_of_a_gpu_thread_agrees_with_the_reference_engine(last_card_first):
    decks = [FULL_DECK, CAMICIA.deck, Deck((6, 2, 1, 0, 1)), Deck((36, 1, 0, 0, 1))]
    deals = [shuffled(9, index, deck=deck) for deck in decks for index in range(100)]
    for out_at_once in (False, True):
        rules = Rules("any", FULL_DECK, last_card_first, out_at_once)
        kernel = two_players.TwoPlayers(kernel_rules(rules))
        burst = compiled_burst(kernel)
        for deal in [*deals, *map(Deal.of, (RECORD, CASELLA, CAMICIA_LOOP))]:
            starts = packed.from_rows(to_row(deal.cards)[None], len(deal.hands[0]))
            state, given = [NEW_GAME] * kernel.state_words, [tuple(starts[:, 0])]
            while (state := burst(tuple(map(np.uint32, state)), *given))[-1] == packed.PLAYING:
                pass
            game = play(deal, rules)
            if state[-1] == packed.GAVE_UP:
                assert game.period or game.tricks > 1000 or not deal.hands[0].strip("-")
            else:
                assert state[-1] == game.winner << 30 | game.tricks << 16 | game.cards


@needs_cuda
def test_every_kernel_compiles_to_ptx():
    script = """
from types import SimpleNamespace
from numba import cuda
from numba.cuda import dispatcher
from beggar.kernels.gpu import device
from beggar.kernels.rules import KernelRules

# Helpers are compiled for the current device, and there may be none.
dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(7, 5))
device.make_play(device.TwoPlayers(KernelRules(True, True, False)))
for kernel, signature in device.SIGNATURES.items():
    bounds = device.THREADS, device.RESIDENT_BLOCKS
    ptx, _ = cuda.compile_ptx(kernel, signature, cc=(7, 5), launch_bounds=bounds)
    # Floats would mean that signed and unsigned words met, which the simulator does not show.
    assert ".entry" in ptx and ".f64" not in ptx and ".local" not in ptx, kernel
    assert ("vote.sync.any" in ptx) == (kernel.__name__ == "play")
    print(kernel.__name__.strip("_"))
"""
    environment = os.environ | {"NUMBA_ENABLE_CUDASIM": "0", "NUMBA_DISABLE_JIT": "0"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    names = {"deal_shuffled", "deal_ordered", "deal_paired", "play", "tally", "select"}
    assert set(done.stdout.split()) == names


def mistyped_launches():
    """The simulator ignores signatures, which real hardware enforces."""
    from numba.core.sigutils import normalize_signature

    from beggar.kernels.gpu import device

    launch, checked = device.Device._launch, {}

    def checking(self, kernel, *arguments):
        values = [x.copy_to_host() if hasattr(x, "copy_to_host") else x for x in arguments]
        given = tuple(map(numba.typeof, (*values, 1)))
        checked[kernel] = given == normalize_signature(device.SIGNATURES[kernel])[0]
        launch(self, kernel, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(device.Device, "_launch", checking)
        Cuda().tally(Shuffled(KINGPLAYER, 2, 1), 0, 3)
        Cuda().tally(Ordered(get_rules(deck="J=2,-=4"), 2), 0, 3)
        Cuda().sift(Paired(STANDARD, 2, 1), 0, 3, Bar("longest", "cards", -100))
    return [kernel.__name__ for kernel in device.SIGNATURES if not checked.get(kernel)]


@needs_cuda
def test_launches_match_the_signatures(on_gpu):
    assert on_gpu(mistyped_launches) == []


HUGE = get_rules(deck="J=3,Q=3,K=3,A=2,-=33")


@needs_cuda
@pytest.mark.parametrize(
    ("seed", "first", "games", "rules"),
    [
        (7, 10**18 - 150, 150, STANDARD),
        (7, 0, 150, KINGPLAYER),
        (7, 0, 1, STANDARD),
        (7, 0, 100, get_rules(deck="J=1,A=1,-=35")),
        (None, 0, 105, get_rules(deck="J=2,Q=1,-=4")),
        (None, 0, 5, HUGE),
        (None, HUGE.deck.deals - 60, 60, HUGE),
        (None, HUGE.deck.deals // 3, 60, HUGE),
        (None, 0, 364, get_rules(deck="J=3,-=11")),
    ],
)
def test_tallies_equal_those_of_the_cpu(on_gpu, seed, first, games, rules):
    deals = Ordered(rules, 2) if seed is None else Shuffled(rules, 2, seed)
    expected = Cpu().tally(deals, first, games)
    assert on_gpu(Cuda().tally, deals, first, games).to_json() == expected.to_json()


def test_the_tallies_above_reach_the_limits():
    assert 5e14 < HUGE.deck.deals <= 1e15
    assert Cpu().tally(Ordered(get_rules(deck="J=3,-=11"), 2), 0, 364).loops


@needs_cuda
@pytest.mark.parametrize("by", ["cards", "tricks"])
@pytest.mark.parametrize("kind", [Shuffled, Paired])
def test_sifting_across_the_end_of_a_pool(on_gpu, kind, by):
    deals, edge = kind(STANDARD, 2, 11), 3 * paired.DEALS_IN_POOL
    lengths = np.concatenate([getattr(deals.play(first, 60), by) for first in (edge - 60, edge)])
    least = int(np.sort(lengths)[-30])
    bar = Bar("longest", by, -least, early=edge - 55)
    indices, their_lengths = on_gpu(Cuda().sift, deals, edge - 60, 120, bar)
    passing = np.flatnonzero((lengths >= least) | (np.arange(120) < 5))
    assert (indices - (edge - 60)).tolist() == passing.tolist()
    assert their_lengths.tolist() == lengths[passing].tolist()


@dataclass(frozen=True)
class SmallTasks(Backward):
    def unit(self, quest):
        return 4


@needs_cuda
def test_one_launch_gives_each_task_the_harvest_of_the_cpu(on_gpu):
    """The tasks straddle the end of the early games, hold loops, and end with a part of one."""
    strategy, quest = SmallTasks(), Quest("longest", get_rules(deck="J=3,-=11"), 2, "cards", 3, 2)
    first, state = streaming._EARLY_GAMES // 64 - 1, {"bar": -40}
    shares = [*(Share(task, 64) for task in range(first, first + 4)), Share(first + 4, 1)]
    expected = [strategy.work(quest, state, *share) for share in shares]
    assert any(found.length is None for harvest in expected for found in harvest.candidates)
    assert on_gpu(strategy.work_through, replace(quest, backend="cuda"), state, shares) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("simulate --players 3", "2 players"),
        ("simulate --deck J=20,-=20", "1 to 16 penalty cards"),
        ("enumerate --deck J=1,-=40", "36 ordinary cards"),
        ("enumerate --deck J=2,-=7 --players 3", "2 players"),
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
