"""The finds that a store keeps beside a run, since the run once gave them as its best.

A task that `--games` cut short is played again in full when the run goes on, and may then find
other games. The run's own finds must be those of an unbroken run, so the earlier best goes aside.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from beggar.game.backward import identity
from beggar.results.runs import Find, Run, sort_key


def keeping_bests(run: Run, earlier: Run, undecided: Iterable[Find] = ()) -> Run:
    """Put aside what an earlier state of a run had as its best, where the run now lacks it."""
    lacking: dict[object, Find] = {}
    for find in (*run.aside, *earlier.aside, *_bests(earlier), *undecided):
        if _lacks(run, find):
            lacking.setdefault(find.game.deal, find)
    return replace(run, aside=tuple(lacking.values()))


def _bests(run: Run) -> Iterator[Find]:
    """Give the best of each kind, and every cycle that a search for finite games has met."""
    for kind, finds in groupby(run.finds, lambda find: find.kind):
        if kind == "found" or run.quest.goal.endless:
            yield next(finds)
        else:
            yield from finds


def _lacks(run: Run, find: Find) -> bool:
    """Tell whether a find would have a place among the run's, and is not there."""
    if find.game.is_undecided:
        return all(own.game.deal != find.game.deal for own in (*run.finds, *run.undecided))
    key = sort_key(run.quest, find)
    as_good = [
        identity(own.game)
        for own in run.finds
        if own.kind == find.kind and sort_key(run.quest, own) <= key
    ]
    return len(as_good) < run.quest.keep and identity(find.game) not in as_good
