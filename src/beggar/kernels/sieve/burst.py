"""A burst of the sieve: deal to the free bits, note the games that have lasted, and play on.

Each word of 32 games runs on its own, so the width of a register changes no result.

A step plays one penalty card in every game. It needs no sizes of hands, since a player who holds a
penalty card cannot run out. A game is decided when the player who owes holds none.
"""

from collections.abc import Sequence

from beggar.kernels.sieve.layout import PATIENCE_BITS, Games
from beggar.kernels.sieve.sliced import (
    Number,
    any_of,
    count_games,
    either,
    in_every_game,
    padded,
    plus_one,
    subtract,
)
from beggar.kernels.vector.lanes import Lanes
from beggar.kernels.vector.memory import Fields

STEPS = 12
"""A burst has this many steps. With fewer, decided games idle less, but dealing costs more."""


def burst(games: Games, leaders: Number, other: Number, patience: Lanes, steps: int) -> None:
    """Play on. New games get the hands that `hands.py` made: a leader's each, and one `other`."""
    fresh = _claim_free_bits(games)
    _deal(games, fresh, leaders, other)

    playing, given = ~games.over[0] | fresh, in_every_game(patience, PATIENCE_BITS)
    left = [fresh.pick(new, old) for new, old in zip(given, games.patience, strict=True)]
    left, run_out = subtract(left, [fresh & 0], fresh | -1)
    games.patience.store(left)
    games.lasted[0], games.over[0] = playing & run_out, ~playing | run_out

    def play(in_registers: Sequence[Lanes]) -> Sequence[Lanes]:
        step(games)
        return in_registers

    fresh.repeat(steps, play, [])


def _claim_free_bits(games: Games) -> Lanes:
    """Choose where games start. A word's last few start one by one, so that its count is exact."""
    free, to_deal = games.over[0], games.to_deal[0]
    fresh = (to_deal >= count_games(free)).choose(free, (to_deal > 0).choose(free & -free, 0))
    games.to_deal[0] = to_deal - count_games(fresh)
    return fresh


def _deal(games: Games, fresh: Lanes, leaders: Number, other: Number) -> None:
    """Start as if the leader had played a jack, which the other is about to pay."""
    layout, held = games.layout, games.layout.leader_cards

    def put(fields: Fields, place: int, new: Lanes) -> None:
        fields[place] = fresh.pick(new, fields[place])

    def put_all(fields: Fields, number: list[Lanes]) -> None:
        for place, new in enumerate(number):
            put(fields, place, new)

    for slot in range(layout.slots):
        if slot < held:
            card = [leaders[slot * layout.card_bits + bit] for bit in range(layout.card_bits)]
            games.payers[slot] &= ~fresh
        else:
            card = in_every_game(other[slot - held + 2], layout.card_bits)
            games.payers[slot] |= fresh
        for planes, new in zip(games.queue, card, strict=True):
            put(planes, slot, new)
        games.in_pile[slot] &= ~fresh

    games.swapped[0] &= ~fresh
    put_all(games.debt, [fresh & 0] * layout.demand_bits)
    put_all(games.next_gap, in_every_game(other[0], layout.gap_bits))
    first = in_every_game(other[1], layout.card_bits)
    put_all(games.next_demand, first[: layout.demand_bits])
    if layout.last_card_first:
        put_all(games.next_code, first[layout.demand_bits :])
        on_top = held * layout.card_bits
        put_all(games.last_code, [leaders[on_top + bit] for bit in range(layout.gap_bits)])


