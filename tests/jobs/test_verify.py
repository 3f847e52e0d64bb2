import json

import pytest

from beggar.cli.commands import verify as verify_command
from beggar.files import csv_text
from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import KINGPLAYER
from beggar.game.shuffle import shuffled
from beggar.jobs import verify

LONG = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"  # 8344 cards, 1164 tricks
OLD = "-J------Q------AAA-----QQ-/K----JA-----------KQ-K-JJK"  # 7959 cards, 1122 tricks
LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
A, B = LONG.split("/")
DIGITS = LONG.translate(str.maketrans("-JQKA/", "01234-"))

# Each holds the long game once, with its cards as {0} or, with a separator, {1},344.
LISTS = {
    "commas": f"{LONG},{{0}},1164",
    "spaces": f"{LONG}  {{1}},344  1,164",
    "tabs": f"{LONG}\t{{1}} 344\t1 164",
    "semicolons": f"{LONG};{{1}}.344;1.164",
    "quoted": f'"{LONG}","{{1}},344","1,164"',
    "exponent": f"{LONG},{{1}}.344E+03",
    "fenced": f"```csv\n#1 {LONG} {{0}} # a comment of 2022\n```",
    "counts first": f"{{0}},1164,2,{A}{B}",
    "digits": f"{DIGITS} {{0}} 1164",
    "spaced hands": f"{A} {B} {{0}}",
    "words": f"Nessler (2022): {LONG} - {{1}},344 cards, 1,164 tricks; player 2 wins",
    "words first": f"{LONG} tricks: 1164 turns: {{0}}",
    "name and year": f"Nessler,2022,{LONG},{{0}},1164",
    "title": f"Records of 2022-01-03\n\nTricks,Deal,Cards\n,,\n1164,{LONG},{{0}}.0\n\nTotal,,9",
    "other titles": f"by;deck;hands;turns\nNessler;{LONG};1164;{{0}}",
    "hand columns": f"player 1,player 2,cards\n{A},{B},{{0}}",
    "spaced header": f"deal tricks cards\n{LONG} 1164 {{0}}",
    "markdown": f"| By | Deal | Cards |\n|---|---|---|\n| Nessler | `{LONG}` | {{0}} |",
    "cell of two lines": f'deal,note,cards\n{LONG},"a, ""b""\nc",{{0}}',
    "json": f'{{{{"found": [{{{{"deal": "{LONG}", "cards": {{0}}}}}}]}}}}',
}


@pytest.mark.parametrize("form", LISTS.values(), ids=LISTS)
def test_claims_are_checked_in_every_layout(beggar, form):
    right = beggar("verify", "-", "--json", stdin=form.format(8344, 8))
    assert (right.code, right.json["checked"], right.json["claims"]) == (0, 1, 1)
    wrong = beggar("verify", "-", "--json", stdin=form.format(9344, 9))
    assert (wrong.code, wrong.json["failed"]) == (1, 1)
    assert wrong.json["results"][0]["claim"]["cards"] == 9344


def test_the_report_names_the_line_the_fault_and_the_habit(beggar):
    run = beggar("verify", "-", stdin=f"# old list\n{LONG},8344\n\n{OLD},7960\n{LOOP}\n")
    assert run.code == 1
    assert "Line 4: cards 7,959, not 7,960 as claimed. It holds with counting a card" in run.out
    assert "3 deals replayed under standard rules: 2 claims, 1 failed." in run.out


OTHER = play(Deal.of(LONG), KINGPLAYER)


@pytest.mark.parametrize(
    ("row", "habit"),
    [
        (f"{LONG},{OTHER.cards},{OTHER.tricks}", "--rules kingplayer"),
        ("J-/----,9,2", "leaving out the unfinished last trick"),
        (f"{LONG},1164,8344", "cards and tricks swapped"),
        (f"{LONG},8344,1164,1", "counting players from 0"),
        (f"{B}/{A},8344,1164,1", "the second hand leading"),
        ("--J/-----K,5,1", "stopping as soon as a hand is empty"),
        (f"{LOOP},440,62,loop", "counting the period alone"),
        (f"{LONG},loop", None),
        (f"{LOOP},100", None),
    ],
)
def test_habits(beggar, row, habit):
    (result,) = beggar("verify", "-", "--json", stdin=row).json["results"]
    assert (result["ok"], result["holds_under"]) == (False, habit)


