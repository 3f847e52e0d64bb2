"""`simulate` and `enumerate`."""

import math
import shutil
import statistics
from collections import Counter
from pathlib import Path

import pytest

from beggar import Deck, enumerate_deals, play, shuffled, simulate
from beggar.game.backward import identity
from beggar.game.shuffle import ordered


@pytest.mark.parametrize(
    ("rules", "players", "mean", "rounding"),
    [("standard", 2, 254.7, 0.05), ("kingplayer", 2, 243.4, 0.05), ("kingplayer", 3, 309, 1)],
)
def test_published_means(rules, players, mean, rounding):
    result = simulate(4e6 if players == 2 else 3e5, rules, players=players, seed=1)
    assert abs(result.mean - mean) < 4 * result.standard_error + rounding


@pytest.mark.parametrize(("deck", "players"), [("J=1,K=1,-=10", 3), ("J=4,Q=4,K=4,A=4,-=36", 2)])
def test_every_figure_against_the_reference(deck, players):
    dealt = (shuffled(5, n, deck=Deck.parse(deck), players=players) for n in range(501))
    games = [play(deal) for deal in dealt]
    finished = [game for game in games if not game.period]
    cards = [game.cards for game in finished]
    result = simulate(501, deck=deck, players=players, seed=5)
    assert (result.games, result.loops) == (501, 501 - len(finished))
    assert result.histogram == Counter(cards)
    assert result.mean == pytest.approx(statistics.mean(cards))
    assert result.standard_error == pytest.approx(statistics.stdev(cards) / math.sqrt(len(cards)))
    assert result.standard_deviation == pytest.approx(statistics.stdev(cards))
    assert result.median == statistics.median_low(cards)
    assert result.quantile(0.99) == sorted(cards)[math.ceil(0.99 * len(cards)) - 1]
    assert result.mean_tricks == pytest.approx(statistics.mean(game.tricks for game in finished))
    assert Counter(dict(enumerate(result.wins, 1))) == Counter(game.winner for game in finished)
    assert result.shortest.deal == min(finished, key=lambda game: game.cards).deal
    assert result.longest.deal == max(finished, key=lambda game: game.cards).deal
    assert [game.deal for game in result.infinite] == [g.deal for g in games if g.period][:10]


def test_the_tail_fit_predicts_the_far_tail():
    result = simulate(4e6, seed=2)
    observed = sum(games for cards, games in result.histogram.items() if cards >= 2000)
    assert observed == pytest.approx(result.tail.chance(2000) * result.games, rel=0.25)


def test_a_stopped_run_equals_a_run_of_that_many_games():
    told = []
    stopped = simulate(1e12, seed=3, progress=told.append, stop=lambda: bool(told))
    assert 0 < stopped.games < 1e7
    assert stopped == simulate(stopped.games, seed=3)


def test_a_timed_simulation_resumes_from_its_store_with_its_seed(beggar, tmp_path):
    store = tmp_path / "lengths.db"
    first = beggar("simulate", "--games", 1000, "--store", store, "--json").json
    timed = beggar("simulate", "--time", 0.1, "--store", store, "--json")
    assert (timed.code, timed.json["seed"]) == (0, first["seed"])
    assert f"--seed {first['seed']} --games {timed.json['games']}" in timed.err
    games = timed.json["games"] + 1000
    assert simulate(games, store=store) == simulate(games, seed=first["seed"])
    assert beggar("simulate", "--players", 3, "--store", store).refused("beggar simulate --seed")
    assert beggar("simulate", "--players", "2-3", "--store", store).refused("without a range")


def test_gentilinis_deck(beggar):
    run = beggar("enumerate", "--deck", "J=2,Q=2,K=2,-=14", "--json")
    assert (run.json["games"], run.json["loops"]) == (3_488_400, 16)
    assert run.json["histogram"]["18"] == 251_783
    assert len({game["deal"] for game in run.json["infinite"]}) == 16
    assert "3,488,400 deals" in run.err


