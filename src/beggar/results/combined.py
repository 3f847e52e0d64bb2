"""The runs of a store, seen as one ranking."""

from itertools import groupby, islice
from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.goals import GOALS, demerit, length_of
from beggar.results.runs import KINDS, Find, Run, improving
from beggar.results.search_result import describe_find, result_of


class CombinedRuns:
    """Runs of one kind of search, with all their finds or the best `most` of each kind.

    Games that merge count once, whichever runs found them.
    """

    def __init__(self, runs: list[Run], most: int | None = None) -> None:
        self.runs = runs

        def rank(entry: tuple[Run, Find]) -> tuple[int, int]:
            settings, find = entry[0].settings, entry[1]
            length = length_of(find.game, settings.by)
            return KINDS.index(find.kind), demerit(settings.goal, length)

        best: dict[Deal, tuple[Run, Find]] = {}
        entries = [(run, find) for run in runs for find in run.finds]
        for run, find in sorted(entries, key=rank):
            # A measurement answers for each of its deals, so none stands in for another.
            same = identity(find.game) if run.settings.goal in GOALS else find.game.deal
            best.setdefault(same, (run, find))
        kinds = groupby(best.values(), key=lambda entry: entry[1].kind)
        self.finds = [entry for _, of_kind in kinds for entry in islice(of_kind, most)]

    def total(self) -> Run:
        """All the runs as if they were one. There must be at least one."""
        runs, settings = self.runs, self.runs[0].settings
        bests = [best for run in runs for best in run.known_bests()]
        bests.sort(key=lambda best: (best.date or "", best.seconds))
        return Run(
            settings,
            runs[0].seed if len(runs) == 1 else None,
            games=sum(run.games for run in runs),
            seconds=sum(run.seconds for run in runs),
            finds=[find for _, find in self.finds],
            bests=improving(settings.goal, bests),
            tail=(sum(run.tail[0] for run in runs), sum(run.tail[1] for run in runs)),
        )

    def to_json(self) -> dict[str, Any]:
        found, loops, cycles = (
            [describe_find(run, find) for run, find in self.finds if find.kind == kind]
            for kind in KINDS
        )
        total = result_of(self.total()) if self.runs else None
        settings = total and total.settings
        return {
            "goal": settings and settings.goal,
            "rules": settings and str(settings.rules),
            "deck": settings and str(settings.rules.deck),
            "players": settings and settings.players,
            "seed": self.runs[0].seed if len(self.runs) == 1 else None,
            "games": sum(run.games for run in self.runs),
            "seconds": sum(run.seconds for run in self.runs),
            "runs": [
                {
                    "command": run.settings.command(run.seed, run.games),
                    "seed": run.seed,
                    "games": run.games,
                    "seconds": run.seconds,
                    "started": run.started,
                    "saved": run.saved,
                }
                for run in self.runs
            ],
            "bests": [best._asdict() for best in total.bests] if total else [],
            "seconds_to_record": total and total.seconds_to_record,
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "cycles": cycles,
        }
