"""The register: every deal replayed, some found again, and how `beggar records` shows them."""

import csv
import re
import shlex
from dataclasses import replace

import pytest

from beggar import BeggarError, Quest, merging_deals, play, records, shortest_bound, shuffled
from beggar.game.backward import identity
from beggar.game.bounds import PROOFS, fewest_cards
from beggar.game.goals import Goal, length_of
from beggar.game.records import OWN, PUBLISHED, REGISTER
from beggar.game.rules import CAMICIA, KINGPLAYER, STANDARD, Rules
from beggar.game.standing import published_as, published_record, records_for, standing_of
from beggar.searching.strategies.backward import Backward
from tests.support.games import CASELLA, LONG_SHORTEST, RECORD


def ours(strategy, players, rules=STANDARD):
    return next(
        record
        for record in OWN
        if f"--strategy {strategy} " in record.source
        and (record.rules, record.players) == (rules, players)
    )


def test_the_whole_register_replays_as_noted():
    for record in REGISTER:
        game = record.game
        assert record.length == (length_of(game, "cards"), length_of(game, "tricks"))
        assert bool(game.period) == (record.goal in ("infinite", "cycle"))
        assert game.deal.is_dealt_to(record.players) == (record.goal != "cycle")
        if record.is_own:
            merges_with = published_as(game)
            assert record.started_from == (merges_with and merges_with.credit)
            given = re.search(r"--from (\S+)", record.source)
            start = given and next(each for each in REGISTER if each.deal == given[1])
            assert bool(start and not start.is_own) == bool(record.started_from)
        else:
            assert record.identity == str(identity(game))


@pytest.mark.parametrize("goal", Goal)
def test_every_table_has_its_game(goal):
    assert all(records_for(goal, STANDARD, players) for players in range(2, 53))


@pytest.mark.parametrize("rules", [STANDARD, KINGPLAYER], ids=str)
def test_every_shortest_game_is_proven(rules):
    rows = records(rules).tables[rules]
    lengths = [33, 40, 44, 46, 47, 48, *[49] * 2, *[50] * 3, *[51] * 7, *[52] * 33]
    assert [row.shortest for row in rows] == lengths
    assert [shortest_bound(rules, players=row.players) for row in rows] == lengths
    assert all(row.proven and "--prove" in row.proof and row.proof_seconds for row in rows)


def test_a_game_without_a_proof_is_not_called_proven(beggar, monkeypatch):
    monkeypatch.delitem(PROOFS, (STANDARD, 3))
    line = "records", "--rules", "standard", "--players", 3
    [game] = (game for game in beggar(*line, "--json").json["own"] if game["goal"] == "shortest")
    assert (game["at_least"], game["proven"], game["proof"]) == (39, False, None)
    assert "39        40  no" in beggar(*line).out


def test_the_bound_for_a_table_that_the_register_lacks():
    assert shortest_bound(deck="J=2,-=8") == fewest_cards(Rules("ours", "J=2,-=8"), 2)
    with pytest.raises(BeggarError, match="cannot seat"):
        shortest_bound(players=53)


def test_the_register_has_camicias_nine_cycles():
    games = [record.game for record in PUBLISHED if record.rules == CAMICIA and record.game.period]
    assert len(set(map(identity, games))) == 9
    assert sum(len(list(merging_deals(game))) for game in games) == 162


@pytest.mark.parametrize(
    ("strategy", "players", "rules"),
    [
        ("grow", 3, STANDARD),
        ("breed", 7, STANDARD),
        ("merge", 8, STANDARD),
        ("prove", 4, STANDARD),
        ("grow", 2, KINGPLAYER),
        ("breed", 3, KINGPLAYER),
        ("prove", 2, CAMICIA),
    ],
    ids=str,
)
@pytest.mark.slow
def test_our_own_are_found_again(beggar, strategy, players, rules):
    record = ours(strategy, players, rules)
    found = beggar(*shlex.split(record.source)[1:], "--json").json["found"]
    assert record.deal in [game["deal"] for game in found]


def test_the_last_task_of_a_long_hunt_finds_its_game_again():
    strategy, record = Backward(), ours("backward", 2)
    *_, seed, _, games = record.source.split()
    quest = Quest("longest", record.rules, 2, "cards", 1, int(seed))
    size = strategy.task_games(quest, 0)
    harvest = strategy.work(quest, strategy.start(quest), int(games) // size - 1, size)
    assert harvest.candidates == [(record.game.deal, record.game.cards)]


def test_where_a_game_would_rank():
    record = play(RECORD)
    assert [standing_of(replace(record, cards=cards)).rank for cards in (9000, 8344, 8343)] == [
        1,
        1,
        2,
    ]
    assert standing_of(play(RECORD, replace(STANDARD, name="ours"))).rank == 1
    unequal = play(record.last_position)
    for game in (play(shuffled(1)), play(CASELLA), replace(unequal, cards=9000)):
        assert standing_of(game).rank is None


def test_a_record_holds_only_under_its_own_rules():
    assert published_record(Goal.LONGEST, KINGPLAYER, 2) == 3110
    assert published_record(Goal.LONGEST, STANDARD, 3) is None  # ours are not published
    under_other_rules = replace(play(RECORD), rules=replace(STANDARD, payer_leads=True))
    assert published_as(under_other_rules) is None


def test_records_as_json(beggar):
    listed = beggar("records", "--players", "2-3", "--json").json
    by_deal = {game["deal"]: game for game in listed["records"]}
    assert [by_deal[RECORD][key] for key in ("cards", "by", "year")] == [8344, "Nessler", 2022]
    assert by_deal[LONG_SHORTEST]["period"] == {"cards": 38, "tricks": 6}
    assert all(game["command"].startswith("beggar search ") for game in listed["own"])
    short = [game for game in listed["records"] + listed["own"] if game["goal"] == "shortest"]
    assert [(game["proven"], game["proof"]["at_least"]) for game in short] == [
        (True, game["cards"]) for game in short
    ]
    assert {game["players"] for game in listed["own"]} == {2, 3}
    assert {game["from"] for game in listed["own"]} == {None, "Collins, 2006", "Nessler, 2022"}


def test_records_as_text_table_and_graph(beggar, tmp_path):
    numbers, graph = tmp_path / "records.csv", tmp_path / "records.svg"
    text = beggar("records", "--csv", numbers, "--plot", graph).out
    assert "8,344  Nessler, 2022" in text
    assert "richardpmann.com" in text
    first = next(csv.DictReader(numbers.read_text().splitlines()))
    assert (first["shortest"], first["longest"], first["period"]) == ("33", "8344", "1284")
    assert "Period of an endless deal" in graph.read_text()

    narrowed = beggar("records", "--players", 8, "--rules", "standard").out
    assert "starting from the game of Nessler, 2022" in narrowed
    assert ours("breed", 8).source in narrowed
    assert PROOFS[STANDARD, 8].command in narrowed
    assert "Published" not in narrowed


@pytest.mark.parametrize(
    ("line", "word"),
    [("--players 99", "no such game"), ("--rules poker", "standard"), ("--players x", "2-52")],
)
def test_bad_input(beggar, line, word):
    assert beggar("records", *line.split()).refused(word)