@pytest.mark.parametrize("rules", ["standard", "kingplayer"])
@pytest.mark.parametrize(("deck", "players"), [("J=1,Q=2,-=9", 2), ("J=3,-=6", 3), ("J=17,-=1", 2)])
def test_enumeration_against_the_reference(rules, deck, players):
    deck = Deck.parse(deck)
    games = [play(ordered(n, deck=deck, players=players), rules) for n in range(deck.deals)]
    result = enumerate_deals(deck, rules, players=players)
    assert result.histogram == Counter(game.cards for game in games if not game.period)
    assert [game.deal for game in result.infinite] == [game.deal for game in games if game.period]
    lengths = [game.cards for game in games if not game.period]
    assert result.standard_deviation == pytest.approx(statistics.pstdev(lengths))


def test_loops_are_grouped_by_cycle(beggar):
    command = ("enumerate", "--deck", "J=3,-=9")
    result, text = beggar(*command, "--json").json, beggar(*command).out
    cycles = {game["deal"]: str(identity(play(game["deal"]))) for game in result["infinite"]}
    assert {game["deal"]: game["cycle"] for game in result["infinite"]} == cycles
    sizes = Counter(cycles.values())
    assert {cycle["cycle"]: cycle["deals"] for cycle in result["cycles"]} == sizes
    assert 1 < len(sizes) < len(cycles)
    for group in text.split("\n\nCycle ")[1:]:
        heading, *lines = group.split("\n\n")[0].splitlines()
        assert {cycles.pop(line.split()[-1]) for line in lines} == {heading.split(",")[0]}
    assert not cycles
    assert beggar("verify", "-", "--deck", "J=3,-=9", stdin=text).code == 0


def test_an_enumeration_resumes(tmp_path):
    deck, store = "J=2,Q=2,K=2,-=14", tmp_path / "all.db"
    before, told = [], []
    part = enumerate_deals(deck, store=store, progress=before.append, stop=lambda: bool(before))
    whole = enumerate_deals(deck, store=store, progress=told.append)
    assert 0 < part.games < told[0]
    assert whole == enumerate_deals(deck) == enumerate_deals(deck, store=store)


def test_an_enumeration_begun_in_format_1_resumes(tmp_path):
    """The first release wrote this store, and was stopped after its first task."""
    store = shutil.copy(Path(__file__).with_name("enumeration-format-1.db"), tmp_path)
    told = []
    resumed = enumerate_deals("J=2,Q=2,K=1,-=16", store=store, progress=told.append)
    assert resumed == enumerate_deals("J=2,Q=2,K=1,-=16")
    assert min(told) > 2**18


@pytest.mark.parametrize(
    ("text", "games"), [("1e3", 1000), ("2k", 2000), ("0.01M", 10_000), ("1,500", 1500)]
)
def test_counts_as_people_write_them(beggar, text, games):
    result = beggar("simulate", "--games", text, "--json").json
    assert result["games"] == sum(result["histogram"].values()) == games
    assert 0 <= result["seed"] < 2**53


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("simulate --games -5", "count"),
        ("simulate --games 0", "count"),
        ("simulate --games 1.500", "count"),
        ("simulate --games 1e30", "games"),
        ("simulate --players 53", "52"),
        ("simulate --players 41 --rules camicia", "40 cards"),
        ("simulate --seed -1", "seed"),
        ("simulate --seed 9007199254740992", "seed"),
        ("simulate --workers 0", "workers"),
        ("simulate --deck Z=3", "J=2"),
        ("simulate --rules snap", "kingplayer"),
        ("enumerate --deck J=4,Q=4,K=4,A=4,-=36", "smaller deck"),
        ("enumerate --deck J=4,Q=4,K=4,-=28", "--store"),
    ],
)
def test_bad_input(beggar, line, word):
    assert beggar(*line.split()).refused(word)
