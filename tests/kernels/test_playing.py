"""Every fast path against the reference engine."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

from beggar import play_many
from beggar.errors import BeggarError
from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import FULL_DECK, KINGPLAYER, PRESETS, STANDARD, Deck, get_rules
from beggar.game.shuffle import shuffled
from beggar.kernels import batch
from beggar.kernels.arrays import to_deal, to_row
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.outcomes import LOOP, UNSETTLED
from beggar.kernels.vector import packed, planes, two_players
from tests.support.games import (
    CAMICIA_LOOP,
    CASELLA,
    LONG_LONGEST,
    LONG_SHORTEST,
    RECORD,
    any_rules,
    deals,
)


def shuffled_rows(seed, indices, deck):
    return Shuffled(get_rules(deck=deck), 2, seed).rows(indices)


def packed_rows(seed, first, games, deck):
    return packed.to_rows(Shuffled(get_rules(deck=deck), 2, seed).starts(first, games), deck.size)


def reference(deal, rules):
    game = play(deal, rules)
    return [game.cards, game.tricks, game.winner or 0]


def agree(rows, sizes, rules):
    expected = [reference(to_deal(row, sizes), rules) for row in rows]
    assert np.array(play_many(rows, rules, hand_sizes=sizes)).T.tolist() == expected
    assert np.array(batch.play_exactly(rows, sizes, rules)).T.tolist() == expected


def agree_on(deal, rules):
    agree(to_row(deal.cards)[None], [len(hand) for hand in deal.hands], rules)


@settings(max_examples=400)
@given(deals(max_players=2), any_rules)
def test_two_players(deal, rules):
    agree_on(deal, rules)


@settings(max_examples=300)
@given(deals(max_players=52, max_ordinary=70, max_each=6, max_jokers=3), any_rules)
def test_any_deck_and_table(deal, rules):
    agree_on(deal, rules)


@pytest.mark.parametrize("rules", [STANDARD, KINGPLAYER], ids=lambda rules: rules.name)
class TestEdges:
    def test_every_ending_of_a_tiny_deck(self, rules):
        rows = np.array(sorted(set(itertools.permutations([0, 0, 0, 0, 1, 2, 4]))), np.uint8)
        for sizes in [(1, 6), (2, 5), (3, 4), (4, 3), (6, 1), (3, 2, 2), (1, 1, 4, 1)]:
            agree(rows, sizes, rules)

    @pytest.mark.parametrize(
        "deal",
        [
            "-" * 36 + "JJJJQQQQKKKAAAA/K",
            "JJJQQQQKKKKAAAA" + "-" * 35 + "J/-",
            "-" * 30 + "/" + "-" * 6 + "JJJJQQQQKKKKAAAA",
            "-" * 35 + "/-J",
            "--/-J" + "-" * 33,
            "--/--J" + "-" * 32,
            "A/" + "-" * 36 + "JJJJQQQQKKKKAAA",
            "-" * 26 + "/" + "-" * 10 + "JJJJQQQQKKKKAAAA",
            "JJJJQQQQKKKKAAAA" + "-" * 10 + "/" + "-" * 26,
            "-" * 17 + "JQKAJQKA-/" + "-" * 17 + "JQKAJQKA-",
        ],
    )
    def test_full_hands_and_piles(self, rules, deal):
        agree_on(Deal.of(deal), rules)

    def test_runs_longer_than_a_step_can_see(self, rules):
        for run, lead, rank in itertools.product(range(26, 37), range(11), "JA"):
            if run + lead <= two_players.LIMITS.ordinary_cards:
                hands = ("-" * run + "Q", "-" * lead + rank + "-" * (36 - run - lead))
                agree_on(Deal(hands), rules)
                agree_on(Deal(hands[::-1]), rules)

    def test_loops_and_the_record_inside_a_batch(self, rules):
        rows = shuffled_rows(5, np.arange(300), FULL_DECK)
        for index, deal in zip(
            (0, 77, 200, 299), (CASELLA, RECORD, LONG_LONGEST, LONG_SHORTEST), strict=True
        ):
            rows[index] = to_row(Deal.of(deal).cards)
        agree(rows, (26, 26), rules)

    def test_the_vector_kernel_settles_ordinary_games_itself(self, rules):
        starts = Shuffled(rules, 2, 1).starts(0, 20_000)
        assert UNSETTLED not in batch.play_starts(starts, rules).winner


@settings(max_examples=400)
@given(deals(max_players=52, max_ordinary=39, max_each=5, max_jokers=4), any_rules)
def test_any_table_that_fits_the_planes(deal, rules):
    agree_on(deal, rules)


@pytest.mark.parametrize("rules", [STANDARD, KINGPLAYER], ids=str)
@pytest.mark.parametrize(
    ("deck", "players"),
    [(None, 3), (None, 17), (None, 52), ("J=6,Q=6,K=6,A=6,X=6,-=33", 2), ("J=3,X=1,-=59", 52)],
)
def test_the_kernel_for_any_table_settles_nearly_all_games_itself(rules, deck, players):
    deals = Shuffled(get_rules(rules, deck), players, 3)
    rows, sizes = deals.stretch(0, 5000), deals.hand_sizes
    exact = np.array(batch.play_exactly(rows, sizes, deals.rules))
    starts = planes.from_rows(rows, batch.hand_layout(sizes, deals.rules))
    fast = batch.play_planes(starts, sum(sizes), deals.rules)
    settled = fast.winner != UNSETTLED
    assert settled.mean() > 0.98
    assert np.array_equal(np.array(fast)[:, settled], exact[:, settled])
    assert np.array_equal(deals.play(0, 5000), exact)


def test_loops_of_three_players():
    rows = shuffled_rows(1, np.arange(400), Deck.parse("J=3,-=6"))
    assert LOOP in play_many(rows, players=3).winner
    agree(rows, (3, 3, 3), STANDARD)


def test_a_camicia_loop():
    outcomes = play_many([to_row(Deal.of(CAMICIA_LOOP).cards)], "camicia")
    assert np.array(outcomes).T.tolist() == [[197, 37, 0]]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("deck", "players"),
    [(None, 2), (None, 3), (None, 40), ("J=2,K=1,-=8", 2), ("J=8,X=8,-=60", 2), ("J=0,-=9", 2)],
)
def test_seeded_deals(preset, deck, players):
    rules, first = get_rules(preset, deck), 2**62 + 12345
    dealt = [shuffled(9, first + i, deck=rules.deck, players=players) for i in range(60)]
    outcomes = np.array(Shuffled(rules, players, 9).play(first, 60))
    assert outcomes.T.tolist() == [reference(deal, rules) for deal in dealt]


def test_kernels_agree_on_many_games():
    for rules in PRESETS.values():
        rows = shuffled_rows(3, np.arange(100_000), rules.deck)
        exact = batch.play_exactly(rows, rules.deck.hand_sizes(2), rules)
        assert np.array_equal(Shuffled(rules, 2, 3).play(0, 100_000), exact)


def test_both_dealers_deal_the_same():
    rows = packed_rows(4, 1000, 700, FULL_DECK)
    assert (rows == shuffled_rows(4, np.arange(1000, 1700), FULL_DECK)).all()


def within_five_sigma(counts, expected, freedom):
    chi_square = ((counts - expected) ** 2 / expected).sum()
    return abs(chi_square - freedom) < 5 * (2 * freedom) ** 0.5


def test_every_deal_of_a_small_deck_is_equally_likely():
    deck = Deck.parse("J=2,Q=1,A=1,-=4")
    rows = packed_rows(1, 0, 200 * deck.deals, deck)
    counts = np.array(list(Counter(map(bytes, rows)).values()))
    assert len(counts) == deck.deals
    assert within_five_sigma(counts, 200, deck.deals - 1)


def test_every_card_is_equally_likely_in_every_place():
    rows = shuffled_rows(2, np.arange(200_000), FULL_DECK)
    counts = np.array([(rows == card).sum(axis=0) for card in range(5)])
    expected = np.array(FULL_DECK.counts[:5])[:, None] / 52 * len(rows)
    assert within_five_sigma(counts, expected, 4 * 52)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([0, 1], {}),
        ([[0, 6]], {}),
        ([[0, -1]], {}),
        ([[0.5, 1]], {}),
        ([[0, 1], [0]], {}),
        ([[0, 1]], {"players": 3}),
        ([[0, 1]], {"hand_sizes": (2, 0)}),
        ([[0, 1, 0, 0]], {"hand_sizes": (1.9, 3.9)}),
        ([[0, 4]], {"rules": "camicia"}),
    ],
)
def test_bad_arrays_are_refused(rows, options):
    with pytest.raises(BeggarError):
        play_many(rows, **options)


def test_no_deals():
    assert len(play_many(np.empty((0, 52), int)).cards) == 0
