"""The register of notable deals, read from `records.csv`.

That file also notes lengths and identities, so that looking a game up replays nothing. The tests
check them, and what is shown always comes from playing the deal.
"""

import csv
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, Length, play
from beggar.game.goals import demerit
from beggar.game.rules import Deck, Rules, get_rules

MANNS_REGISTER = "https://richardpmann.com/beggar-my-neighbour-records.html"


@dataclass(frozen=True)
class Record:
    """A published deal with its credit, or a find of this project with its command."""

    goal: str
    """As for a search, or ``cycle`` for a position on a cycle that has no equal deal."""
    rules: Rules
    players: int
    length: Length
    """Of the game or, in a loop, of its period."""
    deal: str
    by: str
    year: int
    source: str
    """Where it was published or, for our own, the command that finds it again."""
    started_from: str | None
    """For our own, the credit of the published game that the search was given."""
    identity: str | None
    """For a published one."""

    @cached_property
    def game(self) -> Game:
        return play(Deal.of(self.deal), self.rules)

    @property
    def credit(self) -> str:
        return f"{self.by}, {self.year}"

    @property
    def is_own(self) -> bool:
        return self.by == "beggar"

    def to_json(self) -> dict[str, Any]:
        game = self.game.to_json() | {"goal": self.goal}
        if self.is_own:
            return game | {"command": self.source, "from": self.started_from}
        return game | {"by": self.by, "year": self.year, "source": self.source}


def _record(row: dict[str, str]) -> Record:
    return Record(
        row["goal"],
        get_rules(row["rules"], Deck.of(row["deal"])),
        int(row["players"]),
        Length(int(row["cards"]), int(row["tricks"])),
        row["deal"],
        row["by"],
        int(row["year"]),
        row["source"],
        row["from"] or None,
        row["identity"] or None,
    )


with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as _file:
    REGISTER = tuple(map(_record, csv.DictReader(_file)))
PUBLISHED = tuple(record for record in REGISTER if not record.is_own and record.goal != "cycle")
OWN = tuple(record for record in REGISTER if record.is_own)


def published_as(game: Game) -> Record | None:
    """The published game that this one merges with or, for a loop, shares its cycle with."""
    if game.rules.payer_leads:
        return None
    return _by_identity(game.rules.last_card_first).get(str(identity(game)))


@cache
def _by_identity(last_card_first: bool) -> dict[str | None, Record]:
    return {one.identity: one for one in REGISTER if one.rules.last_card_first == last_card_first}


@cache
def records_for(goal: str, rules: Rules, players: int, by: str = "cards") -> tuple[Record, ...]:
    """Those for this deck and way of playing, whatever the rules are called, the best first."""
    alike = (
        record
        for record in REGISTER
        if (record.goal, record.players) == (goal, players)
        and record.rules == replace(rules, name=record.rules.name)
    )
    return tuple(sorted(alike, key=lambda record: demerit(goal, getattr(record.length, by))))


def rank_of(game: Game) -> int | None:
    """The place, from 1, that a finished equal deal would take among the longest in the register.

    None if it is shorter than all those for its rules, deck and players.
    """
    if game.period or not game.deal.is_equal:
        return None
    rivals = records_for("longest", replace(game.rules, deck=game.deal.deck), game.deal.players)
    longer = sum(record.length.cards > game.cards for record in rivals)
    return longer + 1 if longer < len(rivals) else None


def record_to_beat(goal: str, rules: Rules, players: int, by: str = "cards") -> int | None:
    """The best published length, or for endless games the longest period."""
    if goal == "shortest" and by == "tricks":  # nobody has published a search for that
        return None
    published = (record for record in records_for(goal, rules, players, by) if not record.is_own)
    return next((getattr(record.length, by) for record in published), None)
