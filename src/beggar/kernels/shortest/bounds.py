"""When a game can no longer end in time. docs/proof.md proves each bound, in the same words."""

from typing import NamedTuple

from beggar.kernels.arrays import Counts, signed
from beggar.kernels.jit import helper, inlined, kernel
from beggar.kernels.rules import KernelRules
from beggar.kernels.shortest.table import KINDS, NOBODY, Table, reset, spare

BOUNDS = LONGEST_TURN, EXTRA_CARDS, PAID_CARDS, SHORT_LAP, EARLY_DEBT = 1, 2, 4, 8, 16
"""Each has a bit, so that tests can leave it out. The last two only sharpen the first three."""
ALL_BOUNDS = sum(BOUNDS)


class Moment(NamedTuple):
    """The player on turn is about to play a card."""

    winner: int
    turn: int
    slack: int
    creditor: int
    owed_for: int
    """This is the card that made the debt, if there is a creditor."""
    paid: int
    taken_penalties: int
    """The losers hold this many penalty cards that they have taken."""


@inlined
def _unplayed(table: Table, seat: int) -> int:
    return max(table.dealt[seat] - table.played[seat], 0)


@inlined
def _debts_to_come(table: Table, now: Moment) -> tuple[int, int]:
    """Bound the number of debts that losers may yet pay towards, and the cards that these demand.

    This leaves out the penalty cards that losers have yet to take.
    """
    is_open = now.creditor != NOBODY and now.turn != now.winner
    open_rank = table.least[now.owed_for] if is_open else 0
    debts = so_high = spare(table, 1) + is_open
    demand = debts - (now.paid if is_open else 0)
    for rank in range(2, KINDS):
        so_high = min(so_high, spare(table, rank) + (rank <= open_rank))
        demand += so_high
    again = now.taken_penalties + max(now.slack - _unplayed(table, now.winner), 0)
    return debts + again, demand + again * table.highest


@inlined
def _winner_must_play_penalty(table: Table, now: Moment) -> bool:
    if now.taken_penalties or (now.creditor != NOBODY and now.creditor != now.winner):
        return True
    unplayed = -_unplayed(table, now.winner)
    for seat in range(len(table.dealt)):
        unplayed += _unplayed(table, seat)
    return bool(unplayed > table.deck[0] - table.with_least[0])


@helper
def is_hopeless(table: Table, now: Moment, rules: KernelRules, bounds: int) -> bool:
    """Tell whether these bounds show that the losers cannot play all their cards in time."""
    if rules.payer_leads:
        bounds &= ~(PAID_CARDS | (SHORT_LAP if rules.out_at_once else 0))
    short_laps = int(bounds & SHORT_LAP != 0 and _winner_must_play_penalty(table, now))
    short_lap_cards = short_laps * table.highest
    longest_turn = table.highest + rules.payer_leads
    debts, demand = _debts_to_come(table, now)
    extra_supply = demand - (0 if rules.payer_leads else debts) + short_laps

    # One case for each number of penalty cards that the losers may yet take.
    for taken in range(now.slack - short_laps + 1):
        laps = now.slack - short_laps - taken
        beyond_turns = extra = paid = beyond_laps = 0
        seat, in_this_lap = now.winner, False
        for _ in range(len(table.held) - 1):
            seat = seat + 1 if seat + 1 < len(table.held) else 0
            in_this_lap |= seat == now.turn
            held, turns = table.held[seat], laps + in_this_lap
            beyond_turns += max(held - longest_turn * turns, 0)
            extra += max(held - turns, 0)
            if bounds & EARLY_DEBT and not taken and not in_this_lap:
                beyond_laps += max(held - laps, 0)
            free = max(laps - (beyond_laps > short_lap_cards), 0)
            paid += max(held - free - (in_this_lap and now.creditor == NOBODY), 0)
        if bounds & LONGEST_TURN and beyond_turns > short_lap_cards:
            return True  # and with fewer laps it would be no better
        if bounds & EXTRA_CARDS and extra > extra_supply + taken * (longest_turn - 1):
            continue
        if bounds & PAID_CARDS and paid > demand + taken * table.highest:
            continue
        return False
    return True


@kernel
def lowest_limits(table: Table, rules: KernelRules) -> Counts:
    """For each seat, give the fewest cards in which the bounds would let it win."""
    reset(table)
    limits, zero = len(table.pile) - table.dealt, signed(0)
    for winner in range(len(limits)):
        slack = zero
        while is_hopeless(
            table,
            Moment(winner, zero, slack, signed(NOBODY), zero, zero, zero),
            rules,
            signed(ALL_BOUNDS),
        ):
            slack += 1
        limits[winner] += slack
    return limits
