import contextlib
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beggar import parse_deal
from beggar.cli.options import GameName
from beggar.errors import BeggarError
from beggar.formats.claims import Claim
from beggar.formats.deal_json import MAX_JSON
from beggar.formats.lists.files import read_lines
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import COMMON, Reading, Row
from beggar.formats.notation import DEALT, MAX_TEXT, deck_mismatch
from beggar.game.deal import Deal
from beggar.game.rules import CAMICIA, FULL_DECK
from beggar.naming import named_game

A, B = "---AJ--Q---------QAKQJJ-QK", "-----A----KJ-K--------A---"
RECORD = Deal((A, B))
EM, EN = "\u2014", "\u2013"
WORDS = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

_pack = {rank: [(rank, suit) for suit in SUITS] for rank in WORDS}
_pack["-"] = [(str(number), suit) for suit in SUITS for number in range(2, 11)]
REAL = [[_pack[card].pop() for card in hand] for hand in (A, B)]
IN_TURN = [card for pair in zip(*(hand[::-1] for hand in REAL), strict=True) for card in pair]
UVA = "\n".join(
    " ".join(suit + rank.replace("10", "T") for rank, suit in IN_TURN[at : at + 13])
    for at in range(0, 52, 13)
)


def written(card, gap=" ", between="/"):
    return between.join(gap.join(card(*real) for real in hand) for hand in REAL)


def read_deal(source):
    return named_game(GameName().convert(source, None, None)).entry.deal


def digits(hand):
    return hand.translate(str.maketrans("-JQKA", "01234"))


NOTATIONS = {
    "ours": f"{A}/{B}",
    "spaced slash": f"  {A} / {B} ",
    "spaced cards": " ".join(f"{A}/{B}"),
    "bar": f"{A}|{B}",
    "space": f"{A} {B}",
    "two lines": f"{A}\n{B}\n",
    "flat": A + B,
    "numbered": f"1: {A}\r\n2: {B}\r\n",
    "lettered": f"A: {A} B: {B}",
    "p labels": f"p2: {B}\np1: {A}",
    "players": f"Player 1: {A}, Player 2: {B}",
    "quoted": f"\u201c{A}/{B}\u201d",
    "tuple": f"('{A}', '{B}')",
    "digits": f"{digits(A)}-{digits(B)}",
    "digits and an empty pile": f"{digits(A)}-{digits(B)}-",
    "second hand leads": json.dumps({"playerA": B, "playerB": A, "leader": "B"}),
    "flat digits": digits(A + B),
    "digit list": ",".join(digits(A + B)),
    "C": f"{A}/{B}".replace("-", "C"),
    "dots": f"{A}/{B}".replace("-", "."),
    "csv row": f"8344,1164,2,{A}{B}",
    "ranks": written(lambda rank, _: rank),
    "ranks run together": written(lambda rank, _: rank, ""),
    "rank lines": written(lambda rank, _: rank, ", ", "\n"),
    "flat ranks": written(lambda rank, _: rank, ",", ","),
    "rank and suit": written(lambda rank, suit: rank + suit),
    "suit and rank": written(lambda rank, suit: suit + rank, ",", " "),
    "suit signs": written(lambda rank, suit: rank + "♠♥♦♣"["SHDC".index(suit)] + "\ufe0f"),
    "in full": written(lambda rank, suit: f"{WORDS.get(rank, rank)} of {SUITS[suit]}", ", "),
    "nested lists": json.dumps([[rank for rank, _ in hand] for hand in REAL]),
    "exercism": json.dumps(
        {f"player{seat}": [rank for rank, _ in REAL[at]] for at, seat in enumerate("AB")}
    ),
    "kingplayer": json.dumps(
        {"deck": [{"suit": SUITS[s], "type": WORDS.get(r) or int(r)} for r, s in IN_TURN]}
    ),
    "uva": UVA + "\n#\n",
    "em for two": f"{A}/{B}".replace("--", EM),
    "en for one": f"{A}/{B}".replace("-", EN),
    "em for three, en for two": f"{A}/{B}".replace("---", EM).replace("--", EN),
    "ellipsis": f"{A}/{B}".replace("-", ".").replace("...", "\u2026"),
}


