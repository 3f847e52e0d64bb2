"""What `simulate` and `enumerate` measure when asked: odds, tricks, and ranges of decks."""

import csv
from collections import Counter

import pytest

from beggar import BeggarError, Deck, enumerate_deals, play, plot, shuffled, simulate
from beggar.game.rules import get_rules
from beggar.game.shuffle import ordered
from beggar.results.shares import Holding

DECKS = ("simulate", "--games", 300, "--deck", "J=2,Q=2,-=10..12", "--seed", 1)


def odds_by_hand(games):
    ranks = dict.fromkeys(games[0].deal.deck.penalty_cards)
    odds = {}
    for name, cards in {**{rank: rank for rank in ranks}, "all": ranks}.items():
        held = [sum(map(game.deal.hands[0].count, cards)) for game in games]
        wins = Counter(n for n, game in zip(held, games, strict=True) if game.winner == 1)
        odds[name] = tuple((n, count, wins[n]) for n, count in sorted(Counter(held).items()))
    return odds


def check_against(games, result):
    finished = [game for game in games if not game.period]
    assert result.odds == odds_by_hand(games)
    assert result.histogram == Counter(game.tricks for game in finished)
    assert result.shortest == min(finished, key=lambda game: game.tricks)
    assert result.longest == max(finished, key=lambda game: game.tricks)
    assert result.mean == result.mean_tricks == sum(g.tricks for g in finished) / len(finished)
    assert result.mean_cards == sum(game.cards for game in finished) / len(finished)


@pytest.mark.parametrize(
    ("rules", "players"),
    [("standard", 2), ("bataille", 2), ("camicia,lead=payer", 3), ("kingplayer", 52)],
)
def test_a_simulation_against_the_reference(rules, players):
    deck = get_rules(rules).deck
    games = [play(shuffled(3, n, deck=deck, players=players), rules) for n in range(150)]
    check_against(games, simulate(150, rules, players=players, by="tricks", odds=True, seed=3))


def test_an_enumeration_against_the_reference():
    deck = Deck.parse("J=3,-=9")
    games = [play(ordered(n, deck=deck), deck=deck) for n in range(deck.deals)]
    assert any(game.period for game in games)
    check_against(games, enumerate_deals(deck, by="tricks", odds=True))


def test_each_jack_is_worth_about_a_sixth(beggar, tmp_path):
    files = ("--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    command = ("simulate", "--games", "200k", "--seed", 1, "--odds")
    result = beggar(*command, "--json", *files).json
    chances = [row["wins"] / row["games"] for row in result["odds"]["J"]]
    assert chances == pytest.approx([0.19, 0.34, 0.5, 0.66, 0.81], abs=0.015)
    assert list(result["odds"]) == list("JQKA")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["chance"]) for row in rows if row["rank"] == "J"] == chances
    assert len([row for row in rows if row["rank"] == "all"]) == len(result["odds_together"])
    assert f"{chances[4]:.1%} (" in beggar(*command).out


def test_the_graph_of_the_odds():
    result = enumerate_deals("J=1,-=3", odds=True)
    (jacks,) = plot.odds_figure(result).axes[0].lines
    assert (jacks.get_label(), jacks.get_xydata().tolist()) == ("Jacks", [[0, 0], [1, 1]])
    with pytest.raises(BeggarError, match="odds=True"):
        plot.odds_figure(enumerate_deals("J=1,-=3"))


def test_wilsons_interval():
    """Its ends are the chances from which the measured one lies 1.96 standard errors away."""
    holding = Holding(held=0, games=40, wins=7)
    errors = [(holding.chance - p) / (p * (1 - p) / 40) ** 0.5 for p in holding.share[1:]]
    assert errors == pytest.approx([1.96, -1.96])


def test_a_store_keeps_the_odds_and_the_measure(tmp_path):
    asked = {"by": "tricks", "odds": True, "seed": 1}
    simulate(700, store=tmp_path / "a.db", **asked)
    assert simulate(1500, store=tmp_path / "a.db", **asked) == simulate(1500, **asked)
    with pytest.raises(BeggarError, match="--by tricks --odds --seed 1"):
        simulate(2000, store=tmp_path / "a.db")


def test_lengths_in_tricks_say_so(beggar, tmp_path):
    run = beggar("simulate", "--games", 500, "--by", "tricks", "--csv", tmp_path / "a.csv")
    assert "Record        1,164 tricks" in run.out
    assert "Tricks   Games" in run.out
    assert (tmp_path / "a.csv").read_text().startswith("tricks,games")


@pytest.mark.parametrize("flags", [(), ("--independent",)])
def test_each_row_of_a_range_of_decks_can_be_repeated(beggar, tmp_path, flags):
    result = beggar(*DECKS, *flags, "--json", "--plot", tmp_path / "a.svg").json
    assert result["deck"] == [f"J=2,Q=2,-={ordinary}" for ordinary in (10, 11, 12)]
    assert result["seed"] == result["studies"][0]["seed"] == 1
    assert len({study["seed"] for study in result["studies"]}) == (3 if flags else 1)
    rows = beggar(*DECKS, *flags).out.split("\n\n")[1].splitlines()[1:]
    for study, row in zip(result["studies"], rows, strict=True):
        alone = simulate(300, deck=study["deck"], seed=study["seed"])
        assert study["histogram"] == alone.to_json()["histogram"]
        assert row.split()[:2] == ["standard", study["deck"]] and f"{alone.mean:.2f}" in row
        assert row.endswith(f" {study['seed']}") == bool(flags)


def test_decks_are_drawn_against_the_count_that_varies():
    results = [simulate(20, deck=f"J={jacks},-=10", seed=1) for jacks in (1, 2)]
    panel = plot.decks_figure(results).axes[-1]
    assert (panel.get_xlabel(), list(panel.lines[0].get_xdata())) == ("Jacks in the deck", [1, 2])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--deck J=4,-=40..20", "give 20..40"),
        ("--deck J=1..4,-=20..40", "just one"),
        ("--deck J=4,-=20..999999999", "give 2 to 520"),
        ("--deck J=1,-=1..9 --players 3", "cannot share"),
        ("--deck J=4,-=20..", "cannot read"),
        ("--deck J=4,-=20..22 --store a.db", "without a range"),
        ("--independent", "for a range"),
        ("--by hands", "tricks"),
    ],
)
def test_bad_input_is_refused_before_the_work(beggar, flags, message):
    assert beggar("simulate", "--games", "1e15", *flags.split()).refused(message)


@pytest.mark.parametrize("wrong", [{"by": "hands"}, {"odds": "no"}])
def test_bad_arguments(wrong):
    with pytest.raises(BeggarError):
        simulate(1, **wrong)
