"""The script's engine, against the reference."""

import random
from itertools import pairwise, product

import pytest

from beggar import play, shuffled
from beggar.game import engine
from beggar.game.deal import Deal
from beggar.game.records import REGISTER
from beggar.game.rules import HOUSE_RULES, PRESETS, Deck, get_rules
from beggar.page.any_game import any_game_page
from beggar.page.replay import replay_page
from tests.page.test_replay import LOOP, RECORD

pytestmark = pytest.mark.slow

OUTCOMES = """(links) => links.map((link) => {
  const { deal, rules } = readLink(link);
  const { cards, tricks, winner, period, hands } = outcomeOf(deal, rules, 1e6);
  return [cards, tricks, winner, period && [period.cards, period.tricks], dealText(hands)].join();
})"""
HOUSES = list(product(*([f"{k}={r.usual}", f"{k}={r.other}"] for k, r in HOUSE_RULES.items())))


def assert_agrees(page, games):
    links = [
        f"deal={game.deal}&rules={game.rules}&deck={game.rules.deck}&leader={game.leader}"
        for game in games
    ]
    for link, game, outcome in zip(links, games, page.evaluate(OUTCOMES, links), strict=True):
        winner = game.winner - 1 if game.winner else ""
        period = "{},{}".format(*game.period) if game.period else ""
        assert outcome == f"{game.cards},{game.tricks},{winner},{period},{'/'.join(game.hands)}", (
            link
        )


def test_every_preset_house_rule_and_size_of_table(show):
    games = []
    for seed, (preset, house) in enumerate(product(PRESETS, HOUSES)):
        rules = get_rules(",".join([preset, *house]))
        for players in range(2, min(rules.deck.size, 52) + 1):
            games.append(engine.play(shuffled(seed, deck=rules.deck, players=players), rules))
    assert len(games) > 1500
    assert_agrees(show(any_game_page()), games)


def test_small_decks_with_loops_empty_hands_and_any_leader(show):
    dice, games, loops = random.Random(1), [], []
    while len(games) < 3000 or len(loops) < 100:
        cards = "".join(dice.choices("-JQKAX", (12, 6, 2, 1, 1, 1), k=dice.randint(2, 16)))
        cuts = sorted(dice.choices(range(len(cards) + 1), k=dice.randint(1, 5)))
        hands = tuple(cards[start:end] for start, end in pairwise([0, *cuts, len(cards)]))
        if len(still_in := [player for player, hand in enumerate(hands, 1) if hand]) > 1:
            rules = get_rules(",".join(dice.choice(HOUSES)), Deck.of(cards))
            game = engine.play(Deal(hands), rules, leader=dice.choice(still_in))
            (loops if game.period else games).append(game)
    games = games[:3000] + loops
    assert sum("" in game.deal.hands for game in games) > 1000
    assert_agrees(show(any_game_page()), games)


def test_the_published_games(show):
    assert_agrees(show(any_game_page()), [one.game for one in REGISTER if not one.is_own])


def test_a_worker_can_run_it(show):
    in_a_worker = """() => new Promise((resolve, reject) => {
      const job = "postMessage(outcomeOf({ hands: [[1], [0, 0]], leader: 0 }, {}, 99).cards)";
      const worker = new Worker(URL.createObjectURL(new Blob([find("#engine").text, job])));
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
    })"""
    assert show(any_game_page()).evaluate(in_a_worker) == play("J/--").cards


@pytest.mark.parametrize("deal", [RECORD, LOOP])
def test_a_replay_says_so_if_its_script_disagrees(show, deal):
    html = replay_page(play(deal))
    assert show(html).is_hidden("#alarm")
    page = show(html.replace('"lastCardFirst": false', '"lastCardFirst": true'))
    alarm = page.get_by_role("alert").inner_text()
    assert "disagrees" in alarm and deal in alarm
