"""Merging stores, into a file or only to read them as one."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.quest import Quest
from beggar.runs import Run, keeping_bests
from beggar.store.file import MOST_WAIT, Store
from beggar.store.formats import StoredRun


class _Copy(NamedTuple):
    """This is a run as one store has it."""

    run: Run
    stored: StoredRun
    file: Path


def read_as_one(
    files: Iterable[str | os.PathLike[str]], most: int | None = None
) -> list[tuple[Run, Path]]:
    """Give the runs that a merge would, each with its file and its best `most` finds of a kind."""
    stores = list(map(Store.for_reading, files))
    _check_comparable(stores)
    return [(each.run, each.file) for each in _furthest(stores, most)]


def merge(
    target: str | os.PathLike[str], sources: Iterable[str | os.PathLike[str]]
) -> list[tuple[Run, Path]]:
    """Add the runs of `sources` to `target`, and give all that it then has."""
    incoming = list(map(Store.for_reading, sources))
    _check_comparable(incoming)
    with Store.for_writing(target) as store:
        _check_comparable([store, *incoming])
        copies = _furthest([store, *incoming])
        if copies:
            rows = (StoredRun.of(each.run, each.stored.packed) for each in copies)
            store.save(*rows, wait=MOST_WAIT)
    return [(each.run, store.file) for each in copies]


def _furthest(stores: list[Store], most: int | None = None) -> list[_Copy]:
    """Of two copies of a run the further one stays, with what only the other knows."""
    furthest: dict[Quest, _Copy] = {}
    for store in stores:
        for stored, run in zip(store.held, store.runs(most), strict=True):
            copy = _Copy(run, stored, store.file)
            if other := furthest.get(run.quest):
                copy, other = sorted((other, copy), key=_progress, reverse=True)
                copy = copy._replace(run=_joined(copy.run, other.run))
            furthest[run.quest] = copy
    return list(furthest.values())


def _joined(ahead: Run, behind: Run) -> Run:
    """Keep the other copy's best, credit each deal to whoever had it first, and note all stints."""
    credits = dict(ahead.credits)
    for deal, credit in behind.credits.items():
        if deal not in credits or behind.found_at(deal) < ahead.found_at(deal):
            credits[deal] = credit
    stints = sorted((*behind.stints, *ahead.stints), key=lambda s: (s.began or "", s.games))
    return replace(
        keeping_bests(ahead, behind) if ahead.quest.is_search else ahead,
        credits=credits,
        stints=tuple({(stint.began, stint.first_game): stint for stint in stints}.values()),
    )


def _progress(copy: _Copy) -> tuple[int, int]:
    return copy.run.games, -len(copy.run.undecided)


def _check_comparable(stores: list[Store]) -> None:
    quests = [stored.run.quest for store in stores for stored in store.held]
    if not all(quest.compares_with(quests[0]) for quest in quests):
        raise BeggarError(
            "these stores differ in goal, rules, deck, players or ranking, so their finds do "
            "not compare: give only stores of one kind of search"
        )
