"""A range of decks: one count that runs between two numbers, as in ``J=4,Q=4,-=20..40``."""

import re

from beggar.errors import BeggarError, quoted
from beggar.game.rules import Deck

_RANGE = re.compile(r"([0-9]{1,9}) *(?:\.{2,3}|[-\u2010-\u2015\u2026]) *([0-9]{1,9})")


def deck_range(spec: str) -> list[Deck] | None:
    """Give the decks from the smallest to the largest, or None if the text holds no range."""
    match list(_RANGE.finditer(spec)):
        case []:
            return None
        case [found]:
            first, last = map(int, found.groups())
        case _:
            raise BeggarError("the deck has several ranges: let just one count vary")
    if first > last:
        raise BeggarError(f"{quoted(found[0])} runs backwards: give {last}..{first}")
    before, after = spec[: found.start()], spec[found.end() :]
    return [Deck.parse(f"{before}{count}{after}") for count in range(first, last + 1)]
