"""Seating more players: against planted deals, and against the readable backward play."""

import pytest

from beggar import Quest, merging_deals, play, search, shuffled, simulate
from beggar.game.engine import Position, tricks_from
from beggar.game.goals import Goal
from beggar.game.rules import get_rules
from beggar.game.standing import published_as
from beggar.searching.strategies.seating import deals_of, seat, tree_behind
from tests.support.games import RECORD

COLLINS = "A-QK------Q----KA-----J---/-JAK----A--Q----J---QJ--K-"


def positions(deal, rules):
    """Each position after a trick, with the cards played so far."""
    cards = 0
    for trick in tricks_from(Position(deal.hands), rules):
        cards += len(trick.pile)
        if not trick.last:
            yield trick.after.as_deal(), cards


@pytest.mark.parametrize(
    ("rules", "deck", "players"),
    [
        ("standard", None, 4),
        ("kingplayer", None, 3),
        ("bataille", None, 3),
        ("camicia,out=at-once", None, 4),
        ("standard,pickup=last-first", "J=2,Q=2,X=1,-=11", 7),
        ("standard", "J=2,Q=2,K=2,-=14", 20),
    ],
)
def test_a_deal_is_found_behind_a_planted_position(rules, deck, players):
    rules = get_rules(rules, deck)
    quest, planted, found = Quest(Goal.LONGEST, rules, players, "cards", 1, 1), 0, 0
    for index in range(8):
        deal = shuffled(1, index, deck=rules.deck, players=players)
        between_two = (at for at, _ in positions(deal, rules) if at.players == 2)
        if position := next(between_two, None):
            planted += 1
            tree = tree_behind(position, 0, rules, "cards", room=1)
            for dealt, cards in deals_of(quest, seat(quest, [tree])).values():
                assert dealt.is_dealt_to(players)
                assert (position, cards) in positions(dealt, rules)
                found += 1
    assert found > planted / 2


@pytest.mark.parametrize("rules", ["standard", "kingplayer"])
@pytest.mark.parametrize(("players", "by"), [(2, "cards"), (3, "tricks"), (4, "cards")])
def test_in_a_small_deck_the_longest_merging_deal_is_found(rules, players, by):
    deck = "J=2,Q=1,-=9"
    given = simulate(100, rules, deck=deck, seed=1).longest
    longest = max(getattr(play(deal, rules), by) for deal in merging_deals(given, players=players))
    result = search("longest", rules, deck=deck, players=players, by=by, around=given.deal)
    assert getattr(result.best, by) == longest


@pytest.mark.parametrize(
    ("deal", "players", "cards", "credit"),
    [(COLLINS, 2, 7544, "Collins, 2006"), (RECORD, 3, 8432, "Nessler, 2022")],
)
def test_a_published_game_is_lengthened_and_credited(beggar, deal, players, cards, credit):
    best = beggar("search", "longest", "--from", deal, "--players", players, "--json").json["best"]
    assert (best["cards"], best["published"]) == (cards, credit)


def test_the_default_beats_as_many_random_games_at_a_full_table():
    best = search("longest", players=26, games=2e6, seed=1).best
    assert best.cards > simulate(1e5, players=26, seed=1).longest.cards + 500
    assert published_as(best) is None


def test_endless_deals_with_jokers():
    result = search("infinite", deck="J=3,X=1,-=13", players=4, games=130_000, seed=1, keep=3)
    assert result.quest.strategy == "breed"
    assert result.best.period
    assert "X" in result.best.deal.cards
