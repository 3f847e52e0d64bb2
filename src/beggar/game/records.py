"""The register of notable deals, read from `records.csv`.

That file also notes lengths and identities, so that looking a game up replays nothing. The tests
check them, and what is shown always comes from playing the deal.
"""

import csv
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from beggar.errors import BeggarError
from beggar.game.bounds import PROOFS, Proof, best_bound
from beggar.game.deal import Deal
from beggar.game.engine import Game, Length, play
from beggar.game.goals import GOALS
from beggar.game.rules import Deck, Rules, get_rules

MANNS_REGISTER = "https://richardpmann.com/beggar-my-neighbour-records.html"


@dataclass(frozen=True)
class Record:
    """A record is a published deal with its credit, or a find of ours with its command."""

    goal: str
    """This is the goal of a search, or ``cycle`` for a cycle that has no equal deal."""
    rules: Rules
    players: int
    length: Length
    """This is the length of the game or, in a loop, of its period."""
    deal: str
    by: str
    year: int
    source: str
    """This says where it was published. For our own it is the command that finds it again."""
    started_from: str | None
    """For our own, this credits the published game that the search was given."""
    identity: str | None
    """A published game has one, by which the games that merge with it are known."""
    release: str | None
    """For our own, this is the version of `beggar` in which the command finds it."""

    @cached_property
    def game(self) -> Game:
        return play(Deal.of(self.deal), self.rules)

    @property
    def credit(self) -> str:
        return f"{self.by}, {self.year}"

    @property
    def full_credit(self) -> str:
        """Credit also the published game from which the search started, if it did."""
        return self.credit + (f", from {self.started_from}" if self.started_from else "")

    @property
    def is_own(self) -> bool:
        return self.by == "beggar"

    @property
    def is_endless(self) -> bool:
        return self.goal == "cycle" or GOALS[self.goal].endless

    @property
    def proven(self) -> bool:
        """Tell whether this is a shortest game that no deal can beat."""
        is_short = self.goal in GOALS and not GOALS[self.goal].longer_is_better
        return is_short and self.length.cards == best_bound(self.rules, self.players)

    @property
    def proof(self) -> Proof | None:
        """Give the exact search that shows it to be `proven`."""
        return PROOFS.get((self.rules, self.players)) if self.proven else None

    def measured(self, by: str) -> int:
        """Give its `length` in cards or in tricks."""
        length: int = getattr(self.length, by)
        return length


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
        row["release"] or None,
    )


with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as _file:
    REGISTER = tuple(map(_record, csv.DictReader(_file)))
PUBLISHED = tuple(record for record in REGISTER if not record.is_own and record.goal != "cycle")
OWN = tuple(record for record in REGISTER if record.is_own)


def found_by(name: str) -> list[Record]:
    """Give the games of a finder, such as ``Nessler``, or of one year, as in ``Nessler,2012``."""
    match = re.fullmatch(r"(.{1,40}?)(?:[, ] *([0-9]{4}))?", name.strip())
    records = _by_finder().get(match[1].strip().casefold(), []) if match else []
    if not (match and records and match[2]):
        return records
    if of_year := [record for record in records if record.year == int(match[2])]:
        return of_year
    years = ", ".join(map(str, sorted({record.year for record in records})))
    raise BeggarError(
        f"the register has no game of {match[1].strip()} from {match[2]}: choose {years}"
    )


@cache
def _by_finder() -> dict[str, list[Record]]:
    """A game with several finders is known by each of them, and by all together."""
    found: dict[str, list[Record]] = {}
    for record in REGISTER:
        for finder in {record.by, *record.by.split(" and ")} - {"others"}:
            found.setdefault(finder.casefold(), []).append(record)
    return found
