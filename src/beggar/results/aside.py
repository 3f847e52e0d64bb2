"""The finds that a store keeps beside a run, since the run once gave them as its best.

A task that `--games` cut short is played again in full when the run goes on, and may then find
other games. The run's own finds must be those of an unbroken run, so the earlier best goes aside.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from beggar.game.backward import identity
from beggar.game.goals import length_of
from beggar.results.runs import Find, Run, sort_key


def keeping_bests(run: Run, earlier: Run, undecided: Iterable[Find] = ()) -> Run:
    """Put aside what an earlier state of a run had as its best, where the run now lacks it."""
    lacking: dict[object, Find] = {}
    own = {find.game.deal for find in run.finds}
    for find in (*run.aside, *earlier.aside, *_bests(earlier), *undecided):
        if find.game.deal not in own and _lacks(run, find):
            lacking.setdefault(find.game.deal, find)
    return replace(run, aside=tuple(lacking.values()))


def _bests(run: Run) -> Iterator[Find]:
    """Give each find that is or was the best, and every cycle that a hunt for finite games met."""
    quest, once_best = run.quest, {best.length for best in run.bests}
    first = {find.kind: find for find in reversed(run.finds)}
    for find in run.finds:
        if find.kind == "found":
            is_precious = length_of(find.game, quest.by) in once_best
        else:
            is_precious = not quest.goal.endless
        if is_precious or find is first[find.kind]:
            yield find


def _lacks(run: Run, find: Find) -> bool:
    """Tell whether a find would have a place among the run's, and is not there."""
    if find.game.is_undecided:
        return all(own.game.deal != find.game.deal for own in run.undecided)
    key = sort_key(run.quest, find)
    as_good = [
        identity(own.game)
        for own in run.finds
        if own.kind == find.kind and sort_key(run.quest, own) <= key
    ]
    return len(as_good) < run.quest.keep and identity(find.game) not in as_good
