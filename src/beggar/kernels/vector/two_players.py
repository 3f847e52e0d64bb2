"""The two-player game without branches, for CPU vectors and GPU threads alike.

A hand is a mask of where its penalty cards lie, a queue of their ranks at two bits each (top card
lowest), and the lengths of both. The pile is the same.

One step lets one player, the payer, play up to and including their next penalty card. If the debt
runs out first, the creditor takes the pile and leads, and the two play in turn until one of them
reaches a penalty card. If that is the creditor, the step stops just short of it, and the next step
plays it. So the roles swap at every step, whatever the cards, and swapping costs nothing.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from beggar.kernels.rules import Limits
from beggar.kernels.vector import packed
from beggar.kernels.vector.burst import NEW_GAME, VectorKernel
from beggar.kernels.vector.lanes import Lanes
from beggar.kernels.vector.packed import GAVE_UP, PLAYING, result_word, shape_fields

LIMITS = Limits(players=2, ordinary_cards=36, penalty_cards=range(1, 17))
"""Sixteen ranks fill 32 bits. A step sees `lanes.FAR` cards ahead, and to play that many ordinary
cards in a row, a player needs the other to hold eight more: `g` of them, won back as a pile,
stretch to `3g + 6` turns."""
MAX_PATIENCE = 12_000
"""Longer games could overflow a result's fields."""

# While a game runs, one word holds its tricks, the loser's seat and spare cards, and the cards in
# the piles taken so far. Spare cards run from -4, and the first step takes a pile of none.
_TRICK, _SEAT, _SPARE = 21, 20, 14
_FIRST_SCORE = (4 << _SPARE) - (1 << _TRICK) + 2**32
_MAX_TRICKS = 1000


class Cards(NamedTuple):
    mask: Lanes
    ranks: Lanes
    size: Lanes
    rank_bits: Lanes


class Play(NamedTuple):
    debt: Lanes
    gap: Lanes
    """Ordinary cards on top of the payer's hand."""
    led: Lanes
    """Cards that the payer played in the last step, and that are still in the hand's mask."""
    score: Lanes
    ending: Lanes
    """The score when the game ended, or zero. After that the lane runs on harmlessly."""


def _step(
    payer: Cards, creditor: Cards, pile: Cards, play: Play, seat: int, last_card_first: bool
) -> tuple[Cards, Cards, Cards, Play]:
    debt = play.debt
    unpaid = debt > play.gap
    stays = unpaid.choose(2**32 - 1, 0)
    mask, ranks, bits = pile.mask & stays.widen(stays), pile.ranks & stays, pile.rank_bits & stays
    won_mask, won_ranks, won_bits = pile.mask ^ mask, pile.ranks ^ ranks, pile.rank_bits ^ bits
    won_cards = unpaid.choose(0, pile.size + debt)
    bottom = creditor.size + debt if last_card_first else creditor.size
    creditor_mask = creditor.mask | won_mask << bottom.widen()
    creditor_gap = creditor_mask.halves()[0].trailing_zeros()

    # After paying, the payer answers each ordinary card that the creditor leads.
    allowed = debt + creditor_gap
    hit = allowed > play.gap
    ordinary = play.gap.at_most(allowed)
    played = ordinary + hit.choose(1, 0)
    led = (played - debt).at_least(0)
    rank, rank_bits = hit.choose(payer.ranks & 3, 0), hit.choose(2, 0)

    size = unpaid.choose(pile.size + played, led + led)
    if last_card_first:
        mask = mask << played.widen() | hit.choose(1, 0).widen()
        ranks = ranks << rank_bits | rank
    else:
        # Without a hit this marks the creditor's penalty card, one step early.
        place = (size - hit.choose(1, 0)).widen()
        mask = mask | (place & 0 | 1) << place
        ranks = ranks | rank << bits

    score = play.score + won_cards + unpaid.choose(0, 1 << _TRICK)
    ending = score + ((payer.size - debt) << _SPARE) + (seat << _SEAT)
    ends = (ordinary >= payer.size) & play.ending.equals(0)
    return (
        Cards(
            payer.mask >> (play.led + played).widen(),
            payer.ranks >> rank_bits,
            payer.size - played,
            payer.rank_bits - rank_bits,
        ),
        Cards(
            creditor_mask,
            creditor.ranks | won_ranks << creditor.rank_bits,
            creditor.size + won_cards - led,
            creditor.rank_bits + won_bits,
        ),
        Cards(mask, ranks, size, bits + rank_bits),
        Play(rank + 1, creditor_gap - led, led, score, ends.choose(ending, play.ending)),
    )


def _parts(game: Sequence[Lanes]) -> tuple[Cards, Cards, Cards, Play]:
    values = iter(game)
    first, second, pile = (Cards(*islice(values, len(Cards._fields))) for _ in range(3))
    return first, second, pile, Play(*values)


class TwoPlayers(VectorKernel):
    start_words = packed.FIELDS

    def begin(self, start: Sequence[Lanes]) -> Sequence[Lanes]:
        """A game in which player 2 has just paid a debt of nothing, so that player 1 leads."""
        low, high, ranks, shape = start
        size, other_size, bits, other_bits = shape_fields(shape)
        mask, zero = low.widen(high), low & 0
        other_ranks = other_bits.equals(0).choose(0, ranks >> bits)
        other = Cards(mask >> size.widen(), other_ranks, other_size, other_bits)
        leader = Cards(mask ^ other.mask << size.widen(), ranks ^ other.ranks << bits, size, bits)
        gap = other.mask.halves()[0].trailing_zeros()
        # A step relies on the creditor holding a penalty card, as any winner of a trick does.
        ending = bits.equals(0).choose(NEW_GAME, 0)
        pile = Cards(zero.widen(), zero, zero, zero)
        return [*leader, *other, *pile, *Play(zero, gap, zero, zero + _FIRST_SCORE, ending)]

    def play_on(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        first, second, pile, play = _parts(game)
        second, first, pile, play = _step(second, first, pile, play, 1, self.rules.last_card_first)
        first, second, pile, play = _step(first, second, pile, play, 0, self.rules.last_card_first)
        return [*first, *second, *pile, *play]

    def results(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        *_, play = _parts(game)
        ending, score = play.ending, play.score
        # Cards that the loser had beyond the last debt went into one more, unfinished trick.
        spare = (ending >> _SPARE & 63) - 4
        one_more = spare > 0
        # The winner plays once more before an empty-handed player is found to be out.
        answers = spare if self.rules.out_at_once else spare + 1
        cards = (ending & (1 << _SPARE) - 1) + spare + one_more.choose(answers, 0)
        tricks = (ending >> _TRICK) + one_more.choose(1, 0)
        winner = (ending & 1 << _SEAT).equals(0).choose(2, 1)
        too_long = (score & (1 << _SPARE) - 1 > MAX_PATIENCE) | (score >> _TRICK > _MAX_TRICKS)
        finished = ending.equals(NEW_GAME).choose(GAVE_UP, result_word(cards, tricks, winner))
        return [ending.equals(0).choose(too_long.choose(GAVE_UP, PLAYING), finished)]
