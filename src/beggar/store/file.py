"""The SQLite file that keeps long runs, so that they resume, list and merge.

A save writes a whole new file and renames it over the old one. So a crash or a full disk leaves the
save before it, in whichever format that was, and nothing that a reader does can hold the writer up.
"""

from __future__ import annotations

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from beggar.errors import BeggarError, quoted
from beggar.files import LOCK, check_writable, get_path, is_database, replacing
from beggar.game.deal import Deal
from beggar.game.engine import replay
from beggar.quest import Quest
from beggar.runs import KINDS, Checkpoint, Find, Run
from beggar.store.formats import (
    APPLICATION_ID,
    FORMAT,
    DamageError,
    StoredFind,
    StoredRun,
    read_rows,
    write_rows,
)

if TYPE_CHECKING:
    from beggar.kernels.tally import Tally

log = logging.getLogger(__name__)

MOST_WAIT = 10
"""A command waits this many seconds for another program to let go of a store."""
_RETRY = 0.1


class Store:
    """A store has the runs that its file held when it was opened, and those saved since."""

    def __init__(self, path: Path) -> None:
        self.file = path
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
                stack.enter_context(FileLock(real + LOCK, blocking=False))
                store = cls(path)
            yield store

    def _read(self) -> list[StoredRun]:
        if not self._path.exists():
            return []
        _check_start(self._path, self._name)
        connection = sqlite3.connect(self._path, timeout=MOST_WAIT, isolation_level=None)
        with closing(connection) as database:
            try:
                return self._rows(database)
            except Exception as error:
                if _is_about_content(error):
                    raise DamageError(error) from None
                raise

    def _rows(self, database: sqlite3.Connection) -> list[StoredRun]:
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
            raise BeggarError(
                f"the store {self._name} has the newer format {version}, or is damaged: "
                "upgrade beggar, or restore a copy"
            )
        return read_rows(database, version)

    def replay(
        self, stored: StoredRun, most: int | None = None, limit: int | None = None
    ) -> Iterator[Find]:
        """Play a run's finds again, or the best so many of each kind.

        An endless one is played up to the `limit`, and not at all if the store holds its result.
        """
        for kind in KINDS:
            finds = (find for find in stored.finds if find.kind == kind and not find.is_undecided)
            yield from (self._replayed(stored, find, limit) for find in islice(finds, most))
        yield from (self._replayed(stored, find) for find in stored.finds if find.is_undecided)

    def aside(self, stored: StoredRun) -> list[Find]:
        return [self._replayed(stored, find) for find in stored.aside]

    def _replayed(self, stored: StoredRun, find: StoredFind, limit: int | None = None) -> Find:
        quest = stored.run.quest
        limit = limit if quest.goal.endless or find.kind != "found" else None
        with _explained(self._name):
            try:
                game = find.as_saved(quest.rules) or replay(
                    Deal.of(find.deal), quest.rules, limit, cards=find.cards, tricks=find.tricks
                )
            except (BeggarError, RuntimeError) as error:
                # A checksum shows that this is what was saved, so the mistake is not the file's.
                raise (RuntimeError if stored.had_checksum else DamageError)(error) from None
        return Find(game, find.games, find.kind)

    def checkpoint(self, stored: StoredRun) -> Checkpoint | Tally | None:
        with _explained(self._name):
            return stored.checkpoint()

    def runs(self, most: int | None = None, limit: int | None = None) -> list[Run]:
        """Give each run with its finds played again, as `replay` does."""
        return [
            stored.run.with_finds(self.replay(stored, most, limit), self.aside(stored))
            for stored in self.held
        ]

    def bests_apart_from(self, own: StoredRun | None, limit: int | None) -> Iterator[Find]:
        """Give the best finds of every other run."""
        for stored in self.held:
            if stored is not own:
                yield from (*islice(self.replay(stored, 1, limit), 1), *self.aside(stored))

    def resume(
        self, quest: Quest, any_seed: bool, named: bool, names: tuple[str | None, str | None]
    ) -> StoredRun | None:
        """Find the run to carry on, or None if a new one is to begin beside any others.

        Without a seed, a search carries on only a run that has the finder and machine in `names`.
        """
        alike = [each for each in self.held if each.run.quest.is_like(quest)]
        own = alike if any_seed else [each for each in alike if each.run.quest.seed == quest.seed]
        if any_seed and quest.is_search:
            own = [each for each in own if _has_names(each.run, *names)]
        matches = [each for each in own if each.run.quest.version == quest.version]
        if len(matches) > 1:
            seeds = ", ".join(str(stored.run.quest.seed) for stored in matches[:5])
            raise BeggarError(f"the store {self._name} has several seeds: choose --seed ({seeds})")
        if matches or not self.held:
            return next(iter(matches), None)

        held = [stored.run.quest for stored in self.held]
        same_strategy = [q for q in held if q.strategy == quest.strategy and not q.is_retired]
        retired = (q.without_strategy() for q in held if q.is_retired)
        if own or any(q.is_like(quest.without_strategy()) for q in retired):
            why = "The strategy of this store's run has changed or gone"
        elif alike:
            why = f"This store has no run with {'those names' if any_seed else 'that seed'}"
        elif named and not same_strategy and quest.compares_with(held[0]):
            why = "This store has no run of that strategy"
        else:
            raise BeggarError(
                f"the store {self._name} belongs to another search: repeat "
                f"`{(same_strategy or held)[0].resuming_command()}`, or name another file"
            )
        log.info(f"{why}, so a new run begins beside what it holds, with seed {quest.seed}.")
        return None

    def save(self, *runs: Run | StoredRun, wait: float = 0) -> None:
        """Add runs, or replace those of the same quest."""
        with _explained(self._name):
            for run in runs:
                new = run if isinstance(run, StoredRun) else StoredRun.of(run)
                same = (at for at, old in enumerate(self.held) if old.run.quest == new.run.quest)
                at = next(same, len(self.held))
                self.held[at : at + 1] = [new]
            give_up = time.monotonic() + wait
            while not self._write():
                if time.monotonic() >= give_up:
                    raise StoreBusyError(
                        f"cannot replace the store {self._name}: close the program that has "
                        "it open, and check its permissions; its last save is intact"
                    )
                time.sleep(_RETRY)

    def _write(self) -> bool:
        """Write the file, or tell that another program keeps it from being replaced just now."""
        # The next save clears a draft that a kill left behind, since the name is always the same.
        draft, written = self._path.with_name(f".{self._path.name}.part"), False
        try:
            with replacing(self._path, draft):
                write_rows(draft, self.held)
                written = True
                # SQLite would apply what another program left beside the old file to the new one.
                for ending in ("journal", "wal", "shm"):
                    Path(f"{self._path}-{ending}").unlink(missing_ok=True)
        except PermissionError:
            if not written:
                raise
            return False
        return True


