"""When to save a run that is under way."""

import logging
import math
import time

from beggar.results.runs import Run
from beggar.results.store import PATIENCE, Store, StoreBusyError
from beggar.results.store_format import StoredRun

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0
"""A crash can cost this many seconds of work."""
_WORK_PER_SAVE = 20
"""A large store or a slow disk is saved less often, so that saving takes a twentieth at most."""


class Saver:
    """This saves the runs that it is offered, now and then, and the last one when it is closed."""

    def __init__(self, store: Store | None) -> None:
        self._store, self._due = store, -math.inf
        self._saved: Run | None = None
        self._latest: Run | None = None

    def offer(self, run: Run | None) -> None:
        self._latest = run
        if time.monotonic() > self._due:
            try:
                self._save(patience=0)
            except StoreBusyError:
                log.warning("Another program holds the store, so saving has to wait.")
                self._due = time.monotonic() + SAVE_EVERY

    def close(self) -> None:
        self._save(PATIENCE)

    def _save(self, patience: float) -> None:
        if self._store and self._latest and self._latest is not self._saved:
            began = time.monotonic()
            self._store.save(StoredRun.of(self._latest), patience=patience)
            took = time.monotonic() - began
            self._saved, self._due = self._latest, began + max(SAVE_EVERY, _WORK_PER_SAVE * took)
