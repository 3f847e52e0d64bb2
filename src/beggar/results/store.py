"""The SQLite file that keeps long runs, so that they resume, list and merge.

A save writes a whole new file and renames it over the old one. So a crash or a full disk leaves the
save before it, in whichever format that was, and nothing that a reader does can hold the writer up.
"""

from __future__ import annotations

import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from beggar.errors import BeggarError, quoted
from beggar.files import check_writable, get_path, is_database, replacing
from beggar.game.deal import Deal
from beggar.game.engine import replay
from beggar.quest import Quest
from beggar.results.runs import KINDS, Checkpoint, Find, Run
from beggar.results.store_format import APPLICATION_ID, FORMAT, StoredRun, read_rows, write_rows

if TYPE_CHECKING:
    from beggar.kernels.tally import Tally

log = logging.getLogger(__name__)

PATIENCE = 10
"""A command waits this many seconds for another program to let go of a store."""
_RETRY = 0.1
_SIGNS_OF_DAMAGE = (zlib.error, AttributeError, KeyError, TypeError, ValueError)
_DISK_FAULTS = tuple(
    f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOLFS")
)


class StoreBusyError(BeggarError):
    """Windows cannot rename over a file while another program has it open."""


class Store:
    """A store has the runs that its file held when it was opened, and those saved since."""

    def __init__(self, path: Path) -> None:
        self._path, self._name = Path(os.path.realpath(path)), quoted(path, 200)
        with _explained(self._name):
            self.held = self._read()

    @classmethod
    def for_reading(cls, file: str | os.PathLike[str]) -> Store:
        """Read a store, even while a search is writing to it."""
        path = get_path(file)
        if not os.path.isfile(path):
            raise BeggarError(f"there is no store {quoted(path, 200)}: check the name")
        return cls(path)

    @classmethod
    @contextmanager
    def for_writing(cls, file: str | os.PathLike[str]) -> Iterator[Store]:
        """Open a store as its only writer. A new one gets its file with the first save."""
        path = get_path(file)
        check_writable(path)
        name, real = quoted(path, 200), os.path.realpath(path)
        with ExitStack() as stack:
            with _explained(name):
                _check_start(path, name)
                # The system frees this lock when the process dies, however it dies.
                stack.enter_context(FileLock(f"{real}.lock", blocking=False))
                store = cls(path)
                # Reading has used up a journal that belongs to this file. Any other would spoil it.
                Path(f"{real}-journal").unlink(missing_ok=True)
            yield store

    def _read(self) -> list[StoredRun]:
        if not self._path.exists():
            return []
        _check_start(self._path, self._name)
        connection = sqlite3.connect(self._path, PATIENCE, isolation_level=None)
        with closing(connection) as database:
            database.execute("BEGIN")
            application, version, tables = (
                database.execute(query).fetchone()[0]
                for query in (
                    "PRAGMA application_id",
                    "PRAGMA user_version",
                    "SELECT count(*) FROM sqlite_master",
                )
            )
            if not (application or version or tables):
                return []
            if application != APPLICATION_ID:
                raise _not_a_store(self._name)
            if version > FORMAT:
                raise _RefusedError(
                    f"the store {self._name} has the newer format {version}, or is damaged: "
                    "upgrade beggar, or restore a copy"
                )
            return read_rows(database, version)

    def replay(self, stored: StoredRun, most: int | None = None) -> Iterator[Find]:
        """Play a run's finds again, or the best so many of each kind."""
        rules = stored.run.quest.rules
        for kind in KINDS:
            for find in islice((find for find in stored.finds if find.kind == kind), most):
                try:
                    game = replay(Deal.of(find.deal), rules, cards=find.cards, tricks=find.tricks)
                except (BeggarError, RuntimeError) as error:
                    raise _damaged(self._name, error) from None
                yield Find(game, find.games, kind)

    def checkpoint(self, stored: StoredRun) -> Checkpoint | Tally | None:
        with _explained(self._name):
            return stored.checkpoint()

    def runs(self, most: int | None = None) -> list[Run]:
        """Give each run with its finds, or the best so many of each kind, played again."""
        return [stored.run.with_finds(self.replay(stored, most)) for stored in self.held]

    def resume(self, quest: Quest, any_seed: bool) -> StoredRun | None:
        """Find the run to carry on, or None if a new one is to begin."""
        alike = [
            stored
            for stored in self.held
            if stored.run.quest.is_like(quest) and (any_seed or stored.run.quest.seed == quest.seed)
        ]
        if self.held and not alike:
            raise BeggarError(
                f"the store {self._name} belongs to another search: repeat "
                f"`{self.held[0].run.quest.command()}`, or name another file"
            )
        matches = [stored for stored in alike if stored.run.quest.version == quest.version]
        if len(matches) > 1:
            seeds = ", ".join(str(stored.run.quest.seed) for stored in matches[:5])
            raise BeggarError(f"the store {self._name} has several seeds: choose --seed ({seeds})")
        if alike and not matches:
            log.info(
                "The strategy %s has changed since this store's run, which keeps its finds. "
                "The search goes on as a new run beside it.",
                quest.strategy,
            )
        return next(iter(matches), None)

    def save(self, *runs: StoredRun, patience: float = 0) -> None:
        """Add runs, or replace those of the same quest."""
        for new in runs:
            same = (at for at, old in enumerate(self.held) if old.run.quest == new.run.quest)
            at = next(same, len(self.held))
            self.held[at : at + 1] = [new]
        # The next save clears a draft that a kill left behind, since the name is always the same.
        draft = self._path.with_name(f".{self._path.name}.part")
        give_up = time.monotonic() + patience
        with _explained(self._name):
            while True:
                try:
                    with replacing(self._path, draft):
                        write_rows(draft, self.held)
                    return
                except PermissionError:
                    if time.monotonic() >= give_up:
                        raise StoreBusyError(
                            f"cannot replace the store {self._name}: close the program that has "
                            "it open, and check its permissions; its last save is intact"
                        ) from None
                    time.sleep(_RETRY)


class _RefusedError(BeggarError):
    """This says what is wrong with a store, unlike the complaint of what reads a value in it."""


def _not_a_store(name: str) -> BeggarError:
    return _RefusedError(f"{name} is not a beggar store, or is damaged: name another file")


def _damaged(name: str, sign: Exception) -> BeggarError:
    return BeggarError(
        f"the store {name} is damaged ({quoted(sign, 120)}): restore a copy, or name another file"
    )


def _check_start(path: Path, name: str) -> None:
    """SQLite would take a file of one byte for an empty database."""
    if path.exists() and path.stat().st_size and os.access(path, os.R_OK) and not is_database(path):
        raise _not_a_store(name)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (_RefusedError, StoreBusyError):
        raise
    except Timeout:
        raise BeggarError(
            f"another process is using the store {name}: stop it, or name another file"
        ) from None
    except (OSError, sqlite3.Error, *_SIGNS_OF_DAMAGE) as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_BUSY"):
            raise BeggarError(f"another program has locked the store {name}: close it") from None
        if isinstance(error, OSError) or code.startswith(_DISK_FAULTS):
            raise BeggarError(
                f"cannot use the store {name} ({error}): check for a full disk and the file's "
                "permissions, then repeat the command; its last save is intact"
            ) from None
        raise _damaged(name, error) from None
