"""The best finds of a search: each replayed by the reference engine, and merged games once.

A long cycle takes seconds to replay. It counts as undecided until another thread has done that.
"""

from __future__ import annotations

from bisect import insort
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import length_of
from beggar.game.long_games import LONG_LOOP, MAX_PLAYED, QUICK_LIMIT
from beggar.quest import Quest
from beggar.running.threads import Background
from beggar.runs import (
    KINDS,
    Best,
    Candidate,
    Checkpoint,
    Find,
    Kind,
    Run,
    best_first,
    improving,
    is_long,
    keeping_bests,
    now,
)

_MAX_WAITING = 256
_played = lru_cache(maxsize=8192)(play)


class Finds:
    """All that a search has found, replayed or undecided, and the checkpoint that a store gets."""

    def __init__(self, run: Run, place: Checkpoint, stored: bool) -> None:
        self._quest, self._place, self._stored = run.quest, place, stored
        self._replays = _Replays(run.quest, (*run.finds, *run.undecided))
        self._rankings = {kind: _Ranking(run.quest, kind, self._replays) for kind in KINDS}
        self._held: tuple[Checkpoint, list[_Ranking]] | None = None
        self._undecided_ahead = [find for find in run.undecided if find.games > place.games]
        self.to_beat = -1
        """A long game must beat this length to be kept. It may lag, as it changes no result."""
        for candidate, games in place.kept:
            self.offer(candidate, games)

    def offer(self, candidate: Candidate, games: int) -> None:
        kind: Kind = "loop" if candidate.length is None else "found"
        # In a search for endless games, a candidate without a period is one that is undecided.
        bare = (candidate.length is None) != self._quest.goal.endless
        if bare and not candidate.deal.is_dealt_to(self._quest.players):
            kind = "cycle"
        self._rankings[kind].offer(candidate, games)

    @property
    def has_news(self) -> bool:
        return any(ranking.has_news for ranking in self._rankings.values())

    @property
    def has_replays_left(self) -> bool:
        """Tell whether, at the last `confirm`, the other thread had some finds still to replay."""
        return bool(self._replays.wanted)

    def hold_checkpoint(self) -> None:
        """Have a store resume from here: the next task was cut short, or its lesson is unfit."""
        if self._stored:
            self._held = self._held or self._snapshot()

    def release_checkpoint(self) -> None:
        self._held = None

    def _snapshot(self) -> tuple[Checkpoint, list[_Ranking]]:
        place = self._place
        # A strategy may change its state in place while this is being saved.
        state, lessons = deepcopy((place.state, place.lessons))
        copy = replace(place, state=state, lessons=lessons, history=place.history.copy())
        return copy, [ranking.copy() for ranking in self._rankings.values()]

    def confirm(self, earlier: Run, seconds: float) -> Run:
        """Replay what is new, and give the run with its finds and checkpoint up to date."""
        quest, run = self._quest, earlier
        ranked = [entry.find for ranking in self._rankings.values() for entry in ranking.read()]
        if self._stored:
            checkpoint, rankings = self._held or self._snapshot()
            kept = [(e.candidate, e.find.games) for ranking in rankings for e in ranking.read()]
            run = replace(run, checkpoint=replace(checkpoint, kept=kept))
        caught_up = self._place.games >= run.games
        finds, undecided = self._replays.settle(
            ranked if caught_up else (*run.finds, *run.undecided)
        )
        found = [find for find in finds if find.kind == "found"]
        best = [Best(length_of(f.game, quest.by), f.games, seconds, now()) for f in found[:1]]
        bests = improving(quest.goal, [*run.bests, *best])
        run = replace(run, finds=finds, undecided=undecided, bests=bests)
        if not caught_up:
            return run
        if quest.goal.hunts_the_tail and len(found) == quest.keep:
            self.to_beat = length_of(found[-1].game, quest.by)
        ahead, self._undecided_ahead = self._undecided_ahead, []
        return keeping_bests(run, earlier, ahead) if self._stored else run

    def close(self) -> None:
        self._replays.close()


class _Ranked(NamedTuple):
    sort_key: int
    identity: Deal
    candidate: Candidate
    find: Find


class _Ranking:
    """The finds of one kind. They depend on the offers and their order, not on when it is read."""

    def __init__(self, quest: Quest, kind: Kind, replays: _Replays) -> None:
        self.quest, self.kind, self._replays = quest, kind, replays
        self._ranked: list[_Ranked] = []
        self._by_identity: dict[Deal, _Ranked] = {}
        # Replaying is slow and most offers are soon beaten, so they wait until the ranking is read.
        self._waiting: list[tuple[int, Candidate, int]] = []
        self.has_news = False
        """It should be read now, since a new best is waiting, or many others are."""

    def copy(self) -> _Ranking:
        ranking = _Ranking(self.quest, self.kind, self._replays)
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


class _Replays:
    """The reference engine's games for one search, starting with those that its store has given."""

    def __init__(self, quest: Quest, stored: Iterable[Find]) -> None:
        self._quest = quest
        self._known = {
            game.deal: game
            for game, _, _ in stored
            if not game.is_undecided or game.cards >= MAX_PLAYED
        }
        self.wanted: list[Deal] = []
        """The other thread has yet to play these, the likeliest to be best first."""
        self._thread = Background(1)
        self._catching_up: Future[None] | None = None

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
        """Give the finds that are decided by now and the others, and set the thread to those."""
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
        if self._catching_up and self._catching_up.done():
            self._catching_up = self._catching_up.result()  # which raises what the thread did
        if self.wanted and not self._catching_up:
            self._catching_up = self._thread.submit(self._catch_up)
        return tuple(distinct.values()), undecided

    def close(self) -> None:
        self._thread.close()

    def _catch_up(self) -> None:
        """Play what is wanted, which may change meanwhile. This is for the other thread."""
        while deal := next((deal for deal in self.wanted if not self.known(deal)), None):
            self._known[deal] = play(deal, self._quest.rules)
