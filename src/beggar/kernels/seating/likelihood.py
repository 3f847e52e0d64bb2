"""How likely play is to reach a position, as learnt from random games.

The more likely it is, the more deals lead to it. A position's score is the logarithm of that
chance, taken hand by hand. A hand's size and past depend on the number of players left, on its
place after the leader and on its neighbour; the rest of its shape (see `hands`) depends only on
that number. Only exact arithmetic is used, so that every machine gives the same scores.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.game.rules import Rules
from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.backward.general_walk import read_pile
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.general import lay_out, new_table, pick_up, play_trick
from beggar.kernels.jit import helper, inlined, kernel
from beggar.kernels.rules import KernelRules, kernel_rules
from beggar.kernels.seating import undoing
from beggar.kernels.seating.hands import NO_CARDS, PASTS, HandShapes, fill_hand_shapes, hand_shapes
from beggar.kernels.seating.undoing import Undoing, UndoStep

STEPS_IN_BIT = 16
_CARDS_DEALT = 2_000_000
_MOST_TRICKS = 100
"""Only this many tricks of a game count. Later ones teach nothing new, and a game may loop."""
_PRIOR = 20
"""A broader estimate counts as this many hands, beside the hands seen."""
_PLACES = 6


class Model(NamedTuple):
    hand_shapes: HandShapes
    group: Counts  # by hand shape: roughly its size, and its past
    as_neighbour: Counts  # by hand shape: the same, more roughly
    place: Counts  # by players left, and hands counted against the order of play
    by_group: NDArray[np.int32]  # by players left, place, neighbour and group
    by_hand_shape: NDArray[np.int32]  # by players left and hand shape
    exits: NDArray[np.int32]  # whether a card was a player's last: see `exit_case`


@inlined
def score(model: Model, leader: int, others: Counts) -> int:
    """Score a position by its leader's hand shape and the others', against the order of play."""
    left, hand = np.uint64(len(others) + 1), np.uint64(leader)
    total = (
        model.by_group[left, 0, 0, np.uint64(model.group[hand])] + model.by_hand_shape[left, hand]
    )
    for nth in range(len(others)):
        neighbour, hand = np.uint64(model.as_neighbour[hand]), np.uint64(others[nth])
        place, group = np.uint64(model.place[left, nth + 1]), np.uint64(model.group[hand])
        total += model.by_group[left, place, neighbour, group] + model.by_hand_shape[left, hand]
    return signed(total)


@inlined
def exit_case(model: Model, trick: Undoing, step: UndoStep, given_back: int) -> tuple[Any, ...]:
    """Give the index in `exits` of whether a card went back to a player who is in, or went out."""
    left, situation = undoing.players_in(step), undoing.situation(trick, step)
    hand = model.as_neighbour[np.uint64(given_back)]
    return np.uint64(left), np.uint64(situation), np.uint64(hand)


@helper
def _count_exits(
    seen: Model, trick: Undoing, left: int, cards: int, held: Counts, rules: KernelRules
) -> None:
    """Count who went out in the trick just played, from hands of the sizes `held`."""
    winning = read_pile(trick.row, trick.sizes[0], cards, rules, trick.pile, trick.passes)
    turn, topped = 0, seen.hand_shapes.topped
    for card in range(cards):
        while not held[turn % len(held)]:
            turn += 1
        held[turn % len(held)] -= 1
        trick.went_out[card] = not held[turn % len(held)] and card != winning
        turn += trick.passes[card]
    step = undoing.first_step(trick, left, cards, trick.queue[left - 1], topped)
    while step.card >= 0:
        went_out = signed(trick.went_out[step.card])
        if step.card != winning:
            case = exit_case(seen, trick, step, undoing.given_back(trick, step, topped))
            seen.exits[case][went_out] += 1
        step = undoing.undo_card(trick, step, went_out, topped)


@kernel
def _count(rows: Cards, dealt: Counts, rules: KernelRules, seen: Model, by_chance: Counts) -> None:
    """Count what happens in these games in `seen`, and the ends of their decks in `by_chance`."""
    rings, seats = new_table(len(dealt), rows.shape[1])
    trick, topped = undoing.new(len(dealt), rows.shape[1]), seen.hand_shapes.topped
    for row in rows:
        hand = signed(NO_CARDS)
        for card in row[1:]:
            hand = topped[hand, card]
            by_chance[hand] += 1
        left, leader, held = lay_out(row, dealt, rings, seats), signed(0), dealt.copy()
        for _ in range(_MOST_TRICKS):
            cards, leader, left = play_trick(rings, seats, leader, left, rules)
            if left == 1:
                break
            pick_up(rings, seats, leader, trick.row, trick.sizes)
            fill_hand_shapes(trick.row, trick.sizes, left, topped, trick.queue)
            for nth, hand in enumerate(trick.queue[:left]):
                neighbour = seen.as_neighbour[trick.queue[nth - 1]] if nth else 0
                seen.by_group[left, seen.place[left, nth], neighbour, seen.group[hand]] += 1
                seen.by_hand_shape[left, hand] += 1
            _count_exits(seen, trick, left, cards, held, rules)
            if left == 2:
                break
            held = trick.sizes[:left].copy()


def _blank_model(rules: Rules, players: int) -> Model:
    hands, share = hand_shapes(rules), rules.deck.size // players

    def grouped(edges: set[int]) -> Counts:
        return np.digitize(hands.size, sorted(edges)) * len(PASTS) + hands.past

    # Small sizes stand alone, and so do those near a dealt hand's. Others come eight to a doubling.
    doublings = range(rules.deck.size.bit_length() - 3)
    near_share = {share, share + 1, share + 2}
    group = grouped({1} | near_share | {n << times for n in range(16) for times in doublings})
    as_neighbour = grouped({2, 3, 4, share - 1, 2 * share + 5, 4 * share + 9} | near_share)
    # The leader, the hands on each side, and three stretches of the rest.
    left, nth = np.indices((players + 1, players))
    place = np.select([nth == 0, nth == 1, nth >= left - 1], [0, 1, 2], 3 + 3 * nth // left.clip(1))
    by_group = np.zeros((players + 1, _PLACES, as_neighbour.max() + 1, group.max() + 1), np.int32)
    by_hand_shape = np.zeros((players + 1, len(group)), np.int32)
    exits = np.zeros((players + 1, undoing.SITUATIONS, as_neighbour.max() + 1, 2), np.int32)
    return Model(hands, group, as_neighbour, place, by_group, by_hand_shape, exits)


def _logarithm(chances: NDArray[Any]) -> NDArray[np.int32]:
    """Take logarithms, straight between powers of two, since `log` differs between machines."""
    fraction, exponent = np.frexp(chances)
    steps: NDArray[np.int32] = np.floor((exponent + 2 * fraction - 2) * STEPS_IN_BIT)
    return steps.astype(np.int32)


def _shares(counts: NDArray[Any], broader: Any) -> Any:
    """Turn counts into shares along the last axis, leaning on `broader` where little was seen."""
    return (counts + _PRIOR * broader) / (counts.sum(-1, keepdims=True) + _PRIOR)


@lru_cache(maxsize=4)
def learn(rules: Rules, players: int) -> Model:
    """Learn the model from random games. It is the same for every search, whatever its seed."""
    seen, deals = _blank_model(rules, players), Shuffled(rules, players, seed=0)
    games, by_chance = _CARDS_DEALT // rules.deck.size, np.ones(len(seen.group), np.int64)
    rows, sizes = deals.rows(np.arange(games)), np.array(deals.hand_sizes)
    _count(rows, sizes, kernel_rules(rules), seen, by_chance)

    by_place = seen.by_group.sum(axis=2, keepdims=True)
    by_left = by_place.sum(axis=1, keepdims=True)
    in_group = _shares(seen.by_group, _shares(by_place, _shares(by_left, 1 / by_left.shape[-1])))
    # Against chance, since a common hand shape shares its likelihood among many hands.
    group_by_chance = np.bincount(seen.group, by_chance)[seen.group]
    lift = seen.by_hand_shape / by_chance + _PRIOR / group_by_chance
    of_hand_shape = games * lift / (by_left[:, 0, 0, seen.group] + _PRIOR)
    exits = _shares(seen.exits, _shares(seen.exits.sum(axis=2, keepdims=True), 1 / 2))
    return seen._replace(
        by_group=_logarithm(in_group),
        by_hand_shape=_logarithm(of_hand_shape),
        exits=_logarithm(exits),
    )
