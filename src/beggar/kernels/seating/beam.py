"""A beam search backwards, which brings players back in until the hands are an equal deal.

A trick can be undone in many ways, since any card of its pile but the winning one may have been a
player's last. So only the likelier ways are tried, and only the likeliest positions for each number
of players are followed further. Their shortlists are worked through from the fewest players up.

A shortlist is sorted, the best last. Taking one shortens it for good, so it gets harder to enter.
"""

from typing import NamedTuple

import numpy as np

from beggar.kernels.arrays import Cards, Counts, signed
from beggar.kernels.backward import general_walk
from beggar.kernels.backward.general_walk import DISTANCES, TOO_LONG, copy_position, read_pile
from beggar.kernels.bits import bit_length
from beggar.kernels.jit import helper, inlined, kernel
from beggar.kernels.rules import KernelRules
from beggar.kernels.seating import undoing
from beggar.kernels.seating.hands import NO_WINNER, WINNER, fill_hand_shapes
from beggar.kernels.seating.likelihood import STEPS_IN_BIT, Model, exit_case, score
from beggar.kernels.seating.undoing import Undoing, UndoStep

NONE = -1
_SLOT_BITS = 16
_VACANT = -(2**60)
_LAST_CARD = 8
"""This is added to the bottom card of each hand, so that a row needs no sizes."""
_LEEWAY = 8
"""This many bits of surprise are allowed in who went out in a trick. The best of a list get a few
more."""
_CARD, _HEAD, _TAIL, _HAND, _SPARE = _FORK = tuple(range(5))


class Shortlists(NamedTuple):
    """Each array is indexed by the number of players, then (but for `keys` and `room`) by slot."""

    keys: Counts  # a score, with a slot in its low bits
    room: Counts  # how many of the keys may still be taken
    rows: Cards
    games: Counts
    lengths: Counts


@kernel
def new_shortlists(players: int, width: int, cards: int) -> Shortlists:
    keys = np.empty((players + 1, width), np.int64)
    for left, slot in np.ndindex(keys.shape):
        keys[left, slot] = _VACANT + slot
    rows = np.empty((players + 1, width, cards), np.uint8)
    return Shortlists(keys, np.full(players + 1, width), rows, keys.copy(), keys.copy())


@inlined
def make_room(lists: Shortlists, left: int, score: int) -> int:
    """If this score beats the worst of a list, drop that and give its slot."""
    keys, key = lists.keys[left, : lists.room[left]], score << _SLOT_BITS
    if not len(keys) or key <= keys[0]:
        return NONE
    slot = keys[0] % 2**_SLOT_BITS
    place = np.searchsorted(keys, key + slot) - 1
    for nth in range(place):
        keys[nth] = keys[nth + 1]
    keys[place] = key + slot
    return signed(slot)


@inlined
def take_best(lists: Shortlists, left: int) -> int:
    """Take the best position off a list, and give its slot. The list must have room."""
    if lists.keys[left, lists.room[left] - 1] < _VACANT // 2:
        return NONE
    lists.room[left] -= 1
    return signed(lists.keys[left, lists.room[left]] % 2**_SLOT_BITS)


@inlined
def mark_hands(row: Cards, sizes: Counts) -> None:
    end = 0
    for size in sizes:
        end += size
        row[end - 1] += _LAST_CARD


@inlined
def read_hands(marked: Cards, row: Cards, sizes: Counts) -> None:
    hand = start = 0
    for place, card in enumerate(marked):
        row[place], sizes[hand] = card % _LAST_CARD, place + 1 - start
        if card >= _LAST_CARD:
            hand, start = hand + 1, place + 1


class Starts(NamedTuple):
    """These positions have the same number of hands. Each is in one of several numbered games."""

    rows: Cards
    sizes: Counts
    games: Counts
    lengths: Counts  # of the play from there on


class Wanted(NamedTuple):
    dealt: Counts  # the hand sizes of an equal deal
    width: int  # how many positions to follow for each number of players
    by_tricks: bool
    length_in_bit: int  # the length that is worth half the chance; 0 if any one deal will do


class Seated(NamedTuple):
    """These arrays hold what the beam found for each game."""

    rows: Cards  # its longest deal
    lengths: Counts  # or `NONE`
    followed: Counts  # how many of its positions with over half the players were followed


class _Beam(NamedTuple):
    """This holds what a beam search works with."""

    model: Model
    wanted: Wanted
    rules: KernelRules
    lists: Shortlists
    seated: Seated
    trick: Undoing
    forks: Counts  # the steps at which a player may have gone out, not yet tried
    work: tuple[Counts, Counts, Counts, Counts]
    new_sizes: Counts


class _Origin(NamedTuple):
    """This is the position whose last trick is being undone."""

    hands: int
    game: int
    length: int
    fewest: int  # players in the positions that are wanted
    leeway: int


@inlined
def _write(search: _Beam, hands: int, cards: int, row: Cards) -> None:
    """Write the position before the trick, once all its `cards` are undone."""
    old_row, sizes, pile, passes, went_out, _ = search.trick
    general_walk.hand_back(
        old_row, sizes, hands, pile[:cards], passes, went_out, search.work, row, search.new_sizes
    )


