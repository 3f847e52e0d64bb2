"""Cards as people write them: ``-JQKA``, digits, ranks, rank and suit, or names in full."""

import re
from collections.abc import Callable
from typing import NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.game.rules import ORDINARY, RANKS

FACES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace", "X": "Joker"}
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC")

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {name.upper(): rank for rank, name in FACES.items()} | {
    name.upper(): str(number) for number, name in enumerate(_NUMBERS, 2)
}
_RANK = "10|[2-9TJQKAX]"
_ITALIAN = {"A": "J", "2": "Q", "3": "K"}
"""The ace, 2 and 3 of Camicia demand what our J, Q and K do. No other rank demands anything."""
_ANY_RANK = "|".join([*_WORDS, _RANK])
_IN_FULL = re.compile(rf"\b({_ANY_RANK})[ _]+(?:OF[ _]+)?(SPADE|HEART|DIAMOND|CLUB)S?\b")
_ITALIAN_NAME = re.compile(r"(\w+) OF (?:COINS|CUPS|SWORDS|BATONS)\b")
_COURTS = {"KNAVE": "J", "KNIGHT": "Q"}
_WORD = re.compile(rf"(?<![-.\w])({'|'.join(_WORDS)})(?![-.\w])")
_GAP = re.compile(r"[\s,;]+")


class Card(NamedTuple):
    rank: str
    """One of `RANKS`."""
    name: str = ""
    """Such as ``Queen of hearts`` or ``7``; empty when only the rank is known."""


def abbreviate(text: str) -> str:
    """Upper case, with ``Queen of hearts`` as ``QH`` and ``Queen`` as ``Q``."""
    signs = dict(zip(SUITS, "♠♥♦♣", strict=True))
    text = _ITALIAN_NAME.sub(lambda m: _COURTS.get(m[1], m[1]), text.upper())
    text = _IN_FULL.sub(lambda m: _WORDS.get(m[1], m[1]) + signs[m[2][0]], text)
    # JACK is also four cards, if C stands for an ordinary one.
    if re.search(r"[-.]|CC", text):
        return text
    return _WORD.sub(lambda m: _WORDS[m[1]], text)


def reader(text: str, *, digits: bool = True, italian: bool = False) -> Callable[[str], list[Card]]:
    """Choose how to read the cards of one abbreviated deal.

    The whole deal decides, since 2 may be a queen or a two, and C a club or an ordinary card.
    """
    words = _GAP.split(re.sub(r"[/|]", " ", text).strip(" \n\t,;"))
    signs = set("".join(words))
    but_tens = set("".join(words).replace("10", ""))
    if italian and but_tens & set("A1") and not but_tens & set("-.0") and signs & set("23456789T"):
        return _italian
    if (
        digits
        and signs <= set("012345-.")
        and signs & set("12345")
        and ("5" not in signs or but_tens & set("01"))
    ):
        if not signs & set("01") or set(words) <= {"2", "3", "4", "10"}:
            raise BeggarError(
                "cannot tell whether 2, 3 and 4 are ranks or penalties: write J, Q, K, A and -"
            )
        return _digits
    if digits and "00" in text and (wrong := re.fullmatch(r"[-0-5/|]*([6-9])[-0-9/|]*", text)):
        raise _wrong(wrong[1], "use 1 to 4 for J, Q, K and A, and 0 for any other")
    pairs = all(re.fullmatch(rf"(?:{_RANK})C|C(?:{_RANK})", word) for word in words)
    if pairs and signs <= set("JQKAC"):
        raise BeggarError(
            "cannot tell whether C is clubs or an ordinary card: write ♣ for clubs, or - for a card"
        )
    if not signs & set("-.") and (pairs or signs & set("SHD♠♥♦♣♤♡♢♧")):
        return _suited
    if signs & set("23456789T") and not signs & set("-.C"):
        return _ranks
    return _plain


def _wrong(text: str, fix: str) -> BeggarError:
    return BeggarError(f"{quoted(text)} is not a card: {fix}")


def _plain(text: str) -> list[Card]:
    cards = _GAP.sub("", text)
    if wrong := re.search(r"[^-JQKAXC.]" if "-" in cards else r"[^JQKAXC.0]", cards):
        raise _wrong(wrong[0], "use J, Q, K, A, and - for any other")
    return [Card(card if card in FACES else ORDINARY) for card in cards]


def _digits(text: str) -> list[Card]:
    return [Card(RANKS[int(card)] if card.isdigit() else ORDINARY) for card in _GAP.sub("", text)]


def _named(rank: str, suit: str = "") -> Card:
    name = FACES.get(rank) or ("10" if rank == "T" else rank)
    return Card(rank if rank in FACES else ORDINARY, f"{name} of {SUITS[suit]}" if suit else name)


def _ranks(text: str) -> list[Card]:
    cards: list[Card] = []
    for word in _GAP.split(text):
        if re.sub(_RANK, "", word):
            raise _wrong(word, "use the ranks 2 to 10, J, Q, K and A")
        cards += map(_named, re.findall(_RANK, word))
    return cards


def _italian(text: str) -> list[Card]:
    """An ace or a 1 marks a real Italian pack, since Camicia has no card that demands four."""
    text = re.sub("1(?!0)", "A", text)
    cards = _suited(text) if re.search("[SHDC♠-♧]", text) else _ranks(text)
    return [Card(_ITALIAN.get(card.name[0], ORDINARY), card.name) for card in cards]


def _suited(text: str) -> list[Card]:
    cards = []
    for word in _GAP.split(re.sub(r"(?<=[0-9TJQKA]) (?=[♠-♧](?![0-9TJQKA]))", "", text)):
        if re.fullmatch(_RANK, word):
            cards.append(_named(word))
            continue
        plain = word.translate(_SUIT_SIGNS)
        suit_first = plain[:1] in SUITS
        card = rf"([SHDC])({_RANK})" if suit_first else rf"({_RANK})([SHDC])"
        if re.sub(card, "", plain):
            raise _wrong(
                word, "give each card a rank and a suit, as in QH, or use J, Q, K, A and -"
            )
        cards += [_named(*(pair[::-1] if suit_first else pair)) for pair in re.findall(card, plain)]
    return cards
