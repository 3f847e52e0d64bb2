"""The bound on the shortest game, against every deal of small decks."""

from itertools import product

import pytest

from beggar import Rules, enumerate_deals
from beggar.game.bounds import fewest_cards
from beggar.game.rules import STANDARD

DECKS = "J=2,-=7", "Q=2,A=1,-=9", "J=1,Q=1,K=1,A=1,-=7", "J=4,Q=2,-=6", "X=1,J=1,-=11", "-=5"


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


def test_a_full_deck():
    assert [fewest_cards(STANDARD, players) for players in (2, 3, 4, 52)] == [33, 39, 42, 51]
