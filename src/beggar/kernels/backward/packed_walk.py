"""Two-player games played backwards on packed hands, following only lines that can go far.

Under `last_card_first` the bottom of the winner's hand spells out the last trick, so a position
has at most one predecessor. Otherwise it has several, but a player can only ever have won a trick
if their hand ends as a trick does: a penalty card, then exactly its payment. At most one cut of
the pile leaves the winner such a hand. So the ancestors form one line, with short side branches.
"""

from typing import NamedTuple

import numpy as np

from beggar.game.rules import Deck
from beggar.kernels.arrays import Counts, Packed, signed
from beggar.kernels.bits import bit_length
from beggar.kernels.jit import helper, kernel, portable
from beggar.kernels.rules import KernelRules
from beggar.kernels.vector import packed
from beggar.kernels.vector.packed import Hand, on_top_of, top_of

BRANCH = 64
"""Side branches are searched from this many cards after the line's furthest equal deal."""
MAX_DEPTH = 100_000
"""Only a cycle goes back further."""
_HAND = len(Hand._fields)
_CARDS, _TRICKS, _LEADER, _OTHER = 0, 1, 2, 2 + _HAND
"""These say where an `Ancestor` lies in a row of the stack."""
_STACK = 4096, _OTHER + _HAND


class Ancestor(NamedTuple):
    """An ancestor is a position, with how far it lies before the one given."""

    leader: Hand
    other: Hand
    cards: int
    tricks: int


@helper
def _push(stack: Counts, top: int, ancestor: Ancestor) -> int:
    row = stack[np.uint64(top)]
    for field in range(_HAND):
        row[_LEADER + field], row[_OTHER + field] = ancestor.leader[field], ancestor.other[field]
    row[_CARDS], row[_TRICKS] = ancestor.cards, ancestor.tricks
    return top + (top < len(stack) - 1)


@helper
def _at(stack: Counts, top: int) -> Ancestor:
    row = stack[np.uint64(top)]
    return Ancestor(_hand_of(row[_LEADER:]), _hand_of(row[_OTHER:]), row[_CARDS], row[_TRICKS])


@helper
def _hand_of(row: Counts) -> Hand:
    return Hand(mask=row[0], ranks=row[1], size=row[2], penalties=row[3])


@portable
def _ordinary(cards: int) -> Hand:
    return Hand(signed(0), signed(0), cards, signed(0))


@portable
def _penalty_card(demand: int) -> Hand:
    return Hand(signed(1), demand - 1, signed(1), signed(1))


@portable
def _bottom(hand: Hand) -> tuple[int, int]:
    """Give the lowest penalty card (0 if there is none), and the ordinary cards under it."""
    penalty = (hand.ranks << 2 >> 2 * hand.penalties & 3) + (hand.penalties > 0)
    return penalty, hand.size - bit_length(np.uint64(hand.mask))


@portable
def _before(
    after: Ancestor, kept: Hand, by_winner: Hand, by_loser: Hand, winner_led: bool
) -> Ancestor:
    """Give the position before a trick, from what its winner `kept` and what each played in it."""
    won, lost = on_top_of(by_winner, kept), on_top_of(by_loser, after.other)
    leader, other = (won, lost) if winner_led else (lost, won)
    return Ancestor(leader, other, after.cards + after.leader.size - kept.size, after.tricks + 1)


class _Cut(NamedTuple):
    """A cut is the end of a first-card-first pile, from one of its penalty cards on."""

    rest: Hand
    """This is the winner's hand above that card."""
    player: Hand
    """This is what the player of that card played from it on."""
    opponent: Hand
    is_winner: bool
    """This says whether that player won the trick."""


@portable
def _higher(cut: _Cut) -> _Cut:
    """Give the cut that starts one penalty card earlier."""
    (penalty, gap), rest = _bottom(cut.rest), cut.rest
    return _Cut(
        top_of(rest, rest.size - gap - 1, rest.penalties - 1),
        on_top_of(_penalty_card(penalty), cut.opponent),
        on_top_of(_ordinary(gap), cut.player),
        not cut.is_winner,
    )


@portable
def _winning_card(winner: Hand) -> _Cut:
    return _higher(_Cut(winner, _ordinary(signed(0)), _ordinary(signed(0)), False))


