"""When a game can no longer end in time. docs/proof.md proves each bound, in the same words."""

from typing import NamedTuple

from beggar.kernels.arrays import Counts, signed
from beggar.kernels.jit import helper, inlined, kernel
from beggar.kernels.rules import KernelRules
from beggar.kernels.shortest.table import KINDS, NOBODY, FaceDown, reset, spare

BOUNDS = LONGEST_TURN, EXTRA_CARDS, PAIRS, PAID_CARDS, SHORT_LAP = 1, 2, 4, 8, 16
"""Each has a bit, so that tests can leave it out. The last only sharpens the others."""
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
def _unplayed(table: FaceDown, seat: int) -> int:
    return max(table.dealt[seat] - table.played[seat], 0)


@inlined
def _debts_to_come(table: FaceDown, now: Moment) -> tuple[int, int, int]:
    """Bound the debts that losers may yet pay towards: their number, their cards and their pairs.

    This leaves out the penalty cards that losers have yet to take.
    """
    is_open = now.creditor != NOBODY and now.turn != now.winner
    open_rank = table.least[now.owed_for] if is_open else 0
    paid = now.paid if is_open else 0
    debts = so_high = spare(table, 1) + is_open
    demand, pairs = debts - paid, -(paid // 2)
    for rank in range(2, KINDS):
        so_high = min(so_high, spare(table, rank) + (rank <= open_rank))
        demand += so_high
        pairs += 0 if rank % 2 else so_high
    again = now.taken_penalties + max(now.slack - _unplayed(table, now.winner), 0)
    return debts + again, demand + again * table.highest, pairs + again * (table.highest // 2)


@inlined
def _winner_must_play_penalty(table: FaceDown, now: Moment) -> bool:
    if now.taken_penalties or (now.creditor != NOBODY and now.creditor != now.winner):
        return True
    unplayed = -_unplayed(table, now.winner)
    for seat in range(len(table.dealt)):
        unplayed += _unplayed(table, seat)
    return bool(unplayed > table.deck[0] - table.with_least[0])


@helper
def is_hopeless(table: FaceDown, now: Moment, rules: KernelRules, bounds: int) -> bool:
    """Tell whether these bounds show that the losers cannot play all their cards in time."""
    if rules.payer_leads:
        bounds &= ~(PAIRS | PAID_CARDS | (SHORT_LAP if rules.out_at_once else 0))
    short_laps = int(bounds & SHORT_LAP != 0 and _winner_must_play_penalty(table, now))
    short_lap_cards = short_laps * table.highest
    longest_turn = table.highest + rules.payer_leads
    debts, demand, pair_supply = _debts_to_come(table, now)
    extra_supply = demand - (0 if rules.payer_leads else debts) + short_laps
    pair_supply += (short_lap_cards + 1) // 2

    # One case for each number of penalty cards that the losers may yet take.
    for taken in range(now.slack - short_laps + 1):
        laps = now.slack - short_laps - taken
        beyond_turns = extra = pairs = paid = 0
        seat, in_this_lap = now.winner, False
        for _ in range(len(table.held) - 1):
            seat = seat + 1 if seat + 1 < len(table.held) else 0
            in_this_lap |= seat == now.turn
            held, turns = table.held[seat], laps + in_this_lap
            beyond_turns += max(held - longest_turn * turns, 0)
            extra += max(held - turns, 0)
            pairs += max(held - turns + 1, 0) // 2
            paid += max(held - laps - (in_this_lap and now.creditor == NOBODY), 0)
        if bounds & LONGEST_TURN and beyond_turns > short_lap_cards:
            return True  # and with fewer laps it would be no better
        if bounds & EXTRA_CARDS and extra > extra_supply + taken * (longest_turn - 1):
            continue
        if bounds & PAIRS and pairs > pair_supply + taken * (table.highest // 2):
            continue
        if bounds & PAID_CARDS and paid > demand + taken * table.highest:
            continue
        return False
    return True


@kernel
def lowest_limits(table: FaceDown, rules: KernelRules) -> Counts:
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
