"""The game for any number of players without branches, for CPU vectors and GPU threads alike.

The table is one string of bits (see `planes`): the hand on turn, the other hands in seating order,
then the pile. One step is one turn. It moves what is played to the pile, and what is left of that
hand behind the others, so a step costs the same for any number of players. A hand that empties is
simply gone, and the next player inherits the debt.

The creditor passed the turn last, so their hand lies just before the pile. Taking the pile moves
nothing but the start of the string, to that hand.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from beggar.game.limits import Limits
from beggar.kernels.vector import planes
from beggar.kernels.vector.burst import VectorKernel, to_words, unflatten
from beggar.kernels.vector.lanes import Lanes, one_bit
from beggar.kernels.vector.packed import GAVE_UP, PLAYING, result_fields, result_word
from beggar.kernels.vector.planes import Planes

LIMITS = Limits(("pickup", "out"), cards=63)
_MOST_CARDS_TO_THE_END, _MOST_CARDS_TO_TWO = 8000, 3000
"""The kernel gives up after this many cards. A result must hold them, and those of the two-player
kernel."""
_TRICK = result_word(cards=0, tricks=1, winner=0)


class Seats(NamedTuple):
    """Each field has one bit for each player. The string alone does not say whose a hand is."""

    holding: Lanes
    on_turn: Lanes
    creditor: Lanes
    """Before a trick's first penalty card, this is whoever played last."""


class AnyPlayerState(NamedTuple):
    """This is what a game keeps besides its cards and its seats."""

    tops: Lanes
    """This marks the top card of each hand but the one on turn."""
    held: Lanes
    """This counts the cards in all hands."""
    hands: Lanes
    creditor_size: Lanes
    debt: Lanes
    """This is zero or less if nothing is owed."""
    score: Lanes
    """This holds the cards and tricks so far, as in a result."""
    deck_size: Lanes
    stop_at: Lanes


class Turn(NamedTuple):
    """A turn is what one step plays."""

    played: Lanes
    rest: Lanes
    """This is what is left of the hand on turn."""
    hit: Lanes
    """This says whether the last card played is a penalty card."""
    paid: Lanes
    """This says whether the trick is over."""
    before_creditor: Lanes
    """This counts the cards in the string before the creditor's hand, as the turn began."""


def _below(count: Lanes) -> Lanes:
    """Give a mask of so many low bits."""
    return one_bit(count) - 1


def _first_card_first(play: AnyPlayerState, turn: Turn) -> Callable[[Lanes], Lanes]:
    """Give how a plane moves: the string turns by the cards played, which go under the pile."""
    size, others = play.deck_size.widen(), play.held - turn.played - turn.rest
    turned = turn.paid.choose(turn.before_creditor, turn.played).widen()
    hands = _below(turn.paid.choose(0, play.held - turn.played))
    pile = _below(play.deck_size) >> turned & ~hands
    rest, behind = turn.rest.widen(), others.widen()

    def move(plane: Lanes) -> Lanes:
        lowered = plane >> turned
        held = lowered & hands
        return held >> rest | held << behind & hands | lowered & pile | plane << size - turned

    return move


def _last_card_first(play: AnyPlayerState, turn: Turn) -> Callable[[Lanes], Lanes]:
    """Give how a plane moves, but for a penalty card. The pile stays, growing to the hands."""
    held = play.held - turn.played
    turned = turn.paid.choose(turn.before_creditor - turn.played, turn.rest)
    behind = (turn.paid.choose(play.deck_size, held) - turned).widen()
    hands, pile = _below(held), _below(play.deck_size) ^ _below(play.held)
    kept = turn.paid.choose(2**64 - 1, hands)
    played, front, lowered = (
        turn.played.widen(),
        turned.widen(),
        turn.paid.choose(turned, 0).widen(),
    )

    def move(plane: Lanes) -> Lanes:
        rest = plane >> played & hands
        return rest >> front | rest << behind & kept | (plane & pile) >> lowered

    return move


