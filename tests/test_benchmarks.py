"""The manual's figures come from these scripts, which use the package's inner names."""

import runpy
from pathlib import Path

import pytest

from tests.support.gpus import needs_cuda

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
SCRIPTS = [
    pytest.param(path, id=path.name, marks=[needs_cuda] if path.name.startswith("gpu") else [])
    for path in sorted(BENCHMARKS.glob("*.py"))
]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_benchmark_finds_all_that_it_imports(script, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    names = runpy.run_path(str(script))
    assert script.name == "scalar.py" or callable(names["main"])
