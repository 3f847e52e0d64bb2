"""While a long job runs: Ctrl-C, and progress on stderr."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from beggar.cli import options, render

INTERRUPTED = 130
"""The exit code of a job that Ctrl-C ended before it was done."""
_LOG_EVERY = 60

time_option = click.option(
    "--time", "seconds", type=options.Duration(), help="Stop after this long, as in 30, 10m or 2h."
)
store_option = click.option(
    "--store",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the progress in an SQLite file; the same command resumes.",
)


@contextmanager
def ctrl_c() -> Iterator[Callable[[], bool]]:
    """Turn the first Ctrl-C, or a request to terminate, into a question the job can ask.

    A second one ends the process at once.
    """
    pressed = threading.Event()
    signals = (signal.SIGINT, signal.SIGTERM)

    def on_signal(*_: object) -> None:
        pressed.set()
        for number in signals:
            signal.signal(number, signal.SIG_DFL)

    before = [signal.signal(number, on_signal) for number in signals]
    try:
        yield pressed.is_set
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


@contextmanager
def progress_bar(total: int | None, label: str = "Playing") -> Iterator[Callable[[int], None]]:
    """A bar that goes when the job ends. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def live_view() -> Iterator[Callable[[str], None]]:
    """Text that is redrawn in place on a terminal, and otherwise logged once a minute."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
            yield lambda text: live.update(Text(text), refresh=True)
        return
    logged = time.monotonic()

    def log(text: str) -> None:
        nonlocal logged
        if time.monotonic() > logged + _LOG_EVERY:
            logged = time.monotonic()
            render.note("; ".join(" ".join(line.split()) for line in text.splitlines()))

    yield log
