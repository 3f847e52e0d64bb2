import json

import pytest

from beggar import checking
from beggar.formats.table import csv_text
from beggar.game.backward import merging_deals
from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import KINGPLAYER, get_rules
from beggar.game.shuffle import shuffled
from beggar.jobs import verify as verification

LONG = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"  # 8344 cards, 1164 tricks
OLD = "-J------Q------AAA-----QQ-/K----JA-----------KQ-K-JJK"  # 7959 cards, 1122 tricks
LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
A, B = LONG.split("/")


def test_the_report_names_the_line_the_fault_and_the_habit(beggar):
    run = beggar("verify", "-", stdin=f"# old list\n{LONG},8344\n\n{OLD},7960\n{LOOP}\n")
    assert run.code == 1
    assert "Line 4: cards 7,959, not 7,960 as claimed. It holds with counting a card" in run.out
    assert "3 deals replayed under standard rules: 2 claims, 1 failed." in run.out


OTHER = play(Deal.of(LONG), KINGPLAYER)
PAYER = play(Deal.of(LONG), get_rules("standard,lead=payer"))
LEFT_OUT, EARLY = "leaving out the unfinished last trick", "stopping as soon as a hand is empty"


@pytest.mark.parametrize(
    ("row", "habit"),
    [
        (f"{LONG},{OTHER.cards},{OTHER.tricks}", "--rules kingplayer"),
        (f"{LONG},{PAYER.cards},{PAYER.tricks}", "--rules standard,lead=payer"),
        ("J-/----,9,2", LEFT_OUT),
        ("J-/----,9,2,0", f"{LEFT_OUT} and counting players from 0"),
        ("J-/----,10,4", "counting an empty hand's turn as a card and a trick"),
        ("--J/-----K,5,0", f"{EARLY} and {LEFT_OUT}"),
        (f"{LONG},1164 cards,8344 tricks", "cards and tricks swapped"),
        (f"{LONG},8344,1164,1", "counting players from 0"),
        (f"{B}/{A},8344,1164,1", "the second hand leading"),
        ("--J/-----K,5,1", EARLY),
        (f"{LOOP},440,62,loop", "counting the period alone"),
        (f"{LONG},loop", None),
        (f"{LOOP},100,66", None),
    ],
)
def test_habits(beggar, row, habit):
    (result,) = beggar("verify", "-", "--json", stdin=row).json["results"]
    assert (result["ok"], result["holds_under"]) == (False, habit)


def test_an_exported_table_reads_back_under_each_rows_rules(beggar):
    titles = "deal,status,cards,tricks,winner,period_cards,period_tricks,rules,command"
    text = csv_text(
        titles.split(","),
        [
            (LOOP, "loop", 474, 66, None, 440, 62, "standard", "beggar search infinite"),
            (LONG, "finished", OTHER.cards, OTHER.tricks, OTHER.winner, "", "", "kingplayer", ""),
        ],
    )
    run = beggar("verify", "-", "--json", stdin=text)
    assert (run.code, run.json["claims"], run.json["rules"]) == (0, 2, None)
    assert "not checked: 'command'" in run.err
    assert beggar("verify", "-", "--rules", "standard", stdin=text).code == 1
    assert beggar("verify", "-", stdin=text.replace("440", "441")).code == 1
    assert beggar("verify", "-", "--json", stdin=run.out).json["claims"] == 2


def test_uva_decks_get_uvas_answer(beggar):
    # Only the leader holds penalty cards, so the dealer, UVa's player 1, loses.
    faces = [suit + rank for rank in "JQKA" for suit in "SHDC"]
    plain = [suit + rank for rank in "23456789T" for suit in "SHDC"]
    cards = [card for pair in zip(plain[:10] + faces, plain[10:], strict=True) for card in pair]
    deck = "".join(" ".join(cards[at : at + 13]) + "\n" for at in range(0, 52, 13))
    results = beggar("verify", "-", "--json", stdin=f"{deck}{deck}#\nthe end").json["results"]
    assert [(result["line"], result["uva"]) for result in results] == [(1, "2 50"), (5, "2 50")]
    assert beggar("verify", "-", stdin=deck[:-4]).refused("line 1", "four lines of 13")


