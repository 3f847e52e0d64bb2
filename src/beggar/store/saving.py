"""When to save a run that is under way, and when to give that up."""

import logging
import math
import time

from beggar.errors import BeggarError
from beggar.runs import Run
from beggar.store.file import MOST_WAIT, Store, StoreBusyError

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0
"""A crash can cost this many seconds of work."""
MOST_SECONDS_BUSY = 30.0
"""A run ends if another program keeps it from saving for this long."""
_WORK_PER_SAVE = 20
"""A large store or a slow disk is saved less often, so that saving takes a twentieth at most."""


class Saver:
    """This saves the runs that it is offered: now and then, at a new best, and when closed."""

    def __init__(self, store: Store | None) -> None:
        self._store, self._due, self._give_up = store, -math.inf, math.inf
        self._saved: Run | None = None
        self._latest: Run | None = None
        self.failure: BeggarError | None = None
        """A save failed for this reason, so the run must end."""

    def offer(self, run: Run | None) -> None:
        is_news = _bests(run) != _bests(self._latest)
        self._latest = run
        if self.failure or not (is_news or time.monotonic() > self._due):
            return
        try:
            self._save(wait=0)
        except StoreBusyError as error:
            log.warning("Another program holds the store, so saving has to wait.")
            self._due = time.monotonic() + SAVE_EVERY
            self._give_up = min(self._give_up, time.monotonic() + MOST_SECONDS_BUSY)
            if time.monotonic() >= self._give_up:
                self.failure = error
        except BeggarError as error:
            self.failure = error

    def close(self) -> None:
        try:
            self._save(0 if self.failure else MOST_WAIT)
        except BeggarError as error:
            self.failure = error

    def _save(self, wait: float) -> None:
        if self._store and self._latest and self._latest is not self._saved:
            began = time.monotonic()
            self._store.save(self._latest, wait=wait)
            took = time.monotonic() - began
            self._saved, self._due = self._latest, began + max(SAVE_EVERY, _WORK_PER_SAVE * took)
            self._give_up = math.inf


def _bests(run: Run | None) -> dict[str, object]:
    """Give the first find of each kind, which is what a search shows as it goes."""
    finds = run.finds if run and run.quest.is_search else ()
    return {find.kind: find.game for find in reversed(finds)}
