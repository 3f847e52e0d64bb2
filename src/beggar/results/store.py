"""The SQLite file that keeps searches, so that they resume, list and merge.

Each save replaces one run's rows in one transaction, so a crash or a full disk leaves the save
before it, and the file does not grow with the length of a search.
"""

from __future__ import annotations

import io
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from beggar.errors import BeggarError, quoted
from beggar.files import check_output, get_path
from beggar.game.deal import Deal
from beggar.game.engine import replay
from beggar.results.runs import Find, Milestone, Run, Settings

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"BEGG")

_SCHEMA = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY, settings TEXT NOT NULL, seed INTEGER, games INTEGER NOT NULL,
        seconds REAL NOT NULL, checkpoint BLOB NOT NULL)""",
    """CREATE TABLE finds (
        run INTEGER NOT NULL REFERENCES runs, place INTEGER NOT NULL, kind TEXT NOT NULL,
        deal TEXT NOT NULL, cards INTEGER NOT NULL, tricks INTEGER NOT NULL,
        games INTEGER NOT NULL, PRIMARY KEY (run, place))""",
    """CREATE TABLE history (
        run INTEGER NOT NULL REFERENCES runs, place INTEGER NOT NULL, games INTEGER NOT NULL,
        seconds REAL NOT NULL, best INTEGER, generation INTEGER, mean REAL,
        PRIMARY KEY (run, place))""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Store:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self._name, self._database = quoted(path, 200), database

    @classmethod
    @contextmanager
    def for_reading(cls, file: str | os.PathLike[str]) -> Iterator[Store]:
        """Open a store, even while a search is writing to it."""
        path = get_path(file)
        if not path.is_file():
            raise BeggarError(f"there is no store {quoted(path, 200)}: check the name")
        with cls._opened(path) as store:
            yield store

    @classmethod
    @contextmanager
    def for_writing(cls, file: str | os.PathLike[str]) -> Iterator[Store]:
        """Open or create a store, as its only writer."""
        path = get_path(file)
        check_output(path)
        with ExitStack() as stack:
            store = stack.enter_context(cls._opened(path))
            # The system frees this lock when the process dies, however it dies.
            lock = FileLock(f"{path.resolve()}.lock", blocking=False)
            try:
                stack.enter_context(lock)
            except Timeout:
                raise BeggarError(
                    f"another process is using the store {store._name}: stop it, or name "
                    "another file"
                ) from None
            yield store

    @classmethod
    @contextmanager
    def _opened(cls, path: Path) -> Iterator[Store]:
        name = quoted(path, 200)
        with _explained(name):
            # SQLite would take a file of one byte for an empty database, and overwrite it.
            if path.exists() and path.stat().st_size:
                with path.open("rb") as file:
                    if file.read(16) != b"SQLite format 3\0":
                        raise BeggarError(f"{name} is not a beggar store: name another file")
            database = sqlite3.connect(path.resolve(), timeout=10, isolation_level=None)
        with closing(database):
            store = cls(path, database)
            with store._transaction():
                store._is_blank()
            yield store

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with _explained(self._name), self._database:
            self._database.execute("BEGIN")
            yield

    def _is_blank(self) -> bool:
        """Whether nothing was ever saved. Refuses a database that is not a store we can read."""
        application, version, tables = (
            self._database.execute(query).fetchone()[0]
            for query in (
                "PRAGMA application_id",
                "PRAGMA user_version",
                "SELECT count(*) FROM sqlite_master",
            )
        )
        if not (application or version or tables):
            return True
        if application != APPLICATION_ID:
            raise BeggarError(f"{self._name} is not a beggar store: name another file")
        if version > FORMAT:
            raise BeggarError(
                f"the store {self._name} has the newer format {version}, and this release reads "
                f"up to {FORMAT}: upgrade beggar"
            )
        return False

    def _index(self) -> list[tuple[int, Settings, int | None]]:
        if self._is_blank():
            return []
        rows = self._database.execute("SELECT id, settings, seed FROM runs ORDER BY id")
        return [(id_, Settings.from_json(json.loads(text)), seed) for id_, text, seed in rows]

    def _load(self, id_: int, settings: Settings, seed: int | None) -> Run:
        def rows(query: str) -> list[Any]:
            return self._database.execute(query, (id_,)).fetchall()

        [(games, seconds, blob)] = rows("SELECT games, seconds, checkpoint FROM runs WHERE id = ?")
        finds = [
            Find(replay(Deal.of(deal), settings.rules, cards=cards, tricks=tricks), after, kind)
            for kind, deal, cards, tricks, after in rows(
                "SELECT kind, deal, cards, tricks, games FROM finds WHERE run = ? ORDER BY place"
            )
        ]
        history = rows(
            "SELECT games, seconds, best, generation, mean FROM history "
            "WHERE run = ? ORDER BY place"
        )
        milestones = [Milestone(*row) for row in history]
        return Run(settings, seed, games, seconds, finds, milestones, _unpack(blob))

    def runs(self) -> list[Run]:
        """Every run, with its finds replayed by the reference engine."""
        with self._transaction():
            return [self._load(*entry) for entry in self._index()]

    def settings(self, seed: int | None) -> list[Settings]:
        """Of the runs with this seed or, for None, of all."""
        with self._transaction():
            return [held for _, held, its_seed in self._index() if seed in (None, its_seed)]

    def resume(self, settings: Settings, seed: int | None) -> Run | None:
        """The run to carry on, or None in a new store. Without a seed, the store supplies it."""
        with self._transaction():
            index = self._index()
            matches = [run for run in index if run[1] == settings and seed in (None, run[2])]
            if len(matches) == 1:
                return self._load(*matches[0])
        if matches:
            seeds = ", ".join(str(run[2]) for run in matches[:5])
            raise BeggarError(f"the store {self._name} has several seeds: choose --seed ({seeds})")
        if index:
            _, held, its_seed = index[0]
            raise BeggarError(
                f"the store {self._name} belongs to another search: repeat "
                f"`{held.command(its_seed)}`, or name another file"
            )
        return None

    def save(self, *runs: Run) -> None:
        """Add runs, or replace those with the same settings and seed."""
        execute, execute_many = self._database.execute, self._database.executemany
        with self._transaction():
            if self._is_blank():
                for statement in _SCHEMA:
                    execute(statement)
            for run in runs:
                ids = (id_ for id_, *key in self._index() if key == [run.settings, run.seed])
                settings = json.dumps(run.settings.to_json())
                id_ = execute(
                    "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)",
                    (
                        next(ids, None),
                        settings,
                        run.seed,
                        run.games,
                        run.seconds,
                        _pack(run.checkpoint),
                    ),
                ).lastrowid
                execute("DELETE FROM finds WHERE run = ?", (id_,))
                execute("DELETE FROM history WHERE run = ?", (id_,))
                execute_many(
                    "INSERT INTO finds VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (
                        (id_, place, kind, str(game.deal), game.cards, game.tricks, games)
                        for place, (game, games, kind) in enumerate(run.finds)
                    ),
                )
                execute_many(
                    "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)",
                    ((id_, place, *milestone) for place, milestone in enumerate(run.history)),
                )


