"""The solver finds every cycle within the reach that the manual states."""

import random
from itertools import islice, product

import pytest

from beggar import Deck, enumerate_deals, merging_deals, play, search
from beggar.game.backward import identity
from beggar.game.engine import Position, play_trick
from beggar.game.rules import CAMICIA, KINGPLAYER, STANDARD, get_rules
from beggar.game.standing import published_as
from beggar.searching.strategies.problems import (
    MOST_SMALL_CARDS,
    POINTS,
    Problem,
    answers,
    one_pass,
    problem_tasks,
)


def tricks_of(game):
    """Give each trick of a cycle: its position, the seat and card of each play, and its taker."""
    position = Position(game.last_position.hands)
    while True:
        events = []
        trick = play_trick(position, game.rules, events.append)
        plays = [(e.seat, e.cards) for e in events if e.kind in ("plays", "pays")]
        yield position, plays, trick.taker
        position = trick.after


def small_hands_and_points(lap, next_leader):
    """Follow one lap as the manual says, and give its small hands and the most points at once."""
    (hands, leader), _, _ = lap[0]
    becomes = [seat ^ leader ^ next_leader for seat in (0, 1)]
    first = [
        len(hands[seat]) - sum(who == seat for _, plays, _ in lap for who, _ in plays)
        for seat in becomes
    ]
    played, won, guesses, most = [0, 0], first.copy(), {}, 0
    for _, plays, taker in lap:
        for seat, card in plays:
            if not first[seat] <= played[seat] < won[seat]:
                guesses[seat, played[seat]] = 1 if card == "-" else 4
            played[seat] += 1
        most = max(most, sum(guesses.values()))
        for _ in plays:
            guesses.pop((becomes[taker], won[becomes[taker]]), None)
            won[becomes[taker]] += 1
    return (sum(map(abs, first)), abs(first[0] - first[1])), most


def points_needed(game):
    """Give the points that take a cycle in, or None if its small hands are too large."""
    period = game.period.tricks
    tricks = list(islice(tricks_of(game), 2 * period))
    shapes = [
        ([[card == "-" for card in hand] for hand in position.hands_in_turn()], len(plays))
        for position, plays, _ in tricks
    ]
    lap = next(n for n in range(1, period + 1) if shapes[n : n + period] == shapes[:period])
    (cards, _), points = min(
        small_hands_and_points(tricks[start : start + lap], tricks[start + lap][0].leader)
        for start in range(lap)
    )
    return points - cards // 2 if cards <= MOST_SMALL_CARDS else None


def small_decks(seed, count):
    """Nearly all small cycles need jacks, and few other penalty cards."""
    others = "", "Q", "K", "A", "X", "QQ", "QK", "QA"
    each = product(range(1, 7), others, range(1, 15))
    decks = [Deck.of("J" * jacks + other + "-" * ordinary) for jacks, other, ordinary in each]
    return random.Random(seed).sample([deck for deck in decks if deck.deals <= 60_000], count)


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "decks"), [("standard", 90), ("kingplayer", 450)])
def test_it_finds_every_cycle_within_reach_that_enumerate_finds(preset, decks):
    checked = 0
    for deck in small_decks(1, decks):
        rules, needing = get_rules(preset, deck), {}
        for cycle, (game, *_) in enumerate_deals(deck, rules).cycles.items():
            needing.setdefault(points_needed(game), set()).add(cycle)
        # Each is sought with the fewest points that should find it, which are within the reach.
        for points in needing.keys() & range(POINTS[-1] + 1):
            games = [play(position, rules) for position in answers(one_pass(points), rules)]
            assert all(game.period and game.deal.deck == deck for game in games)
            assert needing[points] <= set(map(identity, games)), (deck, points)
            checked += len(needing[points])
    assert checked >= 12


@pytest.mark.parametrize(
    ("rules", "problem", "period"),
    [
        (STANDARD, Problem((6, 8), (0,), 26), (38, 6)),
        (CAMICIA, Problem((3, -3, 2, 0), (1, 0), 32, 10), (156, 20)),
    ],
)
def test_it_reaches_published_cycles_that_nothing_grows_into(rules, problem, period):
    assert any(problem in task for task in problem_tasks(rules.deck))
    games = [play(position, rules) for position in answers([problem], rules)]
    assert period in [game.period for game in games if published_as(game)]


def test_free_ranks_give_distinct_cycles():
    """The solver gives this problem's answers with some ranks open."""
    games = [play(each, KINGPLAYER) for each in answers([Problem((-2, -1), (0,), 20)], KINGPLAYER)]
    cycles = {identity(game): game for game in games}
    assert len(cycles) == 39
    assert {game.period for game in games} == {(55, 9), (110, 18)}
    assert sum(len(list(merging_deals(game))) for game in cycles.values()) == 96


@pytest.mark.slow
def test_kingplayers_rules_have_endless_deals_whatever_the_seed():
    result = search("infinite", KINGPLAYER, seed=77, games=700_000)
    assert len(result.cycles) == 39
    assert result.best.period and result.best.deal.is_dealt_to(2)
