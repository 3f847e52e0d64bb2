"""Replaying a list of deals, and adding up in flat memory how its claims fare."""

from __future__ import annotations

import json
import os
import re
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from beggar.checking import (
    SWAPPED,
    Alike,
    Checked,
    check_rows,
    faults,
    holds_under,
    truth,
    uva_answer,
)
from beggar.errors import BeggarError
from beggar.files import get_path, is_database
from beggar.formats.claims import CHECKED, COUNTS, Claim
from beggar.formats.game_json import identified_json
from beggar.formats.lists.files import read_lines
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import Reading, Row, Skipped
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.game.standing import Standing, standing_of


def verify(
    source: str | os.PathLike[str] | Iterable[str],
    rules: Rules | str | None = None,
    *,
    deck: Deck | str | None = None,
    players: int | None = None,
    dealt: str = "halves",
    columns: Sequence[str] | str | None = None,
    for_json: bool = True,
) -> Verification:
    """Replay every deal of a list or a store, and check what is claimed of it.

    Args:
        source: The name of a file or a store, or else the lines of a list.
        rules, deck: These outrank any that the list names.
        players, dealt: As for `parse_deal`.
        columns: The titles of a table that has none, as in ``"year,deal,cards"``.
        for_json: Keep each deal's result in a temporary file, which `to_json` needs.
    """
    chosen = get_rules(STANDARD if rules is None else rules, deck)
    titles = re.split("[,;]", columns) if isinstance(columns, str) and columns else columns
    path = (
        None if isinstance(source, Iterable) and not isinstance(source, str) else get_path(source)
    )
    if path and is_database(path):
        reading, items = Reading([], players, dealt, chosen.deck), _stored_rows(path)
        reading.layouts.add("a store")
    else:
        lines = read_lines(str(path)) if path else (line.rstrip("\r\n") for line in source)  # type: ignore[union-attr]
        reading = Reading(lines, players, dealt, chosen.deck)
        items = read_list(reading, list(titles) if titles else None)
    verification = Verification(reading, for_json)
    given = None if rules is None else chosen, None if deck is None else chosen.deck
    verification.take_in(check_rows(verification.rows_among(items), *given))
    return verification


def _stored_rows(path: Path) -> Iterator[Row | Skipped]:
    from beggar.store.file import Store  # loads NumPy

    held = Store.for_reading(path).held
    finds = ((each.run.quest.rules, find) for each in held for find in (*each.finds, *each.aside))
    for number, (rules, find) in enumerate(finds, 1):
        claim = Claim(rules=str(rules), deck=rules.deck)
        if not find.is_undecided:
            claim = claim._replace(cards=find.cards, tricks=find.tricks)
        if (game := find.as_saved(rules)) and game.period:
            claim = claim._replace(period_cards=game.period.cards, period_tricks=game.period.tricks)
        yield Row(number, find.deal, claim)


SHOWN = 1000
"""This many rows, failed claims and known games are kept for a report, of each."""
_FEW = 10
_IN_MEMORY = 2**22
_OPEN = dict(zip(COUNTS, "\0\1\2", strict=True))
"""In the JSON these hold the place of a verdict that only the end of the list can settle."""


class Cycle(NamedTuple):
    """These are the loops of a list that lead into one cycle."""

    game: Game
    lines: list[int]


