import json
import re
import subprocess
import sys

import pytest

from beggar import merging_deals, parse_deal
from beggar.formats.transcript import hand_sizes, steps, transcript
from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import KINGPLAYER, PRESETS
from beggar.game.shuffle import shuffled

RECORD = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"
LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
LONG_LOOP = "--K-A-Q-K-J-/--Q-K-Q-JA-J/A-K-Q-A--J--"


def test_a_deal_that_starts_with_dashes_is_a_plain_argument(beggar):
    run = beggar("play", RECORD)
    assert (run.code, run.err) == (0, "")
    assert "8,344 cards, 1,164 tricks" in run.out
    assert beggar("play", *RECORD.split("/")).out == run.out
    assert beggar("play", "-", stdin=RECORD).out == run.out


def test_a_loop_gives_its_lead_in_and_period_and_where_the_cycle_starts(beggar):
    out = beggar("play", LOOP, "--transcript").out
    assert "lead-in 34 cards, 4 tricks; period 440 cards, 62 tricks" in out
    assert "cycle starts at trick 5, card 35" in out
    assert "as it was" not in out


def test_a_loop_gives_its_period_with_every_card_told_apart(beggar):
    out = beggar("play", LOOP, "--transcript").out
    assert "back in its place only every 33,000 cards" in out
    assert "period 33,000 cards, 4,650 tricks" in out
    assert "return after 33,034 cards, 4,654 tricks" in out
    result = beggar("play", LOOP, "--json").json
    assert result["period_told_apart"] == {"cards": 33_000, "tricks": 4_650}
    assert result["return_told_apart"] == {"cards": 33_034, "tricks": 4_654}


def test_a_published_game_is_credited_and_a_long_one_ranked(beggar):
    assert "Known   the game of Nessler, 2022\nRank    number 1 " in beggar("play", RECORD).out
    shorter = play(Deal.of(RECORD)).last_position
    assert "merges with the game of Nessler, 2022" in beggar("play", shorter).out
    assert beggar("play", shorter, "--json").json["published"] == "Nessler, 2022"
    assert not re.search("Known|Rank", beggar("play", "--seed", 7).out)
    assert beggar("play", "--seed", 7, "--json").json["published"] is None


def test_deals_that_lead_into_one_cycle_name_the_same_cycle(beggar):
    other = next(deal for deal in merging_deals(LOOP) if str(deal) != LOOP)
    assert "shares its cycle with the game of Casella" in beggar("play", other).out
    first, second = (beggar("play", deal, "--json").json["cycle"] for deal in (LOOP, other))
    assert first == second
    assert play(Deal.of(first)).lead_in == (0, 0)


def test_with_a_transcript_the_result_comes_last(beggar):
    lines = beggar("play", "--seed", 7, "--transcript", "--trace", "--stack").out.splitlines()
    assert lines[-1].startswith("Result")
    assert "wins" not in "".join(lines[: lines.index("Trick 2")])


@pytest.mark.parametrize(
    "arguments",
    [[LONG_LOOP], [LOOP, "--transcript"], ["--seed", 1, "--players", 52, "--transcript"]],
)
def test_only_a_deal_may_be_wider_than_a_terminal(beggar, arguments):
    lines = beggar("play", *arguments).out.splitlines()
    assert [line for line in lines if len(line) > 80 and not line.startswith("Deal")] == []
    assert not any(re.match(r" *(card|trick)s?\b", line) for line in lines)


def test_names_seat_the_players_and_appear_wherever_they_do(beggar, tmp_path):
    page = tmp_path / "game.HTML"
    run = beggar("play", "--seed", 7, "--names", " Ann,Zoë  B , 3", "--transcript", "--plot", page)
    assert str(shuffled(7, players=3)) in run.out
    assert "Player" not in run.out
    assert "  Zoë B plays the " in run.out
    assert r'"names": ["Ann", "Zo\u00eb B", "3"]' in page.read_text("utf-8")  # for its script
    assert "Winner  Bo\n" in beggar("play", "--/J", "--names", "Al,Bo").out
    assert beggar("play", "--names", "Al,Bo", "--json").json["names"] == ["Al", "Bo"]


