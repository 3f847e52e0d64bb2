"""Long commands in processes of their own: real signals, a closing terminal, and their logs."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from beggar import search
from beggar.store.file import Store
from tests.support.games import RECORD

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals"),
]

PATIENCE = 120
DATE = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d"
SEARCH = ("search", "longest", "--strategy", "genetic", "--keep", 3, "--seed", 1, "--json")
QUICK_HEART = "import beggar.cli.progress as w; w.HEARTBEAT = 0.05"
# From the fourth on, tasks last an hour and never ask whether they are still wanted.
STUCK = """
import time, beggar.searching.strategies.genetic as g
work, late = g.Genetic._generation, []
def stuck(self, quest, state, task, games, to_beat):
    if task >= 3:
        late.append(task)
        print("stuck", file=__import__("sys").stderr, flush=True)
        time.sleep(3600)
    return work(self, quest, state, task, games, to_beat)
g.Genetic._generation = stuck
"""


@contextmanager
def running(prelude, *arguments, **options):
    # The tests themselves may be running under nohup.
    heed = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    program = f"{heed}\n{prelude}\nfrom beggar.cli import main; main()"
    line = [sys.executable, "-c", program, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, text=True, **pipes | options) as process:
        # Without this, a test that waits for a line that never comes would hang.
        (watch := threading.Timer(2 * PATIENCE, process.kill)).start()
        try:
            yield process
        finally:
            watch.cancel()
            process.kill()


def wait_for(process, pattern):
    assert any(re.search(pattern, line) for line in process.stderr)


def after(process, name):
    """The exit code and the JSON."""
    process.send_signal(getattr(signal, name))
    out, _ = process.communicate(timeout=PATIENCE)
    return process.returncode, json.loads(out)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_search_whose_task_never_would(name, tmp_path):
    store = tmp_path / "hunt.db"
    with running(STUCK, *SEARCH, "--store", store) as process:
        wait_for(process, "stuck")
        code, result = after(process, name)
    expected = search("longest", strategy="genetic", keep=3, seed=1, games=result["games"])
    assert (code, result["found"]) == (0, expected.to_json()["found"])
    assert Store.for_reading(store).runs()[0].finds == expected.finds


def test_abandoned_work_does_not_keep_a_program_alive():
    call = "beggar.search('longest', strategy='genetic', keep=1, stop=lambda: bool(late))"
    program = f"{STUCK}\nimport beggar; {call}"
    subprocess.run([sys.executable, "-c", program], timeout=PATIENCE, check=True)


def test_under_nohup_a_simulation_outlives_a_hang_up():
    prelude = f"{QUICK_HEART}; import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    with running(prelude, "simulate", "--time", "1d", "--workers", 1, "--json") as process:
        wait_for(process, f"{DATE} Playing: [1-9]")
        process.send_signal(signal.SIGHUP)
        for _ in range(30):
            wait_for(process, "Playing")
        code, result = after(process, "SIGTERM")
    assert code == 130
    assert result["games"] == sum(result["histogram"].values()) > 0


def test_ancestors_gives_what_it_has():
    line = ("ancestors", RECORD, "--players", 9, "--limit", "1e15", "--json")
    with running(QUICK_HEART, *line) as process:
        wait_for(process, "positions: [1-9]")
        code, result = after(process, "SIGINT")
    assert (code, result["complete"]) == (130, False)
    assert result["positions"] > 0


def test_the_live_view_and_a_terminal_that_closes():
    import fcntl
    import pty
    import termios

    ours, theirs = pty.openpty()
    terminal = {
        "stderr": theirs,
        "start_new_session": True,
        "preexec_fn": lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0),
        "env": os.environ | {"TERM": "xterm", "COLUMNS": "100"},
    }
    with running("", *SEARCH, "--workers", 1, **terminal) as process:
        os.close(theirs)
        shown = b""
        while b"1 thread on this machine" not in shown:
            shown += os.read(ours, 4096)
        os.close(ours)
        out, _ = process.communicate(timeout=PATIENCE)
    assert re.search(rb"Best deal +[-JQKA]{26}/[-JQKA]{26}", shown)
    assert process.returncode == 0
    assert json.loads(out)["best"]


def test_a_log_has_each_new_best_and_a_heartbeat(beggar, monkeypatch):
    monkeypatch.setattr("beggar.cli.progress.HEARTBEAT", 0.001)
    run = beggar(*SEARCH, "--games", 100_000)
    logged = re.findall(rf"^{DATE} Best so far: (\S+) ([\d,]+) cards", run.err, re.MULTILINE)
    bests = sorted({point["best"] for point in run.json["history"]})
    assert [cards for _, cards in logged] == [f"{best:,}" for best in bests]
    assert logged[-1][0] == run.json["best"]["deal"]
    assert run.json["best"]["command"] in run.err
    assert re.search(rf"^{DATE} Search longest.*; Games [1-9]", run.err, re.MULTILINE)
