"""The package as users get it: from a wheel, with its cache of compiled kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.kernels.test_sieve import some_survivors

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
TINY_KERNEL = """
import logging, numpy as np
from beggar.kernels.randomness import new_dice, nudge
logging.basicConfig(level=logging.INFO)
rows = np.arange(9, dtype=np.uint8)[None].copy()
nudge(new_dice(1, 1), rows)
print(rows)
"""


def run(*arguments, cwd, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(
        ROOT / "src/beggar", tmp_path / "beggar", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


def test_a_wheel_runs_outside_the_checkout(tmp_path):
    run("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path, "zip")
    assert (tmp_path / "beggar/py.typed").exists()
    where = run("-c", "import beggar; print(beggar.__file__)", cwd=tmp_path).stdout
    done = run("-m", "beggar", "simulate", "--games", "1000", cwd=tmp_path)
    assert where.startswith(str(tmp_path))
    assert "Mean" in done.stdout
    assert done.stderr.count("Compiling") == 1


def test_the_cache_is_used_until_it_is_damaged_or_stale(copy):
    def compiles():
        done = run("-c", TINY_KERNEL, cwd=copy, NUMBA_CACHE_DIR=copy / "cache")
        answers.add(done.stdout)
        return "Compiling" in done.stderr

    answers = set()
    assert [compiles(), compiles()] == [True, False]
    [cached] = (copy / "cache").rglob("*.nbc")
    cached.write_bytes(cached.read_bytes()[:-100] + bytes(100))
    assert [compiles(), compiles()] == [True, False]
    with (copy / "beggar/kernels/dealing/dealer.py").open("a") as helper:
        helper.write("# edited\n")
    assert compiles()
    assert len(answers) == 1


def test_kernels_run_where_no_cache_can_be_written(copy):
    # Files stand where the folders should be, which stops root too.
    blocked = copy / "beggar/kernels/__pycache__"
    blocked.touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), blocked)
    assert run("-c", TINY_KERNEL, cwd=copy, **nowhere).stdout.startswith("[[")
    assert not list(copy.rglob("*.nbc"))


AGREES = """
import beggar
for rules, players in (("standard", 2), ("kingplayer", 7)):
    games = [beggar.play(beggar.shuffled(1, n, players=players), rules) for n in range(100)]
    result = beggar.simulate(100, rules, players=players, seed=1)
    print(result.tricks == sum(game.tricks for game in games))
    print(result.mean == sum(game.cards for game in games) / 100)
from tests.kernels.test_sieve import some_survivors
print(some_survivors())
"""


@pytest.mark.parametrize(
    ("change", "environment"),
    [
        ("", {"NUMBA_DISABLE_JIT": 1}),
        ("assert not emitted.AVX2", {"NUMBA_ENABLE_AVX": 0}),
        ("emitted.REGISTER = 16", {"NUMBA_CPU_NAME": "generic"}),
        ("emitted.REGISTER, emitted.AVX512 = 8, True", {}),
    ],
    ids=["no compiler", "AVX off", "the layout of AVX-512 without any AVX", "the logic of AVX-512"],
)
def test_the_same_answers_on_other_machines(tmp_path, change, environment):
    program = f"from beggar.kernels.vector import emitted; {change}{AGREES}"
    done = run("-c", program, cwd=ROOT, NUMBA_CACHE_DIR=tmp_path, **environment)
    assert done.stdout.splitlines() == [*["True"] * 4, str(some_survivors())]
