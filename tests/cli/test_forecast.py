import re

import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

import beggar as library
from beggar import plot
from tests.support.games import CASELLA, RECORD

QUICK = ("--games", "20k", "--seed", 1)
FAMILY = ("forecast", "20/8/0/24", "--names", "Mum,Dad,Ann,Bob", "--leader", "bob", *QUICK)


def test_the_words_and_the_json_agree(beggar):
    text, data = (beggar(*FAMILY, "--pace", 1.5, *flags) for flags in ([], ["--json"]))
    text, data = text.out, data.json
    assert (data["games"], data["leader"], data["chances"][2]) == (20_000, 4, 0)
    for name, chance in zip(data["names"], data["chances"], strict=True):
        assert re.search(rf"{name} +{f'{chance:.0%}' if chance else 'out'}", text)
    assert data["minutes"]["mean"] == pytest.approx(data["mean"] * 1.5 / 60)
    half, most = data["minutes"]["median"], data["quantiles"]["0.95"] * 1.5 / 60
    assert f"over in {half:.0f} minutes, and one in 20 lasts over {most:.0f}." in text
    assert "1.5 seconds a card" in text
    assert "(24 cards, leads)" in text


@pytest.mark.parametrize(
    ("typed", "table"),
    [
        ([], "26/26"),
        (["--names", "A,B,C"], "18/17/17"),
        (["30", "0", "22:ja"], "30/0/22:JA"),
        (["30 : J J//22:"], "30:JJ/0/22"),
        (["-?J/49"], "-?J/49"),
        (["7 ? Queen 10/48:Ace, Jack"], "-?Q-/48:AJ"),
        (["Mum: 30:JJJ Jack: 0 Aunt May: ??K?", "Bo: 18"], "30:JJJ/0/??K?/18"),
        (["20:A 2/20", "--rules", "camicia"], "20:JQ/20"),
    ],
)
def test_ways_to_type_a_table(beggar, typed, table):
    assert beggar("forecast", *typed, "--games", 1, "--json").json["table"] == table


def test_games_that_are_certain_or_never_end(beggar):
    assert "after 8,344 cards" in beggar("forecast", RECORD).out
    assert "Nobody wins" in beggar("forecast", CASELLA).out
    either = beggar("forecast", f"--??{CASELLA[4:]}", *QUICK).out
    assert re.search("(49|50|51)% never end", either)
    assert "one in 20" not in either


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("20/8/16/7", "add up to 51 cards, and the deck has 52"),
        ("30:JJJ/22:JJ", "5 jacks, and the deck has 4"),
        ("JJ??/48:JJJ", "5 jacks"),
        ("26:X/26", "1 joker, and the deck has none"),
        (f"{'-' * 37}/15", "37 ordinary cards"),
        ("2:JJJ/50", "in a hand of 2"),
        (f"{'9' * 5000}/1", "add up to more"),
        ("52/0", "the game is over"),
        ("52", "2 to 52 hands"),
        ("26/2o", "cannot read the hand"),
        ("26/26:J?", "cannot read the hand"),
        ("26/26 --players 3", "leave --players out"),
        ("26/26 --names A,B,C", "3 names for 2 players"),
        ("26/0/26 --leader 2", "is out"),
        ("26/26 --leader Ann", "no player 'Ann'"),
        ("--players 41 --rules camicia", "cannot share"),
        ("--pace 0", "seconds for a card"),
        ("--pace nan", "seconds for a card"),
        ("--plot wall.html", ".png"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(beggar, arguments, words):
    assert beggar("forecast", *arguments.split()).refused(words)


def test_only_forecast_scoops(beggar):
    assert beggar("play", "--scoop").refused("--scoop")


@pytest.mark.parametrize("table", ["Ann$\\x$: 30 小明: 22", CASELLA, "/".join(["2"] * 26)])
def test_plot(beggar, tmp_path, table):
    assert beggar("forecast", table, *QUICK, "--plot", tmp_path / "wall.svg").code == 0
    assert "Who will win?" in (tmp_path / "wall.svg").read_text()


def test_the_graph_is_large_and_whole():
    result = library.forecast("20/8/16/8", names=["W" * 24, "Dad", "Ann", "Bob"], games=200, seed=1)
    figure = plot.forecast_figure(result)
    figure.draw_without_rendering()
    assert [bar.get_width() for bar in figure.axes[0].patches] == list(result.chances)
    for panel in figure.axes:
        for text in (panel.title, *panel.texts, *panel.get_yticklabels()):
            assert text.get_fontsize() >= 20
            assert all(
                figure.bbox.contains(*corner) for corner in text.get_window_extent().corners()
            )


def test_on_the_callers_axes_it_follows_their_settings():
    result = library.forecast(games=200, seed=1)
    with rc_context({"font.size": 7, "lines.linewidth": 0.5}):
        figure = Figure()
        alone, *pair = figure.subplots(3)
        assert plot.forecast_figure(result, ax=alone) is figure
        assert plot.forecast_figure(result, ax=pair) is figure
    assert len(alone.patches) == len(pair[0].patches) == 2
    assert {text.get_fontsize() for panel in figure.axes for text in panel.texts} == {7}
    assert pair[1].lines[0].get_linewidth() == 0.5
    with pytest.raises(library.BeggarError):
        plot.forecast_figure(result, ax=figure)
