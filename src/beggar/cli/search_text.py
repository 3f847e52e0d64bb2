"""A search as text."""

from collections.abc import Callable, Sequence

from beggar.cli import render, terminal, waiting
from beggar.formats.wording import counted
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.goals import length_of
from beggar.game.records import published_as
from beggar.results.search_result import SearchResult

_SHOWN = 10


def standing(game: Game) -> str:
    """How a find relates to what is published."""
    known = published_as(game)
    if game.period:
        return f"published cycle ({known.credit})" if known else "cycle not in the catalogue"
    return f"merges with the published game of {known.credit}" if known else ""


def find_line(game: Game) -> str:
    return "  ".join(filter(None, (str(game.deal), render.outcome(game), standing(game))))


def _amount(result: SearchResult, length: int) -> str:
    settings = result.settings
    amount = counted(length, settings.by.removesuffix("s"))
    return f"a period of {amount}" if settings.goal == "infinite" else amount


def record(result: SearchResult) -> str:
    return _amount(result, result.record) if result.record else "none published for these settings"


def time_to_pass(result: SearchResult) -> str | None:
    wait = result.seconds_to_record
    return None if wait is None else f"about {render.duration(wait)}" if wait else "passed"


def origin(result: SearchResult) -> str:
    if not (start := result.started_from):
        return "no published deal"
    known = published_as(start)
    return f"{start.deal}, " + (f"published by {known.credit}" if known else "not in the catalogue")


def status(result: SearchResult) -> dict[str, str | None]:
    """The live view, and the head of the result."""
    settings, best = result.settings, result.best
    facts: dict[str, str | None] = {
        "Search": f"{settings.goal}, {settings.rules}, {settings.players} players, "
        f"{settings.strategy}, seed {result.seed}",
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
        "Best": "no deal yet",
    }
    if best:
        proof = ", the proven minimum" if result.proven else ""
        facts["Best"] = _amount(result, length_of(best, settings.by)) + proof
    if settings.goal == "infinite":
        periods = [length_of(find.game, settings.by) for find in result.finds]
        bare = sum(find.kind == "cycle" for find in result.finds)
        facts["Any cycle"] = _amount(result, max(periods)) if bare else None
        facts["Kept"] = f"{len(result.found):,} deals, {bare:,} cycles without one"
    return facts | {
        "Loops met": f"{len(result.loops):,}" if result.loops else None,
        "Record": record(result),
        "To pass it": time_to_pass(result),
    }


def watcher(show: Callable[[str], None], place: str) -> Callable[[SearchResult], None]:
    """A `progress` that keeps the live view fresh, and logs each new best and the first loop."""
    logged: set[Game] = set()

    def progress(so_far: SearchResult) -> None:
        deal = str(so_far.best.deal) if so_far.best else None
        workers = f"{counted(so_far.workers, 'thread')} {place}"
        show(render.facts(status(so_far) | {"Best deal": deal, "Workers": workers}))
        for kind, title in (("found", "Best so far"), ("loop", "Endless deal")):
            find = next((find for find in so_far.finds if find.kind == kind), None)
            if find and find.game not in logged:
                logged.add(find.game)
                again = so_far.settings.command(so_far.seed, find.games)
                waiting.log(f"{title}: {find_line(find.game)}\nto find it again: {again}")

    return progress


def _listing(title: str, games: Sequence[Game]) -> list[str]:
    more = [f"... and {len(games) - _SHOWN:,} more, which --json lists"] * (len(games) > _SHOWN)
    shown = terminal.fitted(map(find_line, games[:_SHOWN]))
    return ["", f"{title}:", *shown, *more] if games else []


def describe(result: SearchResult) -> str:
    dealt = set(map(identity, result.found))
    bare = [f.game for f in result.finds if f.kind == "cycle" and identity(f.game) not in dealt]
    lines = [
        render.facts(status(result) | {"Started from": origin(result), "Repeat": result.command}),
        *_listing("Found", result.found),
        *_listing("Endless deals met on the way", result.loops),
        *_listing("Whole-deck cycles for which no equal deal was found", bare),
    ]
    return "\n".join(lines)
