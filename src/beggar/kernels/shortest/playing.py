"""Playing a game towards an aim, and asking about each card only what the next move depends on.

There are two questions: is this card, played for the first time, a penalty card; and does this
debt go on, after a payment that may have settled it. A deal answers them, or else a path does.
"""

from typing import NamedTuple

from beggar.kernels.arrays import Cards, signed
from beggar.kernels.jit import helper, inlined
from beggar.kernels.rules import KernelRules
from beggar.kernels.shortest.bounds import Moment, is_hopeless
from beggar.kernels.shortest.table import NOBODY, Aim, FaceDown, reset, spare

NO, YES, NEITHER = 0, 1, 2


class Answers(NamedTuple):
    """The `deal` gives the answers. If it is empty, the `path` does."""

    deal: Cards
    path: Cards
    given: int
    """This many answers are on the path. Each later one is no if it can be, and is added."""


class Ending(NamedTuple):
    """A game stops when it has met its aim, or cannot."""

    missed_by: int
    """This is 0 if the aim was met. Otherwise it is 1 more than the cards that the losers hold."""
    cards: int
    questions: int


@inlined
def _from_path(answers: Answers, question: int, no_fits: bool, yes_fits: bool) -> int:
    if question >= answers.given:
        answers.path[question] = NO if no_fits else YES
    answer = signed(answers.path[question])
    return answer if (yes_fits if answer == YES else no_fits) else NEITHER


@inlined
def _ask_if_penalty(table: FaceDown, card: int, answers: Answers, question: int) -> int:
    if len(answers.deal):
        answer = signed(answers.deal[card] > 0)
    else:
        no_fits = table.with_least[0] < table.deck[0]
        answer = _from_path(answers, question, no_fits, spare(table, 1) > 0)
    if answer != NEITHER:
        table.least[card], table.is_exact[card] = answer, answer == NO
        table.with_least[answer] += 1
    return answer


@inlined
def _ask_if_higher(table: FaceDown, card: int, answers: Answers, question: int) -> int:
    rank = table.least[card]
    if len(answers.deal):
        answer = signed(answers.deal[card] > rank)
    else:
        no_fits = table.with_exact[rank] < table.deck[rank]
        answer = _from_path(answers, question, no_fits, spare(table, rank + 1) > 0)
    if answer == NO:
        table.is_exact[card] = True
        table.with_exact[rank] += 1
    elif answer == YES:
        table.least[card] += 1
        table.with_least[rank] -= 1
        table.with_least[rank + 1] += 1
    return answer


@inlined
def _left_of(table: FaceDown, seat: int) -> int:
    while True:
        seat = seat + 1 if seat + 1 < len(table.is_in) else 0
        if table.is_in[seat]:
            return seat


@inlined
def _put_out_if_empty(table: FaceDown, seat: int) -> int:
    """Give the number of players who have gone out."""
    if table.held[seat] or not table.is_in[seat]:
        return 0
    table.is_in[seat] = 0
    return 1


@inlined
def _take_pile(table: FaceDown, seat: int, size: int, rules: KernelRules) -> int:
    """Give the number of penalty cards in it."""
    wrap, bottom = table.taken.shape[1] - 1, table.played[seat] + table.held[seat]
    penalties = 0
    for nth in range(size):
        card = table.pile[size - 1 - nth if rules.last_card_first else nth]
        table.taken[seat, bottom + nth & wrap] = card
        penalties += table.least[card] > 0
    table.held[seat] += size
    return penalties


@helper
def play(table: FaceDown, aim: Aim, answers: Answers, rules: KernelRules, bounds: int) -> Ending:
    """Play from the deal. The bounds are tried at each new card after the given answers."""
    reset(table)
    winner, players_in, wrap = aim.winner, len(table.dealt), table.taken.shape[1] - 1
    losers_hold = len(table.pile) - table.dealt[winner]
    slack = aim.limit - losers_hold
    turn = cards = pile = questions = owed_for = paid = taken_penalties = signed(0)
    creditor = signed(NOBODY)

    while players_in > 1 and table.is_in[winner] and slack >= 0:
        if not table.held[turn]:
            players_in -= _put_out_if_empty(table, turn)
            turn = _left_of(table, turn)
            continue
        if turn == winner and not slack:
            break

        if table.played[turn] < table.dealt[turn]:
            if questions >= answers.given:
                now = Moment(winner, turn, slack, creditor, owed_for, paid, taken_penalties)
                if is_hopeless(table, now, rules, bounds):
                    break
            card, questions = table.first_card[turn] + table.played[turn], questions + 1
            if _ask_if_penalty(table, card, answers, questions - 1) == NEITHER:
                break
        else:
            card = table.taken[turn, table.played[turn] & wrap]
            taken_penalties -= turn != winner and table.least[card] > 0
        table.played[turn] += 1
        table.held[turn] -= 1
        table.pile[pile] = card
        cards, pile = cards + 1, pile + 1
        slack, losers_hold = slack - (turn == winner), losers_hold - (turn != winner)

        player, was_creditor = turn, creditor
        if table.least[card]:
            creditor, owed_for, paid, turn = turn, card, 0, _left_of(table, turn)
        elif creditor == NOBODY:
            turn = _left_of(table, turn)
        else:
            paid += 1
            if paid == table.least[owed_for] and not table.is_exact[owed_for]:
                questions += 1
                if _ask_if_higher(table, owed_for, answers, questions - 1) == NEITHER:
                    break
            if paid == table.least[owed_for]:
                if creditor != winner and pile > slack:
                    break
                penalties = _take_pile(table, creditor, pile, rules)
                if creditor != winner:
                    slack, losers_hold = slack - pile, losers_hold + pile
                    taken_penalties += penalties
                for seat in range(len(table.held)):
                    players_in -= _put_out_if_empty(table, seat)
                turn = turn if rules.payer_leads else creditor
                creditor, pile = NOBODY, 0

        if rules.out_at_once:
            for seat in (player, was_creditor):
                if seat != creditor and seat != NOBODY:
                    players_in -= _put_out_if_empty(table, seat)
        if not table.is_in[turn]:
            turn = _left_of(table, turn)

    has_won = players_in == 1 and table.is_in[winner]
    return Ending(0 if has_won else losers_hold + 1, cards, questions)
