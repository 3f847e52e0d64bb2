"""The two-player game without branches, for CPU vectors and GPU threads alike.

A hand is a mask of where its penalty cards lie, a queue of their ranks at two bits each (top card
lowest), and the lengths of both. The pile is a mask and a queue whose newest card has a fixed
place. It needs no lengths, since it holds whatever the hands do not.

One step lets one player, the payer, play up to and including their next penalty card. If the debt
runs out first, the creditor takes the pile and leads, and the two play in turn until one of them
reaches a penalty card. If that is the creditor, the step stops just short of it, and the next step
plays it. So the roles swap at every step, whatever the cards, and swapping costs nothing.
`docs/architecture.md` follows one step.
"""

from collections.abc import Sequence
from typing import NamedTuple

from beggar.game.limits import Limits
from beggar.kernels.vector import packed
from beggar.kernels.vector.burst import NEW_GAME, VectorKernel, unflatten
from beggar.kernels.vector.emitted import AVX512
from beggar.kernels.vector.lanes import Lanes
from beggar.kernels.vector.packed import GAVE_UP, PLAYING, result_word, shape_fields

LIMITS = Limits(
    ("pickup", "out"), players=2, ordinary_cards=36, penalty_cards=range(1, 17), jokers=False
)
"""Sixteen ranks fill 32 bits. A step sees `lanes.FAR` cards ahead, and to play that many ordinary
cards in a row, a player needs the other to hold eight more: `g` of them, won back as a pile,
stretch to `3g + 6` turns."""
MOST_CARDS_PLAYED = 12_000
"""Longer games could overflow a result's fields."""
_MAX_TRICKS = 1000

# While a game runs, one word holds its tricks, the loser's seat and spare cards, and the cards
# played. Spare cards run from -4, and the first step takes a pile of none.
_TRICK, _SEAT, _SPARE = 21, 20, 14
_FIRST_SCORE = (4 << _SPARE) - (1 << _TRICK) + 2**32

_AWAY = 63
"""A shift that empties the pile's mask, which keeps clear of the outermost bits for that reason."""


class HandLanes(NamedTuple):
    """This is a packed hand, with a lane for each game."""

    mask: Lanes
    ranks: Lanes
    size: Lanes
    rank_bits: Lanes
    """This is the length of the queue, plus the `_unused_bits`."""


class Pile(NamedTuple):
    mask: Lanes
    ranks: Lanes
    marked_early: Lanes
    """This is `_AWAY` if the last step stopped short of the penalty card in the mask, else zero."""


class TwoPlayerState(NamedTuple):
    """This is what a game keeps besides its hands and its pile."""

    debt: Lanes
    gap: Lanes
    """This counts the ordinary cards on top of the payer's hand."""
    led: Lanes
    """The payer played these cards in the last step, and they are still in the hand's mask."""
    score: Lanes
    ending: Lanes
    """This is the score when the game ended, or zero. After that the lane runs on harmlessly."""
    deck_size: Lanes
    deck_bits: Lanes
    """This is both hands' `rank_bits` together, when the pile is empty."""


