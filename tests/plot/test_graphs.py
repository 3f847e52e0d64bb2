import csv
import errno
import math
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest

import beggar as library
from beggar import plot
from beggar.cli import distributions, progress, signals
from beggar.errors import BeggarError
from beggar.game.rules import STANDARD
from beggar.results.distribution import RecordOdds
from beggar.results.tables import to_csv
from beggar.runs import Best, Milestone
from tests.support.games import CASELLA, RECORD

SMALL = "J=1,Q=1,-=8"
SIMULATE = ("simulate", "--games", 2000, "--seed", 1)
GENETIC = ("search", "shortest", "--strategy", "genetic", "--games", 2480, "--seed", 1)
COMMANDS = {
    "play": ("play", "--seed", 1),
    "simulate": SIMULATE,
    "range": (*SIMULATE, "--players", "2-4"),
    "enumerate": ("enumerate", "--deck", SMALL),
    "search": GENETIC,
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(name):
    with open(name, newline="") as file:
        return list(csv.DictReader(file))


def words(figure):
    """Everything written on a figure, once it has been drawn."""
    figure.draw_without_rendering()
    return "\n".join(t.get_text() for t in figure.findobj(lambda a: hasattr(a, "get_text")))


def line(figure, label):
    (found,) = [ln for ax in figure.axes for ln in ax.lines if ln.get_label().startswith(label)]
    return list(found.get_xdata()), list(found.get_ydata())


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_name_picks_the_format(beggar, tmp_path, name, start):
    assert beggar("play", "--seed", 1, "--plot", name).code == 0
    assert (tmp_path / name).read_bytes().startswith(start)
    assert os.listdir() == [name]
    assert "matplotlib.pyplot" not in sys.modules


def test_a_game_shows_its_result_and_players():
    assert "Player 2 wins after 8,344 cards" in words(plot.game_figure(library.play(RECORD)))
    game = library.play(library.shuffled(1, 0, players=52))
    keys = [text.get_text() for text in plot.game_figure(game).axes[0].get_legend().get_texts()]
    assert f"Player {game.winner}" in keys
    assert keys[8:] == ["44 others"]


def test_a_line_stays_level_while_its_player_waits():
    figure = plot.game_figure("A-/-----/--")  # player 2 pays four cards, and player 3 waits
    assert line(figure, "Player 2")[1][:6] == [5, 5, 4, 3, 2, 1]
    assert line(figure, "Player 3")[1][:6] == [2] * 6


def test_a_deal_is_in_a_fixed_width_font():
    (text,) = [text for text in plot.game_figure(RECORD).texts if RECORD in text.get_text()]
    assert text.get_fontfamily() == ["monospace"]


def test_a_deal_is_drawn_as_its_game():
    for deal in ("J--/-Q-", library.parse_deal("J--/-Q-")):
        assert "Player 1 wins after 7 cards" in words(plot.game_figure(deal))


@pytest.mark.parametrize("name", [name for name in plot.__all__ if name.endswith("_figure")])
@pytest.mark.parametrize("wrong", [None, 3, "text", [3]])
def test_the_wrong_kind_of_argument_is_refused(name, wrong):
    with pytest.raises(BeggarError):
        getattr(plot, name)(wrong)


def test_only_a_figure_is_saved():
    with pytest.raises(BeggarError, match="cannot use this Game"):
        plot.save(library.play("J/-"), "a.png")


def test_a_cycle_is_marked_and_drawn_twice():
    figure = plot.game_figure(library.play(CASELLA))
    assert "The cycle: cards 35 to 474" in words(figure)
    assert figure.axes[0].get_xlim() == (0, 474 + 440)


def test_a_graph_names_rules_that_replay_it():
    rules = replace(STANDARD, name="ours", last_card_first=True)
    assert "standard,pickup=last-first rules" in words(plot.game_figure(library.play("J/-", rules)))


def test_the_name_of_a_strategy_stays_text():
    result = searched("longest", "cards", Milestone(5, 60.0, 300))
    named = replace(result, quest=replace(result.quest, strategy=r"$\oops$ <b>--&"))
    plot.save(plot.search_figure(named), "search.svg")
    assert ElementTree.parse("search.svg").getroot().tag.endswith("svg")


def test_the_same_svg_whatever_the_users_settings(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.size: 30\n")
    command = [sys.executable, "-m", "beggar", "play", "J--/-Q-", "--plot", "theirs.svg"]
    subprocess.run(command, env=os.environ | {"MPLBACKEND": "no such thing"}, check=True)
    plot.save(plot.game_figure("J--/-Q-"), "ours.svg")
    assert (tmp_path / "theirs.svg").read_bytes() == (tmp_path / "ours.svg").read_bytes()


def test_every_graph_ignores_latex_and_shows_in_a_notebook():
    result = library.simulate(300, seed=1, odds=True)
    drawn = {
        "distribution": result,
        "players": [result],
        "decks": [result],
        "odds": result,
        "search": searched("longest", "cards", Milestone(5, 60.0, 300)),
    }
    with matplotlib.rc_context({"text.usetex": True}):
        for kind, subject in drawn.items():
            figure = getattr(plot, f"{kind}_figure")(subject)
            assert figure._repr_png_().startswith(b"\x89PNG")
            assert not any(text.get_usetex() for text in figure.findobj(matplotlib.text.Text))
        assert matplotlib.rcParams["text.usetex"]


def test_the_tail_runs_on_to_the_record():
    result = library.simulate(20_000, seed=1)
    figure = plot.distribution_figure(result)
    assert figure.axes[1].get_yscale() == "log"
    assert line(figure, "Record of 8,344") == ([8344], [result.tail.chance(8344)])
    assert line(figure, "Fit")[0] == [result.tail.start, 8344]
    assert line(figure, "Measured")[1][-1] == 1 / 20_000
    assert figure.axes[0].patches[0].get_data().values.sum() == 20_000


@pytest.mark.parametrize(("chance", "text"), [(5e-18, "1 in 2e17"), (1e-9, "1 in 1e9")])
def test_odds_have_one_figure(chance, text):
    assert str(RecordOdds(8344, chance)) == text


def test_few_games_or_none_finished():
    one = library.simulate(1, deck="J=1,-=1", seed=1)
    assert "1 random deal\n" in words(plot.distribution_figure(one)) + "\n"
    none = replace(one, loops=1, histogram={}, shortest=None, longest=None)
    assert "No game finished" in words(plot.distribution_figure(none))
    assert "No game finished" in words(plot.players_figure([none]))
    assert line(plot.players_figure([none, replace(one, players=3)]), "Mean")[0] == [2, 3]
    assert to_csv(none).count("\n") == 1
    assert "Cards" not in distributions.describe(none, histogram=True)
    with pytest.raises(BeggarError, match="nothing to draw"):
        plot.players_figure([])


def searched(goal, by, *history):
    quest = library.Quest(goal, STANDARD, 2, by, seed=1, strategy="any")
    return library.SearchResult(quest, 900, 600.0, history=history)


def test_progress_by_time_runs_to_the_end_of_the_search():
    figure = plot.search_figure(searched("longest", "tricks", Milestone(5, 60.0, 300)))
    assert line(figure, "Best") == ([1, 10], [300, 300])
    assert line(figure, "Published record: 1,164 tricks")[1] == [1164, 1164]
    assert figure.axes[0].get_xlabel() == "Minutes"


def test_search_exports_each_generation(beggar):
    result = beggar(*GENETIC, "--json", "--csv", "a.csv", "--plot", "a.png").json
    rows = rows_of("a.csv")
    assert [row["generation"] for row in rows] == list("01234")
    assert int(rows[-1]["best"]) == result["best"]["cards"]
    assert [float(row["mean"]) for row in rows] == [step["mean"] for step in result["history"]]
    assert os.path.getsize("a.png")


def test_a_search_for_endless_games_exports_its_best_deal():
    result = searched("infinite", "cards", Milestone(5, 1.0, 90, 0), Milestone(900, 2.0, 440, 1))
    result = replace(result, bests=(Best(length=38, games=700, seconds=1.5, date=None),))
    rows = csv.DictReader(to_csv(result).splitlines())
    assert [(row["best"], row["best_with_deal"]) for row in rows] == [("90", ""), ("440", "38")]


@pytest.mark.parametrize("name", ["simulate", "enumerate"])
def test_lengths_are_exported(beggar, name):
    result = beggar(*COMMANDS[name], "--json", "--csv", "a.csv", "--plot", "a.svg").json
    rows = rows_of("a.csv")
    assert {row["cards"]: int(row["games"]) for row in rows} == result["histogram"]
    assert float(rows[0]["share_at_least"]) == 1 - result["loops"] / result["games"]
    assert os.path.getsize("a.svg")


def test_the_summary_has_the_tail_and_a_histogram_unless_there_is_a_graph(beggar):
    text, result = beggar(*SIMULATE).out, beggar(*SIMULATE, "--json").json
    assert f"ten times rarer every {result['tail']['decay'] * math.log(10):.0f} cards" in text
    assert result["record_odds"]["record"] == 8344
    assert str(RecordOdds(**result["record_odds"])) in text
    bars = text.split("\n\n")[1].splitlines()[1:]
    assert sum(float(bar.partition("%")[0].split()[-1]) for bar in bars) == pytest.approx(
        100, abs=0.7
    )
    assert len(bars) <= 14 and max(map(len, bars)) <= 80 and "█" in text
    assert "█" not in beggar(*SIMULATE, "--plot", "a.png").out


def test_a_range_is_the_single_runs_with_one_seed(beggar):
    result = beggar(*COMMANDS["range"], "--json", "--csv", "a.csv", "--plot", "a.png").json
    assert (result["players"], result["seed"], result["rules"]) == ([2, 3, 4], 1, "standard")
    for study, row in zip(result["studies"], rows_of("a.csv"), strict=True):
        alone = beggar(*SIMULATE, "--players", row["players"], "--json").json
        assert study | {"seconds": 0} == alone | {"seconds": 0}
        assert (float(row["mean"]), int(row["longest"])) == (
            alone["mean"],
            alone["longest"]["cards"],
        )
    assert (
        f"{alone['mean']:.2f}" in beggar(*COMMANDS["range"]).out.split("\n\n")[1].splitlines()[-1]
    )
    fresh = beggar("simulate", "--games", 1, "--players", "2-3", "--json").json
    assert {study["seed"] for study in fresh["studies"]} == {fresh["seed"]}


def test_ctrl_c_prints_the_part_of_a_range_that_is_done(beggar, monkeypatch):
    played = [0]

    @contextmanager
    def bar(total):
        yield played.append

    @contextmanager
    def ctrl_c():
        yield lambda: played[-1] >= 4000

    monkeypatch.setattr(progress, "bar", bar)
    monkeypatch.setattr(signals, "ctrl_c", ctrl_c)
    run = beggar(*SIMULATE, "--players", "2-52", "--json", "--csv", "a.csv")
    assert (run.code, run.json["players"], len(rows_of("a.csv"))) == (130, [2, 3], 2)
    assert "--players 3 --seed 1 --games 2000" in run.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--players", "2-53"], "53 players"),
        (["--players", "1-4"], "1 players"),
        (["--players", "2-999999999"], "cannot seat"),
        (["--players", "5-3"], "give 3-5"),
        (["--players", "2-"], "not a number of players"),
        (["--players", "2-11", "--deck", SMALL], "cannot share"),
        (["--plot", "a.gif"], ".png"),
        (["--plot", "missing/a.png"], "folder"),
        (["--plot", "a.png", "--csv", "./a.png"], "named twice"),
    ],
)
def test_bad_input_is_refused_before_the_work(beggar, flags, message):
    assert beggar("simulate", "--games", "1e15", *flags).refused(message)
    assert not os.listdir()


@pytest.mark.parametrize("name", ["search", "enumerate"])
@pytest.mark.parametrize("flag", ["--plot", "--csv"])
def test_a_graph_cannot_replace_the_store(beggar, name, flag):
    os.symlink("store.png", "link.png")
    assert beggar(*COMMANDS[name], "--store", "store.png", flag, "link.png").refused("named twice")


@each_command
def test_a_full_disk_costs_neither_the_result_nor_the_old_file(
    beggar, tmp_path, monkeypatch, command
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.png").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    run = beggar(*command, "--json", "--plot", "a.png")
    assert (run.code, run.json["seed"] or 1) == (2, 1)
    assert "cannot write 'a.png': No space left" in run.err
    assert (os.listdir(), (tmp_path / "a.png").read_text()) == (["a.png"], "old")
