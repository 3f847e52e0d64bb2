from collections import Counter

import pytest

from beggar import parse_deal, shuffled
from beggar.formats.pack import FRENCH, ITALIAN, drawn_from, real_cards
from beggar.game.rules import STANDARD, get_rules


@pytest.mark.parametrize(
    ("rules", "deck", "pack", "copies"),
    [
        ("standard", None, FRENCH, {1: 52}),
        ("bataille", None, FRENCH, {1: 52, 2: 1}),
        ("camicia,lead=payer", None, ITALIAN, {1: 40}),
        ("camicia", "J=4,A=4", FRENCH, {1: 8}),
        ("standard", "J=8,Q=8,K=8,A=8,-=73", FRENCH, {2: 51, 3: 1}),
    ],
)
def test_a_deal_gets_fitting_cards_and_none_more_often_than_need_be(rules, deck, pack, copies):
    rules = get_rules(rules, deck)
    deal = shuffled(1, deck=rules.deck, players=3)
    cards = [card for hand in real_cards(deal, rules) for card in hand]
    assert all(card in pack[rank] for rank, card in zip(deal.cards, cards, strict=True))
    assert Counter(Counter(cards).values()) == copies


def test_a_seed_always_gives_the_same_cards():
    first_hand, _ = real_cards(shuffled(7), STANDARD)
    assert first_hand[:2] == ("9 of diamonds", "King of hearts")


def test_the_names_that_came_with_a_deal_are_kept():
    deal = parse_deal("7 7S 7D/7C QH")
    assert real_cards(deal, STANDARD) == deal.names
    assert drawn_from(FRENCH, deal) == (
        ("7 of hearts", "7 of spades", "7 of diamonds"),
        ("7 of clubs", "Queen of hearts"),
    )
