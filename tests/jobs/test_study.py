import os
import re

import pytest

from beggar.jobs import study
from beggar.jobs.study import run_study


@pytest.mark.slow
def test_the_whole_study_in_small(beggar, tmp_path):
    run = beggar("study", tmp_path / "out", "--games", 2000, "--seed", 1, "--json")
    result = run.json
    assert (run.code, result["complete"], result["rules"]) == (0, True, "kingplayer")
    assert (
        sorted(result["files"])
        == sorted(os.listdir(tmp_path / "out"))
        == sorted(study.file_names())
    )
    graphs = [name for name in result["files"] if name.endswith(".png")]
    assert len(graphs) == 14
    assert all(name.replace(".png", ".csv") in result["files"] for name in graphs)
    assert [row["players"] for row in result["by_players"]] == list(range(2, 53))

    summary = (tmp_path / "out" / "summary.txt").read_text()
    index = (tmp_path / "out" / "index.html").read_text("utf-8")
    linked = set(re.findall(r'(?:href|src)="([^":]+)"', index))
    assert linked == set(result["files"]) - {"index.html", "summary.txt"}
    for row, mean in zip(result["table"], (243, 309, 339), strict=True):
        assert row["mean"] == pytest.approx(mean, abs=4 * row["standard_error"])
        assert f"{row['mean']:.2f}" in summary
        assert f">{row['mean']:.2f}<" in index

    endless = beggar("play", tmp_path / "out" / "endless.json", "--json").json
    assert (endless["status"], endless["rules"]) == ("loop", "kingplayer")
    assert endless["deal"] == result["endless"]["deal"]
    assert all(endless["deal"] in text and "no earlier one" in text for text in (summary, index))

    decks = {"kingplayer-shortest": 33, "kingplayer-longest": 3110}
    for goal, settings in {
        "shortest": "--population 500 --elite 5 --selection 50 --mutation 2",
        "longest": "--population 2500 --elite 100 --selection 1000 --mutation 5",
    }.items():
        found = result["searches"][goal]
        assert settings in found["command"]
        decks[f"evolved-{goal}"] = found["best"]["cards"]
    for name, cards in decks.items():
        assert beggar("play", tmp_path / "out" / f"{name}.json", "--json").json["cards"] == cards
        assert (tmp_path / "out" / f"{name}.txt").read_text().endswith(f"{cards:,} cards.\n")
        assert f"after {cards:,} cards" in (tmp_path / "out" / f"{name}.html").read_text("utf-8")


def test_a_stopped_study_keeps_what_is_done(tmp_path, monkeypatch):
    monkeypatch.setattr(study.plot, "save", lambda *_: None)
    told = [0]
    done = run_study(tmp_path, 100, seed=1, progress=told.append, stop=lambda: told[-1] > 31)
    assert not done.complete
    assert (len(done.table), len(done.searches), len(done.by_players)) == (3, 2, 2)
    assert (tmp_path / "players.csv").read_text().count("\n") == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing/out"], "cannot make the folder"),
        (["file"], "is a file"),
        (["out", "--workers", 0], "workers"),
        (["out", "--seed", -1], "seed"),
        (["out", "--games", "1e30"], "games"),
    ],
)
def test_bad_input_leaves_nothing_behind(beggar, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert beggar("study", *arguments).refused(message)
    assert os.listdir() == ["file"]


@pytest.mark.parametrize("name", ["index.html", "evolved-longest.json"])
@pytest.mark.parametrize(("mode", "word"), [(0o444, "write-protected"), (0o644, "the store")])
def test_a_file_that_must_stay_is_refused_before_any_work(beggar, tmp_path, name, mode, word):
    kept = tmp_path / name
    kept.write_bytes(b"SQLite format 3\0")
    kept.chmod(mode)
    assert beggar("study", tmp_path, "--games", 100).refused(word, name)
    assert (os.listdir(tmp_path), kept.read_bytes()) == ([name], b"SQLite format 3\0")


def test_somebody_elses_index_is_kept(beggar, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert beggar("study", tmp_path, "--games", 100).refused("would be lost")
    assert os.listdir(tmp_path) == ["index.html"]
