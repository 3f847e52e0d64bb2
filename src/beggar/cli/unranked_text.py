"""The finds that a search keeps outside its ranking, as text."""

from collections.abc import Sequence

from beggar.cli import render
from beggar.runs import Find, Run

_SHOWN = 3


def undecided(finds: Sequence[Find], most: int | None = _SHOWN) -> str:
    if not finds:
        return ""
    shown = [str(find.game.deal) for find in finds[:most]]
    more = [f"... and {len(finds) - len(shown):,} more, which --json lists"] * (
        len(finds) > len(shown)
    )
    title = "Undecided, as they outlasted the time or the limit (beggar play tries again):"
    return "\n".join([title, *shown, *more])


def aside(run: Run) -> str:
    lines = [
        f"{find.game.deal}  {'undecided' if find.game.is_undecided else render.outcome(find.game)}"
        for find in run.aside[:_SHOWN]
    ]
    title = "Earlier bests, which the store keeps beside this run:"
    return "\n".join([title, *render.fitted(lines)]) if lines else ""
