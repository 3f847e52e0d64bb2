"""A store loses no find, blames the right party for a failure, and adds up its runs fairly."""

import errno
import os
import shutil
import sqlite3
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from beggar import Candidate, Harvest, Strategy, UnsavedError, play, search, shuffled, simulate
from beggar.files import write_file
from beggar.results.combined import merge_stores, read_stores
from beggar.store.file import Store
from tests.support.games import RECORD

HUNT = ("search", "longest", "--strategy", "random", "--games", 5000)
hunt = partial(search, "longest", strategy="random", games=5000)


@dataclass(frozen=True)
class Fickle(Strategy):
    """A task that is cut short finds the record, and a whole one does not."""

    name = "fickle"

    def task_games(self, quest, task):
        return 10

    def work(self, quest, state, task, games):
        game = play(RECORD if games < 10 else shuffled(quest.seed, task))
        return Harvest([Candidate(game.deal, game.cards)])


fickle = partial(search, "longest", strategy=Fickle(), seed=1, keep=2)


def test_the_best_of_a_task_cut_short_stays_beside_the_run(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    first = fickle(games=5, store=store)
    for games in (20, 60):
        assert fickle(games=games, store=store) == fickle(games=games)
        best = beggar("store", "list", store, "--json").json["best"]
        assert (best["deal"], best["command"]) == (RECORD, first.command)
    assert beggar("store", "export", store).out.startswith(RECORD)
    assert "after 5 games" in beggar("store", "export", store, "--format", "letter").out
    assert beggar("verify", store, "--json").json["checked"] == 3
    assert play(store).cards == 8344


def test_a_merge_keeps_the_best_of_the_copy_that_it_drops(tmp_path):
    short, long = tmp_path / "short.db", tmp_path / "long.db"
    fickle(games=5, store=short, finder="Ann")
    fickle(games=30, store=long)
    merge_stores(long, short)
    total, [run] = read_stores(long).total(), Store.for_reading(long).runs()
    assert (total.games, total.best.cards) == (30, 8344)
    assert {stint.finder for stint in run.stints} == {"Ann", None}
    assert fickle(games=40, store=long) == fickle(games=40)


def test_a_best_is_saved_before_it_is_shown(tmp_path):
    store, shown = tmp_path / "hunt.db", []

    def check(so_far):
        shown.append(so_far.best)
        assert read_stores(store).total().best == so_far.best

    fickle(games=300, store=store, progress=check)
    assert len(set(shown)) > 1


def test_a_task_of_seat_goes_on_to_its_next_game_where_the_beam_fails():
    """With its first game alone, this task gives only a shuffled one of 1,506 cards."""
    assert search("longest", players=13, seed=5, games="100k").best.cards == 3372


def test_another_strategy_that_is_named_begins_beside_the_first(tmp_path):
    store = tmp_path / "hunt.db"
    hunt(seed=1, store=store)
    assert hunt(strategy="genetic", games=100, store=store).games == 100
    assert search("longest", games=6000, store=store) == hunt(seed=1, games=6000)
    assert [run.games for run in Store.for_reading(store).runs()] == [6000, 100]


def test_a_run_that_repeats_another_counts_once(beggar, tmp_path):
    stores = [tmp_path / f"{keep}.db" for keep in (20, 50)]
    for store, keep in zip(stores, (20, 50), strict=True):
        hunt(seed=11, keep=keep, store=store)
    merged = beggar("store", "merge", tmp_path / "all.db", *stores).out
    assert "5,000 in" in merged and "run 2 repeats games of run 1" in merged
    listed = beggar("store", "list", *stores, "--json").json
    assert (listed["games"], [run["repeats"] for run in listed["runs"]]) == (5000, [None, 1])
    assert listed["rate"] in [run["rate"] for run in listed["runs"]]


def test_only_a_run_that_was_stopped_is_offered_to_resume(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    hunt(store=store)
    assert "Resume" not in beggar("store", "list", store).out
    hunt(store=store, games=None, stop=lambda: True)
    assert "Resume" in beggar("store", "list", store).out


@pytest.mark.parametrize("command", [HUNT, ("simulate",), ("enumerate", "--deck", "J=1,-=5")])
def test_a_run_keeps_the_names_of_its_machine_and_finder(beggar, tmp_path, command):
    store = tmp_path / "hunt.db"
    beggar(*command, "--store", store, "--machine", "attic", "--finder", "=Ann")
    beggar(*command, "--store", store)
    assert "by =Ann, on attic" in beggar("store", "list", store).out
    assert "=Ann\nMachine:" in beggar("store", "export", store, "--format", "letter").out
    assert ",'=Ann,attic\n" in beggar("store", "export", store, "--format", "csv").out
    assert beggar(*command, "--store", store, "--finder", "A\x1b[2J").refused("finder is a name")


def test_a_letter_needs_a_find(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    search("infinite", games=1, seed=1, store=store)
    assert beggar("store", "export", store, "--format", "letter").refused("no find")


def test_no_output_replaces_a_lock(beggar, tmp_path):
    with Store.for_writing(tmp_path / "hunt.db"):
        for flag in ("--csv", "--store"):
            assert beggar(*HUNT, flag, tmp_path / "hunt.db.lock").refused("lock")
        assert beggar(*HUNT, "--store", tmp_path / "hunt.db").refused("another process")


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("part", "error"),
    [
        ("sqlite3.connect", TypeError("takes 1 positional argument")),
        ("beggar.store.file.read_rows", sqlite3.ProgrammingError("wrong bindings")),
        ("beggar.store.formats._read_quest", KeyError("goal")),
        ("beggar.store.formats.unpack", ValueError("no array")),
        ("beggar.store.file.replay", RuntimeError("the engine gives 7")),
    ],
)
def test_a_fault_of_ours_is_not_called_damage(beggar, tmp_path, monkeypatch, part, error):
    store = tmp_path / "hunt.db"
    hunt(store=store)
    monkeypatch.setattr(part, failing(error))
    run = beggar(*HUNT, "--store", store)
    assert run.refused("a fault in beggar", type(error).__name__)
    assert "damage" not in run.err.replace(str(store), "")


@pytest.mark.parametrize(
    ("part", "error", "cause"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "No space left"), "No space left"),
        ("beggar.store.file.write_rows", PermissionError("denied"), "denied"),
        ("beggar.store.file.write_rows", TypeError("ours"), "a fault in beggar"),
        ("pathlib.Path.replace", PermissionError(), "has it open"),
    ],
)
def test_a_failed_save_ends_the_run_with_its_result(tmp_path, monkeypatch, part, error, cause):
    """The search has no budget, so nothing else can end it."""
    store, last_save = tmp_path / "hunt.db", []
    monkeypatch.setattr("beggar.store.saving.SAVE_EVERY", 0)
    monkeypatch.setattr("beggar.store.saving.MOST_SECONDS_BUSY", 0.1)

    def spoil(_):
        monkeypatch.setattr(part, failing(error))
        last_save.append(store.read_bytes())

    with pytest.raises(UnsavedError, match=cause) as unsaved:
        fickle(store=store, progress=spoil)
    result = unsaved.value.result
    assert result.best and result == fickle(games=result.games)
    assert store.read_bytes() == last_save[0]


