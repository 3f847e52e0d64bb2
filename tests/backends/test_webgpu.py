import json
import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from beggar import BeggarError, Quest, search
from beggar.backends import gpu, webgpu
from beggar.backends.cpu import Cpu
from beggar.backends.webgpu import Driver, WebGpu
from beggar.cli import hardware
from beggar.game.rules import PRESETS, get_rules
from beggar.kernels.sieve.hands import pools_of
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.shader import shader
from beggar.kernels.sieve.words import ROOM, Sifting, surviving_deals
from beggar.searching.strategies.sieve import Sieve
from beggar.store.file import Store
from tests.released.record import untimed
from tests.support.gpus import needs_wgpu

HUNT = ("search", "longest", "--games", 1000, "--seed", 1)
SMALL = "J=2,Q=2,-=16"
"""Its shader compiles quickly."""
SMALL_HUNT = ("search", "longest", "--deck", SMALL, "--strategy", "sieve", "--backend", "webgpu")
DECKS = PRESETS | {
    "two penalty cards": get_rules(deck="J=1,A=1,-=35"),
    "an odd number": get_rules("kingplayer", "J=3,Q=2,-=12"),
    "jokers and long gaps": get_rules("kingplayer", "J=2,A=1,X=2,-=70"),
}


def assert_sifts_as_the_cpu(rules, budgets):
    """The tasks share some pools and not others."""
    tasks = [Sifting(pools_of(rules, 1, n), *budget) for n, budget in enumerate(budgets, 30)]
    ours, theirs = (each.sift(Layout.of(rules), tasks) for each in (Cpu(), WebGpu()))
    for task, expected, notes in zip(tasks, ours, theirs, strict=True):
        assert expected[0].any()
        assert np.array_equal(surviving_deals(task, notes), surviving_deals(task, expected))
    return ours


@pytest.mark.slow
@pytest.mark.parametrize("name", DECKS)
def test_the_shader_gives_each_task_the_survivors_of_the_cpu(adapter, name):
    quest = Quest("longest", DECKS[name], 2, seed=1)
    whole = Sieve().task_games(quest, 0), Sieve().start(quest)["patience"][10]
    notes = assert_sifts_as_the_cpu(quest.rules, [(3, 0), whole, (40_001, 0)])
    assert notes[2][0].min() == ROOM


@pytest.mark.slow
def test_a_driver_that_cuts_the_shader_short_is_noticed(adapter, monkeypatch):
    if "llvmpipe" not in adapter.name:
        pytest.skip("only this driver is known to do so")
    monkeypatch.setattr(gpu, "FIRST_BURSTS", 10**6)
    with pytest.raises(BeggarError, match="cut the work short"):
        assert_sifts_as_the_cpu(get_rules(deck=SMALL), [(2**26, 3)])


@pytest.mark.slow
def test_a_shader_that_plays_wrongly_is_noticed(adapter, beggar, monkeypatch):
    adapter.close()
    monkeypatch.setattr(webgpu, "shader", lambda it: shader(it).replace("turn < 12u", "turn < 11u"))
    assert beggar(*SMALL_HUNT, "--games", 99_999, "--seed", 1).refused("GPU and the CPU")
    WebGpu.driver.close()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_a_store_moves_between_back_ends(adapter, players, tmp_path, monkeypatch):
    monkeypatch.setattr(Sieve, "task_games", lambda *_: 2**17)
    hunt = partial(search, "longest", players=players, keep=5, seed=4)
    for backend, games in [("webgpu", 300_000), ("cpu", 400_000), ("webgpu", 700_000)]:
        moved = hunt(games=games, backend=backend, store=tmp_path / "hunt.db")
    assert moved.quest.strategy == {2: "sieve", 3: "seat"}[players]
    assert untimed(moved.to_json()) == untimed(hunt(games=games).to_json())


LOSES_ITS_DEVICE = """
from beggar.kernels.gpu.webgpu import Device, serve
import resource
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

class Losing(Device):
    loads = 0
    def load(self, *arguments):
        super().load(*arguments)
        self.loads += 1
        if self.loads == 3:
            commands = self._device.create_command_encoder().finish()
            self._device.destroy()
            self._device.queue.submit([commands])  # where wgpu aborts

serve(Losing())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_a_lost_device_ends_the_run_with_its_store_saved(adapter, beggar, monkeypatch, tmp_path):
    adapter.close()
    monkeypatch.setattr(Sieve, "task_games", lambda *_: 2**17)
    monkeypatch.setattr(webgpu, "PROGRAM", [sys.executable, "-c", LOSES_ITS_DEVICE])
    line = "--games", 5 * 2**17, "--workers", 1, "--store", tmp_path / "hunt.db"
    run = beggar(*SMALL_HUNT, *line)
    assert run.code == 2 and "the device was lost" in run.err.splitlines()[-1]
    with Store.for_writing(tmp_path / "hunt.db") as store:
        assert [stored.run.games for stored in store.held] == [3 * 2**17]


HANGS = """
import os, signal, sys
from beggar.kernels.gpu.webgpu import Device, serve

