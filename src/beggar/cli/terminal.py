"""Fitting a list of games to the terminal."""

import shutil
import sys
from collections.abc import Iterable

from beggar.cli import render

_INDENT = "  "


def fitted(lines: Iterable[str]) -> list[str]:
    """Broken where no number is cut. In a file or a pipe, each game keeps to one line."""
    if not sys.stdout.isatty():
        return list(lines)
    width = shutil.get_terminal_size().columns - len(_INDENT)
    return [f"\n{_INDENT}".join(render.wrapped(line, max(width, 1))) for line in lines]