@pytest.mark.parametrize("text", NOTATIONS.values(), ids=NOTATIONS)
def test_every_notation_gives_the_same_game_everywhere(text, beggar):
    assert parse_deal(text) == parse_deal(text.lower()) == parse_deal("\ufeff" + text) == RECORD
    assert beggar("play", text, "--json").json["deal"] == str(RECORD)
    results = beggar("verify", "-", "--json", stdin=text).json["results"]
    assert [result["deal"] for result in results] == [str(RECORD)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_files_in_any_encoding_under_a_title(tmp_path, encoding, end):
    path = tmp_path / "deal.txt"
    text = f"Zoë's best game\n\n1: {A}\n2: {B}\n".replace("--", EM).replace("\n", end)
    path.write_bytes(text.encode(encoding))
    assert read_deal(str(path)) == RECORD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_is_decoded_wherever_its_sample_ends(tmp_path, encoding, shift):
    lines = [" " * shift, *["♥" * 9] * 20_000]
    (tmp_path / "long.txt").write_text("\n".join(lines), encoding)
    assert list(read_lines(str(tmp_path / "long.txt"))) == lines


def test_a_table_of_one_deal_is_a_deal_and_of_two_the_longer(tmp_path):
    path = tmp_path / "deals.csv"
    path.write_text(f"deal,cards\n'{RECORD},8344\n")
    assert read_deal(str(path)) == RECORD
    for deal in (str(RECORD), A + B):
        path.write_text(f"{deal[::-1]}\n{deal}\n")
        assert read_deal(str(path)) == RECORD


def test_lines_that_are_no_decks_are_the_hands_of_one_deal(tmp_path):
    (tmp_path / "two packs.txt").write_text(f"{A}{A}\n{B}{B}\n")
    assert read_deal(str(tmp_path / "two packs.txt")) == Deal((A + A, B + B))


@pytest.mark.parametrize(
    ("dealt", "two", "three"),
    [
        ("halves", "JQK-/A--", "JQK/-A/--"),
        ("first-on-top", "JKA-/Q--", "J--/QA/K-"),
        ("last-on-top", "-AKJ/--Q", "--J/AQ/-K"),
    ],
)
def test_a_flat_list_is_dealt_three_ways(dealt, two, three):
    assert str(parse_deal("JQK-A--", dealt=dealt)) == two
    assert str(parse_deal("J Q K 2 A 3 4", dealt=dealt, players=3)) == three


def test_real_names_are_kept():
    assert parse_deal("QH TS/7♦").names == (("Queen of hearts", "10 of spades"), ("7 of diamonds",))
    assert parse_deal("q 7/a").names == (("Queen", "7"), ("Ace",))
    assert parse_deal("Q-/A").names is None


def test_two_and_three_are_ordinary_for_exercism_and_penalties_as_digits():
    assert str(parse_deal('{"playerA": ["2", "3"], "playerB": ["4"]}')) == "--/-"
    assert str(parse_deal("023-04")) == "-QK/-A"


@pytest.mark.parametrize(
    "text",
    ["X-J/--X", "x.j ..x", "501-005", "X 7 J/2 3 X", "Joker 7H JS/2C 3D joker", "X7J/23X",
     '{"playerA": ["Joker", 7, "J"], "playerB": [2, 5, "X"]}'],
)  # fmt: skip
def test_a_joker_in_every_notation(text, beggar):
    assert str(parse_deal(text)) == "X-J/--X"
    (result,) = beggar("verify", "-", "--rules", "bataille", "--json", stdin=text).json["results"]
    assert result["deal"] == "X-J/--X"


@pytest.mark.parametrize(
    ("text", "deal"),
    [
        ("A 2 3 K/4 7 J Q", "JQK-/----"),
        ("1 2 3 10/4 7 8 9", "JQK-/----"),
        ("1 2 3/4 4 2", "JQK/--Q"),
        ("AD 2C 3S KH/4D 7C JS QH", "JQK-/----"),
        ("Ace of coins, Knave of cups / 3 of batons, Knight of swords", "J-/K-"),
        ("A 2 3/K Q J", "JQK/---"),
        ("J Q K 2/3 4 5 6", "JQK-/----"),
        ("1230-0010", "JQK-/--J-"),
    ],
)
def test_an_ace_or_a_one_marks_italian_ranks_in_camicia(text, deal):
    assert str(parse_deal(text, deck=CAMICIA.deck)) == deal


@pytest.mark.parametrize("rules", ["bataille", "camicia", "standard,lead=payer"])
def test_a_saved_deck_replays_under_its_rules(beggar, tmp_path, rules):
    played = beggar("play", "--seed", 4, "--rules", rules, "--save", tmp_path / "d.json", "--json")
    assert beggar("play", tmp_path / "d.json", "--json").json == played.json | {"seed": None}
    checked = beggar("verify", tmp_path / "d.json", "--json")
    assert (checked.code, checked.json["claims"], checked.json["rules"]) == (0, 1, rules)


def test_the_deck_settles_long_dashes():
    deal = "--Q------QJ----JK---/---Q---J-Q-KJ--K-K--"
    assert str(parse_deal(deal.replace("---", EM), deck=CAMICIA.deck)) == deal


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no deal"),
        ("--Z-/J-", "'Z' is not a card"),
        ("--2-/J-", "'2' is not a card"),
        ("0016-0020", "'6' is not a card"),
        ("00100-00200-03", "may be a pile"),
        (f'["{RECORD}", "{RECORD}"]', "several deals"),
        ('{"deal": "J-/--", "leader": 3}', "no player 3"),
        ("QH 1S/2D", "'1S' is not a card"),
        ("J--/", "empty hand"),
        ("/".join("-" * 53), "2 to 52 hands"),
        ("2 3/4 2", "ranks or penalties"),
        ("AC KC/QC JC", "clubs or an ordinary card"),
        ("--J -Q- K-- A--", "4 hands or one list"),
        (f"J{EM}/Q{EM}", "long dash"),
        ("J\u2026/Q..", "ellipsis"),
        ("1: J- 3: Q-", "labelled"),
        ('{"deck": [', "line 1, column 11"),
        ('{"cards": 3}', "no single deal"),
        ('{"playerA": [null], "playerB": ["J"]}', "not a card"),
        pytest.param("-" * 521, "520", id="cards"),
        pytest.param("-" * (MAX_TEXT + 1), "65,536", id="text"),
        pytest.param("{" + " " * MAX_JSON, "4,194,304", id="json"),
        pytest.param('{"a":' * 5000, "nested", id="objects"),
        pytest.param("[" * 5000 + "{", "nested", id="lists"),
        pytest.param('{"deal": ' + "9" * 5000 + "}", "too long", id="number"),
    ],
)
def test_bad_or_ambiguous_text_is_named(text, words):
    with pytest.raises(BeggarError, match=words):
        parse_deal(text)


