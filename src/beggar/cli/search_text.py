"""A search as text."""

from collections.abc import Sequence

from beggar.cli import render
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.goals import length_of
from beggar.game.records import published_as
from beggar.results.search_result import SearchResult

_SHOWN = 10


def standing(game: Game) -> str:
    """How a find relates to what is published."""
    record = published_as(game)
    if game.period:
        return f"published cycle ({record.credit})" if record else "cycle not in the catalogue"
    return f"merges with the published game of {record.credit}" if record else ""


def find_line(game: Game) -> str:
    return "  ".join(filter(None, (str(game.deal), render.outcome(game), standing(game))))


def status(result: SearchResult) -> dict[str, str | None]:
    """The live view."""
    settings, best, record = result.settings, result.best, result.record
    endless = settings.goal == "infinite"

    def amount(length: int) -> str:
        return "a period of " * endless + render.counted(length, settings.by.removesuffix("s"))

    wait = result.seconds_to_record
    cycles = sum(find.kind == "cycle" for find in result.finds)
    return {
        "Search": f"{settings.goal}, {settings.rules.name}, {settings.players} players, "
        f"{settings.strategy}, seed {result.seed}",
        "Games": f"{result.games:,} in {render.duration(result.seconds)} "
        f"({render.rate(result.games, result.seconds)})",
        "Best": "no deal yet"
        if best is None
        else amount(length_of(best, settings.by))
        + (", the proven minimum" if result.proven else ""),
        "Kept": f"{len(result.found):,} deals, {cycles:,} cycles without one" if endless else None,
        "Loops met": f"{len(result.loops):,}" if result.loops else None,
        "Record": amount(record) if record else "none published for these settings",
        "To pass it": None
        if wait is None
        else f"about {render.duration(wait)}"
        if wait
        else "passed",
    }


def _listing(title: str, games: Sequence[Game]) -> list[str]:
    more = [f"... and {len(games) - _SHOWN:,} more, which --json lists"] * (len(games) > _SHOWN)
    return ["", f"{title}:", *map(find_line, games[:_SHOWN]), *more] if games else []


def describe(result: SearchResult) -> str:
    start = result.started_from
    origin = "no published deal"
    if start:
        record = published_as(start)
        origin = f"{start.deal}, " + (
            f"published by {record.credit}" if record else "not in the catalogue"
        )
    dealt = set(map(identity, result.found))
    bare = [f.game for f in result.finds if f.kind == "cycle" and identity(f.game) not in dealt]
    lines = [
        render.facts(status(result) | {"Started from": origin, "Repeat": result.command}),
        *_listing("Found", result.found),
        *_listing("Endless deals met on the way", result.loops),
        *_listing("Whole-deck cycles for which no equal deal was found", bare),
    ]
    return "\n".join(lines)
