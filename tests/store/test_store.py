"""Stores: crashes, files that must be left alone, and the commands that read them."""

import csv
import os
import random
import re
import shlex
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from beggar import BeggarError, Rules, __version__, search
from beggar.searching.strategies.genetic import Genetic
from beggar.store.file import FORMAT, Store
from tests.released.record import untimed
from tests.support.clusters import eventually

PAGE = 4096
QUICK = ("search", "longest", "--keep", 5, "--games", 50_000)
FORMAT_1 = Path(__file__).parents[1] / "released/305a19a/genetic.db"
FORMAT_1_FLAGS = {"strategy": "genetic", "population": 50, "keep": 3, "seed": 1}


@pytest.fixture
def store(beggar, tmp_path):
    path = tmp_path / "hunt.db"
    assert beggar(*QUICK, "--seed", 1, "--store", path).code == 0
    return path


def start(*arguments, **options):
    """The command in a process of its own, saving after every task."""
    program = (
        "from beggar.running import runner; from beggar.store import saving; "
        "saving.SAVE_EVERY = runner.REPORT_EVERY = 0; "
        "from beggar.cli import main; main()"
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
@pytest.mark.slow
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


def test_readers_cannot_harm_a_search_and_a_second_writer_is_refused(beggar, tmp_path):
    path, plot = tmp_path / "hunt.db", tmp_path / "hunt.svg"
    with start("search", "longest", "--strategy", "genetic", "--keep", 5, "--store", path) as hunt:
        try:
            seen = [wait_for_games(hunt, path, 0)]
            assert beggar(*QUICK, "--store", path).refused("another process")
            assert beggar("store", "list", path, "--plot", plot).code == 0
            while len(set(seen)) < 5 and hunt.poll() is None:
                seen += [stored_games(path) for _ in range(50)]
            assert seen == sorted(seen)
            if os.name == "posix":  # elsewhere the save waits
                with closing(sqlite3.connect(path)) as greedy:
                    greedy.execute("BEGIN EXCLUSIVE")
                    saved = path.stat().st_ino
                    eventually(lambda: path.stat().st_ino != saved)
            assert hunt.poll() is None
        finally:
            hunt.kill()
    assert "<svg" in plot.read_text()


def test_a_busy_store_delays_a_save(monkeypatch, caplog, tmp_path):
    """As on Windows, while a reader has the file open."""
    path, rename = tmp_path / "hunt.db", Path.replace
    refusals = iter(range(3))

    def busy(draft, target):
        if target == path and next(refusals, None) is not None:
            raise PermissionError
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", busy)
    result = search("longest", keep=5, games=50_000, store=path)
    assert stored_games(path) == result.games == 50_000
    assert "saving has to wait" in caplog.text


def test_a_full_disk_leaves_the_last_save(beggar, store):
    resource = pytest.importorskip("resource")
    before = store.read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    with start(*QUICK[:-2], "--games", "3M", "--store", store, preexec_fn=fill_disk) as process:
        out, err = process.communicate()
    assert process.returncode == 2 and "Found:" in out
    assert "full disk" in err.splitlines()[-1] and "Traceback" not in err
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


@pytest.mark.parametrize("change", ["--rules kingplayer", "--players 3", "--keep 6", "--by tricks"])
def test_another_search_is_refused(beggar, store, change):
    before = store.read_bytes()
    line = QUICK[:2] if "keep" in change else QUICK
    assert beggar(*line, *change.split(), "--store", store).refused("another search", "--seed 1")
    assert store.read_bytes() == before


def test_a_store_does_not_grow_with_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr("beggar.searching.loop.MAX_HISTORY", 50)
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
    first = beggar(*QUICK[:-2], "--games", 80_000, "--store", further, "--json").json
    held = beggar("store", "merge", merged, further, other, store, "--json").json
    assert [(run["seed"], run["games"]) for run in held["runs"]] == [(1, 80_000), (2, 50_000)]
    assert all(game in held["found"] for game in first["found"] + second["found"])
    assert held["found"] == sorted(held["found"], key=lambda game: -game["cards"])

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
    assert beggar("store", "merge", store.with_name("all.db"), store, other).refused("one kind")
    assert not list(store.parent.glob("all.db*"))


def test_a_missing_folder_is_refused_before_the_work(tmp_path):
    with pytest.raises(BeggarError, match="folder"):
        search("longest", store=tmp_path / "nowhere" / "hunt.db")


def test_the_first_format_is_read_as_it_is_and_migrated_by_a_save(beggar, tmp_path, monkeypatch):
    monkeypatch.setattr(Genetic, "version", 1)  # or a new run would begin beside this one
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    listed = beggar("store", "list", path, "--json").json
    assert listed["games"] == 500
    assert "undated" in beggar("store", "list", path).out
    assert path.read_bytes() == FORMAT_1.read_bytes()

    search("longest", games=500, store=path, **FORMAT_1_FLAGS)
    migrated = beggar("store", "list", path, "--json").json
    assert migrated["runs"][0]["saved"]
    assert [each["runs"][0]["release"] for each in (listed, migrated)] == ["0.1.0", __version__]
    assert [find | {"release": "0.1.0"} for find in migrated["found"]] == listed["found"]
    assert migrated["bests"] == listed["bests"]
    resumed = search("longest", games=2000, store=path, **FORMAT_1_FLAGS)
    unbroken = search("longest", games=2000, **FORMAT_1_FLAGS)
    assert untimed(resumed.to_json()) == untimed(unbroken.to_json())


def test_a_kill_cannot_spoil_a_migration(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    program = (
        "import os, sys; from beggar.results.combined import merge_stores; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); merge_stores(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode != 0
    assert list(tmp_path.glob("*.part"))
    assert path.read_bytes() == FORMAT_1.read_bytes()
    assert search("longest", games=600, store=path, **FORMAT_1_FLAGS).games == 600
    assert not list(tmp_path.glob("*.part"))


def flipped(path, flips):
    """Flip one bit at a time: half anywhere, half in what is not padding."""
    whole, dice = path.read_bytes(), random.Random(1)
    used = [at for at, byte in enumerate(whole) if byte]
    for at in dice.sample(range(len(whole)), flips // 2) + dice.sample(used, flips // 2):
        spoilt = bytearray(whole)
        spoilt[at] ^= 1 << dice.randrange(8)
        path.write_bytes(spoilt)
        yield at


def test_a_flipped_bit_is_called_damage_or_harmless(beggar, tmp_path):
    path = tmp_path / "hunt.db"
    search("shortest", deck="J=2,-=6", keep=2, games=100, seed=1, store=path)
    whole, refused = beggar("store", "list", path, "--json"), 0
    for at in flipped(path, 400):
        if (run := beggar("store", "list", path, "--json")) != whole:
            assert run.refused("damaged"), at
            refused += 1
    assert refused > 150


def test_a_flipped_bit_in_the_first_format_gives_no_traceback(beggar, tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    for at in flipped(path, 100):
        run = beggar("store", "list", path)
        assert run.code == 0 or run.refused("damaged"), at


def test_a_list_fits_a_screen(beggar, tmp_path):
    paths = [tmp_path / f"{seed}.db" for seed in range(5)]
    results = [
        search("longest", strategy="random", keep=20, games=2000, seed=seed, store=path)
        for seed, path in enumerate(paths)
    ]
    beggar("store", "merge", *paths)
    listed = beggar("store", "list", paths[0], "--plot", tmp_path / "all.png").out
    best = max((result.best for result in results), key=lambda game: game.cards)
    assert len(listed.splitlines()) < 24
    assert re.search(r"10,000 in .*, over 5 runs", listed)
    assert re.search("Rate .* in the latest run", listed)
    assert re.search(rf"Deal .*\n{best.deal}", listed)
    assert re.search(rf"New best on .*\n\d{{4}}-\d\d-\d\d \d\d:\d\d +{best.cards:,}", listed)
    assert (tmp_path / "all.png").stat().st_size
    assert len(re.findall(r"(?m)^\S{26}/", beggar("store", "list", paths[0], "--all").out)) == 100


def test_what_is_listed_verifies(beggar, store):
    for line in (("list", store), ("export", store, "--format", "letter")):
        checked = beggar("verify", "-", "--json", stdin=beggar("store", *line).out).json
        assert checked["checked"] > checked["failed"] == 0


def test_a_letter_has_commands_that_work(beggar, store):
    letter = beggar("store", "export", store, "--format", "letter").out
    lines = dict(re.split(": +", line, maxsplit=1) for line in letter.splitlines())
    deal = f"{lines['Player 1']}/{lines['Player 2']}"
    checked, again = (
        beggar(*shlex.split(lines[label], comments=True)[1:], "--json").json
        for label in ("Check", "Repeat")
    )
    assert checked["deal"] == again["best"]["deal"] == deal
    assert lines["Result"].startswith(f"{checked['cards']:,} cards, {checked['tricks']:,} tricks")


def test_house_rules_of_any_name_resume_by_their_command(beggar, tmp_path):
    path, plot = tmp_path / "ours.db", tmp_path / "ours.svg"
    ours = Rules("\x1b[2Jours", "J=2,X=1,-=9", pickup="last-first", lead="payer")
    first = search("longest", ours, keep=2, games=100, seed=1, store=path)
    resumed = beggar(*shlex.split(first.command)[1:], "--store", path, "--json").json
    assert resumed["found"] == first.to_json()["found"]
    listed = beggar("store", "list", path, "--plot", plot).out
    assert "pickup=last-first,lead=payer" in listed
    assert "\x1b" not in listed + plot.read_text()


@pytest.mark.parametrize("name", ["-x.db", "--J.db"])
def test_a_name_may_start_with_a_dash(beggar, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert beggar(*QUICK, "--store", name).code == 0
    assert Path(name).exists()
    assert beggar("store", "list", name).out == beggar("store", "list", "--", name).out != ""


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_an_export_respects_the_file_that_it_would_replace(beggar, store):
    export = ("store", "export", store, "--format", "text", "--output")
    loop, finds, other = (store.with_name(name) for name in ("loop", "finds.txt", "other.db"))
    loop.symlink_to(loop)
    assert beggar(*export, loop).refused("symbolic links")
    assert beggar(*QUICK, "--store", loop).refused("symbolic links")
    assert beggar("store", "list", loop).refused("no store")
    assert beggar(*export, shutil.copy(store, other)).refused("overwrite the store")
    finds.touch(0o400)
    assert beggar(*export, finds).refused("write-protected")
    finds.chmod(0o640)
    assert beggar(*export, finds).code == 0
    assert (stat.S_IMODE(finds.stat().st_mode), finds.read_text().count("/")) == (0o640, 5)