@pytest.mark.parametrize("name", ["deal.txt", "games/best.json", "mydeal"])
def test_a_mistyped_file_name_is_not_called_a_wrong_card(name):
    with pytest.raises(BeggarError, match="no file"):
        read_deal(name)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (bytes(4096), "not a text file"),
        (b"-" * 2 * MAX_JSON, "line over"),
    ],
    ids=["picture", "zeros", "long line"],
)
def test_binary_and_oversized_files_are_refused(tmp_path, content, words):
    (tmp_path / "deal").write_bytes(content)
    with pytest.raises(BeggarError, match=words):
        read_deal(str(tmp_path / "deal"))


def test_what_a_deal_lacks():
    assert deck_mismatch(RECORD, FULL_DECK) is None
    assert deck_mismatch(Deal((A.replace("J", "K", 1), B)), FULL_DECK) == "1 J missing, 1 K extra"
    twice = parse_deal(NOTATIONS["rank and suit"].replace("QH", "QS"))
    assert (
        deck_mismatch(twice, FULL_DECK)
        == "the Queen of spades 2 times; it lacks the Queen of hearts"
    )


@settings(max_examples=200)
@given(
    st.sampled_from(["-JQKAX", "-jqka", "CJQKA", ".JQ", "012345", "01", "C", "234"]).flatmap(
        lambda cards: st.lists(st.text(cards, min_size=8, max_size=30), min_size=1, max_size=2)
    ),
    st.sampled_from("/| -\n"),
)
def test_the_quick_reader_agrees_with_the_parser(hands, between):
    text = between.join(hands)
    if COMMON.fullmatch(text):
        row = Reading([], None, "halves", FULL_DECK).row(text, Claim(), common=True)
        assert (row.deal, row.entry) == (str(parse_deal(text)), None)


@pytest.mark.parametrize("name", ["ours", "bar", "space", "flat", "digits", "C", "dots"])
def test_the_quick_reader_takes_the_common_notations(name):
    assert COMMON.fullmatch(NOTATIONS[name])


def read_both_ways(text, players=None, dealt="halves"):
    with contextlib.suppress(BeggarError):
        deal = parse_deal(text, players=players, dealt=dealt)
        assert Deal.of(str(deal)) == deal
        assert deal.names is None or list(map(len, deal.names)) == list(map(len, deal.hands))
    with contextlib.suppress(BeggarError):
        for row in read_list(Reading(text.split("\n"), players, dealt, FULL_DECK)):
            assert not isinstance(row, Row) or Deal.of(row.deal)


def test_damaged_text_raises_only_our_error():
    chance = random.Random(1)
    samples = [*NOTATIONS.values(), f'deal,cards,rules\n{RECORD},"8,344",standard\n{RECORD},1,']
    scraps = [*"-/|JC01259T:,;.\"'[]{}# \t\n\0²٣ß♥\ud800", EM, "\u2026", "null", "p1:", " cards"]
    for _ in range(1500):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 4)):
            at = chance.randint(0, len(text))
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice([0, 1, 5, 999]) :]
        players = chance.choice([None, None, None, -1, 2, 3, 53])
        read_both_ways(text, players=players, dealt=chance.choice(DEALT))


KEYS = ["deal", "deck", "playerA", "playerB", "type", "suit", "players", "input", "period", "rules"]
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["J", "2", "", "-J/Q-", "hearts"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@settings(max_examples=200)
@given(st.text() | VALUES.map(json.dumps))
def test_any_text_or_json_raises_only_our_error(text):
    read_both_ways(text)
