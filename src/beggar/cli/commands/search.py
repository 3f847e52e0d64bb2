"""`beggar search`"""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import graphs, hardware, options, progress, render, signals
from beggar.cli.options import Command
from beggar.errors import UnsavedError
from beggar.formats.wording import counted
from beggar.game.backward import identity
from beggar.game.engine import Game
from beggar.game.goals import GOALS, length_of
from beggar.game.standing import published_as, standing_of
from beggar.quest import DEFAULT_KEEP, flag_name
from beggar.searching.strategies import OPTIONS, STRATEGIES

if TYPE_CHECKING:
    from beggar.runs import Find, Run
    from beggar.searching.outlook import Outlook
    from beggar.searching.result import SearchResult

_SHOWN = 10
_SHOWN_APART = 3


def _strategy_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (value, about) in reversed(OPTIONS.items()):
        kind = options.GameName() if value == "GAME" else str
        flag = click.option(f"--{flag_name(name)}", name, metavar=value, type=kind, help=about)
        command = flag(command)
    return command


@click.command(cls=Command)
@click.argument("goal", type=click.Choice(list(GOALS), case_sensitive=False))
@options.time
@click.option(
    "--games", type=options.Count(), help="Stop at this many, a store's earlier ones included."
)
@options.rules
@options.deck
@options.players
@options.seed
@options.store
@options.machine
@options.finder
@options.plot
@options.csv
@options.by
@click.option("--keep", type=int, metavar="N", help=f"Finds to keep.  [default: {DEFAULT_KEEP}]")
@click.option(
    "--strategy",
    metavar="NAME",
    shell_complete=options.completing(STRATEGIES),
    help=f"{', '.join(STRATEGIES)}.  [default: the best for the goal]",
)
@click.option(
    "--prove", is_flag=True, help="shortest: search exactly, until no shorter game can exist."
)
@_strategy_options
@hardware.flags
@options.as_json
def command(plots: tuple[Path, ...], csv: Path | None, as_json: bool, **asked: Any) -> None:
    """Search for the longest, shortest or endless games.

    Without --time or --games it runs until Ctrl-C, until a shortest game is proven, or until
    longest --from has nothing left to try. A GAME is named as for beggar play.

    \b
    Examples:
      beggar search shortest --rules kingplayer
      beggar search shortest --players 6 --prove
      beggar search longest --time 30 --plot progress.png
      beggar search longest --store hunt.db
      beggar search longest --players 6 --from Nessler --time 40
      beggar search infinite --rules camicia --time 20
      beggar search infinite --players 13 --time 60
    """
    graphs.check_apart(asked["store"], asked["around"], *plots, csv)
    with (
        hardware.arguments(asked) as arguments,
        signals.ctrl_c() as stop,
        progress.live_view("Starting: no task has finished yet") as show,
    ):
        from beggar.searching.search import search

        try:
            result = search(**arguments, progress=_watcher(show, asked), stop=stop)
        except UnsavedError as error:
            result = render.unsaved_result(error)
    with graphs.written(result, plots, csv):
        render.show(result, _describe, as_json)
        if as_json and result.games not in (0, asked["games"]):
            render.note(f"To repeat this: {result.command}")
    if not result.games:
        render.note("No task had finished, with its finds replayed: give the search more time.")


def _find_line(game: Game) -> str:
    parts = str(game.deal), render.outcome(game), standing_of(game).known_as
    return "  ".join(filter(None, parts))


def _amount(result: SearchResult, length: int) -> str:
    amount = counted(length, result.quest.by.removesuffix("s"))
    return f"a period of {amount}" if result.quest.goal.endless else amount


def record(result: SearchResult) -> str:
    return _amount(result, result.record) if result.record else "none published for these settings"


def best_known(result: SearchResult) -> str | None:
    known = result.best_known
    return f"{_amount(result, known)}, by beggar" if known and known != result.record else None


def aims(result: SearchResult) -> dict[str, str | None]:
    """Give what there is to beat, and whether or when the search beats it."""
    outlook = result.outlook
    wait = outlook and outlook.seconds_to_best_known
    standing = result.best and standing_of(result.best, result.quest.by)
    return {
        "Record": record(result),
        "Best known": best_known(result),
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
    if better := result.best_in_store:
        facts["In the store"] = f"{_amount(result, length_of(better, quest.by))}, which is better"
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


def _watcher(show: Callable[[str], None], asked: dict[str, Any]) -> Callable[[SearchResult], None]:
    """Make a `progress` that keeps the live view fresh, and logs each new best and first loop."""
    logged: set[Game] = set()

    def watch(so_far: SearchResult) -> None:
        hardware.mention_gpu(so_far, asked)
        deal = str(so_far.best.deal) if so_far.best else None
        workers = f"{counted(so_far.workers, 'thread')} {hardware.place(asked)}"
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
                if kind == "found" and (standing := standing_of(find.game, so_far.quest.by)).beats:
                    progress.announce(_new_record(standing.place, find.game, again, asked["store"]))

    return watch


def _new_record(place: str, game: Game, command: str, store: Path | None) -> str:
    file = shlex.quote(str(store or "record.db"))
    letter = f"beggar store export {file} --format letter"
    how = letter if store else f"{command} --store {file}; {letter}"
    return f"*** NEW RECORD: {game.deal} {place} ***\nTo write its letter: {how}"


def _listing(title: str, games: Sequence[Game], most: int = _SHOWN) -> str:
    shown = render.fitted(map(_find_line, games[:most]))
    return "\n".join([f"{title}:", *shown, *_and_more(len(games) - most)]) if games else ""


def _and_more(left_out: int) -> list[str]:
    return [f"... and {left_out:,} more, which --json lists"] if left_out > 0 else []


def _describe(result: SearchResult) -> str:
    """The best game comes last, where it stays on the screen."""
    dealt = set(map(identity, result.found))
    bare = [f.game for f in result.finds if f.kind == "cycle" and identity(f.game) not in dealt]
    listings = [
        undecided_games(result.undecided),
        _aside(result),
        _listing("Whole-deck cycles for which no equal deal was found", bare),
        _listing("Endless deals met on the way", result.loops),
        _listing("Runners-up", result.found[1:], _SHOWN - 1),
    ]
    facts = _status(result) | {"Started from": origin(result), "Repeat": result.command}
    parts = [render.around(facts, listings), _listing("Found", result.found[:1])]
    return "\n\n".join(filter(None, parts))


def undecided_games(finds: Sequence[Find], most: int | None = _SHOWN_APART) -> str:
    if not finds:
        return ""
    shown = [str(find.game.deal) for find in finds[:most]]
    title = "Undecided, as they outlasted the time or the limit (beggar play tries again):"
    return "\n".join([title, *shown, *_and_more(len(finds) - len(shown))])


def _aside(run: Run) -> str:
    lines = [
        f"{find.game.deal}  {'undecided' if find.game.is_undecided else render.outcome(find.game)}"
        for find in run.aside[:_SHOWN_APART]
    ]
    title = "Earlier bests, which the store keeps beside this run:"
    return "\n".join([title, *render.fitted(lines)]) if lines else ""
