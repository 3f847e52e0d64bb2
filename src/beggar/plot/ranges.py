"""How game length changes with the number of players, or with the deck."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from beggar.errors import BeggarError
from beggar.formats.wording import card_name, counted
from beggar.game.rules import RANKS
from beggar.plot.canvas import check_kind, house_style, new_figure, say_empty, setting
from beggar.plot.colours import BLUE, GREEN, RED
from beggar.results.distribution import Distribution


@house_style()
def players_figure(results: Sequence[Distribution]) -> Figure:
    """Draw the longest, mean and shortest game of `results`, one for each number of players."""
    _check(results, "number of players")
    players = [result.players for result in results]
    title, detail = "Game length by number of players", setting(results[0].rules)
    return _range_figure(results, players, title, detail, "Players")


@house_style()
def decks_figure(results: Sequence[Distribution]) -> Figure:
    """Draw the longest, mean and shortest game of `results`, one for each deck.

    They are drawn against the count of the one rank that varies, or else the size of the deck.
    """
    _check(results, "deck")
    decks = [result.rules.deck for result in results]
    counts = {rank: [deck.count(rank) for deck in decks] for rank in RANKS}
    varied = [rank for rank in RANKS if len(set(counts[rank])) > 1]
    if len(varied) == 1:
        places, cards = counts[varied[0]], f"{card_name(varied[0])}s"
    else:
        places, cards = [deck.size for deck in decks], "cards"
    first = results[0]
    detail = f"{first.rules} rules, {first.players} players"
    title, axis = f"Game length by number of {cards}", f"{cards.capitalize()} in the deck"
    return _range_figure(results, places, title, detail, axis, f"{decks[0]} to {decks[-1]}")


def _check(results: Sequence[Distribution], varied: str) -> None:
    if not isinstance(results, Sequence) or not results:
        raise BeggarError("there is nothing to draw: give a list of at least one distribution")
    for result in results:
        check_kind(result, Distribution, f"simulate for each {varied}")
    if len({result.by for result in results}) > 1:
        raise BeggarError("some lengths are in cards and some in tricks: measure them all one way")


def _range_figure(
    results: Sequence[Distribution],
    places: list[int],
    title: str,
    detail: str,
    axis: str,
    decks: str = "",
) -> Figure:
    """Draw three panels, since on one scale the longest would flatten the others."""
    subtitle = f"{detail}, {_sample(results)}"
    figure, panels = new_figure(title, subtitle, panels=3, height=7.6, cards=decks, sharex=True)
    lines: list[tuple[str, list[float | None], str]] = [
        ("Longest", [result.quantile(1) for result in results], RED),
        ("Mean", [result.mean for result in results], BLUE),
        ("Shortest", [result.quantile(0) for result in results], GREEN),
    ]
    for panel, (name, lengths, colour) in zip(panels, lines, strict=True):
        panel.set_title(name, loc="left", color=colour, weight="bold")
        if not any(lengths):
            say_empty(panel, "No game finished")
            continue
        panel.plot(places, np.array(lengths, float), "o-", color=colour, markersize=4, label=name)
        panel.set_ylim(0, max(filter(None, lengths)) * 1.12)
        panel.set_ylabel(f"{results[0].by.capitalize()} played")
    panels[-1].set(xlabel=axis, xlim=(min(places) - 0.7, max(places) + 0.7))
    return figure


def _sample(results: Sequence[Distribution]) -> str:
    sizes = sorted({result.games for result in results})
    fewest = f"{sizes[0]:,} to " if len(sizes) > 1 else ""
    games, seed = f"{fewest}{counted(sizes[-1], 'game')} a point", results[0].seed
    if seed is None:
        return games
    shared = all(result.seed == seed for result in results)
    return f"seed {seed}{'' if shared else ', independent'}, {games}"
