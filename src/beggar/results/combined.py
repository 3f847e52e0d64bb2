"""The runs of a store, seen as one ranking."""

from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.goals import demerit, length_of
from beggar.results.runs import Find, Run
from beggar.results.search_result import describe_find


class CombinedRuns:
    """Runs of one kind of search. Games that merge count once, whichever runs found them."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs

        def rank(entry: tuple[Run, Find]) -> tuple[int, int]:
            settings, find = entry[0].settings, entry[1]
            length = length_of(find.game, settings.by)
            return ("found", "loop", "cycle").index(find.kind), demerit(settings.goal, length)

        best: dict[Deal, tuple[Run, Find]] = {}
        entries = [(run, find) for run in runs for find in run.finds]
        for run, find in sorted(entries, key=rank):
            # An enumeration answers for every deal, so none of its finds stands in for another.
            same = find.game.deal if run.settings.goal == "enumerate" else identity(find.game)
            best.setdefault(same, (run, find))
        self.finds = list(best.values())

    def to_json(self) -> dict[str, Any]:
        found, loops, cycles = (
            [describe_find(run, find) for run, find in self.finds if find.kind == kind]
            for kind in ("found", "loop", "cycle")
        )
        settings = self.runs[0].settings if self.runs else None
        return {
            "goal": settings and settings.goal,
            "rules": settings and settings.rules.name,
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
                }
                for run in self.runs
            ],
            "best": found[0] if found else None,
            "found": found,
            "infinite": loops,
            "cycles": cycles,
        }
