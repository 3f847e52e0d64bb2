"""How game length changes with the players or the deck: as measured, and in the register."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from beggar.formats.wording import card_name
from beggar.game.rules import RANKS, Deck
from beggar.plot.canvas import (
    COLOURS,
    GREY,
    Panels,
    in_house_style,
    legend,
    new_figure,
    say_empty,
    series_styles,
    setting,
)
from beggar.plot.captions import check_alike, facts_of, sample_of, samples_in_words, shared_and_own
from beggar.results.distribution import Distribution
from beggar.results.register import Register
from beggar.results.shares import Z_95

_MEASURES: dict[str, Callable[[Distribution], float | None]] = {
    "Longest": lambda result: result.quantile(1),
    "Mean": lambda result: result.mean,
    "Shortest": lambda result: result.quantile(0),
}


class _Point(NamedTuple):
    place: int
    result: Distribution
    facts: dict[str, str]
    """These are all but what `place` counts. Points with the same facts lie on one line."""


@in_house_style
def players_figure(results: Sequence[Distribution], *, ax: Panels = None) -> Figure:
    """Draw the longest, mean and shortest game of `results` against the number of players.

    Each set of rules and deck has a line. `ax` is an Axes for the means, or three.
    """
    check_alike(results)
    points = [_Point(one.players, one, facts_of(one) | {"players": ""}) for one in results]
    return _range_figure(points, "players", "Players", ax)


@in_house_style
def decks_figure(results: Sequence[Distribution], *, ax: Panels = None) -> Figure:
    """Draw the longest, mean and shortest game of `results` against what varies in the deck.

    That is the count of one rank, or else the size. Each set of rules and number of players has a
    line. `ax` is an Axes for the means, or three.
    """
    check_alike(results)
    if rank := _varied_rank(results):
        cards = f"{card_name(rank)}s"
        points = [
            _Point(deck.count(rank), one, facts_of(one) | {"deck": _without(deck, rank)})
            for one in results
            for deck in [one.rules.deck]
        ]
    else:
        cards = "cards"
        points = [_Point(one.rules.deck.size, one, facts_of(one) | {"deck": ""}) for one in results]
    return _range_figure(points, cards, f"{cards.capitalize()} in the deck", ax)


def _varied_rank(results: Sequence[Distribution]) -> str | None:
    """Give the rank that varies most, unless several do and the size tells the decks apart."""
    decks = {result.rules.deck for result in results}
    counts = {rank: len({deck.count(rank) for deck in decks}) for rank in RANKS}
    varied = [rank for rank in RANKS if counts[rank] > 1]
    if len(varied) != 1 and len({deck.size for deck in decks}) == len(decks) > 1:
        return None
    return max(RANKS, key=counts.__getitem__)


def _without(deck: Deck, rank: str) -> str:
    others = [f"{each}={deck.count(each)}" for each in RANKS if each != rank and deck.count(each)]
    return f"with {','.join(others)}" if others else ""


def _lines(points: Sequence[_Point]) -> tuple[list[str], dict[str, list[_Point]]]:
    """Give the facts that all points share, and the points of each line by its label."""
    places = {(point.place, *point.facts.values()) for point in points}
    # Where a table was measured more than once, each sample has a line of its own.
    repeated = len(places) < len(points)
    shared, labels = shared_and_own(
        [point.facts | {"sample": sample_of(point.result) * repeated} for point in points]
    )
    lines: dict[str, list[_Point]] = {}
    for label, point in zip(labels, points, strict=True):
        lines.setdefault(label, []).append(point)
    return shared, {label: sorted(line, key=lambda p: p.place) for label, line in lines.items()}


def _range_figure(points: Sequence[_Point], counts: str, axis: str, ax: Panels) -> Figure:
    """Draw three panels, since on one scale the longest would flatten the others."""
    results, (shared, lines) = [point.result for point in points], _lines(points)
    detail = ", ".join([*shared, samples_in_words(results)])
    if any(result.loops for result in results):
        detail += "; endless games left out"
    if any(result.standard_error for result in results):
        detail += "; bars are 95% intervals"
    title = f"Game length by number of {counts}"
    figure, panels = new_figure(title, detail, panels=3, height=7.6, ax=ax, sharex=True)
    places = [point.place for point in points]
    for panel, measure in zip(panels, _MEASURES if panels[1:] else ["Mean"], strict=True):
        if not any(result.finished for result in results):
            say_empty(panel, "No game finished")
            continue
        for (label, line), style in zip(lines.items(), series_styles(len(lines)), strict=True):
            _draw(panel, line, measure, label or measure, style)
        panel.set(ylim=(0, panel.dataLim.ymax * 1.12), ylabel=f"{measure}, {results[0].by}")
        panel.set_xlim(min(places) - 0.7, max(places) + 0.7)
    for panel in panels if ax is not None else panels[-1:]:
        panel.set_xlabel(axis)
    if len(lines) > 1:
        legend(panels[0])
    return figure


def _draw(
    panel: Axes, line: Sequence[_Point], measure: str, label: str, style: dict[str, Any]
) -> None:
    places = [point.place for point in line]
    lengths = np.array([_MEASURES[measure](point.result) for point in line], float)
    panel.plot(places, lengths, marker=".", label=label, **style)
    if measure == "Mean":
        reach = Z_95 * np.array([point.result.standard_error or 0 for point in line])
        panel.vlines(places, lengths - reach, lengths + reach, color=style["color"])


@in_house_style
def register_figure(register: Register) -> Figure:
    """Draw the tables of the register's first set of rules."""
    rules, rows = next(iter(register.tables.items()))
    figure, (longest, endless, shortest) = new_figure(
        "Known games by number of players", setting(rules), panels=3, height=7.5
    )
    players = [row.players for row in rows]
    finders = dict.fromkeys(row.longest_by for row in rows if row.longest)
    shortest.plot(players, [row.at_least for row in rows], "_", color=GREY, label="Proven bound")
    for finder, colour in zip(finders, COLOURS, strict=False):
        theirs = {row.players: row.longest for row in rows if row.longest_by == finder}
        _draw_register(longest, theirs, f"Longest game: {finder}", colour)
    _draw_register(
        endless, {row.players: row.period for row in rows}, "Period of an endless deal", COLOURS[1]
    )
    _draw_register(
        shortest, {row.players: row.shortest for row in rows}, "Shortest game", COLOURS[2]
    )
    for panel in figure.axes:
        panel.set(xlim=(players[0] - 1, players[-1] + 1), xlabel="Players", ylabel="Cards")
        if panel.lines:
            legend(panel)
        else:
            say_empty(panel, "No long game known" if panel is longest else "No endless deal known")
    return figure


def _draw_register(panel: Axes, cards: dict[int, int | None], label: str, colour: str) -> None:
    if known := {players: length for players, length in cards.items() if length}:
        panel.plot(list(known), list(known.values()), "o", ms=4, color=colour, label=label)
