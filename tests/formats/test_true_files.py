"""A true file is never called false, `play` drops nothing, and a refusal names its cause."""

import json
import re

import pytest

from beggar import BeggarError, Deal, parse_deal, play
from tests.formats.test_nothing_passes_unread import DEAL, GAME, OTHER, A, B, checked, deals, digits

TURNED = f"{B}/{A}"


@pytest.fixture
def played(beggar):
    return lambda text: beggar("play", "-", "--json", stdin=text)


@pytest.mark.parametrize(
    "text",
    [
        f"A: {A}\nB: {B}\nB leads",
        f"Player 2 starts\n{DEAL}",
        f"Player 0: {A}\nPlayer 1: {B}\nleader: 1",
        f"North: {A}\nSouth: {B}\nSouth leads.",
        f"North: {A}\nSouth: {B}\nPile:\nLeader: South",
        f"deal,next leader\n{DEAL},B",
        json.dumps({"A": A, "B": B, "pile": "", "next_leader": "B"}),
        json.dumps({"p0": A, "p1": B, "leader": 1}),
    ],
)
def test_the_leader_is_read(played, text):
    assert played(text).json["deal"] == TURNED
    assert (checked(text)[0], deals(text)) == (True, [TURNED])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"{DEAL}\nthe second hand is on lead", "on lead"),
        (f"{DEAL} {GAME.cards} cards\nthe second hand is on lead", "on lead"),
        (f"{DEAL}\n\nreversed pick-up", "line 3"),
        (f"{DEAL} Bob leads", "leads"),
        (f"{DEAL}\n{OTHER.deal}\nBob goes first", "Bob goes first"),
        (f"{DEAL}\nleader: 0", "no player 0"),
        (f"deal,opener\n{DEAL},Bob", "opener"),
        (json.dumps({"deal": DEAL, "opener": "Bob"}), "opener"),
        (json.dumps({"game": {"deal": DEAL}, "opener": "Bob"}), "opener"),
        (json.dumps({"A": A[4:], "B": B, "pile": A[:4]}), "on the pile"),
        (f"North: {A[4:]}\nSouth: {B}\nPile: {A[:4]}", "on the pile"),
        (f"{A[4:]}\n{B}\nPile: {A[:4]}", "on the pile"),
        (f"1: {A}\n2: {B}\nPile: J", "on the pile"),
    ],
)
def test_play_names_what_it_does_not_use(played, text, named):
    assert played(text).refused(named)


def test_a_pile_is_no_player():
    assert parse_deal("Ann: J- Bob: -Q Pile:") == Deal.of("J-/-Q")
    with pytest.raises(BeggarError, match="on the pile"):
        parse_deal("Ann: J- Bob: -Q Pile: --")


@pytest.mark.parametrize(
    "form",
    [
        "Player 0: {}\nPlayer 1: {}\nPlayer {} wins",
        "p0: {} p1: {} winner={}",
        "player 0,player 1,winner\n{},{},{}",
        '{{"player0": "{}", "player1": "{}", "winner": {}}}',
    ],
)
def test_seats_from_zero_are_named_by_their_labels(beggar, form):
    winner, loser = GAME.winner - 1, 2 - GAME.winner
    assert checked(form.format(A, B, winner))[0]
    report = beggar("verify", "-", stdin=form.format(A, B, loser)).out
    assert f"winner player {winner}, not player {loser} as claimed" in report
    assert "from 0" not in report


def test_a_period_up_to_the_swap_of_seats_is_a_habit():
    loop = play("Gentilini")
    cards, tricks = (count // 2 for count in loop.period)
    for more, habit in ((0, "counting the period up to the swap of seats"), (1, None)):
        text = f"{loop.deal} never ends, period {cards + more} cards, {tricks} tricks"
        assert checked(text)[1]["results"][0]["holds_under"] == habit


@pytest.mark.parametrize(
    "form",
    [
        "{deal},{tricks}",
        "{deal},{tricks},{cards}",
        "{deal},{cards},{winner}",
        "{deal},{cards},{tricks},42",
        "First (10 cards with faces): {a}\nSecond (6 cards with faces): {b}\n",
    ],
)
def test_numbers_that_may_mean_something_else_are_not_called_false(form):
    rows = (vars(game) | dict(zip("ab", game.deal.hands, strict=True)) for game in (GAME, OTHER))
    ok, result = checked("\n".join(form.format(**row) for row in rows))
    assert (ok, result["failed"], result["unchecked"]) == (False, 0, 2)
    assert [each["ok"] for each in result["results"]] == [None, None]


def test_a_count_after_a_command_is_read_whole():
    line = f"{DEAL}  beggar search longest --deck J=4,-=9 --games 2000  {{:,}} cards"
    assert checked(line.format(GAME.cards))[0]
    assert checked(line.format(GAME.cards + 1000))[1]["failed"] == 1


@pytest.mark.parametrize(
    "cards", [{"x": digits(A + B)}, {"x": [*map(int, digits(A + B))]}, {"x": A, "y": [*B]}]
)
def test_json_has_its_deal_under_any_key(played, cards):
    row = {"name": "Ann", **cards, "turns": GAME.cards}
    ok, result = checked(json.dumps([row, row]))
    assert (ok, result["claims"], result["read_as"]["layouts"]) == (True, 2, ["JSON"])
    assert played(json.dumps(row)).json["deal"] == DEAL


@pytest.mark.parametrize("headings", [("Player 1's hand:", "Player 2's hand:"), ("Left", "Right")])
@pytest.mark.parametrize("width", [13, 15])
def test_hands_wrapped_under_headings_are_one_deal(headings, width):
    hands = ["\n".join(re.findall(f".{{1,{width}}}", hand)) for hand in (A, B)]
    text = f"{headings[0]}\n{hands[0]}\n\n{headings[1]}\n{hands[1]}"
    assert (checked(text)[0], deals(text)) == (True, [DEAL])


@pytest.mark.parametrize("width", [10, 12, 16, 25, 48])
def test_a_deck_wrapped_in_other_text_is_one_deal_or_none(width):
    lines = [*map(", ".join, re.findall(f".{{1,{width}}}", digits(A + B)))]
    assert deals("int pack[] = {" + ",\n  ".join(lines) + "};") == [DEAL]
    if lines[2:]:
        with pytest.raises(BeggarError, match="if they are one deal"):
            checked("The pack was " + ",\n".join(lines[:-1]) + ",\nand so on")


def test_the_digits_are_not_blamed_for_a_label():
    with pytest.raises(BeggarError, match="'LEFT=' is not a card"):
        parse_deal("left=[0,4,0,1], right=[2,0,0,3]")
