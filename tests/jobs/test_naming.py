"""Every command names a game in the same ways, and plays it under the rules saved with it."""

from pathlib import Path

import pytest

import beggar as library
from beggar.game.records import PUBLISHED
from tests.support.games import CASELLA, RECORD

SMALL = ("--deck", "J=2,Q=2,-=10")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_saved_game_brings_its_rules(beggar):
    saved = beggar("play", "--seed", 1, "--rules", "kingplayer", "--save", "k.json", "--json").json
    assert beggar("ancestors", "k.json", "--json").json["cards"] == saved["cards"]
    search = ("search", "longest", "--from", "k.json", "--games", 1, "--json")
    assert beggar(*search).json["from"]["cards"] == saved["cards"]
    assert beggar(*search, "--rules", "standard").json["rules"] == "standard"
    assert library.play(Path("k.json")).to_json(1) == saved


@pytest.mark.parametrize(
    ("name", "cards"),
    [("Nessler", 8344), ("nessler, 2012", 7207), ("Nessler 2012", 7207), ("Wu", 7157)],
)
def test_a_finder_gives_their_longest_game(name, cards):
    assert library.play(name).cards == cards


def test_every_finder_can_be_named_with_their_rules():
    for record in PUBLISHED:
        game = library.play(record.credit)
        assert game.rules == record.rules
        assert str(game.deal) in [one.deal for one in PUBLISHED if one.credit == record.credit]


def test_our_own_are_named_with_their_players(beggar):
    assert beggar("play", "beggar", "--players", 7, "--json").json["players"] == 7


def test_an_unknown_finder_or_year_is_refused(beggar):
    assert beggar("play", "Nessler,1850").refused("2012, 2021, 2022")
    assert beggar("ancestors", "Nobody").refused("no file", "finder")


def test_of_a_list_the_best_for_the_goal_is_taken(beggar):
    Path("list.txt").write_text(f"{library.shuffled(1)}\n{CASELLA}\n{RECORD}\n")
    assert beggar("play", "list.txt", "--json").json["deal"] == RECORD
    endless = beggar("search", "infinite", "--from", "list.txt", "--games", 1, "--json").json
    assert endless["from"]["deal"] == CASELLA


def test_a_store_is_played_and_verified_under_its_own_rules_and_deck(beggar):
    hunt = ("search", "longest", "--rules", "kingplayer", *SMALL, "--games", 500, "--seed", 1)
    found = beggar(*hunt, "--store", "hunt.db", "--json").json
    played = beggar("play", "hunt.db", "--json")
    assert played.json["cards"] == found["best"]["cards"] and "Note" not in played.err
    assert beggar("ancestors", "hunt.db", "--json").json["deal"] == found["best"]["deal"]
    checked = beggar("verify", "hunt.db", "--json").json
    assert (checked["claims"], checked["failed"]) == (len(found["found"] + found["infinite"]), 0)
    assert beggar("verify", "hunt.db", "--rules", "standard").code == 1


def test_the_library_reads_no_file_that_text_names():
    Path("secret.txt").write_text(RECORD)
    with pytest.raises(library.BeggarError, match="Path"):
        library.play("secret.txt")
