"""Tables side by side, and what each share is a share of."""

import csv
import re
from contextlib import contextmanager
from itertools import product

import pytest

from beggar import enumerate_deals, simulate, to_pandas
from beggar.cli import progress, signals
from beggar.results.shares import share_of

LOOPY = "J=2,-=10"


@pytest.mark.parametrize("command", ["enumerate", "simulate --games 200 --seed 1"])
def test_each_row_is_the_single_run(beggar, tmp_path, command):
    rules, decks = ["standard", "kingplayer", "standard,lead=payer"], ["J=2,-=9", LOOPY]
    asked = f"{command} --deck J=2,-=9..10 --players 2,4 --compare {rules[1]} --compare {rules[2]}"
    result = beggar(*asked.split(), "--json", "--csv", tmp_path / "a.csv").json
    assert (result["rules"], result["deck"], result["players"]) == (rules, decks, [2, 4])
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    lines = beggar(*asked.split()).out.splitlines()[-12:]
    tables = product(rules, decks, "24")
    for table, study, row, line in zip(tables, result["studies"], rows, lines, strict=True):
        flags = "--rules {} --deck {} --players {} --json".format(*table)
        alone = beggar(*command.split(), *flags.split()).json
        assert study | {"seconds": 0} == alone | {"seconds": 0}
        assert (row["rules"], row["deck"], row["players"]) == table == tuple(line.split()[:3])
        wins = share_of(alone["wins"][1], alone["games"], sampled=command != "enumerate")
        assert str(wins) in line and float(row["win_share_2"]) == wins.share
        assert row["win_share_2_low"] == str(wins.low or "")
        assert bool(row["wins_4"]) == (table[2] == "4")


def test_compared_rules_keep_their_own_decks(beggar):
    result = beggar("simulate", "--games", 9, "--compare", "camicia", "--json").json
    assert (result["deck"][1], result["players"]) == ("J=4,Q=4,K=4,-=28", 2)


def test_a_list_of_players_may_hold_ranges(beggar):
    run = beggar("enumerate", "--deck", LOOPY, "--players", "5, 2-3,3", "--json")
    assert run.json["players"] == [5, 2, 3]


def test_pandas_has_the_rules_and_the_wins():
    pytest.importorskip("pandas")
    results = [simulate(50, seed=1), simulate(50, "kingplayer", players=3, seed=1)]
    table = to_pandas(results)
    assert list(table.rules) == ["standard", "kingplayer"]
    assert table.wins_3[1] == results[1].wins[2] and table.wins_3.isna()[0]
    assert all(table.win_share_1_low < table.win_share_1)


def test_wins_loops_and_odds_are_shares_of_the_same_games(beggar):
    text = beggar("enumerate", "--deck", LOOPY, "--odds").out
    assert "1: 40.91%  2: 42.42%" in text and "11 or 16.67% of all games" in text
    assert "interval" not in text and "of the 55 games that end" in text
    result = enumerate_deals(LOOPY, odds=True)
    assert sum(each.wins for each in result.odds["J"]) / 66 == result.win_shares[0].share
    assert {each.share.low for each in result.odds["J"]} == {None} == {result.tail_interval}


def test_a_sample_lists_each_endless_deal_once(beggar):
    command = "simulate", "--deck", LOOPY, "--games", 100, "--seed", 1
    listed = re.search(r"entered by 4 deals in 8 games\n((?:.+\n)+)", beggar(*command).out)[1]
    assert len(listed.splitlines()) == len(set(listed.splitlines())) == 4
    cycle = beggar(*command, "--json").json["cycles"][0]
    assert (cycle["deals"], cycle["distinct_deals"]) == (8, 4)


def test_the_intervals_hold_the_truth_about_19_times_in_20():
    exact, tenfold = enumerate_deals(LOOPY), simulate(300_000, seed=1000).tail.tenfold
    held = [0, 0, 0]
    for seed in range(60):
        small, full = simulate(300, deck=LOOPY, seed=seed), simulate(3000, seed=seed)
        held[0] += small.loop_share.low <= exact.loop_share.share <= small.loop_share.high
        held[1] += small.win_shares[0].low <= exact.win_shares[0].share <= small.win_shares[0].high
        held[2] += full.tail_interval[0].tenfold <= tenfold <= full.tail_interval[1].tenfold
    assert min(held) >= 52 and sum(held) < 180


@pytest.mark.parametrize(
    ("count", "games", "sampled", "text"),
    [
        (48, 100, True, "48% (38-58)"),
        (0, 10**5, True, "0.0000% (0.0000-0.0038)"),
        (16, 3_488_400, False, "0.00046%"),
    ],
)
def test_a_share_has_the_digits_that_it_needs(count, games, sampled, text):
    assert str(share_of(count, games, sampled)) == text


def test_ctrl_c_prints_the_rows_of_an_enumeration_that_are_done(beggar, monkeypatch):
    played = [0]
    monkeypatch.setattr(progress, "bar", contextmanager(lambda _: (yield played.append)))
    monkeypatch.setattr(signals, "ctrl_c", contextmanager(lambda: (yield lambda: played[-1] > 66)))
    run = beggar("enumerate", "--deck", LOOPY, "--players", "2-5", "--json")
    assert (run.code, run.json["players"]) == (130, [2, 3]) and "2 of 4 rows" in run.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--compare standard", "twice"),
        ("--compare poker", "no rules called"),
        ("--compare kingplayer --store a.db", "one table"),
        ("--players 2,", "not a number of players"),
        ("--players 2,3-999999999", "cannot share"),
        ("--width 3.4", "--plot"),
        ("--width 0 --plot a.pdf", "--width"),
    ],
)
@pytest.mark.parametrize("command", ["simulate", "enumerate"])
def test_bad_input_is_refused(beggar, tmp_path, monkeypatch, command, flags, message):
    monkeypatch.chdir(tmp_path)
    assert beggar(command, "--deck", LOOPY, *flags.split()).refused(message)


def test_a_range_with_one_deck_too_large_is_refused_at_once(beggar):
    assert beggar("enumerate", "--deck", "J=4,Q=4,K=4,A=4,-=2..36").refused("limit is 1e15")
