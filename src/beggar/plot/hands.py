"""Who holds the cards through one game."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from numpy.typing import NDArray

from beggar.errors import printable
from beggar.formats.notation import parse_entry
from beggar.formats.players import names_for
from beggar.formats.transcript import hand_sizes
from beggar.formats.wording import counted
from beggar.game.deal import Deal
from beggar.game.engine import Game, play, tricks_from
from beggar.plot.canvas import Panels, check_kind, in_house_style, ink, legend, new_figure, setting
from beggar.results.player_colours import last_players, player_colours

_OTHERS = "#BBBBBB"
_LONGEST_DEAL_SHOWN = 115
_MOST_CARDS_IN_BOLD = 1500
"""In a longer game, thick lines would run together."""
_MOST_POINTS, _STRETCHES = 20_000, 500


@in_house_style
def game_figure(game: Game | Deal | str, *, names: Sequence[str] = (), ax: Panels = None) -> Figure:
    """Draw each player's cards. `game` is from `play`, or a deal for the standard rules.

    `names` has one for each player. `ax` is an Axes to draw on.
    """
    if isinstance(game, Deal | str):
        game = play(game if isinstance(game, Deal) else parse_entry(game).deal)
    check_kind(game, Game, "play, or a deal")
    names = legible(names_for(game.deal.players, names))
    played, held = _course(game)
    length = f"{counted(game.cards, 'card')} and {counted(game.tricks, 'trick')}"
    title = (
        f"{names[game.winner - 1]} wins after {length}"
        if game.winner
        else f"Undecided after {length}"
    )
    if game.period:
        lap = played > game.cards - game.period.cards
        played = np.concatenate((played, played[lap] + game.period.cards))
        held = np.concatenate((held, held[lap]))
        title = f"A game that never ends: it repeats every {counted(game.period.cards, 'card')}"
    size, deal = len(game.deal.cards), str(game.deal)
    shown = deal if len(deal) <= _LONGEST_DEAL_SHOWN else ""
    figure, (panel,) = new_figure(title, setting(game.rules, game.deal.players), cards=shown, ax=ax)
    _draw_hands(panel, played, held, game, names)
    panel.set(xlim=(0, played[-1]), xlabel="Cards played")
    panel.set(ylim=(0, size * 1.02), ylabel="Cards held")
    if game.period:
        _mark_cycle(panel, game.cards - game.period.cards, game.cards, size)
    legend(panel)
    return figure


def legible(names: Sequence[str]) -> list[str]:
    """A name that the fonts would draw as empty boxes gives way to the number of its seat."""
    fonts = (findfont(FontProperties(family=[family])) for family in rcParams["font.family"])
    letters = {chr(code) for font in fonts for code in get_font(font).get_charmap()}
    shown = zip(map(printable, map(str, names)), names_for(len(names)), strict=True)
    return [name if set(name) <= letters else numbered for name, numbered in shown]


def _course(game: Game) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Give the cards played at each point, and the least and the most that each seat holds there.

    A point is one card or, in a long game, a stretch of tricks that is thinner than a line.
    """
    if game.cards <= _MOST_POINTS:
        sizes = np.array(hand_sizes(game))
        return np.arange(len(sizes)), np.stack((sizes, sizes), axis=2)
    tricks = tricks_from(game.start, game.rules, doing="Drawing")
    tricks, in_stretch = islice(tricks, game.tricks), math.ceil(game.tricks / _STRETCHES)
    played, held = [0], [np.array([[len(hand)] * 2 for hand in game.deal.hands])]
    while stretch := [(len(t.pile), *map(len, t.after.hands)) for t in islice(tricks, in_stretch)]:
        counts = np.array(stretch)
        played.append(played[-1] + counts[:, 0].sum())
        held.append(np.column_stack((counts[:, 1:].min(axis=0), counts[:, 1:].max(axis=0))))
    return np.array(played), np.array(held)


def _draw_hands(
    panel: Axes,
    played: NDArray[np.int64],
    held: NDArray[np.int64],
    game: Game,
    names: Sequence[str],
) -> None:
    """Draw a line for each player, which ends where they lay their last card."""
    hands = [hand[: np.flatnonzero(hand[:, 1]).max(initial=-1) + 2] for hand in held.swapaxes(0, 1)]
    lasting, colours = last_players(game), player_colours(game)
    width = rcParams["lines.linewidth"] * (1 if played[-1] <= _MOST_CARDS_IN_BOLD else 0.45)

    def draw(seat: int, colour: str, **style: Any) -> None:
        least, most = hands[seat].T
        panel.plot(played[: len(most)], most, color=colour, **style)
        if (least < most).any():
            panel.fill_between(played[: len(most)], least, most, color=colour, alpha=0.4, lw=0)

    for seat in lasting:
        draw(seat, colours[seat], linewidth=width, label=names[seat], gid=f"player-{seat + 1}")
    others = [seat for seat, hand in enumerate(game.deal.hands) if hand and seat not in lasting]
    for seat in others:
        label = counted(len(others), "other") if seat == others[0] else None
        draw(seat, _OTHERS, linewidth=width / 2, label=label, zorder=1.9)


def _mark_cycle(panel: Axes, start: int, end: int, size: int) -> None:
    paper, level = panel.get_facecolor(), size * 1.05
    panel.axvspan(end, 2 * end - start, color=paper, alpha=0.5, linewidth=0, zorder=2.5)
    panel.set_ylim(0, size * 1.1)
    label = f"The cycle: cards {start + 1:,} to {end:,}"
    panel.vlines([start, end], 0, size * 1.1, color=ink(), linestyle="--", label=label)
    arrow = {"arrowstyle": "<->", "color": ink(), "shrinkA": 0, "shrinkB": 0}
    panel.annotate("", (start, level), (end, level), arrowprops=arrow)
