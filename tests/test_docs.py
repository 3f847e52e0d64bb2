"""The examples in the README and the manual do what they show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs bash")
@pages_with("console")
def test_shell_examples(page, tmp_path):
    """An example that is meant to fail shows its exit code, with `; echo $?`."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, shown = example.split("\n", 1)
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), (command, done)
        assert done.returncode == 0, (command, done)


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert outcome.attempted > 0 == outcome.failed


@pytest.mark.slow
def test_the_notebook_runs_and_shows_its_graphs_and_tables(tmp_path):
    nbclient, nbformat, _, _ = map(
        pytest.importorskip, ("nbclient", "nbformat", "ipykernel", "pandas")
    )
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    for cell in notebook.cells:
        shown = [kind for output in cell.get("outputs", ()) for kind in output.get("data", ())]
        if cell.cell_type == "code":
            last_line = cell.source.splitlines()[-1]
            assert shown.count("image/png") == last_line.startswith("plot."), cell.source
            assert "text/html" in shown or "to_pandas" not in last_line, cell.source


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
