"""A burst of the sieve: deal to the free bits, note the games that have lasted, and play on.

Each word of 32 games runs on its own, so the width of a register changes no result.
"""

from collections.abc import Sequence

from beggar.kernels.sieve.layout import PATIENCE_BITS, Games
from beggar.kernels.sieve.sliced import Number, count_games, in_every_game, subtract
from beggar.kernels.sieve.step import step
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
