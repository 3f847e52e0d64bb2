"""The register's best games by number of players."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from beggar.plot.canvas import in_house_style, legend, new_figure, say_empty, setting
from beggar.plot.colours import COLOURS, GREY
from beggar.results.register import Register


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
        _draw(longest, theirs, f"Longest game: {finder}", colour)
    _draw(
        endless, {row.players: row.period for row in rows}, "Period of an endless deal", COLOURS[1]
    )
    _draw(shortest, {row.players: row.shortest for row in rows}, "Shortest game", COLOURS[2])
    for panel in figure.axes:
        panel.set(xlim=(players[0] - 1, players[-1] + 1), xlabel="Players", ylabel="Cards")
        if panel.lines:
            legend(panel)
        else:
            say_empty(panel, "No long game known" if panel is longest else "No endless deal known")
    return figure


def _draw(panel: Axes, cards: dict[int, int | None], label: str, colour: str) -> None:
    if known := {players: length for players, length in cards.items() if length}:
        panel.plot(list(known), list(known.values()), "o", ms=4, color=colour, label=label)