@pytest.mark.parametrize("row", [",,1164,2", ";n/a;1164", " ? 1164", " - 8344 1164"])
def test_a_missing_count_does_not_shift_the_others(beggar, row):
    run = beggar("verify", "-", "--json", stdin=LONG + row)
    assert (run.code, run.json["claims"]) == (0, 1)


def test_claims_that_a_deal_loops(beggar):
    text = f"{LOOP},infinite\n{LOOP} 474 66 loop\n{LOOP} never ends, period 440 cards, 62 tricks"
    result = beggar("verify", "-", "--json", stdin=text).json
    assert (result["claims"], result["failed"], result["loops"]) == (3, 0, 3)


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
    assert "columns not checked: 'command'" in run.err
    assert beggar("verify", "-", "--rules", "standard", stdin=text).code == 1
    assert beggar("verify", "-", stdin=text.replace("440", "441")).code == 1
    assert beggar("verify", "-", "--json", stdin=run.out).json["claims"] == 2


def test_deals_over_two_lines(beggar):
    text = f"1: {A}\n2: {B}\n\n{B}\n{A}\n1: {A}{B}\n2: {B}{A}\n"
    results = beggar("verify", "-", "--json", stdin=text).json["results"]
    assert [(result["line"], result["deal"]) for result in results] == [
        (1, LONG),
        (4, f"{B}/{A}"),
        (6, LONG),
        (7, f"{B}/{A}"),
    ]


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
    monkeypatch.setattr(verify, "play", lambda deal, rules: replayed.append(1) or play(deal, rules))
    monkeypatch.setattr(verify, "KERNEL_FROM", 1)
    monkeypatch.setattr(verify, "BATCH", 42)
    assert beggar("verify", "-", "--json", stdin=text) == reference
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
    monkeypatch.setattr(verify, "KERNEL_FROM", 1)
    assert beggar("verify", "-", "--json", stdin=text) == reference


def test_long_json_is_whole_and_a_long_report_is_cut(beggar, monkeypatch):
    text = "J-/--,1\n" * 1100
    assert len(json.loads(beggar("verify", "-", "--json", stdin=text).out)["results"]) == 1100
    monkeypatch.setattr(verify_command, "SHOWN", 2)
    out = beggar("verify", "-", stdin=text).out
    assert out.count("Line ") == 2
    assert "1,098 more" in out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["no deal"]),
        ("deal,cards\n", ["no deal"]),
        (f"{LONG}\n{LONG.replace('Q', 'X', 1)}", ["line 2", "'X'"]),
        (f"{LONG.replace('Q', 'X', 1)}\n{LONG}", ["line 1", "'X'"]),
        (f"{LONG}\nsomething else", ["line 2", "not a deal"]),
        (f"deal,cards\n{LONG},many", ["line 2", "'many'"]),
        (f"deal,cards\n{LONG},-5", ["line 2", "'-5'"]),
        (f"deal,cards\n{LONG},1\n,8344", ["line 3", "no deal"]),
        (f"deal,cards\n{LONG},8,344", ["line 2", "3 cells under 2 titles"]),
        (f"deal;cards\n{LONG};1.000", ["line 2", "decimal or thousands"]),
        (f"{LONG},#DIV/0!,1164", ["line 1", "whole number"]),
        (f"{LONG},8,344,1,164", ["line 1", "4 numbers"]),
        (f'deal,note\n{LONG},"open\n{LONG},', ["never closed"]),
        (f"deal,rules\n{LONG},camicia", ["line 2", "has no A"]),
        (b"PK\x03\x04\x14\0\0\0\x08\0", ["not a text file"]),
    ],
)
def test_bad_input_gets_one_line_and_no_json(beggar, text, words):
    assert beggar("verify", "-", "--json", stdin=text).refused(*words)
