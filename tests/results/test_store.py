"""Stores: crashes, files that must be left alone, and the commands that read them."""

import csv
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from beggar import BeggarError, search
from beggar.results.store import FORMAT, Store

PAGE = 4096
QUICK = ("search", "longest", "--keep", 5, "--games", 50_000)
FORMAT_1 = Path(__file__).parents[1] / "released/305a19a/genetic.db"


@pytest.fixture
def store(beggar, tmp_path):
    path = tmp_path / "hunt.db"
    assert beggar(*QUICK, "--seed", 1, "--store", path).code == 0
    return path


def start(*arguments, **options):
    """The command in a process of its own, saving after every task."""
    program = (
        "import beggar.jobs.saving as s; s.SAVE_EVERY = 0; from beggar.cli import main; main()"
    )
    line = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def stored_games(path):
    return sum(saved.run.games for saved in Store.for_reading(path).held)


def wait_for_games(process, path, more_than):
    while process.poll() is None:
        if path.exists() and (games := stored_games(path)) > more_than:
            return games
        time.sleep(0.03)
    pytest.fail(process.stderr.read())


@pytest.mark.parametrize(
    ("goal", "flags", "further"),
    [("longest", {"strategy": "genetic"}, 10_000), ("infinite", {"rules": "camicia"}, 200_000)],
)
def test_a_killed_search_ends_as_an_unbroken_one(tmp_path, goal, flags, further):
    """The killed searches have no budget, so none can end before its kill."""
    path, saved = tmp_path / "hunt.db", 0
    flags = flags | {"seed": 1, "keep": 5}
    line = [word for flag, value in flags.items() for word in (f"--{flag}", value)]
    for _ in range(2):
        with start("search", goal, *line, "--store", path) as process:
            saved = wait_for_games(process, path, saved)
            process.kill()
        assert process.returncode != 0
    flags["games"] = stored_games(path) + further
    assert search(goal, store=path, **flags) == search(goal, **flags)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_second_process_is_refused_and_ctrl_c_reports(beggar, tmp_path):
    path = tmp_path / "hunt.db"
    with start("search", "longest", "--keep", 5, "--store", path, "--json") as process:
        try:
            wait_for_games(process, path, 0)
            assert beggar(*QUICK, "--store", path).refused("another process")
            assert beggar("store", "list", path).code == 0
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    result = json.loads(out)
    assert process.returncode == 0
    assert f"--games {result['games']}" in err
    assert beggar("store", "list", path, "--json").json["found"] == result["found"]


def test_a_full_disk_leaves_the_last_save(beggar, store):
    resource = pytest.importorskip("resource")
    before = store.read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    with start(*QUICK, "--games", "3M", "--store", store, preexec_fn=fill_disk) as process:
        out, err = process.communicate()
    assert (process.returncode, out, err.count("\n")) == (2, "", 1)
    assert "full disk" in err
    assert store.read_bytes() == before


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda path: path.write_text("x"), "not a beggar store"),
        (lambda path: path.write_text("my notes\n" * 500), "not a beggar store"),
        (lambda path: (path.unlink(), sql(path, "CREATE TABLE mine (x)")), "not a beggar store"),
        (lambda path: sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "upgrade"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: sql(path, "UPDATE runs SET run = replace(run, 'J', 'Q')"), "damaged"),
        (lambda path: sql(path, "UPDATE runs SET checkpoint = x'00'"), "damaged"),
    ],
)
def test_an_unusable_file_is_left_as_it_was(beggar, store, spoil, word):
    spoil(store)
    before = store.read_bytes()
    assert beggar(*QUICK, "--store", store).refused(word)
    assert beggar("store", "list", store).refused(word)
    assert store.read_bytes() == before


@pytest.mark.parametrize(
    "change", ["--seed 2", "--rules kingplayer", "--players 3", "--strategy random", "--by tricks"]
)
def test_another_search_is_refused(beggar, store, change):
    before = store.read_bytes()
    assert beggar(*QUICK, *change.split(), "--store", store).refused("another search", "--seed 1")
    assert store.read_bytes() == before


def test_a_store_does_not_grow_with_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr("beggar.jobs.searching._MAX_HISTORY", 50)
    path, sizes = tmp_path / "hunt.db", []
    for games in (2000, 20_000):
        search(
            "longest", strategy="genetic", population=20, keep=3, seed=1, games=games, store=path
        )
        sizes.append(path.stat().st_size)
    assert sizes[1] <= sizes[0] + PAGE


@pytest.mark.parametrize("name", ["finds.txt", "finds.csv"])
def test_exports_verify(beggar, store, name):
    assert beggar("store", "export", store, "--output", store.with_name(name)).code == 0
    checked = beggar("verify", store.with_name(name), "--json").json
    held = beggar("store", "export", store, "--json").json["found"]
    assert checked["failed"] == 0
    assert [game["deal"] for game in checked["results"]] == [game["deal"] for game in held]


def test_exported_deals_are_not_formulas(beggar, store):
    rows = list(
        csv.DictReader(beggar("store", "export", store, "--format", "csv").out.splitlines())
    )
    assert any(row["deal"].startswith("'-") for row in rows)
    assert not any(row["deal"].startswith("-") for row in rows)
    assert beggar("store", "export", store, "--format", "csv", "--output", store).refused(
        "overwrite"
    )


def test_merging_keeps_every_run_once(beggar, store):
    other, further, merged = (store.with_name(name) for name in ("b.db", "c.db", "all.db"))
    second = beggar(*QUICK, "--seed", 2, "--store", other, "--json").json
    shutil.copy(store, further)
    first = beggar(*QUICK, "--games", 80_000, "--store", further, "--json").json
    held = beggar("store", "merge", merged, further, other, store, "--json").json
    assert [(run["seed"], run["games"]) for run in held["runs"]] == [(1, 80_000), (2, 50_000)]
    assert held["found"] == sorted(
        first["found"] + second["found"], key=lambda game: -game["cards"]
    )

    assert beggar(*QUICK, "--store", merged).refused("--seed")
    resumed = search("longest", keep=5, seed=2, games=90_000, store=merged)
    assert resumed == search("longest", keep=5, seed=2, games=90_000)


def test_a_pattern_that_no_shell_expanded_names_stores(beggar, store):
    beggar(*QUICK, "--seed", 2, "--store", store.with_name("b.db"))
    merged = beggar("store", "merge", store.with_name("all.db"), store.with_name("*.db"), "--json")
    assert sorted(run["seed"] for run in merged.json["runs"]) == [1, 2]


def test_stores_of_different_searches_do_not_merge(beggar, store):
    other = store.with_name("short.db")
    search("shortest", games=100, store=other)
    before = store.read_bytes()
    assert beggar("store", "merge", store, other).refused("one kind")
    assert beggar("store", "merge", store, store.with_name("typo.db")).refused("no store")
    assert store.read_bytes() == before


def test_a_missing_folder_is_refused_before_the_work(tmp_path):
    with pytest.raises(BeggarError, match="folder"):
        search("longest", store=tmp_path / "nowhere" / "hunt.db")


def test_the_first_format_opens_and_resumes(beggar, tmp_path):
    """The file was written by `beggar search longest` with these flags and --games 500."""
    flags = {"strategy": "genetic", "population": 50, "keep": 3, "seed": 1}
    path = shutil.copy(FORMAT_1, tmp_path)
    assert beggar("store", "list", path, "--json").json["games"] == 500
    assert search("longest", games=2000, store=path, **flags) == search(
        "longest", games=2000, **flags
    )
