"""Saying why a store cannot be used: the file, the machine, another program, or beggar itself."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from beggar.errors import BeggarError, quoted

_DISK_FAULTS = tuple(
    f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOLFS")
)


class StoreBusyError(BeggarError):
    """Windows cannot rename over a file while another program has it open."""


class DamageError(Exception):
    """The bytes of a file are not those that were saved. Nothing else is called damage."""


def not_a_store(name: str) -> BeggarError:
    return BeggarError(f"{name} is not a beggar store, or is damaged: name another file")


def is_about_content(error: Exception) -> bool:
    """Tell whether SQLite has found fault with what a file holds, and not with its use."""
    if isinstance(error, sqlite3.ProgrammingError | sqlite3.NotSupportedError):
        return False
    outside = _code(error).startswith((*_DISK_FAULTS, "SQLITE_BUSY", "SQLITE_NOMEM"))
    return isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError) and not outside


def _code(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


@contextmanager
def explained(name: str) -> Iterator[None]:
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
