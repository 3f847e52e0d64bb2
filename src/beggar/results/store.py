"""The SQLite file that keeps long runs, so that they resume, list and merge.

A save writes a whole new file and renames it over the old one. So a crash or a full disk leaves the
save before it, in whichever format that was, and nothing that a reader does can hold the writer up.
"""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from beggar.errors import BeggarError, quoted
from beggar.files import check_writable, get_path, is_database, replacing
from beggar.results.runs import Run, SavedFind, SavedRun, Settings, damaged
from beggar.results.store_format import APPLICATION_ID, FORMAT, Row, read_rows, write_rows

_READER_PATIENCE, _RETRY = 10, 0.1
_SIGNS_OF_DAMAGE = (zlib.error, AttributeError, KeyError, TypeError, ValueError)
_DISK_FAULTS = tuple(
    f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOLFS")
)


class StoreBusyError(BeggarError):
    """Windows cannot rename over a file while another program has it open."""


class Store:
    """The runs that a file held when it was opened, and those saved since."""

    def __init__(self, path: Path) -> None:
        self._path, self._name = Path(os.path.realpath(path)), quoted(path, 200)
        with _explained(self._name):
            self._rows = self._read()
            self.held = [row.read(self._name) for row in self._rows]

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

    def _read(self) -> list[Row]:
        if not self._path.exists():
            return []
        _check_start(self._path, self._name)
        connection = sqlite3.connect(self._path, _READER_PATIENCE, isolation_level=None)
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

    def runs(self, most: int | None = None) -> list[Run]:
        """Each run with its finds, or the best so many of each kind, played again."""
        return [saved.replayed(most) for saved in self.held]

    def settings(self, seed: int | None) -> list[Settings]:
        """Of the runs with this seed or, for None, of all."""
        return [saved.run.settings for saved in self.held if seed in (None, saved.run.seed)]

    def resume(self, settings: Settings, seed: int | None) -> SavedRun | None:
        """The run to carry on, or None in a new store. Without a seed, the store supplies it."""
        matches = [
            saved
            for saved in self.held
            if saved.run.settings.is_like(settings) and seed in (None, saved.run.seed)
        ]
        if len(matches) > 1:
            seeds = ", ".join(str(saved.run.seed) for saved in matches[:5])
            raise BeggarError(f"the store {self._name} has several seeds: choose --seed ({seeds})")
        if self.held and not matches:
            first = self.held[0].run
            raise BeggarError(
                f"the store {self._name} belongs to another search: repeat "
                f"`{first.settings.command(first.seed)}`, or name another file"
            )
        return next(iter(matches), None)

    def save(self, *runs: Run, patience: float = 0) -> None:
        """Add runs, or replace those with the same settings and seed."""
        for run in runs:
            finds = list(map(SavedFind.of, run.finds))
            same = (at for at, saved in enumerate(self.held) if saved.run.is_copy_of(run))
            at = next(same, len(self.held))
            self.held[at : at + 1] = [SavedRun(run, finds, self._name)]
            self._rows[at : at + 1] = [Row.of(run, finds)]
        # The next save clears a draft that a kill left behind, since the name is always the same.
        draft = self._path.with_name(f".{self._path.name}.part")
        give_up = time.monotonic() + patience
        with _explained(self._name):
            while True:
                try:
                    with replacing(self._path, draft):
                        write_rows(draft, self._rows)
                    return
                except PermissionError:
                    if time.monotonic() >= give_up:
                        raise StoreBusyError(
                            f"cannot replace the store {self._name}: close the program that has "
                            "it open, and check its permissions; its last save is intact"
                        ) from None
                    time.sleep(_RETRY)


def merge_stores(target: str | os.PathLike[str], *sources: str | os.PathLike[str]) -> list[Run]:
    """Add the runs of `sources` to `target`. Of two copies of a run, the further one stays."""
    incoming = [run for source in sources for run in Store.for_reading(source).runs()]
    _check_comparable(incoming)
    with Store.for_writing(target) as store:
        runs: list[Run] = []
        for run in store.runs() + incoming:
            at = next((at for at, other in enumerate(runs) if other.is_copy_of(run)), len(runs))
            runs[at : at + 1] = [max([*runs[at : at + 1], run], key=lambda copy: copy.games)]
        _check_comparable(runs)
        if runs:
            store.save(*runs, patience=_READER_PATIENCE)
    return runs


def _check_comparable(runs: list[Run]) -> None:
    if len({run.settings.contest for run in runs}) > 1:
        raise BeggarError(
            "these stores differ in goal, rules, deck, players or ranking, so their finds do "
            "not compare: merge only stores of one kind of search"
        )


class _RefusedError(BeggarError):
    """Says what is wrong with a store, unlike the complaint of whatever reads a value in it."""


def _not_a_store(name: str) -> BeggarError:
    return _RefusedError(f"{name} is not a beggar store, or is damaged: name another file")


def _check_start(path: Path, name: str) -> None:
    """SQLite would take a file of one byte for an empty database."""
    if path.exists() and path.stat().st_size and not is_database(path):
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
        raise damaged(name, error) from None
