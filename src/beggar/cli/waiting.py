"""While a long job runs: the signals that stop it, and its progress on stderr."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import click

from beggar.cli import options, render

INTERRUPTED = 130
"""The exit code of a job that a signal ended before it was done."""
HEARTBEAT = 60.0
"""Seconds between two lines that tell a log that the job is alive."""
_STDOUT, _STDERR = 1, 2

signalled = threading.Event()
"""Whether a signal has asked this process to end."""

time_option = click.option(
    "--time", "seconds", type=options.Duration(), help="Stop after this long, as in 30, 10m or 2h."
)
store_option = click.option(
    "--store",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the progress in an SQLite file; the same command resumes.",
)


@contextmanager
def ctrl_c(raising: bool = False) -> Iterator[Callable[[], bool]]:
    """Turn Ctrl-C, `kill` or a hang-up into a question that the job can ask.

    With `raising`, the first is also a KeyboardInterrupt. A second Ctrl-C ends the process at once.
    The other two often come twice by themselves.
    """
    pressed = threading.Event()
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
        first = not pressed.is_set()
        pressed.set()
        signalled.set()
        if raising and first:
            raise KeyboardInterrupt

    before = {int(number): signal.getsignal(number) for number in signals}
    try:
        for number in signals:
            signal.signal(number, on_signal)
        yield pressed.is_set
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def discard(stream: int) -> None:
    """Send what is written to a dead file descriptor nowhere, where it cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def log(text: str) -> None:
    """One dated line, unless stderr is a terminal. A log that fails is no reason to stop."""
    if not sys.stderr.isatty():
        date = datetime.now().astimezone().isoformat(timespec="seconds")
        line = "; ".join(" ".join(part.split()) for part in text.splitlines())
        with suppress(OSError):
            render.note(f"{date} {line}")


@contextmanager
def live_view(text: str) -> Iterator[Callable[[str], None]]:
    """Text that is redrawn in place on a terminal, and otherwise logged at each heartbeat."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        console = Console(stderr=True)
        with Live(Text(text), console=console, transient=True, auto_refresh=False) as live:
            live.refresh()
            yield lambda text: live.update(Text(text), refresh=True)
        return
    over = threading.Event()

    def show(latest: str) -> None:
        nonlocal text
        text = latest

    def beat() -> None:
        while not over.wait(HEARTBEAT):
            log(text)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield show
    finally:
        over.set()


@contextmanager
def progress_bar(total: int | None, label: str = "Playing") -> Iterator[Callable[[int], None]]:
    """A bar that goes when the job ends. Without a `total`, or in a log, a count."""
    if total is None or not sys.stderr.isatty():
        of_total = "" if total is None else f" of {total:,}"
        with live_view(label) as show:
            yield lambda done: show(f"{label}: {done:,}{of_total}")
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
