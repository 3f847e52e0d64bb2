"""A search as text."""

from collections.abc import Callable, Sequence

from beggar.cli import progress, render, unranked_text
from beggar.formats.wording import counted
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.goals import length_of
from beggar.game.standing import published_as, standing_of
from beggar.searching.outlook import Outlook
from beggar.searching.result import SearchResult

_SHOWN = 10


def _find_line(game: Game) -> str:
    parts = str(game.deal), render.outcome(game), standing_of(game).known_as
    return "  ".join(filter(None, parts))


def _amount(result: SearchResult, length: int) -> str:
    amount = counted(length, result.quest.by.removesuffix("s"))
    return f"a period of {amount}" if result.quest.goal.endless else amount


def record(result: SearchResult) -> str:
    return _amount(result, result.record) if result.record else "none published for these settings"


def aims(result: SearchResult) -> dict[str, str | None]:
    """Give what there is to beat, and whether or when the search beats it."""
    known, outlook = result.best_known, result.outlook
    wait = outlook and outlook.seconds_to_best_known
    standing = result.best and standing_of(result.best, result.quest.by)
    return {
        "Record": record(result),
        "Best known": f"{_amount(result, known)}, by beggar"
        if known and known != result.record
        else None,
        "To pass it": f"about {render.rough_duration(wait)}" if wait else None,
        "Likely best": _likely(result, outlook) if outlook else None,
        "Standing": standing.place if standing and standing.beats else None,
    }


def _likely(result: SearchResult, outlook: Outlook) -> str:
    day, week = (round(length, 2 - len(str(length))) for length in (outlook.day, outlook.week))
    return f"about {_amount(result, day)} after another day, and {week:,} after a week"


def origin(result: SearchResult) -> str:
    if not (start := result.started_from):
        return "no published deal"
    known = published_as(start)
    return f"{start.deal}, " + (f"published by {known.credit}" if known else "not a published game")


def _status(result: SearchResult) -> dict[str, str | None]:
    """Give the live view, which is also the heart of the result."""
    quest, best = result.quest, result.best
    facts: dict[str, str | None] = {
        "Search": f"{quest.goal}, {quest.rules}, {quest.players} players, "
        f"{quest.strategy}, seed {quest.seed}",
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
        "Best": "no deal yet",
    }
    if best:
        proof = ", the proven minimum" if result.proven else ""
        facts["Best"] = _amount(result, length_of(best, quest.by)) + proof
    if result.at_least and not result.proven:
        facts["At least"] = f"{_amount(result, result.at_least)}: no game is shorter"
    bare = sum(find.kind == "cycle" for find in result.finds)
    if quest.goal.endless:
        periods = [length_of(find.game, quest.by) for find in result.finds]
        facts["Any cycle"] = _amount(result, max(periods)) if bare else None
        facts["Kept"] = (
            f"{counted(len(result.found), 'deal')}, {counted(bare, 'cycle')} without one"
        )
    elif met := len(result.loops) + bare:
        facts["Loops met"] = f"{met:,}"
    if result.undecided:
        facts["Undecided"] = counted(len(result.undecided), "very long game")
    return facts | aims(result)


def watcher(show: Callable[[str], None], place: str) -> Callable[[SearchResult], None]:
    """Make a `progress` that keeps the live view fresh, and logs each new best and first loop."""
    logged: set[Game] = set()

    def watch(so_far: SearchResult) -> None:
        deal = str(so_far.best.deal) if so_far.best else None
        workers = f"{counted(so_far.workers, 'thread')} {place}"
        show(render.facts(_status(so_far) | {"Best deal": deal, "Workers": workers}))
        titles = {"found": "Best so far", "loop": "Endless deal"}
        for kind, title in (
            titles | ({} if so_far.quest.goal.endless else {"cycle": "Cycle"})
        ).items():
            find = next((find for find in so_far.finds if find.kind == kind), None)
            if find and find.game not in logged:
                logged.add(find.game)
                again = so_far.quest.command(find.games)
                progress.log(f"{title}: {_find_line(find.game)}\nto find it again: {again}")

    return watch


def _listing(title: str, games: Sequence[Game], most: int = _SHOWN) -> str:
    more = [f"... and {len(games) - most:,} more, which --json lists"] * (len(games) > most)
    lines = [f"{title}:", *render.fitted(map(_find_line, games[:most])), *more]
    return "\n".join(lines) if games else ""


def describe(result: SearchResult) -> str:
    """The best game comes last, where it stays on the screen."""
    dealt = set(map(identity, result.found))
    bare = [f.game for f in result.finds if f.kind == "cycle" and identity(f.game) not in dealt]
    listings = [
        unranked_text.undecided(result.undecided),
        unranked_text.aside(result),
        _listing("Whole-deck cycles for which no equal deal was found", bare),
        _listing("Endless deals met on the way", result.loops),
        _listing("Runners-up", result.found[1:], _SHOWN - 1),
    ]
    facts = _status(result) | {"Started from": origin(result), "Repeat": result.command}
    parts = [render.around(facts, listings), _listing("Found", result.found[:1])]
    return "\n\n".join(filter(None, parts))
