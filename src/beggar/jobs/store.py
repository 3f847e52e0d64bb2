"""Reading and merging stores."""

import os

from beggar.errors import BeggarError
from beggar.quest import Quest
from beggar.results.combined import CombinedRuns
from beggar.results.runs import Run
from beggar.results.store import PATIENCE, Store
from beggar.results.store_format import StoredRun


def read_store(file: str | os.PathLike[str], most: int | None = None) -> CombinedRuns:
    """Replay a store's finds. That takes time, so ask only for the `most` of each kind you need."""
    return CombinedRuns(Store.for_reading(file).runs(most), most)


def merge_stores(target: str | os.PathLike[str], *sources: str | os.PathLike[str]) -> CombinedRuns:
    """Add the runs of `sources` to `target`. Of two copies of a run, the further one stays."""
    incoming = list(map(Store.for_reading, sources))
    _check_comparable(incoming)
    with Store.for_writing(target) as store:
        _check_comparable([store, *incoming])
        furthest: dict[Quest, StoredRun] = {}
        runs: dict[Quest, Run] = {}
        for each in (store, *incoming):
            for stored, run in zip(each.held, each.runs(), strict=True):
                if run.quest not in runs or run.games > runs[run.quest].games:
                    furthest[run.quest], runs[run.quest] = stored, run
        if furthest:
            store.save(*furthest.values(), patience=PATIENCE)
    return CombinedRuns(list(runs.values()))


def _check_comparable(stores: list[Store]) -> None:
    quests = [stored.run.quest for store in stores for stored in store.held]
    if not all(quest.compares_with(quests[0]) for quest in quests):
        raise BeggarError(
            "these stores differ in goal, rules, deck, players or ranking, so their finds do "
            "not compare: merge only stores of one kind of search"
        )
