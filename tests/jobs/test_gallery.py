import os
import re
from pathlib import Path

import pytest

from beggar import play, shuffled
from beggar.jobs import gallery
from beggar.page import replay
from tests.support.games import CASELLA, RECORD

SEARCH = "search longest --strategy random --games 500 --seed 1 --keep 3 --deck J=3,Q=1,-=11"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name):
    return Path("site", name).read_text("utf-8")


def test_stores_lists_deals_and_finders_for_any_mix_of_tables(beggar):
    found = beggar(*SEARCH.split(), "--players", 3, "--store", "a.db", "--finder", "Ann", "--json")
    Path("list.csv").write_text(f"deal,rules\n{RECORD},standard\n{CASELLA},kingplayer\n")
    given = "a.db", "list.csv", CASELLA, RECORD, "Benton"
    result = beggar("gallery", "site", *given, "--best", 2, "--finder", "Bob", "--json").json
    games = {(game["deal"], game["rules"]): game for game in result["games"]}
    assert len(games) == len(result["games"])
    ours = [game for game in games.values() if game["credit"] == "Ann" and game["winner"]]
    assert [(game["deal"], game["source"]) for game in ours] == [
        (game["deal"], game["command"]) for game in found.json["found"][:2]
    ]
    assert games[RECORD, "standard"]["standing"] == "the longest game known"
    assert "Casella" in games[CASELLA, "standard"]["credit"]
    assert games[CASELLA, "kingplayer"]["credit"] == "Bob"
    assert "the shortest game possible" in read("index.html")
    assert sorted(result["files"]) == sorted(os.listdir("site"))
    linked = re.findall(r'href="([^":]+)"', read("index.html"))
    assert sorted(linked) == sorted(game["page"] for game in games.values())
    assert all(game["deal"] in read(game["page"]) for game in games.values())


def test_the_register_is_the_default(beggar):
    games = beggar("gallery", "site", "--rules", "camicia", "--json").json["games"]
    register = beggar("records", "--rules", "camicia", "--json").json
    assert (
        {game["deal"] for game in games} >= {game["deal"] for game in register["records"]} > set()
    )
    assert {game["rules"] for game in games} == {"camicia"}


def test_shuffled_games_keep_their_results_back(beggar):
    run = beggar("gallery", "site", "--shuffled", 3, "--players", 4, "--seed", 5)
    assert "3 games, shuffling with seed 5" in run.out
    for number in (1, 2, 3):
        game = play(shuffled(5, number - 1, players=4))
        assert str(game.deal) in read(f"shuffled-{number}.html")
        assert str(game.cards) not in read("index.html").partition("<body>")[2]
        assert f"<title>Game {number}: who will win?" in read(f"shuffled-{number}.html")


def test_a_link_holds_as_the_gallery_grows(beggar):
    first = beggar("gallery", "site", "J-/--", "--json").json["games"][0]["page"]
    again = beggar("gallery", "site", RECORD, "J-/--", "--json").json["games"]
    assert again[1]["page"] == first != again[0]["page"]


def test_a_game_too_long_for_a_page_is_listed_without_one(beggar, monkeypatch):
    monkeypatch.setattr(replay, "MAX_CARDS_PLAYED", 8343)
    assert beggar("gallery", "site", RECORD, "--json").json["games"][0]["page"] is None
    assert "Too long to replay" in read("index.html") and os.listdir("site") == ["index.html"]


def test_a_false_claim_is_not_published(beggar, caplog):
    assert beggar("gallery", "site", "-", stdin=f"deal,cards\n{RECORD},9999\n").code == 0
    assert "8,344" in read("index.html") and "9,999" not in read("index.html")
    assert "from line 2" in caplog.text


def test_somebody_elses_index_is_kept(beggar):
    Path("index.html").write_text("mine")
    assert beggar("gallery", ".", RECORD).refused("would be lost")
    assert (os.listdir(), Path("index.html").read_text()) == (["index.html"], "mine")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("site missing.csv", "no file"),
        ("site J-/-- empty.txt", "holds no deal"),
        ("site many.txt", "2 games at most"),
        ("site J-/-- J-/--- J-/----", "2 games at most"),
        ("site --shuffled 1e9", "at most"),
        ("site --shuffled 1 --players 53", "53 players"),
        ("site --seed 1", "--shuffled"),
        ("site --best 1", "store"),
        ("site --rules standard,lead=payer", "no game to show"),
        ("missing/site J-/--", "cannot make the folder"),
        ("empty.txt J-/--", "is a file"),
    ],
)
def test_bad_input_leaves_nothing_behind(beggar, monkeypatch, arguments, message):
    monkeypatch.setattr(gallery, "MAX_GAMES", 2)
    Path("empty.txt").touch()
    Path("many.txt").write_text(f"{RECORD}\n" * 3)
    assert beggar("gallery", *arguments.split()).refused(message)
    assert sorted(os.listdir()) == ["empty.txt", "many.txt"]
