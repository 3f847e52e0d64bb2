"""Ending work whose result nobody waits for any more.

A thread cannot be stopped from outside, so whatever takes long asks between its pieces.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


class Abandoned(BaseException):
    """This unwinds a thread. Like KeyboardInterrupt it is no error, so error handlers let it by."""


@contextmanager
def abandoned_when(stop: Callable[[], bool]) -> Iterator[None]:
    """Have `check_abandoned` end this thread's work in the body, once `stop` returns true."""
    before = _is_abandoned.set(stop)
    try:
        yield
    finally:
        _is_abandoned.reset(before)


def check_abandoned() -> None:
    if _is_abandoned.get()():
        raise Abandoned
