"""What is in a store's file. Format 2 is written, and format 1 is still read.

In format 2 each run is one row: JSON that a person can read, the packed checkpoint, and a checksum
of both.
"""

import hashlib
import io
import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beggar.results.runs import KINDS, Best, Milestone, Run, SavedFind, SavedRun, Settings

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"BEGG")

_PLAIN_FIELDS = ("seed", "games", "seconds", "started", "saved", "tail", "bests", "history")
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;  -- nobody sees the file until it is whole
    PRAGMA synchronous = OFF;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE runs (run TEXT NOT NULL, checkpoint BLOB NOT NULL, checksum TEXT NOT NULL);
"""


class Row(NamedTuple):
    run: str
    checkpoint: bytes

    @classmethod
    def of(cls, run: Run, finds: list[SavedFind]) -> "Row":
        plain = {name: getattr(run, name) for name in _PLAIN_FIELDS}
        fields = {"settings": run.settings.to_json(), "finds": finds, **plain}
        text = json.dumps(fields, default=np.generic.item)  # a strategy may give NumPy's numbers
        return cls(text, _pack(run.checkpoint))

    def checksum(self) -> str:
        return hashlib.sha256(self.run.encode() + self.checkpoint).hexdigest()

    def read(self, store: str) -> SavedRun:
        return _saved_run(json.loads(self.run), _unpack(self.checkpoint), store)


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Into a new file."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            "INSERT INTO runs VALUES (?, ?, ?)", [(*row, row.checksum()) for row in rows]
        )


def read_rows(database: sqlite3.Connection, version: int) -> list[Row]:
    """A store's runs as rows of today's format. Raises ValueError, among others, for damage."""
    if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
        raise ValueError("its pages do not fit together")
    if version == 1:
        return list(_rows_from_format_1(database))
    if version != FORMAT:
        raise ValueError(f"there is no format {version}")
    held = database.execute("SELECT run, checkpoint, checksum FROM runs ORDER BY rowid").fetchall()
    if not held or any(Row(*fields).checksum() != checksum for *fields, checksum in held):
        raise ValueError("a run does not match its checksum")
    return [Row(*fields) for *fields, _ in held]


def _rows_from_format_1(database: sqlite3.Connection) -> Iterator[Row]:
    """It had tables for finds and history, and no dates, bests or checksums."""

    def of_run(run: int, table: str, columns: Iterable[str]) -> list[Any]:
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE run = ? ORDER BY place"
        return database.execute(query, (run,)).fetchall()

    query = "SELECT id, settings, seed, games, seconds, checkpoint FROM runs ORDER BY id"
    for run, settings, seed, games, seconds, checkpoint in database.execute(query).fetchall():
        fields = {
            "settings": json.loads(settings),
            "finds": of_run(run, "finds", SavedFind._fields),
            "seed": seed,
            "games": games,
            "seconds": seconds,
            "started": None,
            "saved": None,
            "tail": _unpack(checkpoint).get("tail", (0, 0)),
            "bests": [],
            "history": of_run(run, "history", Milestone._fields),
        }
        yield Row(json.dumps(fields, allow_nan=False), checkpoint)


def _saved_run(fields: dict[str, Any], checkpoint: dict[str, Any], store: str) -> SavedRun:
    plain = {name: fields[name] for name in _PLAIN_FIELDS}
    run = Run(Settings.from_json(fields["settings"]), checkpoint=checkpoint, **plain)
    run.tail = tuple(fields["tail"])
    run.bests = [Best(*best) for best in fields["bests"]]
    run.history = [Milestone(*milestone) for milestone in fields["history"]]
    finds = [SavedFind(*find) for find in fields["finds"]]
    # Format 1 has no checksum to vouch for these.
    amounts = [run.games, run.seconds, *(each.games for each in finds)]
    amounts += [amount for each in run.history for amount in (each.games, each.seconds)]
    if any(find.kind not in KINDS for find in finds) or not all(0 <= n < math.inf for n in amounts):
        raise ValueError("a run holds a value that cannot be")
    return SavedRun(run, finds, store)


def _pack(checkpoint: dict[str, Any]) -> bytes:
    """A line of JSON, then the arrays in it in NumPy's format. No pickle: stores are shared."""
    arrays = io.BytesIO()

    def set_aside(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        place = arrays.tell()
        np.save(arrays, array, allow_pickle=False)
        return {"array at": place}

    text = json.dumps(checkpoint, default=set_aside)
    return zlib.compress(text.encode() + b"\n" + arrays.getvalue(), 1)


def _unpack(blob: bytes) -> dict[str, Any]:
    text, _, rest = zlib.decompress(blob).partition(b"\n")
    arrays = io.BytesIO(rest)

    def take_back(value: dict[str, Any]) -> Any:
        if "array at" not in value:
            return value
        arrays.seek(value["array at"])
        return np.load(arrays, allow_pickle=False)

    checkpoint: dict[str, Any] = json.loads(text, object_hook=take_back)
    return checkpoint
