"""What --plot and --csv write."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from beggar.errors import BeggarError, quoted
from beggar.files import write_file

PAGE = ".html"
_LEAST_HEIGHT = 0.7
"""A narrow graph keeps this share of its height, as its heading takes more lines."""


def check_apart(*files: object) -> None:
    """Refuse to write one file over another of the same command."""
    seen = [os.path.realpath(file) for file in files if isinstance(file, Path)]
    for path in seen:
        if seen.count(path) > 1:
            raise BeggarError(f"{quoted(path, 200)} is named twice: give each file its own name")


def check_width(width: float | None, plots: Sequence[Path]) -> None:
    if width is not None and not (plots and math.isfinite(width)):
        raise BeggarError("--width is a graph's inches: give a number, and --plot FILE")


@contextmanager
def written(
    result: Any,
    plots: Sequence[Path],
    csv: Path | None = None,
    names: Sequence[str] = (),
    width: float | None = None,
) -> Iterator[None]:
    """Write a result's graphs and their numbers once the body has printed it.

    So a full disk cannot cost the result, nor a closed pipe the files.
    """
    try:
        yield
    finally:  # Each of these libraries is slow to load.
        if csv:
            from beggar.results.tables import to_csv

            write_file(csv, to_csv(getattr(result, "odds", None) or result))
        for path in plots:
            if path.suffix.lower() == PAGE:
                from beggar.page.replay import replay_page

                write_file(path, replay_page(result, names))
            else:
                from beggar.plot import figure_of, save

                figure = figure_of(result, names)
                if width:
                    scale = max(width / figure.get_figwidth(), _LEAST_HEIGHT)
                    figure.set_size_inches(width, figure.get_figheight() * scale)
                save(figure, path)
