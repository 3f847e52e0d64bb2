"""Who holds the cards through one game."""

import operator
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from beggar.formats.notation import parse_entry
from beggar.formats.transcript import hand_sizes
from beggar.formats.wording import counted
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.plot.canvas import check_kind, legend, new_figure, setting
from beggar.plot.colours import COLOURS, INK

_NAMED = 6
"""More colours than this cannot be told apart, so only those who last longest get one."""
_PILE, _OTHERS = "#F4F4F4", ("#AAAAAA", "#CCCCCC")
_LONGEST_DEAL_SHOWN = 70
_MOST_CARDS_SINGLY = 2000
"""In a longer game a pile is too thin to see, and only blurs the bands."""


def game_figure(game: Game | Deal | str) -> Figure:
    """Each player's cards as a band. `game` is from `play`, or a deal for the standard rules."""
    if isinstance(game, Deal | str):
        game = play(game if isinstance(game, Deal) else parse_entry(game).deal)
    check_kind(game, Game, "play, or a deal")
    held = np.array(hand_sizes(game))
    if game.period:
        held = np.concatenate((held, held[-game.period.cards :]))
        title = f"A game that never ends: it repeats every {counted(game.period.cards, 'card')}"
    else:
        length = f"{counted(game.cards, 'card')} and {counted(game.tricks, 'trick')}"
        title = f"Player {game.winner} wins after {length}"
    players, size, deal = game.deal.players, len(game.deal.cards), str(game.deal)
    shown = f", deal {deal}" if len(deal) <= _LONGEST_DEAL_SHOWN else ""
    figure, (panel,) = new_figure(title, setting(game.rules, players) + shown)

    last_held = [np.flatnonzero(hand)[-1] for hand in held.T]
    lasting = sorted(range(players), key=lambda seat: (seat + 1 != game.winner, -last_held[seat]))
    colours = dict(zip(sorted(lasting[:_NAMED]), COLOURS, strict=False))
    played, pile = np.arange(len(held)), size - held.sum(axis=1)
    singly = len(held) <= _MOST_CARDS_SINGLY
    if not singly:
        kept = (pile == 0) | (played == played[-1])
        played, held, pile = played[kept], held[kept], pile[kept]
    bands = [(held[:, seat], colours.get(seat, _OTHERS[seat % 2])) for seat in range(players)]
    # With the pile between two players, each is measured from an edge.
    bands.insert(1 if players == 2 else players, (pile, _PILE))
    heights, fills = zip(*bands, strict=True)
    panel.stackplot(played, *heights, colors=fills, linewidth=0)
    panel.set(xlim=(0, played[-1]), ylim=(0, size), xlabel="Cards played")
    panel.set_ylabel("Player 1's cards" if players == 2 else "Cards held, stacked by seat")
    if players == 2:
        from_top = partial(operator.sub, size)
        right = panel.secondary_yaxis("right", functions=(from_top, from_top))
        right.set_ticks([tick for tick in panel.get_yticks() if 0 <= tick <= size])
        right.set_ylabel("Player 2's cards")

    keys = [Patch(color=colour, label=f"Player {seat + 1}") for seat, colour in colours.items()]
    if players > _NAMED:
        keys.append(Patch(color=_OTHERS[0], label=counted(players - _NAMED, "other")))
    if singly:
        keys.append(Patch(facecolor=_PILE, edgecolor=_OTHERS[0], label="Pile"))
    legend(panel, handles=keys)
    if game.period:
        _mark_cycle(panel, game.cards - game.period.cards, game.cards, size)
    return figure


def _mark_cycle(panel: Axes, start: int, end: int, size: int) -> None:
    panel.axvspan(end, 2 * end - start, color="white", alpha=0.5, linewidth=0)
    panel.set_ylim(0, size * 1.1)
    panel.vlines([start, end], 0, size * 1.1, color=INK, linestyle="--", linewidth=1.3)
    level = size * 1.05
    arrow = {"arrowstyle": "<->", "color": INK, "shrinkA": 0, "shrinkB": 0}
    panel.annotate("", (start, level), (end, level), arrowprops=arrow)
    # A short cycle after a long lead-in has no room for a label of its own width.
    narrow = end - start < end / 3
    panel.annotate(
        f"The cycle: cards {start + 1:,} to {end:,}",
        (start if narrow else (start + end) / 2, level),
        (-8 if narrow else 0, 0),
        textcoords="offset points",
        ha="right" if narrow else "center",
        va="center",
        bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": "none"},
    )
