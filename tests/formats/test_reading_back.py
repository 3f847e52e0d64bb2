"""Whatever `beggar` prints as a deal or a list reads back to the same games."""

import re
import shlex

import pytest

LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
SMALL = "--deck J=3,-=11"
SEARCH = f"search longest --strategy random --games 2000 --seed 1 --rules kingplayer {SMALL}"


def games_in(run):
    assert run.code == 0, run.err + run.out
    return {(game["deal"], game["rules"], game["cards"]) for game in run.json["results"]}


def read_back(beggar, text):
    """The games of a text that holds no false claim, and leaves none unchecked."""
    return games_in(beggar("verify", "-", "--json", stdin=text))


@pytest.mark.parametrize("more", ["", "--transcript", "--trace", "--trace --transcript --json"])
@pytest.mark.parametrize("game", [LOOP, "--seed 2 --players 3 --rules bataille,lead=payer"])
def test_play(beggar, game, more):
    played = beggar("play", *game.split(), "--json").json
    text = beggar("play", *game.split(), *more.split()).out
    checked = beggar("verify", "-", "--json", stdin=text * 2)
    assert games_in(checked) == {(played["deal"], played["rules"], played["cards"])}
    assert checked.json["claims"] == 2
    assert beggar("play", "-", "--json", stdin=text).json == played | {"seed": None}


@pytest.mark.parametrize(
    "command",
    [
        f"ancestors {LOOP}",
        "ancestors --one-trick --J--Q--/-K-",
        f"enumerate {SMALL}",
        f"simulate --games 500 --seed 1 --rules kingplayer {SMALL}",
        "records --rules kingplayer --players 2",
        SEARCH,
        "simulate --games 100 --seed 1 --players 52",
        "simulate --games 100 --seed 1 --odds",
        f"search infinite --games 20k --seed 1 --keep 5 {SMALL}",
        f"simulate --games 500 --seed 1 --odds {SMALL}",
        "simulate --games 100 --seed 1 --deck J=2,-=10",
        "simulate --games 300 --seed 1 --players 7",
        "simulate --games 300 --seed 1 --players 12",
        "enumerate --deck J=3,-=9 --players 12",
    ],
)
def test_lists(beggar, command):
    text, data = (beggar(*shlex.split(command), *flags).out for flags in ([], ["--json"]))
    games = read_back(beggar, text)
    printed = re.findall(r"[-JQKAX]+(?:/[-JQKAX]+)+", text)
    assert {deal for deal, _, _ in games} == set(printed)
    cycles = re.findall(r"Cycle (\S+),", text)
    assert {game for game in games if game[0] not in cycles} <= read_back(beggar, data)


@pytest.mark.parametrize("more", ["--trace", "--stack"])
def test_the_play_may_follow_the_result(beggar, more):
    head, *play, _ = beggar("play", "--seed", 2, more).out.split("\n\n")
    whole = beggar("play", "--seed", 2).out
    assert whole.startswith(head)
    assert read_back(beggar, "\n\n".join([whole, *play])) == read_back(beggar, whole)


def test_a_list_of_endless_finds(beggar, tmp_path):
    store = tmp_path / "finds.db"
    beggar("search", "infinite", "--from", LOOP, "--games", 1, "--seed", 1, "--store", store)
    assert read_back(beggar, beggar("store", "list", store).out)


def test_a_search_from_a_published_game(beggar, tmp_path):
    store = tmp_path / "finds.db"
    line = "search longest --from Collins --strategy merge --games 9 --seed 1 --store"
    text = beggar(*line.split(), store).out
    found = read_back(beggar, text.replace("Record  ", "Unheard "))
    for how in ("list", "list --json", "export --format letter"):
        assert read_back(beggar, beggar("store", *how.split(), store).out) <= found


def test_rewording_a_title_changes_nothing(beggar):
    text = beggar(*SEARCH.split()).out
    reworded = re.sub(
        r"(?m)^(Search|Games|Best|Record|Repeat|Found)", lambda m: m[1][::-1].title(), text
    )
    assert reworded != text
    assert read_back(beggar, reworded) == read_back(beggar, text)


def test_stores(beggar, tmp_path):
    store = tmp_path / "finds.db"
    found = beggar(*SEARCH.split(), "--store", store, "--json").json["found"]
    games = {(game["deal"], game["rules"], game["cards"]) for game in found}
    for how in ("list --json", "export --format csv", "export --format json"):
        assert read_back(beggar, beggar("store", *how.split(), store).out) == games
    for how in ("list", "export --format letter"):
        assert read_back(beggar, beggar("store", *how.split(), store).out) <= games
    bare = beggar("store", "export", store).out
    assert games_in(beggar("verify", "-", "--json", "--rules", "kingplayer", stdin=bare)) == games


@pytest.mark.parametrize("rules", ["standard", "standard,lead=payer"])
def test_verify(beggar, rules):
    lines = [
        "Mine",
        "# Ann's J-/-Q",
        *[LOOP] * 9,
        "J-/----,1",
        "J-/-Q/ period 4",
        LOOP.replace("/", ""),
    ]
    text = "\n".join(lines)
    data = beggar("verify", "-", "--rules", rules, "--json", stdin=text)
    games = {(game["deal"], rules, game["cards"]) for game in data.json["results"]}
    assert read_back(beggar, data.out) == games
    assert read_back(beggar, beggar("verify", "-", "--rules", rules, stdin=text).out) == games
