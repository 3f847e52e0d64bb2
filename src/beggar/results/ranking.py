"""The best finds of a search: each replayed by the reference engine, and merged games once."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game
from beggar.game.goals import length_of
from beggar.quest import Quest
from beggar.results.replays import Replays, is_long
from beggar.results.runs import KINDS, Find, Kind
from beggar.strategies.base import Candidate

_MAX_WAITING = 256


class _Ranked(NamedTuple):
    sort_key: int
    identity: Deal
    candidate: Candidate
    find: Find


class Ranking:
    """A ranking depends only on the offers and their order, not on when it is read."""

    def __init__(self, quest: Quest, kind: Kind, replays: Replays) -> None:
        self.quest, self.kind, self._replays = quest, kind, replays
        self._ranked: list[_Ranked] = []
        self._by_identity: dict[Deal, _Ranked] = {}
        # Replaying is slow and most offers are soon beaten, so they wait until the ranking is read.
        self._waiting: list[tuple[int, Candidate, int]] = []
        self.has_news = False
        """It should be read now, since a new best is waiting, or many others are."""

    def copy(self) -> Ranking:
        ranking = Ranking(self.quest, self.kind, self._replays)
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
            game = self._checked(candidate)
            # Whether a long cycle has been replayed yet must make no difference.
            same = game.deal if is_long(game) else identity(game)
            self._keep(_Ranked(key, same, candidate, Find(game, games, self.kind)))
        self._waiting, self.has_news = [], False
        for entry in self._ranked:
            if entry.find.game.is_undecided and self._replays.known(entry.candidate.deal):
                self._checked(entry.candidate)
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

    def _checked(self, candidate: Candidate) -> Game:
        quest, deal = self.quest, candidate.deal
        dealt = deal.is_dealt_to(quest.players)
        if deal.deck != quest.rules.deck or not (dealt or self.kind != "found"):
            raise BeggarError(
                f"the strategy {quest.strategy} offered {deal}: it must offer equal deals of "
                f"the whole deck to {quest.players} players"
            )
        game = self._replays.quickly(candidate)
        endless = candidate.length is None or quest.goal.endless
        as_long = candidate.length in (None, length_of(game, quest.by))
        if not game.is_undecided and not (as_long and endless == bool(game.period)):
            raise BeggarError(
                f"the strategy {quest.strategy} gave {deal} the length {candidate.length}, "
                "which the reference engine does not confirm: correct the strategy"
            )
        return game


class Rankings:
    """This sorts candidates into a ranking for each kind of find."""

    def __init__(
        self, quest: Quest, replays: Replays, kept: Iterable[tuple[Candidate, int]] = ()
    ) -> None:
        self._quest, self._replays = quest, replays
        self._rankings = {kind: Ranking(quest, kind, replays) for kind in KINDS}
        for candidate, games in kept:
            self.offer(candidate, games)

    def copy(self) -> Rankings:
        rankings = Rankings(self._quest, self._replays)
        rankings._rankings = {kind: ranking.copy() for kind, ranking in self._rankings.items()}
        return rankings

    @property
    def has_news(self) -> bool:
        return any(ranking.has_news for ranking in self._rankings.values())

    def offer(self, candidate: Candidate, games: int) -> None:
        kind: Kind = "loop" if candidate.length is None else "found"
        # In a search for endless games, a candidate without a period is one that is undecided.
        bare = (candidate.length is None) != self._quest.goal.endless
        if bare and not candidate.deal.is_dealt_to(self._quest.players):
            kind = "cycle"
        self._rankings[kind].offer(candidate, games)

    def _read(self) -> list[_Ranked]:
        return [entry for ranking in self._rankings.values() for entry in ranking.read()]

    def finds(self) -> tuple[Find, ...]:
        return tuple(entry.find for entry in self._read())

    def kept(self) -> list[tuple[Candidate, int]]:
        """Give the offers that would make these rankings again."""
        return [(entry.candidate, entry.find.games) for entry in self._read()]
