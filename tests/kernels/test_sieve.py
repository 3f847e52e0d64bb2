"""The sieve, bit by bit, against the reference engine."""

from itertools import count

import numba
import numpy as np
import pytest

from beggar.game.engine import Position, play_trick
from beggar.game.rules import ORDINARY, get_rules
from beggar.kernels.arrays import to_deal
from beggar.kernels.sieve import cpu, hands, words
from beggar.kernels.sieve.burst import STEPS
from beggar.kernels.sieve.layout import OVER, TO_DEAL, Layout

compiled = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="tests compiled code")

DECKS = [
    None,
    "J=4,Q=4,K=4,-=28",
    "J=4,Q=4,K=4,A=4,X=2,-=36",
    "J=8,Q=8,K=8,A=8,-=72",
    "J=3,Q=1,A=1,-=12",
    "J=2,-=5",
    "K=2,X=1,-=30",
    "J=5,Q=4,K=3,A=1,-=16",
]


def decided_at(deal, rules, most):
    """Count the penalty cards that are played until the player who owes has none.

    Gives None if that takes more than `most`, and 0 if a lead is too long for the sieve's code.
    """
    layout, position, played = Layout.of(rules), Position(deal.hands), 0
    while played <= most:
        events = []
        held = [len(hand.replace(ORDINARY, "")) for hand in position.hands]
        trick = play_trick(position, rules, events.append)
        if (
            len(trick.pile) - len(trick.pile.lstrip(ORDINARY))
            >= 2**layout.gap_bits - layout.first_code
        ):
            return 0
        for kind, seat, card in events:
            if kind in ("plays", "pays") and card != ORDINARY:
                held[seat], played = held[seat] - 1, played + 1
                if not held[1 - seat]:
                    return played if played <= most else None
        position = trick.after
    return None


def deals_in(pools, rules, word, bit, burst):
    rows = hands.dealt(pools, *np.broadcast_arrays(word, bit, burst))
    return [to_deal(row, rules.deck.hand_sizes(2)) for row in rows]


@pytest.mark.parametrize("pickup", ["pickup=first-first", "kingplayer"])
@pytest.mark.parametrize("deck", DECKS)
def test_every_game_is_decided_at_its_step(deck, pickup):
    rules, width, most = get_rules(pickup, deck), 2, 60
    layout, pools = Layout.of(rules), hands.pools_of(rules, seed=5, task=1500)
    play = words.computed_burst(layout, steps=1)
    state = np.zeros((layout.fields, width), np.uint32)
    state[OVER], state[TO_DEAL] = 2**32 - 1, 32
    steps = np.zeros(32 * width, int)
    for _ in range(most + 1):
        play(state, pools[0].coded, 0, pools[1].coded, 0, 1000)
        steps += np.unpackbits(~state[OVER].view(np.uint8), bitorder="little")
    games = np.arange(32 * width)
    deals = deals_in(pools, rules, games // 32, games % 32, 0)
    assert all(deal.deck == rules.deck for deal in deals)
    expected = [decided_at(deal, rules, most) for deal in deals]
    assert [None if n >= most else n + 1 for n in steps] == expected


def survivors_of_word(task, rules, word):
    """Deal one word's games as the sieve does, and play them on the reference engine."""
    to_deal, free_at, lasting = len(range(word, task.games, hands.WORDS)), [0] * 32, []
    for burst in count():
        free = [bit for bit in range(32) if free_at[bit] <= burst]
        if not to_deal:
            return lasting[: words.ROOM]
        for bit in free if len(free) <= to_deal else free[:1]:
            [deal] = deals_in(task.pools, rules, [word], bit, burst)
            steps, to_deal = decided_at(deal, rules, STEPS * task.patience), to_deal - 1
            assert steps != 0
            free_at[bit] = burst + (-(-steps // STEPS) if steps else task.patience + 1)
            lasting += [32 * burst + bit] * (steps is None)


def noted(survivors, word):
    return survivors[1 : 1 + survivors[0, word], word].tolist()


@compiled
@pytest.mark.parametrize("name", ["standard", "kingplayer", "bataille"])
@pytest.mark.parametrize(("games", "patience"), [(60_100, 14), (20_000, 0), (100, 0)])
def test_the_survivors_are_the_games_that_last(name, games, patience):
    rules = get_rules(name)
    task = words.Sifting(hands.pools_of(rules, 2, 0), games, patience)
    survivors = cpu.sift(Layout.of(rules), task)
    assert survivors[0].any()
    for word in (0, 255):
        assert noted(survivors, word) == survivors_of_word(task, rules, word)


def some_survivors():
    """`test_install.py` compares these between kinds of machine."""
    rules = get_rules(deck="J=2,Q=1,-=12")
    task = words.Sifting(hands.pools_of(rules, 1, 0), 9000, 1)
    return hash(tuple(words.surviving_deals(task, cpu.sift(Layout.of(rules), task)).flat))


@compiled
def test_the_width_of_a_register_changes_nothing():
    """A width of one is the code of a GPU thread."""
    rules = get_rules(deck="J=3,Q=2,-=15")
    task = words.Sifting(hands.pools_of(rules, 3, 7), 200_001, 6)
    one, *wider = (cpu.sift(Layout.of(rules), task, width) for width in (1, 8, 16))
    assert 0 < one[0].mean() < words.ROOM
    for survivors in wider:
        assert all(noted(survivors, word) == noted(one, word) for word in range(hands.WORDS))
