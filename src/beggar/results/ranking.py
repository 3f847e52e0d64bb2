"""The best finds of a search: each replayed by the reference engine, and merged games once."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import length_of
from beggar.game.rules import Rules
from beggar.kernels.abandoning import check_abandoned
from beggar.quest import Quest
from beggar.results.runs import KINDS, Find, Kind
from beggar.strategies.base import Candidate

_MAX_WAITING = 256


@lru_cache(maxsize=8192)
def _played(deal: Deal, rules: Rules) -> tuple[Game, Deal]:
    check_abandoned()
    game = play(deal, rules)
    return game, identity(game)


class _Ranked(NamedTuple):
    sort_key: int
    identity: Deal
    candidate: Candidate
    find: Find


class Ranking:
    """A ranking depends only on the offers and their order, not on when it is read."""

    def __init__(self, quest: Quest, kind: Kind) -> None:
        self.quest, self.kind = quest, kind
        self._ranked: list[_Ranked] = []
        self._by_identity: dict[Deal, _Ranked] = {}
        # Replaying is slow and most offers are soon beaten, so they wait until the ranking is read.
        self._waiting: list[tuple[int, Candidate, int]] = []
        self.has_news = False
        """It should be read now, since a new best is waiting, or many others are."""

    def copy(self) -> Ranking:
        ranking = Ranking(self.quest, self.kind)
        ranking._ranked, ranking._by_identity = self._ranked.copy(), self._by_identity.copy()
        ranking._waiting = self._waiting.copy()
        return ranking

    def _has_room_for(self, key: int) -> bool:
        return len(self._ranked) < self.quest.keep or key < self._ranked[-1].sort_key

    def offer(self, candidate: Candidate, games: int) -> None:
        key = self.quest.goal.sort_key(candidate.length or 0)
        if self._has_room_for(key):
            self._waiting.append((key, candidate, games))
            is_best = not self._ranked or key < self._ranked[0].sort_key
            self.has_news |= is_best or len(self._waiting) > _MAX_WAITING

    def read(self) -> list[_Ranked]:
        """Replay what is waiting, and give the best first. Of equals, the first found is first."""
        for key, candidate, games in sorted(self._waiting, key=lambda offer: offer[0]):
            if not self._has_room_for(key):
                break
            game, same = self._checked(candidate)
            self._keep(_Ranked(key, same, candidate, Find(game, games, self.kind)))
        self._waiting, self.has_news = [], False
        return self._ranked

    def _keep(self, entry: _Ranked) -> None:
        if merging := self._by_identity.get(entry.identity):
            if merging.sort_key <= entry.sort_key:
                return
            self._ranked.remove(merging)
        self._by_identity[entry.identity] = entry
        insort(self._ranked, entry, key=lambda each: each.sort_key)
        if len(self._ranked) > self.quest.keep:
            del self._by_identity[self._ranked.pop().identity]

    def _checked(self, candidate: Candidate) -> tuple[Game, Deal]:
        quest, deal = self.quest, candidate.deal
        dealt = deal.is_dealt_to(quest.players)
        if deal.deck != quest.rules.deck or not (dealt or self.kind == "cycle"):
            raise BeggarError(
                f"the strategy {quest.strategy} offered {deal}: it must offer equal deals of "
                f"the whole deck to {quest.players} players"
            )
        game, same = _played(deal, quest.rules)
        endless = candidate.length is None or quest.goal.endless
        if endless != bool(game.period) or candidate.length not in (
            None,
            length_of(game, quest.by),
        ):
            raise BeggarError(
                f"the strategy {quest.strategy} gave {deal} the length {candidate.length}, "
                "which the reference engine does not confirm: correct the strategy"
            )
        return game, same


class Rankings:
    """This sorts candidates into a ranking for each kind of find."""

    def __init__(self, quest: Quest, kept: Iterable[tuple[Candidate, int]] = ()) -> None:
        self._quest = quest
        self._rankings = {kind: Ranking(quest, kind) for kind in KINDS}
        for candidate, games in kept:
            self.offer(candidate, games)

    def copy(self) -> Rankings:
        rankings = Rankings(self._quest)
        rankings._rankings = {kind: ranking.copy() for kind, ranking in self._rankings.items()}
        return rankings

    @property
    def has_news(self) -> bool:
        return any(ranking.has_news for ranking in self._rankings.values())

    def offer(self, candidate: Candidate, games: int) -> None:
        kind: Kind = "loop" if candidate.length is None else "found"
        loops = candidate.length is None or self._quest.goal.endless
        if loops and not candidate.deal.is_dealt_to(self._quest.players):
            kind = "cycle"
        self._rankings[kind].offer(candidate, games)

    def _read(self) -> list[_Ranked]:
        return [entry for ranking in self._rankings.values() for entry in ranking.read()]

    def finds(self) -> tuple[Find, ...]:
        return tuple(entry.find for entry in self._read())

    def kept(self) -> list[tuple[Candidate, int]]:
        """Give the offers that would make these rankings again."""
        return [(entry.candidate, entry.find.games) for entry in self._read()]