class Hanging(Device):
    def {method}(self, *_):
        os.kill(os.getppid(), signal.SIGINT)
        sys.stdin.buffer.read()  # until the hunt has ended

serve(Hanging())
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("method", ["adapters", "open", "compile", "advance"])
def test_ctrl_c_does_not_wait_for_the_driver(adapter, method, tmp_path):
    store = tmp_path / "hunt.db"
    before = search("longest", deck=SMALL, strategy="sieve", seed=1, games=1000, store=store)
    program = (
        "from beggar.backends import webgpu; from beggar.cli import main; "
        f"webgpu.PROGRAM[1:] = '-c', {HANGS.format(method=method)!r}; main()"
    )
    line = [sys.executable, "-c", program, *SMALL_HUNT, "--store", store, "--json"]
    hunt = subprocess.run(line, capture_output=True, timeout=120, check=True)
    assert json.loads(hunt.stdout)["games"] == 1000
    assert Store.for_reading(store).runs()[0].finds == before.finds


@pytest.fixture
def adapters(monkeypatch):
    """Pretend that wgpu lists these, and can do no more."""
    listed = [("Radeon 780 on Vulkan", "DiscreteGPU"), ("llvmpipe 12 on Vulkan", "CPU")]
    monkeypatch.setattr(webgpu, "find_spec", bool)
    monkeypatch.setattr(webgpu, "PROGRAM", [sys.executable, "-c", ""])
    monkeypatch.setattr(Driver, "call", lambda *_: listed)
    monkeypatch.setattr(WebGpu, "driver", None)
    monkeypatch.delenv(webgpu.CHOICE, raising=False)
    yield listed
    if WebGpu.driver:
        WebGpu.driver.close()


@pytest.mark.parametrize(("choice", "nth"), [("", 0), ("1", 1), ("LLVM", 1), ("780", 0)])
def test_the_adapter_is_chosen_and_named(adapters, monkeypatch, caplog, choice, nth):
    monkeypatch.setenv(webgpu.CHOICE, choice)
    with caplog.at_level("INFO", "beggar"):
        WebGpu().check_machine()
    assert adapters[nth][0] in caplog.text
    assert ("cpu back end is faster" in caplog.text) == (nth == 1)


@needs_wgpu
def test_the_fastest_adapter_is_listed_first(monkeypatch):
    from beggar.kernels.gpu import webgpu as program

    best_first = [
        {"device": "", "adapter_type": kind, "backend_type": way}
        for kind in ("DiscreteGPU", "IntegratedGPU", "Unknown", "CPU")
        for way in ("Vulkan", "OpenGL")
    ]
    found = [type("Adapter", (), {"info": info}) for info in reversed(best_first)]
    monkeypatch.setattr(program.wgpu.gpu, "enumerate_adapters_sync", lambda: found)
    assert program.Device().adapters() == [
        (f" on {info['backend_type']}", info["adapter_type"]) for info in best_first
    ]


def test_what_is_missing_is_named_with_its_cure(adapters, beggar, monkeypatch):
    hunt = partial(beggar, *HUNT, "--backend", "webgpu")
    monkeypatch.setenv(webgpu.CHOICE, "2")
    assert hunt().refused("set BEGGAR_ADAPTER to 0 for Radeon 780 on Vulkan; 1 for llvmpipe")
    adapters.clear()
    assert hunt().refused("no WebGPU adapter", "mesa-vulkan-drivers")
    monkeypatch.setattr(webgpu, "find_spec", lambda _: None)
    assert hunt().refused("pip install 'beggar[webgpu]'")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("simulate", "only search longest, with the strategy sieve or seat"),
        ("enumerate --deck J=1,-=7", "only search longest"),
        ("search shortest", "only search longest"),
        ("search longest --strategy random", "only sieve, seat"),
        ("search longest --players 3 --deck J=4,-=8 --strategy seat", "10 ordinary cards"),
    ],
)
def test_what_it_cannot_do_is_refused(beggar, arguments, words):
    assert beggar(*arguments.split(), "--backend", "webgpu").refused(words, "cpu")


@pytest.mark.parametrize(
    ("strategy", "first", "mentions"), [("sieve", 0, 1), ("sieve", 1, 0), ("random", 0, 0)]
)
def test_a_hunt_on_the_cpu_mentions_a_real_gpu_once(
    adapters, beggar, capsys, monkeypatch, strategy, first, mentions
):
    del adapters[:first]
    monkeypatch.setattr(hardware, "SHORT_HUNT", 0)
    look, threads = hardware._look_for_gpu, []
    look.cache_clear()
    monkeypatch.setattr(hardware, "_look_for_gpu", lambda quest: threads.append(look(quest)))
    said = "".join(beggar(*HUNT, "--strategy", strategy).err for _ in range(2))
    for thread in threads:
        thread.join()
    said += capsys.readouterr().err
    assert said.count("To hunt on Radeon 780 on Vulkan, add --backend webgpu") == mentions