def test_the_kernel_and_the_reference_give_the_same_report(beggar, monkeypatch):
    games = [play(shuffled(2, index, players=2 + index % 2)) for index in range(80)]
    rows = [f"{game.deal},{game.cards + (at == 50)},{game.tricks}" for at, game in enumerate(games)]
    text = "\n".join([LOOP, *rows, "J-/--"])
    reference = beggar("verify", "-", "--json", stdin=text)
    assert [each["line"] for each in reference.json["results"] if not each["ok"]] == [52]
    assert "1 deal without the full deck, first on line 82" in reference.err

    replayed = []
    monkeypatch.setattr(
        checking, "play", lambda deal, rules, _: replayed.append(1) or play(deal, rules)
    )
    monkeypatch.setattr(checking, "KERNEL_FROM", 1)
    monkeypatch.setattr(checking, "BATCH", 42)
    assert beggar("verify", "-", "--json", stdin=text).json["results"] == reference.json["results"]
    assert len(replayed) < 6


@pytest.mark.parametrize("odd", ["", "cut", "rank", "rules", "claim"])
def test_one_odd_row_among_many_alike_is_played_as_it_is(beggar, monkeypatch, odd):
    deals = [str(shuffled(3, index)) for index in range(40)]
    rows, cards = [f"{deal},," for deal in deals], deals[20].replace("/", "")
    rows[20] = {
        "cut": f"{cards[:20]}/{cards[20:]},,",
        "rank": rows[20].replace("A", "J"),
        "rules": f"{deals[20]},,kingplayer",
        "claim": f"{deals[20]},1,",
    }.get(odd, rows[20])
    text = "\n".join(["deal,cards,rules", *rows])
    reference = beggar("verify", "-", "--json", stdin=text)
    assert (reference.json["checked"], reference.json["failed"]) == (40, odd == "claim")
    monkeypatch.setattr(checking, "KERNEL_FROM", 1)
    assert beggar("verify", "-", "--json", stdin=text).json["results"] == reference.json["results"]


def test_long_json_is_whole_and_a_long_report_is_cut(beggar, monkeypatch):
    text = "J-/--,1 card\n" * 30 + "J-/--\n" * 1070
    assert len(json.loads(beggar("verify", "-", "--json", stdin=text).out)["results"]) == 1100
    monkeypatch.setattr(verification, "SHOWN", 2)
    out = beggar("verify", "-", stdin=text).out
    assert out.count("Line ") == 2
    assert "28 more" in out


def test_games_are_compared_with_the_register_and_loops_grouped_by_cycle(beggar):
    twin = next(str(deal) for deal in merging_deals(play(Deal.of(LOOP))) if str(deal) != LOOP)
    text = f"{LOOP}\n{LONG}\n{twin}\n{shuffled(1, 0)}\nJ--/-J-"
    found = beggar("verify", "-", "--json", stdin=text).json
    casella = "Casella and others, 2024"
    credits = [result["published"] for result in found["results"]]
    assert credits == [casella, "Nessler, 2022", casella, None, None]
    assert [(cycle["lines"], cycle["published"]) for cycle in found["cycles"]] == [
        ([1, 3], casella),
        ([5], None),
    ]
    assert found["results"][2]["cycle"] == found["cycles"][0]["cycle"]
    out = beggar("verify", "-", stdin=text).out
    assert "Line 2, in the register: the game of Nessler, 2022; number 1 by length" in out
    assert f"Lines 1, 3 lead into a cycle of 440 cards, 62 tricks: the game of {casella}." in out


def test_a_long_list_compares_only_its_long_games_and_says_so(beggar, monkeypatch):
    monkeypatch.setattr(checking, "KERNEL_FROM", 1)
    monkeypatch.setattr(checking, "MOST_LONG_GAMES", 1)
    text = "\n".join([OLD, OLD, *(str(shuffled(1, index)) for index in range(20)), LONG])
    found = beggar("verify", "-", "--json", stdin=text).json
    assert [result["line"] for result in found["results"] if result["published"]] == [1, 23]
    assert "Only 2 were compared with the register" in beggar("verify", "-", stdin=text).out


@pytest.mark.parametrize("rules", ["bataille", "kingplayer,lead=payer", "camicia,out=at-once"])
def test_the_kernel_checks_claims_under_house_rules(beggar, monkeypatch, rules):
    monkeypatch.setattr(checking, "KERNEL_FROM", 1)
    chosen = get_rules(rules)
    games = [play(shuffled(1, index, deck=chosen.deck), chosen) for index in range(20)]
    text = csv_text(["deal", "cards", "rules"], [(str(g.deal), g.cards, rules) for g in games])
    found = beggar("verify", "-", "--json", stdin=text).json
    assert (found["rules"], found["claims"], found["failed"]) == (rules, 20, 0)
    assert found["compared"] < 20
