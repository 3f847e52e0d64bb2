"""A deal over several lines: a hand on each, or one list of cards wrapped."""

import re
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.cards import SIGN
from beggar.formats.claims import HAND
from beggar.formats.deal_scan import Cut, count_cards, find_deal
from beggar.formats.notation import UVA_DECK, UVA_LINE, cards_in, tidy
from beggar.formats.players import SEAT_LABEL, hand_labels
from beggar.formats.reading import Reading
from beggar.game.rules import MAX_PLAYERS

_NO_CARDS = re.compile(r"[^.\w]*(?:[0-9]{1,7}\b\W*)*")
"""Beside cards, these are a bullet, a row number or counts."""
_SLIP = 2
"""Pieces that come within this many cards of the deck were probably meant as one deal."""


class _Piece(NamedTuple):
    """A piece is a line. A heading has no cards, and nor has the label of a player who is out."""

    label: str
    cards: str
    before: str
    after: str
    size: int


def join_pieces(text: str, reading: Reading) -> Cut | None:
    """Take the lines from here on, if they have a labelled hand each or make up the deck."""
    pieces = _pieces(text, reading)
    is_uva = UVA_LINE.fullmatch(text.strip())
    if is_uva and not UVA_DECK.fullmatch("\n".join(piece.cards for piece in pieces)):
        raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
    lines, deal = _labelled(pieces, reading) or _whole_deck(pieces, reading) or (0, "")
    if not lines:
        return None
    reading.take(lines - 1)
    used = pieces[:lines]
    return Cut(" ".join(each.before for each in used), deal, " ".join(each.after for each in used))


def _pieces(text: str, reading: Reading) -> list[_Piece]:
    """Look ahead for as long as the lines may be parts of one deal."""
    pieces: list[_Piece] = []
    for line in islice(chain([text], reading.below()), reading.size + MAX_PLAYERS):
        piece = _piece(line, reading.size)
        has_room = _size(pieces) < reading.size
        if piece.label:  # a seat may be part of a larger deck, and a player may be out
            is_new = all(piece.label != each.label for each in pieces)
            fits = is_new and (has_room or not piece.cards or bool(SEAT_LABEL.match(piece.label)))
        else:  # cards, or one heading between them
            fits = has_room and bool(piece.cards or _size(pieces[-1:]))
        has_two_deals = sum("/" in each.cards.strip("/") for each in (*pieces, piece)) > 1
        if not fits or has_two_deals or piece.size >= reading.size:
            break
        pieces.append(piece)
    return pieces


@lru_cache(2**12)  # a line is looked at from each of those above it
def _piece(line: str, size: int) -> _Piece:
    if HAND.fullmatch(line) and ":" not in line:
        line += ":"
    before, cards, after = find_deal(line, size) or Cut(line, "", "")
    label = next(reversed(hand_labels(before)), None)
    start, end = label.span() if label else (0, 0)
    is_cut_well = cards and _NO_CARDS.fullmatch(before[end:] + after)
    if not is_cut_well and not re.match(r" *\d+\. ", line) and cards_in(line[end:]):
        before, cards, after = line[:end], tidy(line[end:]), ""
    count = count_cards(cards) if "-" in cards else cards_in(cards) or count_cards(cards)
    if "cards" in line.lower():  # a hand's own size is no claim about the game
        before, after = (re.sub(rf"(?i)\b{count} cards\b", "", side) for side in (before, after))
    if label and not re.search(r"\w", before[end:]):
        return _Piece(label[0], cards, before[:start], after, count)
    return _Piece("", cards, re.sub(r"^\d+[.)]\W*$", "", before), after, count)


def _size(pieces: list[_Piece]) -> int:
    return sum(piece.size for piece in pieces)


def _labelled(pieces: list[_Piece], reading: Reading) -> tuple[int, str] | None:
    """Give the most lines that `play` takes as labelled hands."""
    for lines in range(len(pieces), 1, -1):
        hands = pieces[:lines]
        deal = "\n".join(f"{hand.label} {hand.cards}" for hand in hands)
        seats = sum(bool(hand.cards and SEAT_LABEL.match(hand.label)) for hand in hands)
        # Short of a whole deck, a line with no label is another deal, and `Tried: 101` is a number.
        is_wrapped = any(above.cards and not hand.label for above, hand in pairwise(hands))
        are_numbers = not seats and not any(re.search(SIGN, hand.cards.upper()) for hand in hands)
        if (is_wrapped or are_numbers) and _size(hands) != reading.size:
            continue
        if seats == lines == 2 or (hand_labels(deal)[1:] and reading.as_played(deal)):
            return lines, deal
    return None


def _whole_deck(pieces: list[_Piece], reading: Reading) -> tuple[int, str] | None:
    """Give the lines that add up to the deck: as hands if they have their sizes, or else flat."""
    cards = [piece.cards for piece in pieces if piece.cards]
    sizes = tuple(piece.size for piece in pieces if piece.cards)
    total = sum(sizes)
    if not (cards[1:] and pieces[0].cards) or abs(total - reading.size) > _SLIP:
        return None
    # Lines with counts of their own are deals of a smaller deck, unless their cards prove not.
    if sum(bool(re.search(r"\d\b(?![.)])", f"{p.before} {p.after}")) for p in pieces) > 1:
        joined = reading.as_played("/".join(each.strip(" ,/") for each in cards))
        if not joined or joined.deck != reading.deck:
            return None
    if total != reading.size:
        if "/" in cards[0]:
            return None
        raise BeggarError(
            f"{len(cards)} lines from here hold {total} cards, and the deck has "
            f"{reading.size}: correct them if they are one deal, or else give --deck"
        )
    deal = "\n".join(cards)
    if len(cards) not in (2, reading.players) and sizes != reading.deck.hand_sizes(len(cards)):
        deal = re.sub(r"[\s,]+", " " if re.search("[ ,\t]", deal) else "", deal)
    return len(pieces), deal
