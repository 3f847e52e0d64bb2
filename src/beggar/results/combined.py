"""The runs of a store, seen as one ranking."""

from itertools import groupby, islice
from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.goals import length_of
from beggar.results.runs import KINDS, Find, Run, improving
from beggar.results.search_result import SearchResult, find_json


class CombinedRuns:
    """These are runs of one kind of search, with all their finds or the best `most` of each kind.

    Games that merge count once, whichever runs found them.
    """

    def __init__(self, runs: list[Run], most: int | None = None) -> None:
        self.runs = runs

        def rank(entry: tuple[Run, Find]) -> tuple[int, int]:
            quest, find = entry[0].quest, entry[1]
            return KINDS.index(find.kind), quest.goal.sort_key(length_of(find.game, quest.by))

        best: dict[Deal, tuple[Run, Find]] = {}
        entries = [(run, find) for run in runs for find in run.finds]
        for run, find in sorted(entries, key=rank):
            # A measurement answers for each of its deals, so none stands in for another.
            same = identity(find.game) if run.quest.is_search else find.game.deal
            best.setdefault(same, (run, find))
        kinds = groupby(best.values(), key=lambda entry: entry[1].kind)
        self.finds = [entry for _, of_kind in kinds for entry in islice(of_kind, most)]

    def total(self) -> SearchResult:
        """Give all the runs as if they were one. There must be at least one."""
        runs, quest = self.runs, self.runs[0].quest
        bests = [best for run in runs for best in run.bests]
        bests.sort(key=lambda best: (best.date or "", best.seconds))
        reached, excess = map(sum, zip(*(run.overshoot for run in runs), strict=True))
        return SearchResult(
            quest,
            games=sum(run.games for run in runs),
            seconds=sum(run.seconds for run in runs),
            finds=tuple(find for _, find in self.finds),
            bests=improving(quest.goal, bests),
            overshoot=(reached, excess),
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
            "games": sum(run.games for run in self.runs),
            "seconds": sum(run.seconds for run in self.runs),
            "runs": [
                {
                    "command": run.command,
                    "release": run.release,
                    "seed": run.quest.seed_used,
                    "games": run.games,
                    "seconds": run.seconds,
                    "started": run.started,
                    "saved": run.saved,
                }
                for run in self.runs
            ],
            "bests": [best._asdict() for best in total.bests] if total else [],
            "best_known": search and search.best_known,
            "seconds_to_record": search and search.seconds_to_record,
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "cycles": cycles,
        }
