"""Playing many deals, each on the fastest kernel that takes it."""

from collections.abc import Callable, Sequence

import numpy as np

from beggar.game.rules import Rules
from beggar.kernels import general
from beggar.kernels.arrays import Cards, Counts, Packed
from beggar.kernels.outcomes import UNSETTLED, Outcomes, fill_in, new_outcomes
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector import cpu, packed, two_players

CHUNK = 2**16
"""Games played in one call: few enough to stay in the cache and to let Ctrl-C through."""


def chunk_size(rules: Rules, players: int) -> int:
    """A number of games that takes well under a second. It changes no result."""
    if two_players.LIMITS.allow(rules, players):
        return CHUNK
    return max(CHUNK // 4 // (1 + rules.deck.size // 64) ** 2, 1)


def play_exactly(rows: Cards, sizes: Sequence[int], rules: Rules) -> Outcomes:
    """On the general kernel alone."""
    outcomes = new_outcomes(len(rows))
    general.play_rows(rows, np.array(sizes, np.int64), kernel_rules(rules), outcomes)
    return outcomes


def settle(
    outcomes: Outcomes, rows_of: Callable[[Counts], Cards], sizes: Sequence[int], rules: Rules
) -> Outcomes:
    """Play the games that a fast kernel gave up on."""
    if len(games := np.flatnonzero(outcomes.winner == UNSETTLED)):
        fill_in(outcomes, games, play_exactly(rows_of(games), sizes, rules))
    return outcomes


def play_starts(starts: Packed, rules: Rules) -> Outcomes:
    """On the two-player kernel alone, which leaves a few games unsettled."""
    [results] = cpu.play(two_players.TwoPlayers(kernel_rules(rules)), starts)
    return packed.to_outcomes(results)


def play_packed_deals(starts: Packed, rules: Rules) -> Outcomes:
    """Packed equal deals of the whole deck."""

    def rows_of(games: Counts) -> Cards:
        return packed.to_rows(starts[:, games], rules.deck.size)

    return settle(play_starts(starts, rules), rows_of, rules.deck.hand_sizes(2), rules)


def play_rows(rows: Cards, sizes: Sequence[int], rules: Rules) -> Outcomes:
    """No row may hold more ordinary cards, or more penalty cards, than the deck of `rules`."""
    if not two_players.LIMITS.allow(rules):
        return play_exactly(rows, sizes, rules)
    if len(sizes) == 2:
        outcomes = play_starts(packed.from_rows(rows, sizes[0]), rules)
        return settle(outcomes, rows.__getitem__, sizes, rules)

    outcomes, starts = new_outcomes(len(rows)), packed.new_starts(len(rows))
    finalists = np.empty((3, len(rows)), np.int64)
    count = general.play_down_to_two(
        rows, np.array(sizes, np.int64), kernel_rules(rules), outcomes, starts, finalists
    )
    games, leaders, others = finalists[:, :count]
    finals = play_starts(starts[:, :count].copy(), rules)
    outcomes.cards[games] += finals.cards
    outcomes.tricks[games] += finals.tricks
    outcomes.winner[games] = np.choose(
        finals.winner, (UNSETTLED, leaders + 1, others + 1), mode="clip"
    )
    return settle(outcomes, rows.__getitem__, sizes, rules)
