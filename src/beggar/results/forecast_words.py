"""A forecast in words, for its text and its graph.

A number has two figures at most, and is rounded to a step no finer than twice its standard error.
"""

import math
from itertools import count

from beggar.formats.wording import counted
from beggar.results.forecast import Forecast

FEW_GAMES = 100
"""With fewer games than this, a percentage or "one in 20" would say more than is known."""
HALF, MOST = 0.5, 0.95


def chance(result: Forecast, seat: int) -> str:
    """Give the chance of a seat, counted from 0."""
    if not result.table.hands[seat].cards:
        return "out"
    if not result.finished:
        return "no win"
    if result.is_certain:
        return "wins" if result.wins[seat] else "loses"
    return _share(result.wins[seat], result.finished)


def _share(some: int, games: int) -> str:
    if games < FEW_GAMES:
        return f"{some} of {games}"
    # This is twice the standard error of an even chance, which no other exceeds.
    percent, margin = 100 * some / games, 100 / math.sqrt(games)
    step = next(step for step in (0.1, 1, 5, 10) if step >= max(margin, percent >= 10))
    rounded = round(percent / step) * step
    # No sample shows that a thing is impossible.
    if not 0 < rounded < 100:
        return f"over {100 - step:g}%" if rounded else f"under {step:g}%"
    return f"{'about ' if step > 1 else ''}{rounded:g}%"


def time_within(result: Forecast, share: float) -> tuple[int, str]:
    """Give the time in which a share of the games are over, as a number and its unit."""
    spread = 2 * math.sqrt(share * (1 - share) / result.finished)
    shares = (max(share - spread, 0), share, min(share + spread, 1))
    low, seconds, high = ((result.quantile(each) or 0) * result.pace for each in shares)
    unit, size = ("second", 1) if seconds < 60 else ("minute", 60)
    number, margin = seconds / size, (high - low) / 2 / size
    steps = (first * 10**power for power in count() for first in (1, 5))
    step = next(step for step in steps if step >= max(min(margin, number / 2), number / 100))
    return max(round(number / step), 1) * step, unit


def has_one_in_20(result: Forecast) -> bool:
    """Tell whether the games are many enough, and varied enough, to say what one in 20 outlasts."""
    return (
        result.finished >= FEW_GAMES
        and result.quantile(MOST) != result.quantile(0.975)
        and time_within(result, MOST) != time_within(result, HALF)
    )


def how_long(result: Forecast) -> str:
    """Say in a sentence or two when it will be over."""
    if not result.finished:
        return "Nobody wins: " + ("this game goes on." if result.is_certain else "no game ended.")
    half, unit = time_within(result, HALF)
    if result.is_certain:
        cards = counted(min(result.histogram), "card")
        return f"It is over in {counted(half, unit)}, after {cards}."
    games = "those that end" if result.loops else "such games"
    said = f"Half of {games} are over in {counted(half, unit)}"
    if has_one_in_20(result):
        most, its_unit = time_within(result, MOST)
        length = f"{most:,}" if its_unit == unit else counted(most, its_unit)
        said += f", and one in 20 lasts over {length}"
    if result.loops:
        endless = _share(result.loops, result.games)
        return f"Of such games, {endless} never end; the chances are for the rest. {said}."
    return f"{said}."


def pace(result: Forecast) -> str:
    return f"{result.pace:g} second{'' if result.pace == 1 else 's'} a card"
