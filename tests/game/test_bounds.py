"""The bound on the shortest game, against every deal of small decks."""

from itertools import product

import pytest

from beggar import Rules, enumerate_deals, play
from beggar.game.bounds import fewest_cards, one_trick_deal
from beggar.game.rules import STANDARD

DECKS = "J=2,-=7", "Q=2,A=1,-=9", "J=1,Q=1,K=1,A=1,-=7", "J=4,Q=2,-=6", "X=1,J=1,-=11", "J=0,-=5"


@pytest.mark.parametrize("house_rules", list(product((False, True), repeat=3)))
def test_no_game_is_shorter_and_some_are_as_short(house_rules):
    reached = set()
    for deck, players in product(DECKS, range(2, 6)):
        rules = Rules("ours", deck, *house_rules)
        shortest = enumerate_deals(deck, rules, players=players).shortest.cards
        bound = fewest_cards(rules, players)
        assert shortest >= bound
        reached |= {players} if shortest == bound else set()
    assert reached > {2}


@pytest.mark.parametrize("house_rules", list(product((False, True), repeat=3)))
def test_some_deal_ends_in_one_trick(house_rules):
    for deck, players in product((*DECKS, "J=3,A=3"), range(2, 6)):
        rules = Rules("ours", deck, *house_rules)
        game = play(one_trick_deal(rules.deck, players), rules)
        assert game.deal.is_dealt_to(players) and game.deal.deck == rules.deck
        assert game.tricks == 1 and game.cards <= rules.deck.size


def test_a_full_deck():
    assert [fewest_cards(STANDARD, players) for players in (2, 3, 4, 52)] == [33, 39, 42, 51]