def step(games: Games) -> None:
    layout, bits = games.layout, games.layout.demand_bits
    none = games.over[0] & 0
    after_paying, unpaid = subtract(games.next_gap, games.debt, ~none)

    # Paid or not, the creditor's next penalty card now matters.
    card = _take_out(games, _find_creditors_card(games, unpaid))
    demand, code = card[:bits], card[bits:]
    if layout.last_card_first:
        gap = _gap_on_top(games.last_code, demand)
    else:
        gap = _gap_on_top(code, games.debt)

    # After a trick the creditor leads, and the two lay cards in turn until one meets a penalty.
    ahead, payer_first = subtract(after_paying, gap, none)
    led = [payer_first, *either(payer_first, after_paying, gap)][: layout.gap_bits]
    opening = [*led[:bits], *plus_one(led[bits:])]
    laid_code = either(unpaid, padded(list(games.next_gap)[:bits], layout.gap_bits), opening)

    swap = unpaid | payer_first
    games.swapped[0] = swap
    games.next_gap.store(either(unpaid, gap, [bit ^ payer_first for bit in ahead]))
    laid_demand, waiting = _exchanged(swap, demand, games.next_demand)
    games.debt.store(laid_demand)
    games.next_demand.store(waiting)
    if layout.last_card_first:
        last, waiting = _exchanged(swap, code, games.next_code)
        games.last_code.store(last)
        games.next_code.store(waiting)
    for planes, bit in zip(games.queue, [*laid_demand, *laid_code], strict=True):
        planes[-1] = bit


def _find_creditors_card(games: Games, unpaid: Lanes) -> list[Lanes]:
    """Give, for each slot, the games in which the creditor's next card lies further on.

    That is their oldest card or, if piles are turned over, the last card of their oldest pile. A
    paid debt gives them the pile. This also closes up `payers` and `in_pile` over the card.
    """
    layout, swapped = games.layout, games.swapped[0]
    further, earlier = [unpaid | -1], unpaid
    for slot in range(layout.slots):
        was_in_pile = games.in_pile[slot]
        in_pile = was_in_pile & unpaid
        not_theirs = in_pile | (games.payers[slot] ^ swapped) & ~was_in_pile
        passed = not_theirs
        if layout.last_card_first and slot + 1 < layout.slots:
            high_code = games.queue[2 * layout.demand_bits :]
            passed |= ~any_of([planes[slot + 1] for planes in high_code])
        if slot:
            games.in_pile[slot - 1] = in_pile
            if layout.last_card_first:
                games.payers[slot - 1] = further[-1].pick(earlier, not_theirs)
            else:
                games.payers[slot - 1] = further[-1] | not_theirs
        further.append(further[-1] & passed)
        earlier = not_theirs
    games.in_pile[-1] = further[0]
    games.over[0] |= further[-1]
    return further[1:]


def _take_out(games: Games, further: list[Lanes]) -> list[Lanes]:
    """Close the queue up over a card, and give it."""
    card = []
    for planes in games.queue:
        here = taken = planes[0]
        for slot in range(len(planes) - 1):
            behind = planes[slot + 1]
            if here.picks_at_once:
                planes[slot] = further[slot].pick(here, behind)
                taken = further[slot].pick(behind, taken)
            else:  # The same in four instructions, not six, since `taken` is `here` if it changes.
                change = (here ^ behind) & further[slot]
                planes[slot], taken = behind ^ change, taken ^ change
            here = behind
        # The last slot is free now. Without a store, LLVM puts this work off and spills its parts.
        planes[-1] = taken
        card.append(taken)
    return card


def _gap_on_top(code: Number, demand: Number) -> list[Lanes]:
    """Count the ordinary cards between two penalty cards of a hand. Where one pile meets the next
    those are the lead of one and the payment that won the other, which was this `demand`."""
    code = list(code)
    between_piles = any_of(code[len(demand) :])
    # The first code is 2**bits, so to take it off and add the demand is to take off its inverse.
    gap, _ = subtract(code, [between_piles & ~bit for bit in demand], between_piles & 0)
    return gap


def _exchanged(swap: Lanes, ones: Number, others: Number) -> tuple[list[Lanes], list[Lanes]]:
    pairs = [(one, other, (one ^ other) & swap) for one, other in zip(ones, others, strict=True)]
    return [one ^ by for one, _, by in pairs], [other ^ by for _, other, by in pairs]
