"""The one error that bad input raises."""

from typing import Any


class BeggarError(ValueError):
    """Bad input, or a file or machine that cannot be used. The message names cause and fix."""


class UnsavedError(BeggarError):
    """A job ended since its store could not be saved. What it had found is in `result`."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def quoted(text: object, limit: int = 40) -> str:
    """Show a user's text in a message: short, on one line, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def printable(text: str) -> str:
    """With control characters escaped, so that it can neither drive a terminal nor break SVG."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
