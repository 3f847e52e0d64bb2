"""The exact search and its bounds, against every deal of small decks and the reference engine."""

import math
import random
from functools import cache
from itertools import product

import numpy as np
import pytest

from beggar import Deal, Deck, Rules, enumerate_deals, play, search, shuffled
from beggar.game.bounds import PROOFS
from beggar.game.records import REGISTER
from beggar.game.rules import KINGPLAYER, STANDARD, get_rules
from beggar.kernels.arrays import to_deal, to_row
from beggar.kernels.jit import kernel
from beggar.kernels.rules import kernel_rules
from beggar.kernels.shortest import bounds, playing
from beggar.kernels.shortest.exact import EXHAUSTED, explore
from beggar.kernels.shortest.table import NOBODY, Aim, new_path, new_table, some_deal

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


CLOSE_CALLS = {
    "taken penalty cards come again": ("J-------/---J-XA/A------", "standard,out=at-once", 2, 31),
    "each of them is a debt to come": ("A--AAA---/---A----/----Q---", "standard", 1, 35),
    "they count as the highest rank": ("J--/-J", "standard", 2, 9),
    "they bring pairs": (
        "-X-/K--/---/---/X-X/---/---/--/--/--",
        "standard,pickup=last-first,out=at-once",
        5,
        32,
    ),
    "a jack is one of them": ("J-/--/-J", "standard", 3, 8),
    "a pile may hold several": ("XQX/-J/-X", "standard", 1, 11),
    "they count until they are played": ("JJ/--/KJ", "standard", 3, 10),
    "once played they force no short lap": ("J-/--/-K/--", "standard", 3, 10),
    "the winner's piles add none": ("JJ/--", "standard", 1, 4),
    "the winner's plays use up none": ("J-/J-/J", "standard", 3, 6),
    "a loser may be owed the open debt": ("K-/--/J", "standard", 3, 5),
    # Player 2 covers a known joker with a jack, so it is no debt to come. Then they take it.
    "losers may yet take penalty cards": (
        "X----------X/----------JJ/-J--J----JJ-/XXXJ-JJJ----",
        "standard,pickup=last-first",
        4,
        54,
    ),
}
"""Bounds that forget the fact rule out its game, given as deal, rules, winner and cards."""


@pytest.mark.parametrize("case", CLOSE_CALLS)
def test_no_bound_cuts_off_a_game_that_turns_on_who_takes_a_pile(case):
    hands, rules, winner, cards = CLOSE_CALLS[case]
    deal = Deal(tuple(hands.split("/")))
    game = play(deal, get_rules(rules, deal.deck))
    assert (game.winner, game.cards) == (winner, cards)
    assert_won_just_in_time(game)


@kernel
def _is_hopeless(table, now, rules, using):
    return bounds.is_hopeless(table, now, rules, using)


@pytest.mark.parametrize(
    ("bound", "lead", "slack"),
    [
        (bounds.EXTRA_CARDS, "taker", 4),  # 20 = 4 + 4j
        (bounds.EXTRA_CARDS, "payer", 3),  # 20 = 5 + 5j
        (bounds.PAIRS, "taker", 4),  # 10 = 2 + 2j
        (bounds.PAID_CARDS, "taker", 3),  # 20 = 5 + 5j
    ],
)
def test_a_bound_allows_for_each_penalty_card_that_losers_may_yet_take(bound, lead, slack):
    """Few real games need these terms in full, so the sums of docs/proof.md are worked out here.

    The loser leads and holds 21 cards, and the one penalty card is a joker. Each bound is just met
    when j is the whole slack, which leaves the loser one turn.
    """
    rules = Rules("ours", "X=1,-=41", lead=lead)
    table = new_table(rules.deck, 2)
    table.held[:] = table.dealt
    start = bounds.Moment(1, 0, slack, creditor=NOBODY, owed_for=0, paid=0, taken_penalties=0)
    assert not _is_hopeless(table, start, kernel_rules(rules), bound)
    assert _is_hopeless(table, start._replace(slack=slack - 1), kernel_rules(rules), bound)


@pytest.mark.parametrize(
    ("rules", "players"), [(STANDARD, 3), (KINGPLAYER, 3), (STANDARD, 13)], ids=str
)
@pytest.mark.slow
def test_the_proofs_that_need_the_search_run(rules, players):
    """Other tables are settled before a card is played. Thirteen is too slow to prove twice."""
    result = search("shortest", rules, players=players, prove=True, seed=1)
    assert result.proven
    assert result.best.cards == result.at_least == PROOFS[rules, players].at_least