class Verification:
    """This is the result of `verify`. Of the deals `checked`, some `failed` a claim; and the lines
    that are `unchecked` look like claims or deals, but could not be read. Some games may be
    `undecided`, and then so is what is claimed of them."""

    def __init__(self, reading: Reading, for_json: bool) -> None:
        self.reading, self._for_json = reading, for_json
        self.checked = self.claims = self.failed = self.skipped = self.unchecked = 0
        self.undecided = 0
        self.compared = 0
        """This many were compared with the register."""
        self.odd = 0
        """This many deals lack the full deck."""
        self.first_odd: Checked | None = None
        self.uneven = 0
        self.first_uneven: list[Checked] = []
        self.doubtful = 0
        """This many deals fail by bare numbers alone, in places that may hold something else."""
        self._doubts: Counter[str | None] = Counter()
        self._counts: set[str] = set()
        """The bare numbers in these places have shown that they are what they were taken for."""
        self.longest: Checked | None = None
        self.first_rows: list[Checked] = []
        self.failures: list[Checked] = []
        self.known: list[tuple[int, Standing]] = []
        self.first_skipped: list[Skipped] = []
        self.dealt: Counter[str] = Counter()
        self.cycles: dict[tuple[str, str], Cycle] = {}
        self.shared: dict[str, set[Any]] = {}
        self._arrays = {"skipped": self._spool(), "results": self._spool()}

    def _spool(self) -> IO[str]:
        spool = SpooledTemporaryFile(_IN_MEMORY, "w+")  # noqa: SIM115
        weakref.finalize(self, spool.close)
        return spool

    @property
    def ok(self) -> bool:
        return not (self.failed or self.unchecked or self.undecided)

    @property
    def loops(self) -> int:
        return sum(len(cycle.lines) for cycle in self.cycles.values())

    def rows_among(self, items: Iterable[Row | Skipped]) -> Iterator[Row]:
        """Pass the rows on, and keep the account of the other lines."""
        for item in items:
            if isinstance(item, Row):
                yield item
                continue
            self.skipped += 1
            self.unchecked += item.unchecked
            if (self.unchecked if item.unchecked else self.skipped) <= _FEW:
                self.first_skipped.append(item)
            self._arrays["skipped"].write(
                ",\n" + json.dumps({"line": item.line, "text": item.text})
            )

    def take_in(self, results: Iterable[Checked]) -> None:
        table, odd, most, described, pending = None, False, 0, "", []
        for each in results:
            row = each.row
            if each.table is not table:
                table = each.table
                odd, described = table.deck != table.rules.deck, self._note_table(table)
            self.checked += 1
            self.claims += row.claim.is_made
            if self.checked <= SHOWN:
                self.first_rows.append(each)
            if row.dealt:
                self.dealt[row.dealt] += 1
            if odd:
                self.odd += 1
                self.first_odd = self.first_odd or each
            if table.uneven:
                self.uneven += 1
                self.first_uneven += [each] * (self.uneven <= _FEW)
            if row.claim.bare and row.claim.bare[-1] not in self._counts:
                self._note_bare(each)
            if each.game:
                self._note_replayed(each, each.game)
            if each.winner and each.cards > most:
                self.longest, most = each, each.cards
            if self._for_json:
                pending.append(_row_json(each, described))
                if len(pending) == SHOWN:
                    self._arrays["results"].write("".join(pending))
                    pending.clear()
        self._arrays["results"].write("".join(pending))
        self.doubtful = sum(self._doubts[field] for field in COUNTS if field not in self._counts)
        self.claims, self.failed = self.claims - self.doubtful, self.failed - self.doubtful
        self.unchecked += self.doubtful
        self.failures = [each for each in self.failures if not self.is_in_doubt(each)]
        if not self.checked:
            raise BeggarError("found no deal: give one a line, like -JQ-/K--A,33,5")

    def _note_table(self, table: Alike) -> str:
        described = {"rules": str(table.rules), "deck": str(table.deck), "players": table.players}
        for key, value in described.items():
            if len(values := self.shared.setdefault(key, set())) < _FEW:
                values.add(value)
        return json.dumps(described | {"uneven": table.uneven})[1:-1]

    def _note_bare(self, each: Checked) -> None:
        """A bare number that is right, under some habit, vouches for its place and those before.

        Numbers that are right only when swapped show that the order is not the one assumed.
        """
        claim, game = each.row.claim, each.game
        wrong = faults(claim, truth(game)) if game else []
        habit = holds_under(claim, game) if game and wrong else None
        right = set(claim.bare) - set(() if habit and SWAPPED not in habit else wrong)
        if "cards" in right:
            self._counts.add("cards")
        if "tricks" in right:
            is_seat = claim.winner in range(each.table.players + 1)
            self._counts.update(COUNTS if is_seat else COUNTS[:2])
        self._doubts[_wrong_bare_number(each)] += 1

    def is_in_doubt(self, each: Checked) -> bool:
        return _wrong_bare_number(each) not in (None, *self._counts)

    def _note_replayed(self, each: Checked, game: Game) -> None:
        self.compared += 1
        self.failed += not each.ok
        self.undecided += game.is_undecided
        if not each.ok and self.failed <= SHOWN:
            self.failures.append(each)
        if game.period:
            cycle = str(identity(game)), str(game.rules)
            self.cycles.setdefault(cycle, Cycle(game, [])).lines.append(each.row.line)
        if len(self.known) < SHOWN:
            standing = standing_of(game)
            if standing.place or (standing.published and not game.period):
                self.known.append((each.row.line, standing))

    def json_text(self) -> Iterator[str]:
        """Give `to_json` as text, in pieces. Rules, deck and players are null where rows differ."""
        if not self._for_json:
            raise BeggarError("the results were not kept: call verify with for_json=True")
        shared = {key: min(each) if len(each) == 1 else None for key, each in self.shared.items()}
        names = ("checked", "claims", "failed", "loops", "unchecked", "undecided", "compared")
        read_as = {"layouts": sorted(self.reading.layouts), "taken": self.reading.taken}
        cycles = [
            {key: identified_json(game)[key] for key in ("cycle", "published", "period")}
            | {"lines": lines}
            for game, lines in self.cycles.values()
        ]
        head = shared | {"seed": None} | {name: getattr(self, name) for name in names}
        yield json.dumps(head | {"read_as": read_as | {"dealt": self.dealt}})[:-1]
        # Each entry has a line, so that it reads back at any length.
        yield ', "cycles": [\n' + ",\n".join(map(json.dumps, cycles)) + "\n]"
        for key, spool in self._arrays.items():
            spool.seek(0)
            spool.read(len(",\n"))  # Each item starts with a comma.
            yield f', "{key}": [\n'
            while piece := spool.read(2**16):
                for field, mark in _OPEN.items():
                    piece = piece.replace(mark, "false" if field in self._counts else "null")
                yield piece
            yield "\n]"
        yield "}"

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar verify --json` prints it."""
        result: dict[str, Any] = json.loads("".join(self.json_text()))
        return result


def _wrong_bare_number(each: Checked) -> str | None:
    """Give the first field that fails, if only bare numbers do."""
    claim, game = each.row.claim, each.game
    wrong = faults(claim, truth(game)) if game and not each.ok else []
    return wrong[0] if wrong and set(wrong) <= set(claim.bare) else None


def _row_json(each: Checked, table: str) -> str:
    row, _, cards, tricks, winner, game, ok = each
    if not game:
        # This is by hand, since json.dumps would take longer than reading and playing the deal.
        return (
            f',\n{{"deal": "{row.deal}", {table}, "seed": null, "status": "finished", '
            f'"cards": {cards}, "tricks": {tricks}, "winner": {winner}, "period": null, '
            f'"lead_in": null, "published": null, "line": {row.line}, '
            f'"ok": {"true" if row.is_read_whole else "null"}}}'
        )
    is_open = game.is_undecided or (ok and not row.is_read_whole)
    result = identified_json(game) | {"line": row.line, "ok": None if is_open else ok}
    del result["hands"], result["pile"]  # The kernel cannot give them for the other rows.
    if not game.period:
        del result["cycle"]
    if not ok:
        said = zip(CHECKED, row.claim, strict=False)
        result["claim"] = {key: value for key, value in said if value is not None}
        result["holds_under"] = holds_under(row.claim, game)
    if row.uva:
        result["uva"] = uva_answer(game)
    text = ",\n" + json.dumps(result)
    field = _wrong_bare_number(each)
    return text.replace('"ok": false', f'"ok": {_OPEN[field]}') if field else text
