"""Playing backwards: the readable version against brute force, and the kernels against that."""

from collections import defaultdict
from itertools import combinations, islice, pairwise

import numpy as np
import pytest
from hypothesis import given

from beggar import Deal, Deck, merging_deals, play, predecessors, shuffled
from beggar.game.backward import cycle_positions, identity
from beggar.game.engine import Position, play_trick
from beggar.game.rules import FULL_DECK, KINGPLAYER, STANDARD
from beggar.game.shuffle import ordered
from beggar.kernels import batch
from beggar.kernels.arrays import to_deal, to_row
from beggar.kernels.backward import packed_walk
from beggar.kernels.backward.general_walk import lengthen
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.rules import kernel_rules
from beggar.kernels.sieve import hands
from beggar.kernels.vector import packed
from tests.support.games import (
    CAMICIA_LOOP,
    CASELLA,
    LONG_LONGEST,
    LONG_SHORTEST,
    RECORD,
    deals,
    taker_leads,
)

both_rules = pytest.mark.parametrize("rules", [STANDARD, KINGPLAYER], ids=lambda rules: rules.name)


def successor(position, rules):
    trick = play_trick(Position(position.hands), rules)
    return None if trick.last else trick.after.as_deal()


@given(deals(max_jokers=2), taker_leads)
def test_forwards_undoes_backwards(deal, rules):
    position = successor(deal, rules) or deal
    for earlier in islice(predecessors(position, rules, players=deal.players + 1), 50):
        assert successor(earlier, rules) == position


@both_rules
@pytest.mark.parametrize(("deck", "players"), [("J=1,Q=1,K=1,-=6", 2), ("J=2,Q=1,-=4", 4)])
def test_no_predecessor_is_missed(rules, deck, players):
    deck = Deck.parse(deck)
    positions = [
        Deal(tuple(cards[start:end] for start, end in pairwise((0, *cuts, deck.size))))
        for cards in (ordered(index, deck=deck).cards for index in range(deck.deals))
        for hands in range(2, players + 1)
        for cuts in combinations(range(1, deck.size), hands - 1)
    ]
    before = defaultdict(list)
    for position in positions:
        before[successor(position, rules)].append(position)
    assert len(before) > 100
    for position in positions:
        assert sorted(predecessors(position, rules, players=players)) == sorted(before[position])


@pytest.mark.parametrize(
    ("deal", "count"), [(CASELLA, 30), (LONG_LONGEST, 72), (LONG_SHORTEST, 19)]
)
def test_the_deals_that_lead_into_published_cycles(beggar, deal, count):
    listed = beggar("ancestors", deal, "--json").json
    assert listed["complete"]
    assert len({game["deal"] for game in listed["deals"]}) == len(listed["deals"]) == count
    assert deal in [game["deal"] for game in listed["deals"]]
    assert all(game["period"] == listed["period"] for game in listed["deals"])


def test_a_finished_games_ancestors_come_longest_first(beggar):
    assert beggar("ancestors", RECORD, "--one-trick").out == ""
    game = play(shuffled(1))
    listed = beggar("ancestors", game.deal, "--json").json["deals"]
    assert str(game.deal) in [found["deal"] for found in listed]
    assert listed[0]["cards"] == max(found["cards"] for found in listed) > game.cards


def test_a_search_that_was_cut_short_says_so(beggar):
    run = beggar("ancestors", CASELLA, "--players", 3, "--limit", 100, "--json")
    assert (run.json["complete"], run.json["positions"]) == (False, 100)
    assert "--limit" in run.err


def test_a_cycle_has_one_identity_from_any_entry_or_seat():
    game = play(CAMICIA_LOOP, "camicia")
    entries = [*cycle_positions(game), *merging_deals(game)]
    assert {identity(play(entry, "camicia")) for entry in entries} == {identity(game)}
    assert identity(play(CASELLA)) != identity(play(LONG_LONGEST))


@both_rules
@pytest.mark.parametrize(
    ("deck", "players"), [("J=2,Q=2,K=1,-=12", 2), ("J=2,Q=1,-=8", 3), ("J=2,-=7", 4)]
)
def test_the_general_walk_finds_the_longest_merging_deal(rules, deck, players):
    deck = Deck.parse(deck)
    sizes = np.array(deck.hand_sizes(players))
    for index in range(25):
        game = play(shuffled(1, index, deck=deck, players=players), rules)
        if not game.period:
            rows = to_row(game.deal.cards)[None]
            flags = kernel_rules(rules), False
            [gain], [found] = lengthen(rows, sizes, players, 10**6, 100_000, *flags)
            longest = max(play(deal, rules).cards for deal in merging_deals(game))
            assert (found, game.cards + gain) == (1, longest)
            assert play(to_deal(rows[0], sizes), rules).cards == longest


@both_rules
def test_the_packed_walk_finds_what_the_general_one_does(rules):
    starts = Shuffled(rules, 2, 1).starts(0, 3000)
    rows, before = packed.to_rows(starts, 52), batch.play_packed_deals(starts, rules).cards
    flags = kernel_rules(rules), False
    expected, _ = lengthen(rows, np.array([26, 26]), 2, 0, 100_000, *flags)
    gains = packed_walk.rewind(starts, *flags)
    assert gains.max() > 200
    assert (gains == expected).all()
    assert (batch.play_packed_deals(starts, rules).cards == before + gains).all()


@both_rules
@pytest.mark.parametrize("by_tricks", [False, True])
def test_no_ancestor_lies_far_beyond_the_line(rules, by_tricks):
    games = np.arange(20_000)
    rows = hands.dealt(hands.pools_of(rules, 1, 0), games % hands.WORDS, games % 32, games // 4)
    starts, how = packed.from_rows(rows, 26), (kernel_rules(rules), by_tricks)
    lines = packed_walk.depths(starts, *how)
    assert lines.max() > 100
    gains = packed_walk.rewind(starts, *how)
    assert (gains - lines).max() <= packed_walk.most_beyond_line(FULL_DECK, by_tricks)
