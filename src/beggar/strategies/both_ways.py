"""Start in the middle of a game: play forward and, if that lasts, play backward as well.

Play backward ends as unpredictably as play forward, and as slowly. A random deal is long only if
it happens to lie at the start of a long line of play; here, any point early in that line will do.
With more players, the long part of a game is still between two, and the others are added to its
start by playing backwards further.
"""

from dataclasses import dataclass, replace

import numpy as np

from beggar.arguments import get_count
from beggar.kernels.arrays import Cards, Counts, Packed, to_deal
from beggar.kernels.backward import packed_walk
from beggar.kernels.dealing.streams import Paired
from beggar.kernels.outcomes import ENDLESS
from beggar.kernels.rules import kernel_rules
from beggar.kernels.vector import packed, two_players
from beggar.quest import Quest
from beggar.strategies.backward import lengthen_best
from beggar.strategies.base import Candidate
from beggar.strategies.picking import (
    LOOPS_IN_TASK,
    best_first,
    pick,
    play_for_lengths,
    shuffled_deals,
)
from beggar.strategies.streaming import StreamSearch

_SEARCHED_FOR_BRANCHES = 128


def rewind_best(
    quest: Quest, starts: Packed, lengths: Counts, to_beat: int = -1
) -> tuple[Cards, Counts]:
    """Play the finished games backwards, and give the first equal deals of the longest lines.

    Lines that cannot give more than `to_beat` are left out.
    """
    deck, rules, by_tricks = quest.rules.deck, kernel_rules(quest.rules), quest.by == "tricks"
    starts, lengths = np.compress(lengths != ENDLESS, starts, axis=1), lengths[lengths != ENDLESS]
    lines = lengths + packed_walk.depths(starts, rules, by_tricks)
    best = best_first(quest, lines)[:_SEARCHED_FOR_BRANCHES]
    best = best[lines[best] + packed_walk.most_beyond_line(deck, by_tricks) > to_beat]
    starts = starts[:, best].copy()
    lengths = lengths[best] + packed_walk.rewind(starts, rules, by_tricks)
    return packed.to_rows(starts, deck.size), lengths


@dataclass(frozen=True)
class BothWays(StreamSearch):
    name = "both-ways"
    goals = ("longest",)
    limits = replace(two_players.LIMITS, players=4)
    """With more players, playing backwards seldom arrives at equal hands."""

    one_in: int = 128
    """About one game in this many is played backwards."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "one_in", get_count(self.one_in, "one-in", 2**20))

    @property
    def rarity(self) -> int:
        return self.one_in

    def deals(self, quest: Quest) -> Paired:
        """A task plays one pool of them."""
        return Paired(quest.rules, 2, quest.seed)

    def games_must_beat(self, quest: Quest, to_beat: int) -> int:
        """Allow twice the margin, so that what is left out could not outrank a candidate either."""
        margin = packed_walk.most_beyond_line(quest.rules.deck, quest.by == "tricks")
        return to_beat - 2 * margin if quest.players == 2 else -1

    def follow_up(self, quest: Quest, games: Counts, lengths: Counts) -> list[Candidate]:
        deck, starts = quest.rules.deck, self.deals(quest).starts(games)
        looping = packed.to_rows(starts[:, lengths == ENDLESS][:, :LOOPS_IN_TASK], deck.size)
        rows, lengths = rewind_best(quest, starts, lengths)
        if quest.players == 2:
            rows = np.concatenate((rows, looping))
            return pick(quest, np.append(lengths, np.full(len(looping), ENDLESS)), rows.__getitem__)

        rows, lengths = lengthen_best(quest, rows, lengths, deck.hand_sizes(2))
        if not len(rows):  # no line leads back to equal hands, but a search must not end empty
            rows = shuffled_deals(quest).rows(games[:1])
            lengths = play_for_lengths(quest, rows)
        # A loop between two is no deal for this table, but it would be a discovery.
        cycles = [Candidate(to_deal(row, deck.hand_sizes(2)), None) for row in looping]
        return pick(quest, lengths, rows.__getitem__) + cycles
