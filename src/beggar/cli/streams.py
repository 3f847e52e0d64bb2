"""Standard output, whose failures must be noticed, and standard error, whose failures must not."""

import io
import os
import sys
from typing import Any


class _Forgiving(io.FileIO):
    """This drops what cannot be written, so that a full log never costs a result."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def prepare_stderr() -> None:
    # Python has None for a stream that the shell closed.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    elif not sys.stderr.isatty():
        file = io.BufferedWriter(_Forgiving(sys.stderr.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(
            file, sys.stderr.encoding, "backslashreplace", line_buffering=True
        )


def prepare_stdout() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    # Under PYTHONUNBUFFERED, Python takes a write that was cut short for a whole one.
    if isinstance(sys.stdout.buffer, io.FileIO):
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    sys.stdout.reconfigure(errors="backslashreplace")