def merge_stores(target: str | os.PathLike[str], *sources: str | os.PathLike[str]) -> list[Run]:
    """Add the runs of `sources` to `target`. Of two copies of a run, the further one stays."""
    incoming = []
    for source in sources:
        with Store.for_reading(source) as store:
            incoming += store.runs()
    with Store.for_writing(target) as store:
        furthest: dict[str, Run] = {}
        for run in store.runs() + incoming:
            key = json.dumps([run.settings.to_json(), run.seed], sort_keys=True)
            if key not in furthest or run.games > furthest[key].games:
                furthest[key] = run
        runs = list(furthest.values())
        contests = {
            (r.settings.goal, r.settings.rules, r.settings.players, r.settings.by) for r in runs
        }
        if len(contests) > 1:
            raise BeggarError(
                "these stores differ in goal, rules, deck, players or ranking, so their finds do "
                "not compare: merge only stores of one kind of search"
            )
        store.save(*runs)
    return runs


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except BeggarError:
        raise
    except (sqlite3.OperationalError, OSError) as error:
        raise BeggarError(
            f"cannot use the store {name} ({error}): check for a full disk and the file's "
            "permissions, then repeat the command; its last save is intact"
        ) from None
    except (sqlite3.Error, zlib.error, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise BeggarError(
            f"the store {name} is damaged ({error}): restore a copy, or name another file"
        ) from None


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
