"""A long job's progress, on stderr."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from beggar.cli import render

HEARTBEAT = 60.0
"""A log is told that the job is alive once in this many seconds."""


def log(text: str) -> None:
    """Write one dated line, unless stderr is a terminal."""
    if not sys.stderr.isatty():
        date = datetime.now().astimezone().isoformat(timespec="seconds")
        line = "; ".join(" ".join(part.split()) for part in text.splitlines())
        render.note(f"{date} {line}")


def announce(text: str) -> None:
    """Say something that must not be missed, in a log or above a terminal's live view."""
    if sys.stderr.isatty():
        print(f"\a\n{text}\n", file=sys.stderr)
    else:
        log(text)


@contextmanager
def live_view(text: str) -> Iterator[Callable[[str], None]]:
    """Redraw text in place on a terminal, and otherwise log it at each heartbeat."""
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
def bar(total: int | None, label: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Show a bar that goes when the job ends. Without a `total`, or in a log, show a count."""
    if total is None or not sys.stderr.isatty():
        of_total = "" if total is None else f" of {total:,}"
        with live_view(label) as show:
            yield lambda done: show(f"{label}: {done:,}{of_total}")
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as shown:
        task = shown.add_task(label, total=total)
        yield lambda done: shown.update(task, completed=done)
