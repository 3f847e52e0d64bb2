"""What a verified list adds up to, in flat memory, and its JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED
from beggar.formats.deal_list import Skipped
from beggar.formats.reading import Reading, Row
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.records import published_as
from beggar.jobs.habits import holds_under
from beggar.jobs.verify import Kind, Result, uva_answer

_KEPT = 10
"""Skipped lines, and values of a setting, that are kept for the text report."""


@dataclass
class Cycle:
    """The loops of a list that lead into one cycle."""

    game: Game
    lines: list[int]


@dataclass
class Summary:
    reading: Reading
    spool: IO[str]
    """Takes the JSON of each skipped line."""
    checked: int = 0
    claims: int = 0
    failed: int = 0
    compared: int = 0
    """With the catalogue."""
    skipped: int = 0
    unchecked: int = 0
    """Skipped lines that look like claims or deals."""
    odd: int = 0
    """Deals without the full deck."""
    first_odd: Result | None = None
    longest: Result | None = None
    first_skipped: list[Skipped] = field(default_factory=list)
    dealt: Counter[str] = field(default_factory=Counter)
    cycles: dict[tuple[str, str], Cycle] = field(default_factory=dict)
    shared: dict[str, set[Any]] = field(default_factory=dict)

    def rows(self, items: Iterator[Row | Skipped]) -> Iterator[Row]:
        """Pass the rows on, and keep the account of the other lines."""
        for item in items:
            if isinstance(item, Row):
                yield item
                continue
            self.skipped += 1
            self.unchecked += item.unchecked
            if (self.unchecked if item.unchecked else self.skipped) <= _KEPT:
                self.first_skipped.append(item)
            self.spool.write(", " + json.dumps({"line": item.line, "text": item.text}))

    def count(self, results: Iterator[Result]) -> Iterator[Result]:
        kind, odd, most = None, False, 0
        for result in results:
            row, game = result.row, result.game
            if result.kind is not kind:
                kind = result.kind
                odd = kind.deck != kind.rules.deck
                for key, value in _describe(kind).items():
                    if len(values := self.shared.setdefault(key, set())) < _KEPT:
                        values.add(value)
            self.checked += 1
            self.claims += row.claim.is_made
            if row.dealt:
                self.dealt[row.dealt] += 1
            if odd:
                self.odd += 1
                self.first_odd = self.first_odd or result
            if game:
                self.compared += 1
                self.failed += not result.ok
            if game and game.period:
                cycle = str(identity(game)), str(game.rules)
                self.cycles.setdefault(cycle, Cycle(game, [])).lines.append(row.line)
            elif result.cards > most:
                self.longest, most = result, result.cards
            yield result
        if not self.checked:
            raise BeggarError("found no deal: give one a line, like -JQ-/K--A,33,5")

    @property
    def loops(self) -> int:
        return sum(len(cycle.lines) for cycle in self.cycles.values())

    def to_json(self) -> dict[str, Any]:
        """Rules, deck and players are null where the rows differ."""
        shared = {key: min(each) if len(each) == 1 else None for key, each in self.shared.items()}
        names = ("checked", "claims", "failed", "loops", "unchecked", "compared")
        read_as = {"layouts": sorted(self.reading.layouts), "taken": self.reading.taken}
        return shared | {
            "seed": None,
            **{name: getattr(self, name) for name in names},
            "read_as": read_as | {"dealt": self.dealt},
            "cycles": [
                _standing(cycle.game)
                | {"period": cycle.game.to_json()["period"], "lines": cycle.lines}
                for cycle in self.cycles.values()
            ],
        }


def _describe(kind: Kind) -> dict[str, Any]:
    return {"rules": str(kind.rules), "deck": str(kind.deck), "players": kind.players}


def _standing(game: Game) -> dict[str, Any]:
    record = published_as(game)
    cycle = {"cycle": str(identity(game))} if game.period else {}
    return cycle | {"published": record.credit if record else None}


def results_json(results: Iterator[Result]) -> Iterator[str]:
    """Many results at a time, each after a comma."""
    items = _each_json(results)
    while chunk := "".join(islice(items, 1024)):
        yield chunk


def _each_json(results: Iterator[Result]) -> Iterator[str]:
    last, described = None, ""
    for row, kind, cards, tricks, winner, game, ok in results:
        if game:
            yield ", " + json.dumps(_replayed_json(row, game, ok))
            continue
        if kind is not last:
            last, described = kind, json.dumps(_describe(kind))[1:-1]
        # By hand, since json.dumps would take longer than reading and playing the deal.
        yield (
            f', {{"deal": "{row.deal}", {described}, "seed": null, "status": "finished", '
            f'"cards": {cards}, "tricks": {tricks}, "winner": {winner}, "period": null, '
            f'"lead_in": null, "published": null, "line": {row.line}, "ok": true}}'
        )


def _replayed_json(row: Row, game: Game, ok: bool) -> dict[str, Any]:
    result = game.to_json() | _standing(game) | {"line": row.line, "ok": ok}
    del result["hands"], result["pile"]  # the kernel cannot give them for the other rows
    if not ok:
        said = zip(CHECKED, row.claim, strict=False)
        result["claim"] = {key: value for key, value in said if value is not None}
        result["holds_under"] = holds_under(row.claim, game)
    if row.uva:
        result["uva"] = uva_answer(game)
    return result
