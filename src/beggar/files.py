"""Writing files whole or not at all."""

import csv
import io
import os
import secrets
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from beggar.errors import BeggarError, quoted


def get_path(file: object) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise BeggarError(f"{quoted(file)} cannot name a file: give text or a Path")
    return Path(file)


def check_output(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse, before any work is done, a file that could not be written after it."""
    name = quoted(path, 200)
    if suffixes and path.suffix.lower() not in suffixes:
        raise BeggarError(f"cannot tell the format of {name}: end it in {', '.join(suffixes)}")
    try:
        if path.exists() and not path.is_file():
            raise BeggarError(f"{name} is not a plain file: name a file to write")
        if not path.parent.is_dir():
            raise BeggarError(f"the folder of {name} does not exist: create it first")
        probe = _draft(path.resolve())
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BeggarError(f"cannot write {name}: {error.strerror}; choose another place") from None


def _draft(target: Path) -> Path:
    return target.with_name(f".beggar-{secrets.token_hex(6)}.part")


def write_file(path: Path, content: bytes | str) -> None:
    """Write beside the target and rename, so that a failure leaves the old file as it was."""
    target = path.resolve()
    draft = _draft(target)
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise BeggarError(
            f"cannot write {quoted(path, 200)}: {error.strerror}; make room or choose another place"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
