from collections import deque
from itertools import count

import pytest

from beggar.game.deal import Deal
from beggar.game.engine import Length, Position, play, play_trick
from beggar.game.rules import get_rules
from beggar.game.shuffle import ordered
from beggar.game.told_apart import period_told_apart
from tests.support.games import CASELLA, RECORD


def first_return(game):
    """By playing on with numbered cards until a whole table has been seen before."""
    position, numbers = Position(game.deal.hands), count()
    hands = [deque(next(numbers) for _ in hand) for hand in position.hands]
    seen, cards = set(), 0
    while (table := (position.leader, *map(tuple, hands))) not in seen:
        seen.add(table)
        events = []
        position = play_trick(position, game.rules, events.append).after
        pile = [hands[seat].popleft() for kind, seat, _ in events if kind in ("plays", "pays")]
        (taker,) = (seat for kind, seat, _ in events if kind == "takes")
        hands[taker].extend(pile[::-1] if game.rules.last_card_first else pile)
        cards += len(pile)
    return Length(cards, len(seen))


def after_lead_in(game):
    lead_in, period = game.lead_in, period_told_apart(game)
    return Length(lead_in.cards + period.cards, lead_in.tricks + period.tricks)


def test_casellas_published_figure():
    assert after_lead_in(play(Deal.of(CASELLA))) == (33_034, 4_654)


def test_a_finished_game_has_none():
    assert period_told_apart(play(Deal.of(RECORD))) is None


@pytest.mark.parametrize(
    ("preset", "deck", "players"),
    [("standard", "J=3,-=9", 2), ("standard", "J=3,-=9", 3), ("kingplayer", "J=3,-=7", 2)],
)
def test_against_playing_on(preset, deck, players):
    rules = get_rules(preset, deck)
    deals = (ordered(n, deck=rules.deck, players=players) for n in range(rules.deck.deals))
    loops = [game for deal in deals if (game := play(deal, rules)).period]
    assert any(period_told_apart(game) != game.period for game in loops)
    assert [after_lead_in(game) for game in loops] == [first_return(game) for game in loops]
