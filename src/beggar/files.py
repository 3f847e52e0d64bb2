"""Writing files whole or not at all, and never over a store or its lock."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from beggar.errors import BeggarError, quoted

LOCK = ".lock"
"""A store's lock is the file of its name and this."""
_SQLITE_MARK = b"SQLite format 3\0"
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def get_path(file: object) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise BeggarError(f"{quoted(file)} cannot name a file: give text or a Path")
    return Path(file)


def is_database(path: Path) -> bool:
    """Tell whether this is an SQLite file. Whoever reads one that cannot be read will say why."""
    with suppress(OSError):
        if path.is_file():  # Looking into a pipe would take its first bytes away.
            with path.open("rb") as file:
                return file.read(len(_SQLITE_MARK)) == _SQLITE_MARK
    return False


def check_output(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse, before any work is done, a file that could not be written after it."""
    name = quoted(path, 200)
    if suffixes and path.suffix.lower() not in suffixes:
        raise BeggarError(f"cannot tell the format of {name}: end it in {', '.join(suffixes)}")
    check_writable(path)
    if is_database(path):
        raise BeggarError(f"that would overwrite the store {name}: name another file")


def check_writable(path: Path) -> None:
    name = quoted(path, 200)
    try:
        if not path.parent.is_dir():
            raise BeggarError(f"the folder of {name} does not exist: create it first")
        # To replace a lock would let a second run into its store, which may not have a file yet.
        if os.path.realpath(path).lower().endswith(LOCK) and not is_database(path):
            raise BeggarError(f"{name} could be the lock of a store: do not end a name in {LOCK}")
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
            if not stat.S_ISREG(mode):
                raise BeggarError(f"{name} is not a plain file: name a file to write")
            # A rename would replace such a file without asking.
            if not (mode & _WRITE_BITS and os.access(path, os.W_OK)):
                raise BeggarError(f"{name} is write-protected: name another file, or allow writing")
        probe = _draft(path.resolve())
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BeggarError(f"cannot write {name}: {error.strerror}; choose another place") from None


def make_folder(folder: Path, names: Iterable[str]) -> None:
    """Make a folder if need be, and refuse it if any of these files could not be written there."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BeggarError(
            f"cannot make the folder {quoted(folder, 200)}: {error.strerror}; "
            "name a folder inside one that you may write to"
        ) from None
    for name in names:
        check_output(folder / name)


def _draft(target: Path) -> Path:
    return target.with_name(f".beggar-{secrets.token_hex(6)}.part")


@contextmanager
def replacing(target: Path, draft: Path) -> Iterator[None]:
    """Rename the draft that the body writes, so that a failure leaves the target as it was."""
    draft.unlink(missing_ok=True)
    try:
        yield
        with draft.open("rb+") as file:
            _sync(file.fileno())
        with suppress(OSError):  # The target may be new, or on a mount whose modes are fixed.
            shutil.copymode(target, draft)
        draft.replace(target)
        _sync_folder(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There the drive may still hold the data only in its cache.
        import fcntl

        with suppress(OSError):  # Not every file system offers this.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, where the system can: Windows opens no folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def write_file(path: Path, content: bytes | str) -> None:
    target = Path(os.path.realpath(path))
    draft = _draft(target)
    try:
        with replacing(target, draft), draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise BeggarError(
            f"cannot write {quoted(path, 200)}: {error.strerror}; make room or choose another place"
        ) from None
