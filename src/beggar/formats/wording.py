"""Numbers and cards in sentences."""

import re
import textwrap

from beggar.formats.cards import FACES
from beggar.game.rules import Rules, get_rules

WIDTH = 80
_TIE = "\0"
"""This stands for a space at which no line may break."""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def wrapped(text: str, width: int = WIDTH) -> list[str]:
    """Break text into lines that fit. A deal stays whole, and a number stays with its word."""
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    tied = re.sub(r"(?<=[0-9]) (?=[a-z])|(?<=[0-9]:) ", _TIE, text)
    return [line.replace(_TIE, " ") for given in tied.splitlines() for line in wrapper.wrap(given)]


def card_name(rank: str) -> str:
    return FACES.get(rank, "ordinary card").lower()


def deck_in_words(rules: Rules) -> str:
    """Name the deck, unless the name of the rules already does."""
    return "" if get_rules(str(rules)).deck == rules.deck else f"deck {rules.deck}"


def rules_in_words(rules: Rules) -> str:
    return ", ".join(filter(None, (f"{rules} rules", deck_in_words(rules))))


def one_in(chance: float) -> str:
    """To one figure, as in "1 in 3e17"."""
    return f"1 in {1 / chance:.0e}".replace("e+0", "e").replace("e+", "e")


def with_release(command: str, release: str | None) -> str:
    """Mark a command with the release that runs it, since strategies change or go."""
    return f"{command}  # beggar {release}"
