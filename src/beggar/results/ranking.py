"""The best finds of a search: each replayed by the reference engine, and merged games once."""

from __future__ import annotations

from bisect import insort
from functools import lru_cache
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import demerit, length_of
from beggar.game.rules import Rules
from beggar.kernels.abandoning import check_abandoned
from beggar.results.runs import KINDS, Find, Kind, Settings
from beggar.strategies.base import Candidate

_MAX_WAITING = 256


@lru_cache(maxsize=8192)
def _played(deal: Deal, rules: Rules) -> tuple[Game, Deal]:
    check_abandoned()
    game = play(deal, rules)
    return game, identity(game)


class _Entry(NamedTuple):
    demerit: int
    identity: Deal
    find: Find


class Ranking:
    """One ranking. It depends only on the offers and their order, not on when it is read."""

    def __init__(self, settings: Settings, kind: Kind) -> None:
        self.settings, self.kind = settings, kind
        self._ranked: list[_Entry] = []
        self._by_identity: dict[Deal, _Entry] = {}
        # Replaying is slow and most offers are soon beaten, so they wait until the ranking is read.
        self._waiting: list[tuple[int, Candidate, int]] = []
        self.has_news = False
        """Whether it should be read now: a new best is waiting, or many others."""

    def copy(self) -> Ranking:
        ranking = Ranking(self.settings, self.kind)
        ranking._ranked, ranking._by_identity = self._ranked.copy(), self._by_identity.copy()
        ranking._waiting = self._waiting.copy()
        return ranking

    def _has_room_for(self, rank: int) -> bool:
        return len(self._ranked) < self.settings.keep or rank < self._ranked[-1].demerit

    def offer(self, candidate: Candidate, games: int) -> None:
        rank = demerit(self.settings.goal, candidate.length or 0)
        if self._has_room_for(rank):
            self._waiting.append((rank, candidate, games))
            is_best = not self._ranked or rank < self._ranked[0].demerit
            self.has_news |= is_best or len(self._waiting) > _MAX_WAITING

    def finds(self) -> list[Find]:
        """Best first; of equals, the first found."""
        for rank, candidate, games in sorted(self._waiting, key=lambda offer: offer[0]):
            if not self._has_room_for(rank):
                break
            game, same = self._checked(candidate)
            self._keep(_Entry(rank, same, Find(game, games, self.kind)))
        self._waiting, self.has_news = [], False
        return [entry.find for entry in self._ranked]

    def _keep(self, entry: _Entry) -> None:
        if merging := self._by_identity.get(entry.identity):
            if merging.demerit <= entry.demerit:
                return
            self._ranked.remove(merging)
        self._by_identity[entry.identity] = entry
        insort(self._ranked, entry, key=lambda each: each.demerit)
        if len(self._ranked) > self.settings.keep:
            del self._by_identity[self._ranked.pop().identity]

    def _checked(self, candidate: Candidate) -> tuple[Game, Deal]:
        settings, deal = self.settings, candidate.deal
        dealt = deal.is_dealt_to(settings.players)
        if deal.deck != settings.rules.deck or not (dealt or self.kind == "cycle"):
            raise BeggarError(
                f"the strategy {settings.strategy} offered {deal}: it must offer equal deals of "
                f"the whole deck to {settings.players} players"
            )
        game, same = _played(deal, settings.rules)
        endless = self.kind == "loop" or settings.goal == "infinite"
        length = None if self.kind == "loop" else length_of(game, settings.by)
        if endless != bool(game.period) or length != candidate.length:
            raise BeggarError(
                f"the strategy {settings.strategy} gave {deal} the length {candidate.length}, "
                "which the reference engine does not confirm: correct the strategy"
            )
        return game, same


class Rankings:
    """Sorts candidates onto the rankings that a search keeps."""

    def __init__(self, settings: Settings, rankings: dict[Kind, Ranking] | None = None) -> None:
        self._settings = settings
        self._rankings = rankings or {kind: Ranking(settings, kind) for kind in KINDS}

    def copy(self) -> Rankings:
        return Rankings(
            self._settings, {kind: ranking.copy() for kind, ranking in self._rankings.items()}
        )

    @property
    def has_news(self) -> bool:
        return any(ranking.has_news for ranking in self._rankings.values())

    def offer(self, candidate: Candidate, games: int) -> None:
        deal = candidate.deal
        kind: Kind = "loop" if candidate.length is None else "found"
        if self._settings.goal == "infinite" and not deal.is_dealt_to(self._settings.players):
            kind = "cycle"
        self._rankings[kind].offer(candidate, games)

    def finds(self) -> list[Find]:
        return [find for ranking in self._rankings.values() for find in ranking.finds()]

    def to_json(self) -> list[Any]:
        by = self._settings.by
        return [
            [str(game.deal), None if kind == "loop" else length_of(game, by), games]
            for game, games, kind in self.finds()
        ]

    @classmethod
    def from_json(cls, settings: Settings, saved: list[Any]) -> Rankings:
        rankings = cls(settings)
        for deal, length, games in saved:
            rankings.offer(Candidate(Deal.of(deal), length), games)
        return rankings
