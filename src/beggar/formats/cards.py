"""Cards as people write them: ``-JQKA``, digits, ranks, rank and suit, or names in full."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import JOKER, ORDINARY, RANKS

FACES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace", "X": "Joker"}
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC")
_DIGITS = str.maketrans("012345", RANKS)

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {name.upper(): rank for rank, name in FACES.items()} | {"KNAVE": "J", "KNIGHT": "Q"}
_WORDS |= {name.upper(): str(number) for number, name in enumerate(_NUMBERS, 2)}
SIGN = r"[-JQKAXC./\u2010-\u2015\u2212\u2026]"
"""This matches a character of a deal in letters, and `CARD` a card that is a word of its own."""
_SUIT = r"(?:(?:[SHDC]| ?[♠-♧\u2764])\ufe0f?)?"
_SHORT = rf"[SHDC♠-♧\u2764]?\ufe0f?(?:10|[-0-9TJQKAX]){_SUIT}|[C.]"
CARD = rf"(?:\w{{1,12}} of \w+|{'|'.join(_WORDS)}|{_SHORT})"
RANK = "10|[2-9TJQKAX]"
_RANK_FIRST = f"(?P<rank>{RANK})(?P<suit>[SHDC])?"
_SUIT_FIRST = f"(?P<suit>[SHDC])(?P<rank>{RANK})"
_FRENCH = {rank: rank for rank in FACES}
_ITALIAN = {"A": "J", "2": "Q", "3": "K"}
"""The ace, 2 and 3 of Camicia demand what our J, Q and K do. An ace or a 1 marks such a pack."""
_SIGNS = {"SPADE": "♠", "HEART": "♥", "DIAMOND": "♦", "CLUB": "♣"}
ANY_SUIT = "|".join([*_SIGNS, "COIN", "CUP", "SWORD", "BATON"])
_IN_FULL = re.compile(rf"\b({'|'.join(_WORDS)}|{RANK}|1)[ _]+(?:OF[ _]+)?({ANY_SUIT})S?\b")
_WORD = re.compile(rf"(?<![-.\w])({'|'.join(_WORDS)})(?![-.\w])")
_FOREIGN = re.compile(r"\b[A-Z]++[:=]|[^-0-9JQKAXC.\s,;/|]")
_GAP = re.compile(r"[\s,;]+")


class Card(NamedTuple):
    rank: str
    """This is one of `RANKS`."""
    name: str = ""
    """This is a name such as ``Queen of hearts`` or ``7``, or empty if only the rank is known."""


_UNNAMED = {rank: Card(rank) for rank in RANKS}


def abbreviate(text: str) -> str:
    """Give the text in upper case, with ``Queen of hearts`` as ``QH`` and ``Queen`` as ``Q``."""
    text = _IN_FULL.sub(lambda m: _WORDS.get(m[1], m[1]) + _SIGNS.get(m[2], ""), text.upper())
    text = re.sub(r"(?<=[0-9TJQKA]) (?=[♠-♧](?![0-9TJQKA]))", "", text)  # as in 7 ♥
    # JACK is also four cards, if C stands for an ordinary one.
    return text if re.search(r"[-.]|CC", text) else _WORD.sub(lambda m: _WORDS[m[1]], text)


def reader(text: str, *, digits: bool = True, italian: bool = False) -> Callable[[str], list[Card]]:
    """Choose how to read the cards of one abbreviated deal.

    The whole deal decides, since 2 may be a queen or a two, and C a club or an ordinary card.
    """
    words = _GAP.split(re.sub(r"[/|]", " ", text).strip(" \n\t,;"))
    signs = set("".join(words))
    but_tens = set("".join(words).replace("10", ""))
    if italian and but_tens & set("A1") and not but_tens & set("-.0") and signs & set("23456789T"):
        return lambda hand: _named(re.sub("1(?!0)", "A", hand), _ITALIAN)
    has_five = "5" in signs and not but_tens & set("01")  # more likely a rank than a joker
    if digits and signs <= set("012345-.") and signs & set("12345") and not has_five:
        if not signs & set("01") or set(words) <= {"2", "3", "4", "10"}:
            raise BeggarError("2, 3 and 4 may be ranks or penalties: write J, Q, K, A and -")
        return lambda hand: _plain(hand.translate(_DIGITS))
    if digits and "00" in text and (wrong := re.fullmatch(r"[-0-5/|]*([6-9])[-0-9/|]*", text)):
        raise _wrong(wrong[1], "use 1 to 4 for J, Q, K and A, and 0 for any other")
    if "0" in but_tens and (foreign := _FOREIGN.search(text)):  # the digits are not to blame
        raise _wrong(foreign[0], "give just the cards, with labels such as 1: or A:")
    pairs = all(re.fullmatch(rf"(?:{RANK})C|C(?:{RANK})", word) for word in words)
    if pairs and signs <= set("JQKAC"):
        raise BeggarError("C may be clubs or an ordinary card: write ♣ for clubs, or - for a card")
    has_suits = pairs or signs & set("SHD♠♥♦♣♤♡♢♧")
    has_numbers = (signs & set("23456789T") or "10" in text) and "C" not in signs
    return _named if (has_suits or has_numbers) and not signs & set("-.") else _plain


def _wrong(text: str, fix: str) -> BeggarError:
    return BeggarError(f"{quoted(text)} is not a card: {fix}")


def _plain(text: str) -> list[Card]:
    cards = _GAP.sub("", text)
    if wrong := re.search(r"[^-JQKAXC.]" if "-" in cards else r"[^JQKAXC.0]", cards):
        raise _wrong(wrong[0], "use J, Q, K, A, and - for any other")
    return [_UNNAMED.get(card, _UNNAMED[ORDINARY]) for card in cards]


def _named(text: str, penalties: Mapping[str, str] = _FRENCH) -> list[Card]:
    """Read ranks, with or without a suit before or after each."""
    cards = []
    for word in _GAP.split(text):
        plain = word.translate(_SUIT_SIGNS)
        card = _SUIT_FIRST if plain[:1] in SUITS else _RANK_FIRST
        if re.sub(card, "", plain):
            raise _wrong(word, "use the ranks 2 to 10, J, Q, K and A, and any suit as in QH")
        for match in re.finditer(card, plain):
            rank, suit = match["rank"].replace("T", "10"), match["suit"]
            rank = "10" if rank == JOKER and suit else rank  # a joker has no suit
            name = FACES.get(rank, rank) + (f" of {SUITS[suit]}" if suit else "")
            cards.append(Card(penalties.get(rank, ORDINARY), name))
    return cards
