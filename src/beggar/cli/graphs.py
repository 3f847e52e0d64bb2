"""What --plot and --csv write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from beggar.errors import BeggarError, quoted
from beggar.files import write_file


def check_apart(*paths: str | Path | None) -> None:
    """Refuse to write one file over another of the same command."""
    seen = [os.path.realpath(path) for path in paths if path]
    for path in seen:
        if seen.count(path) > 1:
            raise BeggarError(f"{quoted(path, 200)} is named twice: give each file its own name")


@contextmanager
def written(
    kind: Literal["game", "distribution", "odds", "players", "decks", "search"],
    subject: Any,
    plot: Path | None,
    csv: Path | None,
) -> Iterator[None]:
    """Write a graph and its numbers once the body has printed the result.

    So a full disk cannot cost the result, nor a closed pipe the files.
    """
    try:
        yield
    finally:
        if csv:
            from beggar.results.tables import to_csv

            write_file(csv, to_csv(subject.odds if kind == "odds" else subject))
        if plot:
            from beggar import plot as figures

            figures.save(getattr(figures, f"{kind}_figure")(subject), plot)
