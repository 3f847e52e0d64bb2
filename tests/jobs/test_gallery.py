import os
import re
from pathlib import Path

import pytest

from beggar import play, shuffled
from beggar.game.records import found_by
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
    assert sorted(linked) == sorted(["beggar.html", *(game["page"] for game in games.values())])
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
    assert "Too long to replay" in read("index.html")
    assert sorted(os.listdir("site")) == ["beggar.html", "index.html"]


def test_a_false_claim_is_not_published(beggar, caplog):
    assert beggar("gallery", "site", "-", stdin=f"deal,cards\n{RECORD},9999\n").code == 0
    assert "8,344" in read("index.html") and "9,999" not in read("index.html")
    assert "from line 2" in caplog.text


@pytest.mark.parametrize("name", ["index.html", "shuffled-1.html", "beggar.html"])
def test_somebody_elses_file_is_kept(beggar, name):
    Path(name).write_text("mine")
    assert beggar("gallery", ".", "--shuffled", 1).refused(name, "would be lost")
    assert (os.listdir(), Path(name).read_text()) == ([name], "mine")


@pytest.mark.parametrize(
    "index",
    [
        '<meta name="generator" content="beggar gallery">',
        '<meta name="generator" content="beggar study">',
        "<title>Kingplayer\u2019s study, run again</title>",
    ],
)
def test_an_index_of_ours_marks_the_folder(beggar, index):
    Path("index.html").write_text(index, "utf-8")
    Path("shuffled-1.html").write_text("an earlier game")
    assert beggar("gallery", ".", "--shuffled", 1).code == 0
    assert "who will win?" in Path("shuffled-1.html").read_text("utf-8")


def test_a_gallery_that_was_cut_short_can_be_written_again(beggar):
    def interrupt(_):
        raise KeyboardInterrupt

    Path("site").mkdir()
    Path("site/notes.txt").write_text("mine")
    with pytest.raises(KeyboardInterrupt):
        gallery.write_gallery(Path("site"), to_guess=2, progress=interrupt)
    assert Path("site/shuffled-1.html").exists()
    assert beggar("gallery", "site", "--shuffled", 2).code == 0
    assert read("notes.txt") == "mine"


def test_a_published_deal_keeps_its_credit(beggar):
    search = "search longest --from Nessler,2022 --finder A --store h.db --games 2k"
    assert beggar(*search.split()).code == 0
    [small] = found_by("Gentilini")
    games = beggar("gallery", "site", "h.db", small.deal, "--finder", "B", "--json").json["games"]
    credits = {game["deal"]: (game["credit"], game["source"]) for game in games}
    [record] = found_by("Nessler,2022")
    for published in (record, small):
        assert credits[published.deal] == (published.credit, published.source)


def test_a_stores_best_find_comes_first_and_it_keeps_its_rules(beggar, caplog):
    search = (
        SEARCH.replace("longest", "shortest")
        .replace("--keep 3", "--keep 20")
        .replace("500", "30")
        .split()
    )
    found = beggar(*search, "--store", "a.db", "--json").json["found"]
    assert found[0]["cards"] < found[-1]["cards"]
    assert beggar("gallery", "site", "a.db", "--rules", "camicia").refused("standard rules")
    assert beggar("gallery", "site", "a.db", "--deck", "J=1,-=5").refused("--deck")
    assert not Path("site").exists()
    assert beggar("gallery", "site", "a.db", "--rules", "standard").code == 0
    assert beggar("gallery", "site", RECORD, "a.db", "--rules", "kingplayer").code == 0
    assert "--rules and --deck are for the other games" in caplog.text
    listed = re.findall(r"<code>([-JQKA/]+)</code>", read("index.html"))
    assert listed[: len(found)] == [game["deal"] for game in found]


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


def test_a_lists_finder_column_gives_the_credit(beggar):
    one, two, three, four, five = (shuffled(1, index) for index in range(5))
    Path("a.csv").write_text(
        f'deal,finder\n{one},"\'=Ann, <b>"\n# a note, in passing\n{two},Bob\n{RECORD},Bob\n'
        f"{three},\n\ndeal,note\n{four},fine\n"
    )
    Path("b.csv").write_text(f"Finder;Deal\nCy, Di;{five}\nCy;{one}\n")
    games = beggar("gallery", "site", "a.csv", "b.csv", "--finder", "Us", "--json").json["games"]
    credits = ["=Ann, <b>", "Bob", "Nessler, 2022", "Us", "Us", "Cy, Di"]
    assert [game["credit"] for game in games] == credits
    assert "<b>" not in read("index.html")
