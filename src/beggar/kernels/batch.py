"""Playing many deals, each on the fastest kernel that takes it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from beggar.game.long_games import MAX_PLAYED
from beggar.game.rules import MAX_CARDS, ORDINARY, RANKS, Deck, Rules
from beggar.kernels import general
from beggar.kernels.arrays import Cards, Counts, Packed
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.outcomes import LOOP, UNSETTLED, Outcomes, fill_in, new_outcomes
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector import any_players, cpu, packed, planes, two_players
from beggar.kernels.vector.any_players import AnyPlayers
from beggar.kernels.vector.two_players import TwoPlayers

CHUNK = 2**16
"""One call plays this many games: few enough to stay in the cache and to let Ctrl-C through."""


class Kernel(Enum):
    """These are the kernels that play forwards, the fastest first."""

    TWO_PLAYERS = auto()
    ANY_PLAYERS = auto()
    GENERAL = auto()


def fastest_kernel(rules: Rules, players: int) -> Kernel:
    """Give the fastest kernel that takes these rules and this many players."""
    if two_players.LIMITS.allow(rules, players):
        return Kernel.TWO_PLAYERS
    if any_players.LIMITS.allow(rules, players):
        return Kernel.ANY_PLAYERS
    return Kernel.GENERAL


def hands_over(rules: Rules) -> bool:
    """Tell whether the two-player kernel finishes a larger table's games once two are left."""
    return fastest_kernel(rules, 2) is Kernel.TWO_PLAYERS


def chunk_size(rules: Rules, players: int) -> int:
    """Give a number of games that takes well under a second. It changes no result."""
    kernel = fastest_kernel(rules, players)
    if kernel is Kernel.TWO_PLAYERS:
        return CHUNK
    if kernel is Kernel.ANY_PLAYERS:
        return CHUNK // 4
    return max(CHUNK // 4 // (1 + rules.deck.size // 64) ** 2, 1)


def play_exactly(rows: Cards, sizes: Sequence[int], rules: Rules) -> Outcomes:
    """Play the rows on the general kernel alone, in pieces short enough to abandon."""
    outcomes, piece = new_outcomes(len(rows)), max(2**12 // (1 + rows.shape[1] // 64) ** 3, 1)
    seats, how = np.array(sizes, np.int64), kernel_rules(rules)
    for first in range(0, len(rows), piece):
        check_abandoned()
        some = slice(first, first + piece)
        theirs = Outcomes(*(column[some] for column in outcomes))
        general.play_rows(rows[some], seats, how, theirs)
    return outcomes


def settle(
    outcomes: Outcomes, rows_of: Callable[[Counts], Cards], sizes: Sequence[int], rules: Rules
) -> Outcomes:
    """Play the games that a fast kernel gave up on."""
    if len(games := np.flatnonzero(outcomes.winner == UNSETTLED)):
        fill_in(outcomes, games, play_exactly(rows_of(games), sizes, rules))
    return outcomes


def play_starts(starts: Packed, rules: Rules) -> Outcomes:
    """Play packed positions on the two-player kernel alone, which leaves a few games unsettled."""
    [results] = cpu.play(TwoPlayers(kernel_rules(rules)), starts)
    return packed.to_outcomes(results)


def play_packed_deals(starts: Packed, rules: Rules) -> Outcomes:
    """Play packed equal deals of the whole deck, and settle every game."""

    def rows_of(games: Counts) -> Cards:
        return packed.to_rows(starts[:, games], rules.deck.size)

    return settle(play_starts(starts, rules), rows_of, rules.deck.hand_sizes(2), rules)


def hand_layout(sizes: Sequence[int], rules: Rules) -> planes.HandLayout:
    """Lay out the hands, to stop at two if the two-player kernel can play on from there."""
    return planes.hand_layout(sizes, stop_at=2 if hands_over(rules) else 1)


def play_planes(starts: Packed, cards: int, rules: Rules) -> Outcomes:
    """Play positions of so many cards, packed with a `hand_layout`. A few are left unsettled."""
    stops = cpu.play(AnyPlayers(kernel_rules(rules)), starts)
    if not hands_over(rules):
        return packed.to_outcomes(stops[planes.RESULT])
    pairs = planes.hand_over(stops, cards, len(rules.deck.penalty_cards))
    [results] = cpu.play(TwoPlayers(kernel_rules(rules)), pairs)
    planes.join_results(stops, results, cards)
    return packed.to_outcomes(results)


def play_rows(rows: Cards, sizes: Sequence[int], rules: Rules) -> Outcomes:
    """Play each row, cut into hands of these sizes, on the fastest kernel that takes it.

    No row may hold more ordinary or penalty cards than the deck of `rules`, or other ranks.
    """
    kernel = fastest_kernel(rules, len(sizes))
    if kernel is Kernel.TWO_PLAYERS:
        outcomes = play_starts(packed.from_rows(rows, sizes[0]), rules)
    elif kernel is Kernel.ANY_PLAYERS:
        starts = planes.from_rows(rows, hand_layout(sizes, rules))
        outcomes = play_planes(starts, sum(sizes), rules)
    else:
        return play_exactly(rows, sizes, rules)
    return settle(outcomes, rows.__getitem__, sizes, rules)


def play_mixed_rows(rows: Cards, sizes: tuple[int, ...], rules: Rules) -> Outcomes:
    """Play any number of rows, whose cards may differ. An undecided game is `UNSETTLED`."""
    outcomes = new_outcomes(len(rows))
    stride = chunk_size(replace(rules, deck=Deck.of(ORDINARY * sum(sizes))), len(sizes))
    for first in range(0, len(rows), stride):
        chunk = np.array(rows[first : first + stride], np.uint8, order="C")
        played = play_rows(chunk, sizes, replace(rules, deck=_covering_deck(chunk)))
        fill_in(outcomes, slice(first, first + stride), played)
    outcomes.winner[(outcomes.winner == LOOP) & (outcomes.cards >= MAX_PLAYED)] = UNSETTLED
    return outcomes


def _covering_deck(rows: Cards) -> Deck:
    """Make a deck with as many ordinary and penalty cards as any row has, to pick a kernel."""
    penalties = (rows != 0).sum(axis=1, dtype=np.int16)
    cards = RANKS[rows.max()] * int(penalties.max()) + "-" * (rows.shape[1] - int(penalties.min()))
    return Deck.of(cards[:MAX_CARDS])
