"""The reference engine's games for a search's candidates, without holding the search up.

A long cycle takes seconds to replay. It counts as undecided until another thread has done that.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.long_games import LONG_LOOP, MAX_PLAYED, QUICK_LIMIT
from beggar.quest import Quest
from beggar.results.runs import Find, best_first
from beggar.strategies.base import Candidate

_played = lru_cache(maxsize=8192)(play)


def is_long(game: Game) -> bool:
    """Tell whether a game is one of those that are left to the other thread."""
    return game.is_undecided or (game.period is not None and game.cards > LONG_LOOP)


class Replays:
    """These are the games of one search. It starts with those that its store has given."""

    def __init__(self, quest: Quest, stored: Iterable[Find] = ()) -> None:
        self._quest = quest
        self._known = {
            game.deal: game
            for game, _, _ in stored
            if not game.is_undecided or game.cards >= MAX_PLAYED
        }
        self.wanted: list[Deal] = []
        """`catch_up` has yet to play these, the likeliest to be best first."""

    def known(self, deal: Deal) -> Game | None:
        return self._known.get(deal)

    def quickly(self, candidate: Candidate) -> Game:
        """Play a candidate, but leave it undecided if it leads into a long cycle."""
        (deal, length), quest = candidate, self._quest
        if length is not None and not quest.goal.endless:
            limit = MAX_PLAYED
        elif (length or 0) > LONG_LOOP:
            limit = 1  # It is known to be long.
        else:
            limit = QUICK_LIMIT
        return self.known(deal) or _played(deal, quest.rules, limit)

    def settle(self, finds: Iterable[Find]) -> tuple[tuple[Find, ...], tuple[Find, ...]]:
        """Give the finds that are decided by now and the others, and note which to play next."""
        finds = [find._replace(game=self.known(find.game.deal) or find.game) for find in finds]
        undecided = tuple(find for find in finds if find.game.is_undecided)
        distinct: dict[tuple[str, Deal], Find] = {}
        for find in best_first(self._quest, (f for f in finds if not f.game.is_undecided)):
            distinct.setdefault((find.kind, identity(find.game)), find)
        places: Counter[str] = Counter()
        wanted: dict[Deal, int] = {}
        for game, _, kind in undecided:
            # In a search for endless games, a "loop" has already outlasted the limit in a kernel.
            if not (self.known(game.deal) or (kind == "loop" and self._quest.goal.endless)):
                places[kind] += 1
                wanted[game.deal] = places[kind]
        self.wanted = sorted(wanted, key=wanted.__getitem__)
        return tuple(distinct.values()), undecided

    def catch_up(self) -> None:
        """Play what is wanted, which may change meanwhile. This is for the other thread."""
        while deal := next((deal for deal in self.wanted if not self.known(deal)), None):
            self._known[deal] = play(deal, self._quest.rules)
