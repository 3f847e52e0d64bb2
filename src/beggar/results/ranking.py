"""The best finds of a search: each replayed by the reference engine, and merged games once."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import demerit, length_of
from beggar.game.rules import Rules
from beggar.results.runs import Find, Kind, Settings
from beggar.strategies.base import Candidate

_MAX_WAITING = 20_000


@lru_cache(maxsize=4096)
def _played(deal: Deal, rules: Rules) -> tuple[Game, Deal]:
    game = play(deal, rules)
    return game, identity(game)


class Ranking:
    """One ranking. It depends only on the offers and their order, not on when it is read."""

    def __init__(self, settings: Settings, kind: Kind) -> None:
        self.settings, self.kind = settings, kind
        self._kept: dict[Deal, tuple[int, Find]] = {}
        # Replaying is slow and most offers are soon beaten, so they wait until the ranking is read.
        self._waiting: list[tuple[int, Candidate, int]] = []
        self._cutoff = float("inf")

    def copy(self) -> Ranking:
        ranking = Ranking(self.settings, self.kind)
        ranking._kept, ranking._waiting = self._kept.copy(), self._waiting.copy()
        ranking._cutoff = self._cutoff
        return ranking

    def offer(self, candidate: Candidate, games: int) -> None:
        rank = demerit(self.settings.goal, candidate.length or 0)
        if rank < self._cutoff:
            self._waiting.append((rank, candidate, games))
            if len(self._waiting) > _MAX_WAITING:
                self.finds()

    def finds(self) -> list[Find]:
        """Best first; of equals, the first found."""
        for rank, candidate, games in sorted(self._waiting, key=lambda offer: offer[0]):
            if rank >= self._cutoff:
                break
            game, same = self._checked(candidate)
            if same not in self._kept or rank < self._kept[same][0]:
                self._kept.pop(same, None)
                self._kept[same] = (rank, Find(game, games, self.kind))
                ranked = sorted(self._kept.items(), key=lambda entry: entry[1][0])
                self._kept = dict(ranked[: self.settings.keep])
                if len(ranked) >= self.settings.keep:
                    self._cutoff = ranked[self.settings.keep - 1][1][0]
        self._waiting = []
        return [find for _, find in self._kept.values()]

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
        kinds: tuple[Kind, ...] = ("found", "loop", "cycle")
        self._rankings = rankings or {kind: Ranking(settings, kind) for kind in kinds}

    def copy(self) -> Rankings:
        return Rankings(
            self._settings, {kind: ranking.copy() for kind, ranking in self._rankings.items()}
        )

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
