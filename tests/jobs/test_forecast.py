"""A forecast agrees with playing every filling, and with a plain version of scooping."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import beggar
from beggar import Deal
from beggar.game.engine import Position, play_trick
from beggar.game.rules import PRESETS, get_rules
from beggar.game.shuffle import GAMMA, mix
from beggar.jobs import forecast as job
from beggar.kernels import batch
from beggar.kernels.arrays import to_deal, to_row
from beggar.kernels.forecasting import blanks_of, dice_for, filled, play_scooped
from beggar.results.forecast import (
    MOST,
    chance_in_words,
    how_long,
    time_within,
)
from tests.support.games import CASELLA, RECORD, any_rules, deals

SMALL = "J=2,Q=1,K=1,-=5"
TABLES = [("5/4", 1), ("3:J/0/4:JK/2", 3), ("J?-??/2:Q/??", 2), ("0/2:JJ/7", 3), ("4:J-/?K?/2", 1)]
HOUSE_RULES = ["standard", "kingplayer", "lead=payer,out=at-once"]
GAMES = 20_000


@cache
def orders(cards):
    """Every distinct order of these cards."""
    after = {card: cards.replace(card, "", 1) for card in cards}
    return [card + rest for card in after for rest in orders(after[card])] or [""]


def every_filling(table):
    """Each deal with its weight: the rest go to the blanks, then each counted hand is shuffled."""
    weights = Counter()
    for order in orders(table.rest):
        rest, ways = iter(order), []
        for cards, among in table.hands:
            hand = among + "".join(next(rest) if c == "?" else c for c in cards[len(among) :])
            ways.append(orders(hand) if among else [hand])
        for hands in product(*ways):
            weights[hands] += 1 / math.prod(map(len, ways))
    total = weights.total()
    return {hands: weight / total for hands, weight in weights.items()}


def scooped(position, rules, shuffle):
    """Play with the reference engine, and shuffle each pile where it lies under the hand."""
    cards = 0
    while True:
        trick = play_trick(position, rules)
        cards += len(trick.pile)
        if trick.last:
            return cards, trick.after.leader + 1
        hands = list(trick.after.hands)
        kept, pile = hands[trick.taker][: -len(trick.pile)], hands[trick.taker][-len(trick.pile) :]
        shuffle(pile := list(pile))
        hands[trick.taker] = kept + "".join(pile)
        position = Position(tuple(hands), trick.after.leader)


def assert_drawn_from(counts, shares):
    """Nothing impossible came up, and each count is within five standard errors."""
    total = sum(counts.values())
    assert {key for key, count in counts.items() if count} <= set(shares)
    for key, share in shares.items():
        error = math.sqrt(total * share * max(1 - share, 0))
        assert abs(counts.get(key, 0) - total * share) <= 5 * error + 2, key


@pytest.mark.parametrize(("text", "leader"), TABLES)
def test_each_filling_comes_as_often_as_it_should(text, leader):
    table = beggar.forecast(text, deck=SMALL, leader=leader, games=1).table
    exact = {Position(h, leader - 1).as_deal().cards: p for h, p in every_filling(table).items()}
    rows, counts = np.unique(
        filled(blanks_of(table), dice_for(1, 0, 60_000)), axis=0, return_counts=True
    )
    drawn = {to_deal(row, (1, 8)).cards: count for row, count in zip(rows, counts, strict=True)}
    assert_drawn_from(drawn, exact)


@pytest.mark.parametrize(
    ("text", "leader", "rules", "deck"),
    [(*table, rules, SMALL) for table, rules in product(TABLES, HOUSE_RULES)]
    + [("--J????/7:J", 1, "standard", "J=3,-=11"), ("3:X/2/?J?", 2, "bataille", "J=1,A=1,X=1,-=5")],
)
def test_it_agrees_with_playing_every_filling(text, leader, rules, deck):
    result = beggar.forecast(text, rules, deck=deck, leader=leader, games=GAMES, seed=2)
    winners, lengths = Counter(), Counter()
    for hands, share in every_filling(result.table).items():
        game = beggar.play(Deal(hands), rules, deck=deck, leader=leader)
        winners[game.winner] += share
        lengths[game.winner and game.cards] += share
    assert_drawn_from({None: result.loops, **dict(enumerate(result.wins, 1))}, winners)
    assert_drawn_from({None: result.loops, **result.histogram}, lengths)
    assert result.games == GAMES
    assert sum(result.chances) == pytest.approx(1)


@settings(max_examples=60)
@given(deals(max_jokers=2), any_rules, st.integers(0, 1000))
def test_scooping_is_the_plain_version_with_the_same_dice(deal, rules, seed):
    dice = dice_for(seed, 0, 1)
    state = int(dice[0, 0])

    def shuffle(pile):
        nonlocal state
        for nth in range(1, len(pile)):
            state += GAMMA
            other = (mix(state) >> 32) * (nth + 1) >> 32
            pile[nth], pile[other] = pile[other], pile[nth]

    fast = play_scooped(to_row(deal.cards)[None], [*map(len, deal.hands)], rules, dice)
    assert (fast.cards[0], fast.winner[0]) == scooped(Position(deal.hands), rules, shuffle)


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_scooping_agrees_with_pythons_own_shuffle(rules):
    rules, dice, plain_games = get_rules(rules, SMALL), random.Random(1), 3000
    result = beggar.forecast("3:J/0/4:JK/2", rules, leader=3, scoop=True, games=200_000, seed=3)
    fillings = every_filling(result.table)
    starts = dice.choices(list(fillings), list(fillings.values()), k=plain_games)
    plain = [scooped(Position(hands, 2), rules, dice.shuffle) for hands in starts]
    assert_drawn_from(Counter(winner for _, winner in plain), dict(enumerate(result.chances, 1)))
    lengths = np.array([cards for cards, _ in plain])
    assert abs(lengths.mean() - result.mean) < 4 * lengths.std() / math.sqrt(plain_games)


def test_known_cards_leave_no_doubt_unless_piles_are_scooped():
    certain = beggar.forecast(RECORD[:-3] + "???", pace=3)
    assert (certain.games, certain.chances, certain.mean) == (1, (0, 1), 8344)
    assert certain.minutes.median == 8344 * 3 / 60
    assert beggar.forecast(Deal(CASELLA)).to_json()["minutes"] == {"mean": None, "median": None}
    loose = beggar.forecast(CASELLA, scoop=True, games=1000, seed=1)
    assert (loose.loops, min(loose.wins) > 100) == (0, True)


@pytest.mark.parametrize(("rules", "players"), [*product(PRESETS, (2, 5)), ("lead=payer", 52)])
def test_before_dealing_it_is_simulate(rules, players):
    result = beggar.forecast(None, rules, players=players, games=GAMES, seed=4)
    measured = beggar.simulate(GAMES, rules, players=players, seed=4)
    assert abs(result.mean - measured.mean) < 6 * measured.standard_error


@pytest.mark.parametrize("table", ["51/1", "1/0/51", "1/50/1", "47:JJJJQQQQKKKKAAAA/2/3"])
def test_very_unequal_hands_play_as_on_the_general_kernel(table, monkeypatch):
    fast = beggar.forecast(table, games=5000, seed=5)
    monkeypatch.setattr(batch, "play_rows", batch.play_exactly)
    assert beggar.forecast(table, games=5000, seed=5) == fast


@pytest.mark.parametrize("table", ["26/26", "30/0/22", "20/8/16/8"])
def test_the_vector_kernels_play(table, monkeypatch):
    monkeypatch.delattr(batch, "play_exactly")
    assert beggar.forecast(table, games=500, seed=6).games == 500


@pytest.mark.parametrize("scoop", [False, True])
def test_a_seed_repeats_it(scoop, monkeypatch):
    monkeypatch.setattr(job, "_DEFAULT_WORK", 10**7)
    first = beggar.forecast("30:JJJ/0/22:JA", scoop=scoop, workers=2)
    assert beggar.forecast(str(first.table), scoop=scoop, seed=first.seed, workers=1) == first
    monkeypatch.setattr(job, "_FIRST_TASK", 777)
    again = beggar.forecast("30:JJJ/0/22:JA", scoop=scoop, seed=first.seed, games=first.games)
    assert again == first
    assert (
        beggar.forecast(str(first.table), scoop=scoop, games=first.games).histogram
        != first.histogram
    )


def test_stopping_gives_the_games_so_far():
    told = []
    result = beggar.forecast(games=1e12, seed=7, progress=told.append, stop=lambda: len(told) > 3)
    assert result == beggar.forecast(games=told[-1], seed=7)
    assert beggar.forecast(stop=lambda: True).to_json()["games"] == 0


@pytest.mark.parametrize(
    ("wins", "said"),
    [
        ((3, 4), ["3 of 7", "4 of 7"]),
        ((37, 63), ["about 40%", "about 60%"]),
        ((337, 663), ["about 35%", "about 65%"]),
        ((337, 9663), ["3%", "97%"]),
        ((33_700, 966_300), ["3.4%", "97%"]),
        ((0, 10**6), ["under 0.1%", "over 99%"]),
    ],
)
def test_a_chance_has_the_digits_that_the_sample_supports(wins, said):
    result = replace(beggar.forecast(games=1), wins=wins)
    assert [chance_in_words(result, seat) for seat in (0, 1)] == said


def test_so_has_a_time():
    def one_in_20(games):
        return time_within(beggar.forecast(games=games, seed=8, pace=6), MOST)

    assert one_in_20(200_000) == (66, "minute")
    assert one_in_20(200)[0] % 10 == 0
    assert "one in 20" not in how_long(beggar.forecast(games=50))


@pytest.mark.parametrize(
    "wrong",
    [
        {"table": [26, 26]},
        {"names": 5},
        {"names": ["Ann", 2]},
        {"leader": 1.5},
        {"scoop": "no"},
        {"pace": None},
        {"games": 0},
        {"players": "two"},
        {"stop": 1},
    ],
)
def test_the_library_refuses(wrong):
    with pytest.raises(beggar.BeggarError):
        beggar.forecast(**wrong)


@pytest.mark.parametrize("form", ["Mum 30{}, Jack 22", "Mum 30{} / Jack 22", "Mum 30{} Jack 22"])
@pytest.mark.parametrize("among", ["", ":JJ"])
def test_a_name_before_a_count_needs_no_colon(form, among):
    typed = form.format(among), f"Mum: 30{among} Jack: 22"
    without, with_colons = (beggar.forecast(each, games=10, seed=1) for each in typed)
    assert without == with_colons


@pytest.mark.parametrize("table", ["Jack 10 / Queen 7", "J-Q 1 Q-J 1"])
def test_cards_before_a_number_are_no_name(table):
    deck = "J=1,Q=1,-=2" if "/" in table else "J=2,Q=2,-=4"
    assert beggar.forecast(table, deck=deck, games=1, seed=1).names[0] == "Player 1"