@pytest.mark.parametrize("flags", [[], ["--players", 5], ["--deck", "J=8,Q=8,-=72"]])
def test_a_stacked_pack_deals_the_same_game_with_the_same_cards(beggar, flags):
    shown = beggar("play", "--seed", 7, "--stack", *flags).out
    cards = re.findall(r"^ +[0-9]+\. (.*)", shown, re.MULTILINE)
    first = beggar("play", "--seed", 7, "--stack", "--transcript", "--json", *flags).json
    assert cards == first["stack"]
    asked = ("--dealt", "last-on-top", "--transcript", "--json", *flags)
    again = beggar("play", ", ".join(cards), *asked).json
    assert (again["deal"], again["transcript"]) == (first["deal"], first["transcript"])


def test_an_unseeded_run_prints_the_seed_that_repeats_it(beggar):
    first = beggar("play", "--players", 5).out
    seed = first.split("Seed")[1].split()[0]
    assert beggar("play", "--players", 5, "--seed", seed).out == first
    assert str(shuffled(int(seed), players=5)) in first


def test_the_transcript_names_real_cards_and_follows_them_through_the_pile():
    game = play(parse_deal("JH/7S 8D"), KINGPLAYER)
    assert list(transcript(game)) == [
        "2 players are dealt 1, 2 cards. Player 1 leads.",
        "Trick 1",
        "  Player 1 plays the Jack of hearts (0 left): the next player owes 1 card.",
        "  Player 2 pays the 7 of spades (1 left).",
        "  Player 1 takes the pile of 2 cards and now holds 2.",
        "Trick 2",
        "  Player 1 plays the 7 of spades (1 left).",
        "  Player 2 plays the 8 of diamonds (0 left).",
        "  Player 2 has no cards and is out.",
        "Player 1 wins after 4 cards.",
    ]


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("players", [2, 3, 7])
def test_sizes_and_names_keep_step_with_the_game(rules, players):
    for index in range(5):
        hands = shuffled(1, index, deck=rules.deck, players=players).hands
        game = play(Deal(hands, tuple(map(tuple, hands))), rules)
        sizes = hand_sizes(game)
        assert len(sizes) == game.cards + 1
        assert (sizes[0], sizes[-1]) == (tuple(map(len, hands)), tuple(map(len, game.hands)))
        assert all("".join(step.moved) == step.event.cards for step in steps(game))


def test_json_holds_the_transcript_and_the_trace(beggar):
    result = beggar("play", "--seed", 3, "--json", "--transcript", "--trace").json
    assert len(result["trace"]) == result["tricks"]
    assert result["trace"][-1]["cards"] == result["cards"]
    assert result["trace"][-1]["hands"] == result["hands"]
    assert f"Player {result['winner']} wins" in result["transcript"][-1]


def test_the_trace_has_a_line_for_each_trick(beggar):
    lines = beggar("play", "J-/---", "--trace").out.split("\n\n")[1].splitlines()
    assert [line.split() for line in lines[1:]] == [
        ["1", "2", "1", "J-", "1", "-J-/--"],
        ["2", "6", "1", "--J-", "1", "---J-/"],
    ]


def test_the_payer_may_lead_after_another_has_taken_the_pile(beggar):
    asked = ("play", "J-/---", "--rules", "standard,lead=payer", "--deck", "J=1,-=4")
    first, second, *_ = beggar(*asked, "--trace", "--json").json["trace"]
    assert (first["leader"], first["taker"], second["leader"]) == (1, 1, 2)
    out = beggar(*asked, "--transcript").out
    assert "Rules   standard,lead=payer\nDeck    J=1,-=4\n" in out
    assert "Player 1 takes the pile of 2 cards and now holds 3.\nTrick 2\n  Player 2 plays" in out


def test_csv_has_the_hand_sizes(beggar, tmp_path):
    beggar("play", "J/--", "--csv", tmp_path / "sizes.csv")
    assert (tmp_path / "sizes.csv").read_text().split()[:4] == [
        "card,player_1,player_2",
        "0,1,2",
        "1,0,2",
        "2,2,1",
    ]