def _has_names(run: Run, finder: str | None, machine: str | None) -> bool:
    return finder in (None, run.finder) and machine in (None, run.machine)


def _check_start(path: Path, name: str) -> None:
    """SQLite would take a file of one byte for an empty database."""
    if path.exists() and path.stat().st_size and os.access(path, os.R_OK) and not is_database(path):
        raise _not_a_store(name)


_DISK_FAULTS = tuple(
    f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOLFS")
)


class StoreBusyError(BeggarError):
    """Windows cannot rename over a file while another program has it open."""


def _not_a_store(name: str) -> BeggarError:
    return BeggarError(f"{name} is not a beggar store, or is damaged: name another file")


def _is_about_content(error: Exception) -> bool:
    """Tell whether SQLite has found fault with what a file holds, and not with its use."""
    if isinstance(error, sqlite3.ProgrammingError | sqlite3.NotSupportedError):
        return False
    outside = _code(error).startswith((*_DISK_FAULTS, "SQLITE_BUSY", "SQLITE_NOMEM"))
    return isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError) and not outside


def _code(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a store into one line."""
    try:
        yield
    except BeggarError:
        raise
    except DamageError as error:
        raise BeggarError(
            f"the store {name} is damaged ({quoted(error, 120)}): restore a copy, or name another "
            "file"
        ) from None
    except Timeout:
        raise BeggarError(
            f"another process is using the store {name}: stop it, or name another file"
        ) from None
    except Exception as error:
        if _code(error).startswith("SQLITE_BUSY"):
            raise BeggarError(f"another program has locked the store {name}: close it") from None
        if isinstance(error, OSError) or _code(error).startswith(_DISK_FAULTS):
            raise BeggarError(
                f"cannot use the store {name} ({error}): check for a full disk and the file's "
                "permissions, then repeat the command; its last save is intact"
            ) from None
        raise BeggarError(
            f"a fault in beggar kept it from using the store {name} ({type(error).__name__}: "
            f"{quoted(error, 200)}): keep the file, which is as it was, and report this"
        ) from error
