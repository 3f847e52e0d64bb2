"""What a search gives back."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from beggar.formats.game_json import describe
from beggar.game.backward import identity
from beggar.game.bounds import fewest_cards
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import length_of
from beggar.game.records import record_to_beat
from beggar.game.rules import Rules
from beggar.results.distribution import fit_decay
from beggar.results.runs import Best, Find, Kind, Milestone, Run, Settings

ANCHOR = 20
"""How many of the best finds set the rate at which such finds come."""


@dataclass(frozen=True)
class SearchResult:
    """A search as it stands, over the whole life of its store."""

    settings: Settings
    seed: int
    games: int
    seconds: float = field(compare=False)
    finds: tuple[Find, ...]
    history: tuple[Milestone, ...] = field(compare=False)
    proven: bool = False
    """Whether `best` is as short as a game can be."""
    tail: tuple[int, int] = (0, 0)
    bests: tuple[Best, ...] = field(default=(), compare=False)
    """Each time that `best` improved: its `length`, and the `games`, `seconds` and `date`."""
    workers: int = field(default=0, compare=False)
    """In a result that `progress` is given, the threads at work."""

    def __repr__(self) -> str:
        settings, by = self.settings, self.settings.by
        best = f"best {length_of(self.best, by):,} {by}" if self.best else "nothing found"
        return (
            f"<SearchResult: {settings.goal}, {settings.rules}, {settings.players} players, "
            f"{self.games:,} games, {best}>"
        )

    def _games(self, kind: Kind) -> list[Game]:
        return [find.game for find in self.finds if find.kind == kind]

    @property
    def found(self) -> list[Game]:
        """Equal deals of the whole deck, best first. No two merge."""
        return self._games("found")

    @property
    def best(self) -> Game | None:
        return next(iter(self.found), None)

    @property
    def loops(self) -> list[Game]:
        """Endless deals met while searching for finite ones."""
        return self._games("loop")

    @property
    def cycles(self) -> list[Game]:
        """Whole-deck cycles with or without an equal deal, each played from its least position."""
        periods = {identity(game): game.period for game, _, _ in self.finds if game.period}
        # Each was replayed as a find, and once round a cycle everything is as it was.
        games = [
            Game(start, self.settings.rules, *period, None, period, start.hands, "", start)
            for start, period in periods.items()
        ]
        return sorted(games, key=lambda game: -length_of(game, self.settings.by))

    @property
    def command(self) -> str:
        """The command that repeats this search exactly."""
        return self.settings.command(self.seed, self.games)

    @property
    def record(self) -> int | None:
        """The best published length, or period, for this kind of search."""
        settings = self.settings
        return record_to_beat(settings.goal, settings.rules, settings.players, settings.by)

    @property
    def decay(self) -> float | None:
        """The extra length at which a game is e times rarer, as measured so far."""
        if self.tail[0] >= 100:
            return fit_decay(*self.tail)
        lengths = [length_of(game, self.settings.by) for game in self.found]
        if len(lengths) < ANCHOR:
            return None
        return fit_decay(len(lengths), sum(lengths) - len(lengths) * lengths[-1])

    @property
    def seconds_to_record(self) -> float | None:
        """The expected time to pass the published record: a rough guide, far out on a tail."""
        if self.settings.goal != "longest" or self.settings.options.get("from"):
            return None
        record, decay, best = self.record, self.decay, self.found[:ANCHOR]
        if not (record and decay and best):
            return None
        if length_of(best[0], self.settings.by) > record:
            return 0.0
        e_folds = (record + 1 - length_of(best[-1], self.settings.by)) / decay
        return self.seconds / len(best) * math.exp(min(e_folds, 600))

    @property
    def started_from(self) -> Game | None:
        """The game around which the search explored, if it was given one."""
        given = self.settings.options.get("from")
        return _played(given, self.settings.rules) if given else None

    def to_json(self) -> dict[str, Any]:
        """The result as `beggar search --json` prints it."""
        settings, start = self.settings, self.started_from
        run = Run(settings, self.seed)
        found, loops = (
            [describe_find(run, find) for find in self.finds if find.kind == kind]
            for kind in ("found", "loop")
        )
        result = {
            "goal": settings.goal,
            "rules": str(settings.rules),
            "deck": str(settings.rules.deck),
            "players": settings.players,
            "seed": self.seed,
            "strategy": settings.strategy,
            "strategy_version": settings.version,
            "by": settings.by,
            "from": describe(start) if start else None,
            "games": self.games,
            "seconds": self.seconds,
            "command": self.command,
            "record": self.record,
            "seconds_to_record": self.seconds_to_record,
            "proven": self.proven,
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "history": [milestone._asdict() for milestone in self.history],
        }
        if settings.goal == "infinite":
            dealt = {identity(game): str(game.deal) for game in self.found}
            result["cycles"] = [
                describe(game) | {"equal_deal": dealt.get(game.deal)} for game in self.cycles
            ]
        return result


@lru_cache(maxsize=1)
def _played(deal: str, rules: Rules) -> Game:
    return play(Deal.of(deal), rules)


def is_proven(settings: Settings, best: int | None) -> bool:
    """Whether a search has reached a length that no game can beat."""
    if settings.goal != "shortest":
        return False
    cards = fewest_cards(settings.rules.deck, settings.players, settings.rules.payer_leads)
    return best == (1 if settings.by == "tricks" else cards)


def result_of(run: Run, workers: int = 0) -> SearchResult:
    bests = run.known_bests()
    return SearchResult(
        run.settings,
        run.seed or 0,
        run.games,
        run.seconds,
        tuple(run.finds),
        tuple(run.history),
        is_proven(run.settings, bests[-1].length if bests else None),
        run.tail,
        tuple(bests),
        workers,
    )


def describe_find(run: Run, find: Find) -> dict[str, Any]:
    return describe(find.game, run.seed) | {
        "command": run.command_for(find),
        "strategy": run.settings.strategy or None,
        "strategy_version": run.settings.version,
    }
