"""The runs of a store, seen as one ranking."""

import os
from dataclasses import replace
from datetime import datetime
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.goals import length_of
from beggar.quest import Quest
from beggar.runs import KINDS, Find, Run, Stint, improving, undecided_json
from beggar.searching.result import SearchResult, find_json
from beggar.store import merging

_STEADY_SECONDS, _STEADY_SHARE = 60, 1 / 4
"""A mere trial is no machine at work: a stint must last this long, or this share of the longest."""


class CombinedRuns:
    """These are runs of one kind of search, with all their finds or the best `most` of each kind.

    Games that merge count once, whichever runs found them. So do games that two runs both played.
    """

    def __init__(self, held: list[tuple[Run, Path]], most: int | None = None) -> None:
        self.runs = runs = [run for run, _ in held]
        self.files = {run.quest: file for run, file in held}
        self._numbers = {run.quest: number for number, run in enumerate(runs, 1)}
        self._furthest: dict[Quest, Run] = {}
        for run in sorted(runs, key=lambda run: -run.games):
            self._furthest.setdefault(_games_of(run.quest), run)

        def rank(entry: tuple[Run, Find]) -> tuple[int, int]:
            quest, find = entry[0].quest, entry[1]
            return KINDS.index(find.kind), quest.goal.sort_key(length_of(find.game, quest.by))

        def date(entry: tuple[Run, Find]) -> str:
            return entry[0].found_at(str(entry[1].game.deal))

        best: dict[Deal, tuple[Run, Find]] = {}
        entries = [(run, f) for run in runs for f in (*run.finds, *run.aside, *run.undecided)]
        decided = [(run, find) for run, find in entries if not find.game.is_undecided]
        for run, find in sorted(decided, key=rank):
            # A measurement answers for each of its deals, so none stands in for another.
            same = identity(find.game) if run.quest.is_search else find.game.deal
            first = best.setdefault(same, (run, find))
            if rank(first) == rank((run, find)) and date((run, find)) < date(first):
                best[same] = run, find
        kinds = groupby(best.values(), key=lambda entry: entry[1].kind)
        self.finds = [entry for _, of_kind in kinds for entry in islice(of_kind, most)]
        known = {find.game.deal for _, find in decided}
        self.undecided = list(
            {f.game.deal: (run, f) for run, f in entries if f.game.deal not in known}.values()
        )

    def number(self, run: Run) -> int:
        """Give a run's place in the store, from 1."""
        return self._numbers[run.quest]

    def repeated(self, run: Run) -> Run | None:
        """Give the run, if any, that has played all the games of this one."""
        furthest = self._furthest[_games_of(run.quest)]
        return None if furthest is run else furthest

    @property
    def counted(self) -> list[Run]:
        """Give the runs that repeat no other."""
        return [run for run in self.runs if not self.repeated(run)]

    @property
    def played_twice(self) -> int:
        """Count the games that were played again with the same seed, and so added nothing."""
        played = sum(stint.games for run in self.runs for stint in run.stints)
        return played - sum(run.games for run in self.counted)

    @property
    def together(self) -> list[tuple[Run, Stint]]:
        """Give the latest stint, and those of other seeds that played at the same time."""
        stints = [(run, stint) for run in self.runs for stint in run.stints if stint.seconds]
        least = min(_STEADY_SECONDS, _STEADY_SHARE * max((s.seconds for _, s in stints), default=0))
        chosen: dict[Quest, tuple[Run, Stint]] = {}
        for run, stint in sorted(stints, key=lambda each: each[1].saved or "", reverse=True):
            if stint.seconds >= least and all(_overlap(stint, s) for _, s in chosen.values()):
                chosen.setdefault(_games_of(run.quest), (run, stint))
        return list(chosen.values())

    def total(self) -> SearchResult:
        """Give all the runs as if they were one. There must be at least one."""
        runs, quest = self.counted, self.runs[0].quest
        bests = [best for run in self.runs for best in run.bests]
        bests.sort(key=lambda best: (best.date or "", best.seconds))
        reached, excess = map(sum, zip(*(run.overshoot for run in runs), strict=True))
        return SearchResult(
            quest,
            games=sum(run.games for run in runs),
            seconds=sum(run.seconds for run in runs),
            finds=tuple(find for _, find in self.finds),
            bests=improving(quest.goal, bests),
            overshoot=(reached, excess),
            own_bound=max(run.own_bound for run in self.runs),
            undecided=tuple(find for _, find in self.undecided),
            joint_rate=sum(stint.games / stint.seconds for _, stint in self.together),
        )

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar store list --json` prints it."""
        found, loops, cycles = (
            [find_json(run, find) for run, find in self.finds if find.kind == kind]
            for kind in KINDS
        )
        total = self.total() if self.runs else None
        quest = total and total.quest
        search = total if quest and quest.is_search else None
        return {
            "goal": quest and quest.purpose,
            "rules": quest and str(quest.rules),
            "deck": quest and str(quest.rules.deck),
            "players": quest and quest.players,
            "seed": self.runs[0].quest.seed_used if len(self.runs) == 1 else None,
            "games": total.games if total else 0,
            "seconds": total.seconds if total else 0,
            "rate": total.rate if total else 0,
            "played_twice": self.played_twice,
            "runs": [
                {
                    "command": run.command,
                    "release": run.release,
                    "seed": run.quest.seed_used,
                    "games": run.games,
                    "seconds": run.seconds,
                    "rate": run.rate,
                    "machine": run.machine,
                    "finder": run.finder,
                    "finished": run.finished,
                    "repeats": self.number(other) if (other := self.repeated(run)) else None,
                    "started": run.started,
                    "saved": run.saved,
                }
                for run in self.runs
            ],
            "bests": [best._asdict() for best in total.bests] if total else [],
            "best_known": search and search.best_known,
            "seconds_to_record": search and search.seconds_to_record,
            "outlook": outlook._asdict() if (outlook := search and search.outlook) else None,
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "cycles": cycles,
            "undecided": [undecided_json(run, find) for run, find in self.undecided],
        }


def read_stores(*files: str | os.PathLike[str], most: int | None = None) -> CombinedRuns:
    """Give what a merge would. Replaying takes time, so ask only for the `most` finds you need."""
    return CombinedRuns(merging.read_as_one(files, most), most)


def merge_stores(target: str | os.PathLike[str], *sources: str | os.PathLike[str]) -> CombinedRuns:
    return CombinedRuns(merging.merge(target, sources))


def _overlap(one: Stint, other: Stint) -> bool:
    """Tell whether both were playing at once, by more than the second to which dates are kept."""
    if not (one.saved and other.saved):
        return False
    apart = (
        datetime.fromisoformat(other.saved) - datetime.fromisoformat(one.saved)
    ).total_seconds()
    return min(one.seconds - max(-apart, 0), other.seconds - max(apart, 0)) > 1


def _games_of(quest: Quest) -> Quest:
    """Leave out of a quest what changes only how much is kept or made of its games."""
    version = quest.version if quest.strategy == "sieve" else 1  # Only its versions deal otherwise.
    return replace(quest, keep=0, version=version, odds=False)
