"""What a search gives back."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any

from beggar.formats.game_json import identified_json
from beggar.game.backward import identity
from beggar.game.bounds import best_bound, fewest_cards
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.goals import length_of
from beggar.game.long_games import A_MOMENT
from beggar.game.records import Record
from beggar.game.rules import Rules
from beggar.game.standing import best_known, published_record
from beggar.quest import Quest
from beggar.runs import Find, Kind, Milestone, Run, credit_json, sort_key, undecided_json
from beggar.searching.outlook import Outlook, outlook_of, seconds_to_pass
from beggar.searching.strategies import PROVE


@dataclass(frozen=True, repr=False)
class SearchResult(Run):
    """This is a search as it stands, over the whole life of its store."""

    workers: int = field(default=0, compare=False)
    """In a result that `progress` is given, this many threads are at work."""

    @classmethod
    def of(cls, run: Run, workers: int = 0) -> SearchResult:
        return cls(**{each.name: getattr(run, each.name) for each in fields(Run)}, workers=workers)

    def __repr__(self) -> str:
        quest, by = self.quest, self.quest.by
        best = f"best {length_of(self.best, by):,} {by}" if self.best else "nothing found"
        return (
            f"<SearchResult: {quest.purpose}, {quest.rules}, {quest.players} players, "
            f"{self.games:,} games, {best}>"
        )

    @property
    def seed(self) -> int:
        return self.quest.seed

    def _games(self, kind: Kind) -> list[Game]:
        return [find.game for find in self.finds if find.kind == kind]

    @property
    def found(self) -> list[Game]:
        """Give the equal deals of the whole deck, the best first. No two merge."""
        return self._games("found")

    @property
    def best(self) -> Game | None:
        return next(iter(self.found), None)

    @property
    def best_in_store(self) -> Game | None:
        """Give the best find that its store holds outside this run, if that is better."""
        finds = [find for find in (*self.finds, *self.aside, *self.rivals) if find.kind == "found"]
        decided = (find for find in finds if not find.game.is_undecided)
        best = min(decided, key=lambda find: sort_key(self.quest, find), default=None)
        return best.game if best and best.game != self.best else None

    @property
    def loops(self) -> list[Game]:
        """Give the endless deals that were met while searching for finite ones."""
        return self._games("loop")

    @property
    def cycles(self) -> list[Game]:
        """Give the whole-deck cycles, with an equal deal or not, each from its least position."""
        periods = {identity(game): game.period for game, _, _ in self.finds if game.period}
        # Each was replayed as a find, and once round a cycle everything is as it was.
        games = [
            Game(start, self.quest.rules, *period, None, period, start.hands, "", start)
            for start, period in periods.items()
        ]
        return sorted(games, key=lambda game: -length_of(game, self.quest.by))

    @property
    def at_least(self) -> int | None:
        """Give the best proven bound of a search for short games: no game is shorter."""
        return lower_bound(self.quest, self.own_bound)

    @property
    def proven(self) -> bool:
        """Tell whether `best` is as short as a game can be."""
        best = length_of(self.best, self.quest.by) if self.best else None
        return is_proven(self.quest, best, self.own_bound)

    @property
    def record(self) -> int | None:
        """Give the best published length, or period, for this kind of search."""
        quest = self.quest
        return published_record(quest.goal, quest.rules, quest.players, quest.by)

    @property
    def best_in_register(self) -> Record | None:
        quest = self.quest
        return best_known(quest.goal, quest.rules, quest.players, quest.by)

    @property
    def best_known(self) -> int | None:
        """Give the register's best length for this kind of search, our own finds included."""
        record = self.best_in_register
        return record.measured(self.quest.by) if record else None

    @property
    def outlook(self) -> Outlook | None:
        """Give the forecast of a hunt for the longest game, once it is steady."""
        return outlook_of(self, self.best_known)

    @property
    def seconds_to_record(self) -> float | None:
        """Give the expected time to pass the published record, steady or not."""
        return seconds_to_pass(self, self.record)

    @property
    def started_from(self) -> Game | None:
        """Give the game around which the search explored, if it had one."""
        given = self.quest.options.get("around")
        return _played(given, self.quest.rules) if given else None

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar search --json` prints it."""
        quest, start = self.quest, self.started_from
        found, loops = (
            [find_json(self, find) for find in self.finds if find.kind == kind]
            for kind in ("found", "loop")
        )
        dealt = {identity(game): str(game.deal) for game in self.loops + self.found if game.period}
        return {
            "goal": quest.purpose,
            "rules": str(quest.rules),
            "deck": str(quest.rules.deck),
            "players": quest.players,
            "seed": quest.seed,
            "strategy": quest.strategy,
            "strategy_version": quest.version,
            "by": quest.by,
            "from": identified_json(start) if start else None,
            "games": self.games,
            "seconds": self.seconds,
            "command": self.command,
            "release": self.release,
            "record": self.record,
            "best_known": self.best_known,
            "seconds_to_record": self.seconds_to_record,
            "at_least": self.at_least,
            "proven": self.proven,
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "cycles": [
                identified_json(game) | {"equal_deal": dealt.get(game.deal)} for game in self.cycles
            ],
            "outlook": outlook._asdict() if (outlook := self.outlook) else None,
            "undecided": [undecided_json(self, find) for find in self.undecided],
            "history": [milestone._asdict() for milestone in self.history],
        }


@lru_cache(maxsize=1)
def _played(deal: str, rules: Rules) -> Game:
    return play(Deal.of(deal), rules, A_MOMENT)  # This may follow a stop.


def lower_bound(quest: Quest, own_bound: int) -> int | None:
    """Give the length below which a search for short games need not look."""
    if quest.goal.longer_is_better:
        return None
    # A proof must not lean on the register, whose bounds it is there to check.
    known = fewest_cards if quest.strategy == PROVE else best_bound
    return max(own_bound, 1 if quest.by == "tricks" else known(quest.rules, quest.players))


def is_proven(quest: Quest, best: int | None, own_bound: int) -> bool:
    """Tell whether a search has reached a length that no game can beat."""
    return best is not None and best == lower_bound(quest, own_bound)


def milestones(result: SearchResult) -> list[Milestone]:
    """Give the history, carried on to where the search stopped."""
    history = list(result.history)
    if history and result.games > history[-1].games:
        history.append(Milestone(result.games, result.seconds, history[-1].best))
    return history


def find_json(run: Run, find: Find) -> dict[str, Any]:
    quest = run.quest
    return identified_json(find.game, quest.seed_used) | {
        "command": quest.command(find.games),
        "release": run.release,
        "strategy": quest.strategy or None,
        "strategy_version": quest.version,
        **credit_json(run, find),
    }
