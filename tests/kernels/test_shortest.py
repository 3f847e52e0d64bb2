"""The exact search and its bounds, against every deal of small decks and the reference engine."""

import math
import random
from functools import cache
from itertools import product

import numpy as np
import pytest

from beggar import Deck, Rules, enumerate_deals, play, shuffled
from beggar.game.records import REGISTER
from beggar.game.rules import STANDARD
from beggar.kernels.arrays import to_deal, to_row
from beggar.kernels.jit import kernel
from beggar.kernels.rules import kernel_rules
from beggar.kernels.shortest import bounds, playing
from beggar.kernels.shortest.exact import EXHAUSTED, explore
from beggar.kernels.shortest.table import Aim, new_path, new_table, some_deal

each_set_of_house_rules = pytest.mark.parametrize(
    "house_rules", list(product((False, True), repeat=3)), ids=str
)
ON_THEIR_OWN = bounds.LONGEST_TURN, bounds.EXTRA_CARDS, bounds.PAIRS, bounds.PAID_CARDS


def small_tables(house_rules, sizes, decks):
    """Give seeded decks for each number of players. Every other one has a joker."""
    dice = random.Random(str(house_rules))
    for players, nth in product(range(2, 7), range(decks)):
        penalties = "X" * (nth % 2) + "".join(dice.choices("JJQQKA", k=dice.randint(1, 3)))
        deck = Deck.of(penalties.ljust(dice.choice(sizes), "-"))
        yield Rules("ours", deck, *house_rules), players


def wins(rules, players, limit):
    """Give the table, the winner and the ending of each game that ends within the limit."""
    table, path, how = new_table(rules.deck, players), new_path(rules.deck), kernel_rules(rules)
    using = bounds.ALL_BOUNDS
    for winner in range(players):
        given = 0
        while given != EXHAUSTED:
            ending, _, given = explore(table, Aim(winner, limit), how, using, path, 0, given, 2**62)
            if not ending.missed_by:
                yield table, winner, ending


def deals_that_fit(table):
    """Count the deals that agree with what is known, as if all cards could be told apart."""
    seats = zip(table.first_card, np.minimum(table.played, table.dealt), strict=True)
    seen = [card for first, played in seats for card in range(first, first + played)]
    left, ways = table.deck.tolist(), 1
    for rank in (table.least[card] for card in seen if table.is_exact[card]):
        ways, left[rank] = ways * left[rank], left[rank] - 1
    open_ranks = sorted(table.least[card] for card in seen if not table.is_exact[card])
    for used, rank in enumerate(reversed(open_ranks)):
        ways *= sum(left[rank:]) - used
    return ways * math.factorial(len(table.least) - len(seen))


@each_set_of_house_rules
def test_the_paths_that_win_stand_for_just_the_deals_that_enumerate_counts(house_rules):
    for rules, players in small_tables(house_rules, range(7, 12), decks=4):
        counted = enumerate_deals(rules.deck, rules, players=players).histogram
        alike = math.prod(map(math.factorial, rules.deck.counts))
        for limit in range(min(counted) - 1, min(counted) + 4):
            found = sum(deals_that_fit(table) for table, _, _ in wins(rules, players, limit))
            assert found == alike * sum(n for cards, n in counted.items() if cards <= limit)


@each_set_of_house_rules
def test_a_path_that_wins_gives_a_deal_that_plays_so(house_rules):
    for rules, players in small_tables(house_rules, range(7, 10), decks=2):
        for table, winner, ending in wins(rules, players, rules.deck.size + 3):
            game = play(to_deal(some_deal(table), table.dealt), rules)
            assert (game.deal.deck, game.cards, game.winner) == (
                rules.deck,
                ending.cards,
                winner + 1,
            )


@kernel
def _count_wins(table, limit, rules, using, path):
    count = 0
    for winner in range(len(table.dealt)):
        given = root = np.int64(0)
        while given != EXHAUSTED:
            aim = Aim(winner, limit)
            ending, _, given = explore(table, aim, rules, using, path, root, given, np.int64(2**62))
            count += not ending.missed_by
    return count


@cache
def count_wins(rules, players, limit, using):
    table, path = new_table(rules.deck, players), new_path(rules.deck)
    return _count_wins(table, limit, kernel_rules(rules), using, path)


@pytest.mark.parametrize("short_lap", [0, bounds.SHORT_LAP])
@pytest.mark.parametrize("bound", ON_THEIR_OWN)
@pytest.mark.slow
def test_each_bound_by_itself_loses_no_game(bound, short_lap):
    """The longer limits let cards be taken and played again."""
    for house_rules in product((False, True), repeat=3):
        for rules, players in small_tables(house_rules, range(8, 13), decks=4):
            for limit in range(rules.deck.size - 4, rules.deck.size + 9, 2):
                without = count_wins(rules, players, limit, 0)
                assert count_wins(rules, players, limit, bound | short_lap) == without


@pytest.mark.parametrize(
    ("bound", "players", "aim"),
    [
        (bounds.LONGEST_TURN, 2, Aim(1, 32)),
        (bounds.EXTRA_CARDS, 4, Aim(3, 43)),
        (bounds.PAIRS, 20, Aim(11, 51)),
        (bounds.PAID_CARDS, 40, Aim(39, 52)),
        (bounds.SHORT_LAP, 4, Aim(3, 43)),
    ],
)
def test_each_bound_saves_work(bound, players, aim):
    table, path = new_table(STANDARD.deck, players), new_path(STANDARD.deck)

    def games(using, most):
        return explore(table, aim, kernel_rules(STANDARD), using, path, 0, 0, most)[1]

    with_it = games(bounds.ALL_BOUNDS, 10**7)
    assert games(bounds.ALL_BOUNDS - bound, with_it + 1) > with_it


@kernel
def _follow(table, aim, row, rules):
    answers = playing.Answers(row, row[:0], np.int64(0))
    return playing.play(table, aim, answers, rules, np.int64(bounds.ALL_BOUNDS))


def assert_won_just_in_time(game):
    table = new_table(game.rules.deck, game.deal.players)
    in_time, too_soon, by_another = (
        _follow(table, aim, to_row(game.deal.cards), kernel_rules(game.rules))
        for aim in (
            Aim(game.winner - 1, game.cards),
            Aim(game.winner - 1, game.cards - 1),
            Aim(game.winner % game.deal.players, game.cards + 9),
        )
    )
    assert (in_time.missed_by, in_time.cards) == (0, game.cards)
    assert too_soon.missed_by and by_another.missed_by


@each_set_of_house_rules
def test_a_shuffled_deal_is_played_as_by_the_reference_engine(house_rules):
    rules = Rules("ours", "J=2,Q=2,K=2,A=1,X=1,-=15", *house_rules)
    for index in range(100):
        game = play(shuffled(1, index, deck=rules.deck, players=2 + index % 12), rules)
        if not game.period:
            assert_won_just_in_time(game)


def test_no_bound_cuts_off_a_shortest_game_of_the_full_deck():
    for record in REGISTER:
        if record.goal == "shortest":
            assert_won_just_in_time(record.game)