@inlined
def _is_dealt(leader: int, others: Counts, size: Counts, dealt: Counts) -> bool:
    if len(others) + 1 != len(dealt) or size[leader] != dealt[0]:
        return False
    for nth in range(len(others)):  # noqa: SIM110 - Numba has no generator expressions
        if size[others[nth]] != dealt[-1 - nth]:
            return False
    return True


@inlined
def _consider(search: _Beam, origin: _Origin, cards: int, step: UndoStep) -> None:
    """Keep the position before the trick if it is a deal, or if it may have come from one."""
    model, wanted, lists, seated = search.model, search.wanted, search.lists, search.seated
    _, size, past = model.hand_shapes
    leader, others = step.hand, search.trick.queue[step.head : step.tail]
    left, length = len(others) + 1, origin.length + (1 if wanted.by_tricks else cards)
    if length > seated.lengths[origin.game] and _is_dealt(leader, others, size, wanted.dealt):
        seated.lengths[origin.game] = length
        _write(search, origin.hands, cards, seated.rows[origin.game])
    if left < origin.fewest or past[leader] != WINNER:
        return
    bonus = length * STEPS_IN_BIT // wanted.length_in_bit if wanted.length_in_bit else 0
    slot = make_room(lists, left, score(model, leader, others) + bonus)
    if slot != NONE:
        lists.games[left, slot], lists.lengths[left, slot] = origin.game, length
        _write(search, origin.hands, cards, lists.rows[left, slot])
        mark_hands(lists.rows[left, slot], search.new_sizes[:left])


@inlined
def _undo_pile(search: _Beam, origin: _Origin, step: UndoStep, winning: int) -> None:
    """Try, depth first, each choice of who went out that is within the leeway."""
    model, trick, dealt = search.model, search.trick, search.wanted.dealt
    topped, size, past = model.hand_shapes
    cards, spare, forks = step.card + 1, origin.leeway, 0
    while True:
        if step.card < 0:
            _consider(search, origin, cards, step)
        else:
            hand = undoing.given_back(trick, step, topped)
            if step.card != winning and undoing.players_in(step) < len(dealt):
                stayed, went_out = model.exits[exit_case(model, trick, step, hand)]
                fork = search.forks[forks]
                fork[_CARD], fork[_HEAD], fork[_TAIL], fork[_HAND], _ = step
                fork[_SPARE] = spare + went_out
                forks, spare = forks + (spare + went_out >= 0), spare + stayed
            # A hand that won nothing can only grow on the way back, so it must be within its share.
            if spare >= 0 and (past[hand] != NO_WINNER or size[hand] <= dealt[0]):
                step = undoing.undo_card(trick, step, signed(0), topped)
                continue
        if not forks:
            return
        forks -= 1
        fork = search.forks[forks]
        step = UndoStep(fork[_CARD], fork[_HEAD], fork[_TAIL], fork[_HAND], signed(0))
        step, spare = undoing.undo_card(trick, step, signed(1), topped), fork[_SPARE]


@helper
def _undo_trick(search: _Beam, origin: _Origin) -> None:
    """Undo each pile that the leader of the position in `search.trick` may just have taken."""
    trick, topped = search.trick, search.model.hand_shapes.topped
    fill_hand_shapes(trick.row, trick.sizes, origin.hands, topped, trick.queue)
    payer, held = trick.queue[origin.hands - 1], trick.sizes[0]
    for cards in range(2, held + 1):
        winning = read_pile(trick.row, held, cards, search.rules, trick.pile, trick.passes)
        if winning == TOO_LONG:
            return
        if winning >= 0:
            step = undoing.first_step(trick, origin.hands, cards, payer, topped)
            _undo_pile(search, origin, step, winning)


@inlined
def _leeway(width: int, rank: int) -> int:
    return (_LEEWAY + bit_length(np.uint64(width // rank // 2))) * STEPS_IN_BIT


@kernel
def seat(starts: Starts, model: Model, wanted: Wanted, rules: KernelRules, seated: Seated) -> None:
    """Look for deals that lead to the starts. Ancestors with as many hands must be starts too."""
    players, cards, hands = len(wanted.dealt), starts.rows.shape[1], starts.sizes.shape[1]
    lists, trick = new_shortlists(players, wanted.width, cards), undoing.new(players, cards)
    forks, sizes = np.empty((cards, len(_FORK)), np.int64), np.empty(players + DISTANCES, np.int64)
    work = trick.queue.copy(), trick.queue.copy(), trick.queue.copy(), trick.queue.copy()
    search = _Beam(model, wanted, rules, lists, seated, trick, forks, work, sizes)

    leeway = _leeway(wanted.width, len(starts.rows))
    for nth, game in enumerate(starts.games):
        copy_position(starts.rows[nth], starts.sizes[nth], trick.row, trick.sizes)
        _undo_trick(search, _Origin(hands, game, starts.lengths[nth], hands + 1, leeway))
    for left in range(hands + 1, players + 1):
        for rank in range(1, wanted.width + 1):
            slot = take_best(lists, left)
            if slot == NONE:
                break
            game, leeway = lists.games[left, slot], _leeway(wanted.width, rank)
            seated.followed[game] += 2 * left > players
            if wanted.length_in_bit or seated.lengths[game] == NONE:
                read_hands(lists.rows[left, slot], trick.row, trick.sizes)
                _undo_trick(search, _Origin(left, game, lists.lengths[left, slot], left, leeway))
