"""House rules and jokers: their text, and games worked out by hand."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beggar import BeggarError, Deal, Deck, Rules, merging_deals, play, predecessors
from beggar.game.rules import KINGPLAYER, PRESETS, STANDARD, get_rules
from tests.support.games import any_rules


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        (replace(STANDARD, last_card_first=True), "standard,pickup=last-first"),
        (replace(KINGPLAYER, out="on-turn", lead="payer"), "kingplayer,out=on-turn,lead=payer"),
        (Rules("ours", "J=1,-=3", True, True), "kingplayer"),
        (Rules("ours", PRESETS["camicia"].deck, lead="payer"), "camicia,lead=payer"),
        (get_rules("camicia", "J=1,-=3"), "camicia"),
        (get_rules(" Lead = Payer; out:at-once"), "standard,out=at-once,lead=payer"),
    ],
)
def test_the_text_of_rules(rules, text):
    assert str(rules) == text


@given(any_rules, st.sampled_from([*PRESETS, "ours"]))
def test_the_text_gives_the_same_rules_again(rules, name):
    rules = replace(rules, name=name)
    assert replace(get_rules(str(rules), rules.deck), name=name) == rules


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "bataille"),
        ("standard,slaps=yes", "pickup, out, lead"),
        ("standard,lead=loser", "taker, payer"),
        ("standard,lead", "taker, payer"),
        ("standard,lead=payer,lead=taker", "twice"),
    ],
)
def test_bad_rules(beggar, text, words):
    assert beggar("play", "--rules", text).refused(words)


def test_a_deck_has_six_counts_even_without_jokers():
    assert Deck((3, 1, 0, 0, 0)).counts == Deck.parse("J=1,X=0,-=3").counts == (3, 1, 0, 0, 0, 0)
    assert str(PRESETS["bataille"].deck) == "J=4,Q=4,K=4,A=4,X=2,-=36"


@pytest.mark.parametrize(
    ("deal", "rules", "cards", "tricks", "hands"),
    [
        ("X/-----", "bataille", 6, 1, ("X-----", "")),
        # Having paid, player 2 leads their last card, and player 1's jack answers it.
        ("J/-Q", "standard,lead=payer", 4, 2, ("-", "")),
        # Player 2 pays with their last card, so player 3 leads.
        ("J/-/K", "standard,lead=payer", 4, 2, ("-", "", "")),
    ],
)
def test_games_worked_out_by_hand(deal, rules, cards, tricks, hands):
    game = play(Deal(deal), rules)
    assert (game.cards, game.tricks, game.hands) == (cards, tricks, hands)


def test_no_playing_backwards_where_the_payer_leads():
    with pytest.raises(BeggarError, match="lead=payer"):
        list(predecessors("--J-/-K", "lead=payer"))
    with pytest.raises(BeggarError, match="lead=payer"):
        merging_deals(play("--J-/-K", "lead=payer"))


@pytest.mark.parametrize(
    ("spec", "deck"),
    [
        ("standard,-=20", "J=4,Q=4,K=4,A=4,-=20"),
        ("Standard, j=0", "Q=4,K=4,A=4,-=36"),
        ("camicia", "J=4,Q=4,K=4,-=28"),
        ("J=0,-=20", "-=20"),
    ],
)
def test_a_deck_may_start_from_a_preset(spec, deck):
    assert str(get_rules(deck=spec).deck) == deck


@pytest.mark.parametrize(
    "command",
    [
        "play",
        "forecast",
        "verify -",
        "simulate",
        "enumerate",
        "search longest",
        "ancestors Casella",
    ],
)
def test_a_deck_of_ordinary_cards_alone_is_refused(beggar, command):
    assert beggar(*command.split(), "--deck", "-=20").refused("standard,-=20")


def test_so_is_a_range_of_them(beggar):
    assert beggar("simulate", "--deck", "-=20..21").refused("standard,-=20")
    run = beggar("simulate", "--deck", "standard,-=20..21", "--games", 1, "--json")
    assert run.json["deck"] == ["J=4,Q=4,K=4,A=4,-=20", "J=4,Q=4,K=4,A=4,-=21"]


def test_a_run_with_ordinary_cards_alone_prints_commands_that_work(beggar, tmp_path):
    line = "--deck", "J=0,-=20", "--games", 10, "--store", tmp_path / "hunt.db"
    first = beggar("search", "longest", *line, "--json").json
    assert beggar(*first["command"].split()[1:], "--json").json["found"] == first["found"]
    letter = beggar("store", "export", tmp_path / "hunt.db", "--format", "letter").out
    assert beggar(*letter.partition("Check:")[2].split()[1:], "--json").json["cards"] == 20