class TwoPlayers(VectorKernel):
    start_words = packed.FIELDS
    # AVX-512 does two operations a cycle, which one register of games keeps busy without spilling.
    registers, rounds = (1, 12) if AVX512 else (2, 10)

    def _unused_bits(self, deck_bits: Lanes) -> Lanes:
        """Count the bits between a pile's queue and its place under a hand, beside the other's."""
        return deck_bits & 0 if self.rules.last_card_first else -deck_bits + 32

    def begin(self, start: Sequence[Lanes]) -> Sequence[Lanes]:
        """Begin as if player 2 had just paid a debt of nothing, so that player 1 leads."""
        low, high, ranks, shape = start
        size, other_size, bits, other_bits = shape_fields(shape)
        mask, zero, unused = low.widen(high), low & 0, self._unused_bits(bits + other_bits)
        other_mask, other_ranks = (
            mask >> size.widen(),
            other_bits.equals(0).choose(0, ranks >> bits),
        )
        other = HandLanes(other_mask, other_ranks, other_size, other_bits + unused)
        leader = HandLanes(
            mask ^ other_mask << size.widen(), ranks ^ other_ranks << bits, size, bits + unused
        )
        gap = other_mask.halves()[0].trailing_zeros()
        play = TwoPlayerState(
            debt=zero,
            gap=gap,
            led=zero,
            score=zero + _FIRST_SCORE,
            # A step relies on the creditor not running out. After a trick they hold a penalty card.
            ending=(bits.equals(0) & (gap + 1 >= size)).choose(NEW_GAME, 0),
            deck_size=size + other_size,
            deck_bits=leader.rank_bits + other.rank_bits,
        )
        return [*leader, *other, *Pile(zero.widen(), zero, zero), *play]

    def play_on(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        first, second, pile, play = unflatten(game, HandLanes, HandLanes, Pile, TwoPlayerState)
        second, first, pile, play = self.step(second, first, pile, play, seat=1)
        first, second, pile, play = self.step(first, second, pile, play, seat=0)
        return [*first, *second, *pile, *play]

    def step(
        self, payer: HandLanes, creditor: HandLanes, pile: Pile, play: TwoPlayerState, seat: int
    ) -> tuple[HandLanes, HandLanes, Pile, TwoPlayerState]:
        unpaid, spare = play.debt > play.gap, payer.size - play.debt
        won_mask, won_ranks = self._under_hand(pile, payer, creditor, play, unpaid)
        creditor_mask = creditor.mask | won_mask
        creditor_gap = creditor_mask.halves()[0].trailing_zeros()

        # After paying, the payer answers each ordinary card that the creditor leads.
        allowed = play.debt + creditor_gap
        hit, played = allowed > play.gap, allowed.at_most(play.gap + 1)
        led, gone = (played - play.debt).at_least(0), play.led + played
        rank = hit.choose(payer.ranks & 3, 0)

        size, score = payer.size - played, play.score + gone + unpaid.choose(0, 1 << _TRICK)
        ending = score + size + (spare << _SPARE) + (seat << _SEAT)
        ends = (allowed.at_most(play.gap) >= payer.size) & play.ending.equals(0)
        return (
            HandLanes(
                payer.mask >> gone.widen(),
                payer.ranks >> hit.choose(2, 0),
                size,
                payer.rank_bits - hit.choose(2, 0),
            ),
            HandLanes(
                creditor_mask,
                creditor.ranks | unpaid.choose(0, won_ranks),
                unpaid.choose(creditor.size, play.deck_size - spare) - led,
                unpaid.choose(creditor.rank_bits, play.deck_bits - payer.rank_bits),
            ),
            self._laid_on(pile, played, rank, hit, unpaid),
            play._replace(
                debt=rank + 1,
                gap=creditor_gap - led,
                led=led,
                score=score,
                ending=ends.choose(ending, play.ending),
            ),
        )

    def _under_hand(
        self, pile: Pile, payer: HandLanes, creditor: HandLanes, play: TwoPlayerState, unpaid: Lanes
    ) -> tuple[Lanes, Lanes]:
        """Give the pile's mask, if won, and its ranks, moved to the creditor's last places."""
        if self.rules.last_card_first:
            shift = unpaid.choose(_AWAY, creditor.size + play.debt - 1)
            return pile.mask << shift.widen(), pile.ranks << creditor.rank_bits
        shift = unpaid.choose(_AWAY, payer.size + (-play.deck_size + _AWAY))
        return pile.mask >> shift.widen(), pile.ranks >> payer.rank_bits

    def _laid_on(self, pile: Pile, played: Lanes, rank: Lanes, hit: Lanes, unpaid: Lanes) -> Pile:
        """Give the pile after the payer's cards. Ordinary cards before its first need no place."""
        shift = unpaid.choose(played | pile.marked_early, _AWAY).widen()
        if self.rules.last_card_first:
            mask, ranks = pile.mask << shift | 1 << 1, unpaid.choose(pile.ranks << 2, 0) | rank
        else:
            mask, ranks = (
                pile.mask >> shift | 1 << 62,
                unpaid.choose(pile.ranks >> 2, 0) | rank << 30,
            )
        return Pile(mask, ranks, hit.choose(0, _AWAY))

    def results(self, game: Sequence[Lanes]) -> Sequence[Lanes]:
        *_, play = unflatten(game, HandLanes, HandLanes, Pile, TwoPlayerState)
        ending, score = play.ending, play.score
        # Cards that the loser had beyond the last debt went into one more, unfinished trick.
        spare = (ending >> _SPARE & 63) - 4
        one_more = spare > 0
        # The winner plays once more before an empty-handed player is found to be out.
        answers = spare if self.rules.out_at_once else spare + 1
        cards = (ending & (1 << _SPARE) - 1) + one_more.choose(answers, 0)
        tricks = (ending >> _TRICK) + one_more.choose(1, 0)
        winner = (ending & 1 << _SEAT).equals(0).choose(2, 1)
        too_long = (score & (1 << _SPARE) - 1 > MOST_CARDS_PLAYED) | (score >> _TRICK > _MAX_TRICKS)
        finished = ending.equals(NEW_GAME).choose(GAVE_UP, result_word(cards, tricks, winner))
        return [ending.equals(0).choose(too_long.choose(GAVE_UP, PLAYING), finished)]