@portable
def _led_up_to(after: Ancestor, cut: _Cut, lead: int) -> Ancestor:
    """Give the position before a trick that began with `lead` ordinary cards and then the cut."""
    mine = on_top_of(_ordinary(lead // 2), cut.player)
    theirs = on_top_of(_ordinary((lead + 1) // 2), cut.opponent)
    by_winner, by_loser = (mine, theirs) if cut.is_winner else (theirs, mine)
    kept = top_of(cut.rest, cut.rest.size - lead, cut.rest.penalties)
    return _before(after, kept, by_winner, by_loser, cut.is_winner == (lead % 2 == 0))


@helper
def _push_first_card_first(stack: Counts, top: int, after: Ancestor, branches: bool) -> int:
    penalty, gap = _bottom(after.leader)
    if penalty != gap or not penalty:
        return top
    cut = _winning_card(after.leader)
    while True:
        penalty, gap = _bottom(cut.rest)
        fewest, most = 0, gap
        if penalty and not branches:
            fewest, most = max(gap - penalty, 0), gap - penalty
        for lead in range(fewest, most + 1):
            top = _push(stack, top, _led_up_to(after, cut, lead))
        if gap >= penalty:
            return top
        cut = _higher(cut)


@portable
def _undo_last_card_first(after: Ancestor) -> Ancestor:
    """Give the position a trick earlier or, where there is none, this one."""
    rest = after.leader
    penalty, gap = _bottom(rest)
    # What the player of the next penalty card, and their opponent, have played so far.
    player, opponent, player_led = _ordinary(gap // 2), _ordinary((gap + 1) // 2), gap % 2 == 0
    while penalty:
        player = on_top_of(player, _penalty_card(penalty))
        rest, debt = top_of(rest, rest.size - gap - 1, rest.penalties - 1), penalty
        penalty, gap = _bottom(rest)
        opponent = on_top_of(opponent, _ordinary(min(gap, debt)))
        if gap >= debt:
            kept = top_of(rest, rest.size - debt, rest.penalties)
            return _before(after, kept, player, opponent, player_led)
        player, opponent, player_led = opponent, player, not player_led
    return after


@portable
def _distance(ancestor: Ancestor, by_tricks: bool) -> int:
    return ancestor.tricks if by_tricks else ancestor.cards


@helper
def _walk(
    stack: Counts, starts: Packed, game: int, rules: KernelRules, by_tricks: bool, branch_from: int
) -> tuple[int, Ancestor]:
    """Give how far back an equal deal can be played, and the furthest equal deal on the way."""
    leader, other = packed.read(starts, game)
    best = here = Ancestor(leader, other, signed(0), signed(0))
    top, furthest = _push(stack, signed(0), best), 0
    while top and here.cards < MAX_DEPTH:
        top -= 1
        here = _at(stack, top)
        furthest = max(furthest, _distance(here, by_tricks))
        is_equal = np.uint64(here.leader.size - here.other.size) < 2
        if is_equal & (_distance(here, by_tricks) > _distance(best, by_tricks)):
            best = here
        if rules.last_card_first:
            earlier = _undo_last_card_first(here)
            if earlier.tricks > here.tricks:
                top = _push(stack, top, earlier)
        else:
            top = _push_first_card_first(stack, top, here, here.cards >= branch_from)
    return furthest, best


@kernel
def depths(starts: Packed, rules: KernelRules, by_tricks: bool) -> Counts:
    """Give how far each position plays back, in cards or tricks, without most side branches."""
    stack, lengths = np.empty(_STACK, np.int64), np.empty(starts.shape[1], np.int64)
    for game in range(starts.shape[1]):
        lengths[game], _ = _walk(stack, starts, game, rules, by_tricks, signed(MAX_DEPTH))
    return lengths


@kernel
def rewind(starts: Packed, rules: KernelRules, by_tricks: bool) -> Counts:
    """Replace each equal deal by the furthest one found that leads to it, and give the gains."""
    stack, gains = np.empty(_STACK, np.int64), np.empty(starts.shape[1], np.int64)
    for game in range(starts.shape[1]):
        _, best = _walk(stack, starts, game, rules, by_tricks, signed(MAX_DEPTH))
        if not rules.last_card_first:
            _, best = _walk(stack, starts, game, rules, by_tricks, best.cards - BRANCH)
        gains[game], leader = _distance(best, by_tricks), best.leader
        packed.write(starts, game, on_top_of(leader, best.other), leader.size, leader.penalties)
    return gains


def most_beyond_line(deck: Deck, by_tricks: bool) -> int:
    """Give a bound on how much further back than `depths` an ancestor can lie.

    After the trick that leaves the line, one hand does not end as a trick does, so going back it
    only grows. Its player lays less than a deck, in no more tricks than cards. The other leads
    once a trick, and answers each of those cards with one, or with what it demands.
    """
    return deck.size + 1 if by_tricks else 4 * deck.size + 3 * len(deck.penalty_cards)
