"""The reference engine, against published counts and games worked out by hand."""

from collections import Counter
from itertools import islice

import pytest
from hypothesis import given

from beggar import BeggarError, Deal, Deck, play, shuffled
from beggar.game.engine import Position, replay, tricks_from
from beggar.game.rules import STANDARD
from beggar.game.shuffle import ordered
from tests.support.games import (
    CAMICIA_LOOP,
    CASELLA,
    LONG_LONGEST,
    LONG_SHORTEST,
    RECORD,
    any_rules,
    deals,
)


@pytest.mark.parametrize(
    ("deal", "rules", "cards", "tricks"),
    [
        ("------------KAQ----J------/-JQQK---K----JK--QA-A-JA--", "standard", 4791, 670),
        ("---JQ---K-A----A-J-K---QK-/-J-----------AJQA----K---Q", "standard", 5790, 805),
        ("A-QK------Q----KA-----J---/-JAK----A--Q----J---QJ--K-", "standard", 6913, 960),
        ("K-KK----K-A-----JAA--Q--J-/---Q---Q-J-----J------AQ--", "standard", 7157, 1007),
        ("----Q------A--K--A-A--QJK-/-Q--J--J---QK---K----JA---", "standard", 7207, 1015),
        ("--A-Q--J--J---Q--AJ-K---K-/-J-------Q------A--A--QKK-", "standard", 7225, 1016),
        ("-J------Q------AAA-----QQ-/K----JA-----------KQ-K-JJK", "standard", 7959, 1122),
        ("----K---A--Q-A--JJA------J/-----KK---------A-JK-Q-Q-Q", "standard", 7972, 1106),
        (RECORD, "standard", 8344, 1164),
        ("--Q-K---K-J-A----A-JA-JK--/Q----Q-K-----J-A--------Q-", "standard", 7979, 1118),
        ("-JK--QKK-QQ---K--J--/------J-----------QJ", "camicia", 4663, 757),
        ("--KJ---Q---K-----Q----JK--/QQ--AJ---A----J--K-A----A-", "kingplayer", 3110, 445),
        ("K---------Q---J-----------/KAKAKAAJ--J-------QJQ-Q---", "kingplayer", 33, 5),
    ],
)
def test_published_games(deal, rules, cards, tricks):
    game = play(deal, rules)
    assert (game.status, game.cards, game.tricks) == ("finished", cards, tricks)


@pytest.mark.parametrize(
    ("deal", "rules", "first_return", "period"),
    [
        (CASELLA, "standard", (474, 66), (440, 62)),
        (LONG_SHORTEST, "standard", (43, 7), (38, 6)),
        (LONG_LONGEST, "standard", (1306, 158), (1284, 156)),
        # This one is back after 18 tricks with the seats swapped, which is no return.
        (CAMICIA_LOOP, "camicia", (197, 37), (188, 36)),
    ],
)
def test_published_loops(deal, rules, first_return, period):
    game = play(deal, rules)
    assert (game.status, game.winner) == ("loop", None)
    assert ((game.cards, game.tricks), game.period) == (first_return, period)


@pytest.mark.parametrize(
    ("deal", "rules", "cards", "tricks", "winner", "hands"),
    [
        ("J/-", "standard", 2, 1, 1, ("J-", "")),
        ("J/-", "kingplayer", 2, 1, 1, ("-J", "")),
        # Standard lets player 2 play before player 1 is found to be out.
        ("-/--", "standard", 2, 1, 2, ("", "-")),
        ("-/--", "kingplayer", 1, 1, 2, ("", "--")),
        ("-/-", "standard", 2, 1, 2, ("", "")),
        # The creditor has no cards, yet wins when the payer runs out.
        ("A/--", "standard", 3, 1, 1, ("", "")),
        ("A/--", "kingplayer", 3, 1, 1, ("", "")),
        ("A/J-", "kingplayer", 2, 1, 2, ("", "-")),
        # Player 2 pays one of three and is out, and player 3 pays the other two.
        ("K/-/--", "standard", 4, 1, 1, ("K---", "", "")),
        ("K/-/---", "standard", 6, 2, 1, ("---", "", "")),
    ],
)
def test_endings(deal, rules, cards, tricks, winner, hands):
    game = play(deal, rules)
    assert (game.cards, game.tricks, game.winner, game.hands) == (cards, tricks, winner, hands)


@given(deals(), any_rules)
def test_no_card_is_lost(deal, rules):
    game = play(deal, rules)
    assert Counter("".join(game.hands) + game.pile) == Counter(deal.cards)


def test_loops_are_counted_to_the_first_return():
    deck, loops = Deck.parse("J=3,-=7"), 0
    for index in range(deck.deals):
        for players in (2, 3):
            deal = ordered(index, deck=deck, players=players)
            seen = [Position(deal.hands)]
            for trick in islice(tricks_from(seen[0], STANDARD), 1000):
                if trick.last or trick.after in seen:
                    break
                seen.append(trick.after)
            game = play(deal)
            assert game.tricks == len(seen)
            assert (game.period and game.period.tricks) == (
                None if trick.last else len(seen) - seen.index(trick.after)
            )
            loops += not trick.last
    assert loops


def test_a_false_report_from_a_fast_path_is_caught():
    with pytest.raises(RuntimeError, match="8344"):
        replay(Deal.of(RECORD), STANDARD, cards=8345)


def test_the_first_seats_get_the_extra_cards():
    assert [len(hand) for hand in shuffled(1, players=5).hands] == [11, 11, 10, 10, 10]


def test_the_seeded_deals_never_change():
    assert str(shuffled(0)) == "---Q--A-KK--A-Q------Q-J--/J-A------KQK--------AJJ---"
    assert (
        str(shuffled(2**53 - 1, 10**17)) == "----A---J-JK---QAK-------Q/----------A-KQ-Q--J-A--KJ-"
    )
    assert str(shuffled(7, 3, deck=Deck.parse("J=2,A=1,-=7"), players=3)) == "J-J-/---/A--"


def test_ordered_deals_are_every_deal_once_in_order():
    deck = Deck.parse("J=2,A=1,-=3")
    rows = [ordered(index, deck=deck).cards for index in range(deck.deals)]
    assert len(set(rows)) == deck.deals == 60
    assert rows == sorted(rows, key=lambda cards: list(map("-JQKA".index, cards)))


@pytest.mark.parametrize("spec", ["j=2, q = 2, -=14", "Q:2;J:2;C:14", "'J=2,Q=2,K=0,\u2013=14'"])
def test_decks_as_people_type_them(spec):
    assert str(Deck.parse(spec)) == "J=2,Q=2,-=14"


@pytest.mark.parametrize("spec", ["", "J=1", "Z=4", "J=-1", "J=2,J=2", "J=2.5", "-=521", "JQK"])
def test_bad_decks(spec):
    with pytest.raises(BeggarError):
        Deck.parse(spec)