def _pass_turn(seats: Seats, turn: Turn, passes: Lanes) -> Seats:
    creditor = passes.choose(seats.on_turn, seats.creditor)
    holding = seats.holding ^ turn.rest.equals(0).choose(seats.on_turn, 0)
    later = holding & -(seats.on_turn + seats.on_turn)
    following = later.equals(0).choose(holding, later)
    on_turn = turn.paid.choose(creditor, following & -following)
    return Seats(holding | on_turn, on_turn, creditor)


def _has_stopped(play: AnyPlayerState) -> Lanes:
    return play.held.equals(play.deck_size) & (play.stop_at >= play.hands)


def _hand_size(play: AnyPlayerState) -> Lanes:
    return (play.tops | 1 << 63).lowest_place().at_most(play.held)


class AnyPlayers(VectorKernel):
    start_words, result_words = planes.FIELDS, planes.RESULT_FIELDS
    registers, rounds = 1, 12

    def begin(self, start: Sequence[Lanes]) -> Sequence[Lanes]:
        *words, shape = start
        *cards, tops = (low.widen(high) for low, high in zip(words[0::2], words[1::2], strict=True))
        size, hands, stop_at = planes.shape_fields(shape)
        zero, first = size & 0, tops & 0 | 1
        play = AnyPlayerState(tops, size, hands, size, zero, zero, size, stop_at)
        return [*cards, *Seats(_below(hands), first, first), *play]

    def play_on(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        """Play one turn. In a lane that has stopped, the leader takes a pile of nothing."""
        cards, seats, play = unflatten(game, Planes, Seats, AnyPlayerState)
        stopped, hand = _has_stopped(play), _hand_size(play)
        ones, twos, fours = (plane.halves()[0] for plane in cards)
        gap = (ones | twos | fours).trailing_zeros()
        played = stopped.choose(0, play.debt.at_least(1).at_most(gap + 1).at_most(hand))
        hit, leads = played > gap, played > play.debt
        demand = ones >> gap & 1 | (twos >> gap & 1) << 1 | (fours >> gap & 1) << 2
        debt = hit.choose(demand, play.debt - played)

        passes, rest, held = hit | leads, hand - played, play.held - played
        creditor_size = passes.choose(rest, play.creditor_size)
        # Once nobody else holds a card the game is over, as if the trick were won.
        paid = debt.equals(0) | held.equals(creditor_size)
        turn = Turn(played, rest, hit, paid, play.held - creditor_size)

        move = (_last_card_first if self.rules.last_card_first else _first_card_first)(play, turn)
        moved = list(map(move, cards))
        if self.rules.last_card_first:
            card, place = hit.choose(demand, 0).widen(), held.widen()
            moved = [plane | (card >> bit & 1) << place for bit, plane in enumerate(moved)]
        tops = move(play.tops | one_bit(played)) & 2**64 - 2

        counted = played + (paid & ~stopped).choose(_TRICK, 0)
        if self.rules.out_at_once:  # a player who leads to empty hands has won already
            counted -= (leads & hand.equals(play.held)).choose(1, 0)
        returns = paid & creditor_size.equals(0)
        after = play._replace(
            tops=tops,
            held=paid.choose(play.deck_size, held),
            hands=play.hands - rest.equals(0).choose(1, 0) + returns.choose(1, 0),
            creditor_size=paid.choose(play.deck_size, creditor_size),
            debt=paid.choose(0, debt),
            score=play.score + counted,
        )
        return [*moved, *_pass_turn(seats, turn, passes), *after]

    def results(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        cards, seats, play = unflatten(game, Planes, Seats, AnyPlayerState)
        stopped, (played, tricks, _) = _has_stopped(play), result_fields(play.score)
        leader, other = (
            (seat | 1 << 63).lowest_place() + 1
            for seat in (seats.on_turn, seats.holding ^ seats.on_turn)
        )
        goes_on = stopped & (play.hands > 1)
        finalists = planes.finalists_word(goes_on.choose(_hand_size(play), play.deck_size), other)
        most = play.stop_at.equals(1).choose(_MOST_CARDS_TO_THE_END, _MOST_CARDS_TO_TWO)
        unfinished = (played > most).choose(GAVE_UP, PLAYING)
        result = stopped.choose(result_word(played, tricks, leader), unfinished)
        return [*to_words(cards), finalists, result]
