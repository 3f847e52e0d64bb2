"""What the players are called."""

import unicodedata
from collections.abc import Sequence

from beggar.errors import BeggarError, quoted

MAX_NAME = 24
_UNPRINTABLE = ("Cc", "Cs")
"""These are Unicode's categories of control characters, and of the bytes that were not text."""


def read_names(text: str) -> tuple[str, ...]:
    """Read names with commas between them, such as ``Ann, Bob``."""
    names = tuple(" ".join(name.split()) for name in text.strip().removesuffix(",").split(","))
    if len(names) < 2 or not all(names):
        raise BeggarError(f"{quoted(text)} does not name each player: give names as in Ann,Bob")
    for name in names:
        if len(name) > MAX_NAME:
            raise BeggarError(f"the name {quoted(name)} is over {MAX_NAME} characters: shorten it")
        if any(unicodedata.category(letter) in _UNPRINTABLE for letter in name):
            raise BeggarError(f"the name {quoted(name)} cannot be printed: type it again")
        if names.count(name) > 1:
            raise BeggarError(f"two players are called {quoted(name)}: give each their own name")
    return names


def names_for(players: int, names: Sequence[str] = ()) -> Sequence[str]:
    """Give a name for each seat: those given, or else numbers."""
    if names and len(names) != players:
        raise BeggarError(f"there are {len(names)} names for {players} players: give one for each")
    return names or [f"Player {seat}" for seat in range(1, players + 1)]
