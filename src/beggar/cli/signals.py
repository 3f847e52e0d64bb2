"""The signals that stop a long job."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from beggar.arguments import Interrupt, Stop

INTERRUPTED = 130
"""A job that a signal ended before it was done has this exit code."""
_STDOUT, _STDERR = 1, 2

signalled = threading.Event()
"""This is set once a signal has asked the process to end."""


@contextmanager
def ctrl_c() -> Iterator[Stop]:
    """Turn Ctrl-C, `kill` or a hang-up into a question that the job can ask.

    A second Ctrl-C ends the process at once. The other two often come twice by themselves.
    """
    pressed = Interrupt()
    terminals = list(filter(os.isatty, (_STDOUT, _STDERR)))
    signals = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signals.append(signal.SIGHUP)

    def on_signal(number: int, _: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if number not in (signal.SIGINT, signal.SIGTERM):
            before[number] = signal.SIG_IGN
            for closed in (stream for stream in terminals if not os.isatty(stream)):
                discard(closed)
        pressed.set()
        signalled.set()

    before = {int(number): signal.getsignal(number) for number in signals}
    try:
        for number in signals:
            signal.signal(number, on_signal)
        yield pressed
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def discard(stream: int) -> None:
    """Send what is written to a dead file descriptor nowhere, where it cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