@pytest.mark.parametrize("command", [HUNT, ("simulate",), ("enumerate", "--deck", "J=1,-=5")])
def test_each_command_prints_its_result_and_then_the_cause(beggar, tmp_path, monkeypatch, command):
    monkeypatch.setattr("beggar.store.file.write_rows", failing(OSError("No space left")))
    run = beggar(*command, "--store", tmp_path / "hunt.db", "--json")
    assert run.code == 2 and "games" in run.json
    assert "No space left" in run.err.splitlines()[-1]


def test_a_mount_with_fixed_modes_can_hold_a_store(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "copymode", failing(PermissionError()))
    store = tmp_path / "lengths.db"
    for games in (100, 200):
        simulate(games, store=store)
    assert read_stores(store).total().games == 200


@pytest.mark.skipif(os.name != "posix", reason="only there can a folder be synced")
def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    store, synced = tmp_path / "hunt.db", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file), store.exists())))
    merge_stores(store, Path(__file__).parents[1] / "released/aa03e93/climb.db")
    assert os.path.samestat(synced[-1][0], tmp_path.stat()) and synced[-1][1]


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    fcntl, asked = pytest.importorskip("fcntl"), []
    with monkeypatch.context() as macos:
        macos.setattr("sys.platform", "darwin")
        macos.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        macos.setattr(fcntl, "fcntl", lambda _, what: asked.append(what))
        write_file(tmp_path / "file", "text")
    assert asked == [51, 51]


def test_a_closed_pipe_on_windows_is_no_error(beggar, monkeypatch):
    monkeypatch.setattr("beggar.cli._stop_writing", lambda code: code)
    monkeypatch.setattr("beggar.cli.render.show", failing(OSError(errno.EINVAL, "Invalid")))
    assert beggar("records", "--players", 52).code == 2
    monkeypatch.setattr("sys.platform", "win32")
    assert beggar("records", "--players", 52) == (141, "", "")