@pytest.mark.parametrize(
    "flags", [["--rules", "kingplayer", "--players", 3], ["--deck", "J=2,-=9"], []]
)
def test_saved_games_play_the_same_again(beggar, tmp_path, flags):
    first = beggar("play", "--seed", 5, "--json", "--save", tmp_path / "deck.json", *flags)
    again = beggar("play", "-", "--json", stdin=first.out)
    assert (again.json, again.err) == (first.json | {"seed": None}, "")
    assert beggar("play", tmp_path / "deck.json", "--json").json == again.json


def test_a_saved_deck_is_a_real_pack_in_kingplayers_order(beggar, tmp_path):
    beggar("play", RECORD, "--save", tmp_path / "deck.json")
    deck = json.loads((tmp_path / "deck.json").read_text())["deck"]
    assert len({(card["suit"], card["type"]) for card in deck}) == 52
    ranks = ["-" if card["type"] in range(2, 11) else card["type"][0] for card in deck]
    assert "/".join("".join(ranks[seat::2][::-1]) for seat in (0, 1)) == RECORD
    theirs = json.dumps({"deck": deck, "placeCount": 33})
    assert "--rules kingplayer" in beggar("play", theirs).err


def test_a_flat_list_comes_with_a_note_on_how_it_was_taken(beggar):
    flat = RECORD.replace("/", "")
    assert "give --dealt" in beggar("play", flat).err
    assert beggar("play", flat, "--dealt", "halves").err == ""


def test_a_short_deck_plays_with_a_note(beggar):
    run = beggar("play", RECORD.replace("J", "", 1), "--json")
    assert run.json["status"] == "finished"
    assert "1 J missing" in run.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["---Z--J--"], "'Z' is not a card"),
        (["J--/"], "empty hand"),
        (["--players", 53], "2 to 52"),
        (["--players", 0], "2 to 52"),
        (["--seed", -1], "seed"),
        (["--transcrip"], "--transcript"),
        ([RECORD, "--rules", "camicia"], "has no A"),
        ([RECORD, "--seed", 1], "not both"),
        ([RECORD, "--players", 3], "2 hands, not 3"),
        ([RECORD, "--dealt", "last-on-top"], "leave --dealt out"),
        (["--dealt", "halves"], "--dealt"),
        (["J/---", "--save", "deck.json"], "dealt evenly"),
        (["J/---", "--stack", "--plot", "game.html"], "dealt evenly"),
        (["--plot", "game.htm"], ".html"),
        (["--names", "Ann"], "as in Ann,Bob"),
        (["--names", "Ann,,Bob"], "as in Ann,Bob"),
        (["--names", "Ann,Ann"], "their own name"),
        (["--names", "Ann,\x1b[2J"], "cannot be printed"),
        (["--names", "Ann," + "b" * 25], "over 24"),
        (["--names", "Ann,Bob", "--players", 3], "2 names for 3 players"),
        ([RECORD, "--names", "A,B,C"], "3 names for 2 players"),
        (["--save", "deck.txt"], ".json"),
        (["--save", "a.json", "--csv", "a.json"], "named twice"),
        (["missing.json"], "no file"),
        (["."], "cannot read"),
    ],
)
def test_bad_input_gets_one_line(beggar, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    assert beggar("play", *arguments).refused(words)
    assert not list(tmp_path.iterdir())


def test_playing_and_verifying_a_little_load_nothing_heavy(tmp_path):
    script = (
        "import sys; from beggar.cli import run;"
        "assert run(['play', '--transcript', '--trace']) == run(['verify', '-']) == 0;"
        "assert 'jinja2' not in sys.modules;"
        f"assert run(['play', '--plot', {str(tmp_path / 'game.html')!r}]) == 0;"
        "assert not {'numpy', 'numba', 'rich', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script], input=RECORD.encode(), check=True, stdout=subprocess.DEVNULL
    )
