"""What the players are called."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from beggar.arguments import whole_number
from beggar.errors import BeggarError, quoted
from beggar.formats.cards import ANY_SUIT, CARD
from beggar.formats.claims import field_of

MAX_NAME = 24
_UNPRINTABLE = ("Cc", "Cs")
"""These are Unicode's categories of control characters, and of the bytes that were not text."""

SEAT_LABEL = re.compile(
    r"(?i)(?<![^\s,;/|(`])(?:(?:player|hand|p)[ _]?)?([0-9]{1,2}|[a-z])(?:['\u2019]?s hand)? ?[:=]"
)
PILE = re.compile(r"\b(?:pile|stack) ?[:=](.*)", re.I)
_WORD = r"""[^\W\d_][^\s:=,;/|"`*<>(){}\[\]]{0,40}+"""
_SPELT_CARD = rf"(?:(?:{CARD})++|[-.JQKAXC?0-9]++|of|(?:{ANY_SUIT})s?)(?!\S)"
_NAME_LABEL = re.compile(
    rf"""(?im)(?<![^\s,;/|("'`])(?P<name>(?:(?:^|(?<=[/;] ))(?=jack ){_WORD} )?"""
    rf"(?:(?!{_SPELT_CARD}){_WORD} ){{0,3}}(?P<last>{_WORD}))[ \"]?:"
)
"""A name ends in any word. The words before that belong to it unless they are cards."""
_NO_NAME = re.compile(r"(?i)(?:hand|player|p)?_?(?:[0-9]+|[a-z])|deal|seed|year|date|https?")


def get_names(given: object) -> tuple[str, ...]:
    """Read any names: a list of them, or text with commas between them, such as ``Ann, Bob``."""
    if given is None:
        return ()
    listed = given.strip().removesuffix(",").split(",") if isinstance(given, str) else given
    each = listed if isinstance(listed, Iterable) else ()
    names = tuple(" ".join(name.split()) if isinstance(name, str) else "" for name in each)
    if len(names) < 2 or not all(names):
        raise BeggarError(f"{quoted(given)} does not name each player: give names as in Ann,Bob")
    for name in names:
        if len(name) > MAX_NAME:
            raise BeggarError(f"the name {quoted(name)} is over {MAX_NAME} characters: shorten it")
        if any(unicodedata.category(letter) in _UNPRINTABLE for letter in name):
            raise BeggarError(f"the name {quoted(name)} cannot be printed: type it again")
        if names.count(name) > 1:
            raise BeggarError(f"two players are called {quoted(name)}: give each their own name")
    return names


def hand_labels(text: str) -> list[re.Match[str]]:
    """Find the labels of a deal's hands: all seats such as ``1:``, or else all names."""
    return list(SEAT_LABEL.finditer(text)) or _name_labels(text)


def _name_labels(text: str) -> list[re.Match[str]]:
    """Find the labels such as ``Mum:`` that are no seat, and no title such as ``cards:``."""
    labels = _NAME_LABEL.finditer(text) if ":" in text else ()
    return [m for m in labels if not (_NO_NAME.fullmatch(m["last"]) or field_of(m["last"]))]


def named_hands(text: str) -> dict[str, str]:
    """Give the text of each hand of ``Mum: 7 J  Dad: K 2`` by name, or nothing for other text."""
    labels = _name_labels(text)
    if len(labels) < 2 or re.search(r"[-\w?]", text[: labels[0].start()]):
        return {}
    names = get_names([label["name"] for label in labels])
    ends = [*(label.start() for label in labels[1:]), len(text)]
    hands = (text[label.end() : end] for label, end in zip(labels, ends, strict=True))
    return {name: hand.strip(" \t\r\n/|,;") for name, hand in zip(names, hands, strict=True)}


def is_empty_pile(text: str) -> bool:
    cards = (pile.strip(" \r.'\"[]()").lower() for pile in PILE.findall(text))
    return {*cards} <= {"", "empty", "none"}


def without_pile(text: str) -> str:
    """Take out a pile that is empty, and refuse any other."""
    if not is_empty_pile(text):
        raise BeggarError(
            "there are cards on the pile, and play starts between two tricks: give the hands "
            "once the pile is taken"
        )
    return PILE.sub("", text)


def agreed_names(given: tuple[str, ...], labels: tuple[str, ...]) -> tuple[str, ...]:
    """Give the names that were asked for, or else those on the hands. They must not differ."""
    if given and labels and [*map(str.casefold, given)] != [*map(str.casefold, labels)]:
        raise BeggarError(
            f"the hands are already named {quoted(', '.join(labels), 80)}: leave --names out"
        )
    return given or labels


def get_leader(leader: object, names: Sequence[str]) -> int | None:
    """Read who leads, by name or by number, as a number from 1."""
    if leader is None:
        return None
    if isinstance(leader, str):
        name = " ".join(leader.split())
        alike = [each for each in names if each.casefold() == name.casefold()]
        if name in alike or len(alike) == 1:
            return names.index(name if name in alike else alike[0]) + 1
    if (number := whole_number(leader)) is None:
        raise BeggarError(
            f"there is no player {quoted(leader)} to lead: give a number from 1 to {len(names)}, "
            f"or one of the names {quoted(', '.join(names), 80)}"
        )
    return number


def names_for(players: int, names: Sequence[str] = ()) -> Sequence[str]:
    """Give a name for each seat: those given, or else numbers."""
    if names and len(names) != players:
        raise BeggarError(f"there are {len(names)} names for {players} players: give one for each")
    return names or [f"Player {seat}" for seat in range(1, players + 1)]
