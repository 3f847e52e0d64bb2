"""A list as free text: a deal on one line or over several, with the counts beside it."""

import re
from functools import lru_cache
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.cards import SIGN
from beggar.formats.claims import CHECKED, COUNTS, HAND, Claim, claim_of, field_of
from beggar.formats.deal_scan import RULER, Cut, count_cards, find_deal
from beggar.formats.lists.beside import COMMAND, may_claim, read_words
from beggar.formats.lists.reading import COMMON, REMEMBERED, Reading, Row, Skipped
from beggar.formats.notation import COUNTS_FIRST, UVA_DECK, UVA_LINE, cards_in, tidy
from beggar.formats.players import PILE, SEAT_LABEL, hand_labels
from beggar.game.rules import MAX_PLAYERS

_COMMON_LINE = re.compile(
    rf"((?:[0-9]{{1,15}}+\.?[,;:\t ]++)*+)({COMMON.pattern})"
    rf"((?:[,;:=\t ]++[0-9a-z]{{1,15}}+)*+[,;\t ]*)"
)
"""This matches nearly every line of a long list. The general way reads it the same, but slowly."""
_ROW_NUMBER = re.compile(r"[^\w(]*?(?:#[0-9]+|[0-9]++[.)](?![0-9]))|\W*+(?P<alone>[0-9]++)\W*+$")
_NO_GAME_IS_LONGER = 10**6
_MAY_BE_A_COUNT = re.compile(r"\b[1-9][0-9]{0,6}\b(?![:=]| ?[♠-♧]| of)")
_A_NAME = r"\W*[A-Z][a-z]|[A-Z]+[,;\t]$|[,;\t][A-Z]+$"  # such as Jack, or initials in a cell
_MORE_CARDS = re.compile(
    rf"(?!{_A_NAME})(?=.*(?:[^\W\d]|[/♠-♧]|\(\)|\[]))"
    r"(?i:1?[0-9][SHDC♠-♧]|[SHDC][2-9]|[\WJQKAXCTSHD])*+"
)
"""Beside a whole deck, these are more cards or hands. A number or a bullet is not."""
_FEW = 7
"""In a list, no more cards than this on a line of their own are more likely a word."""
_ONE_NUMBER = re.compile(r"\D*+[1-9][0-9]*+\W*")
_LIKE_CARDS = re.compile(r"--[JQKA]|-[JQKA]-|[JQKA]--|([JQKA][^\sJQKA]*+){8}")


def text_row(text: str, reading: Reading, goes_on: bool = True) -> Row | None:
    """Read the deal that starts on this line, if any, taking in lines below if it `goes_on`."""
    unread: tuple[str, ...] = ()
    if (common := _COMMON_LINE.fullmatch(text)) and len(common[2]) >= reading.size:
        before, deal, after = common.groups()
    elif cut := _cut(COMMAND.sub("", text), reading, goes_on):
        before, deal, after, unread = cut
        common = COMMON.fullmatch(deal)
    else:
        return None
    if number := before and _ROW_NUMBER.match(before):
        alone = number["alone"]
        if reading.numbered is None:
            reading.numbered = not 1 < float(alone or 1) < _NO_GAME_IS_LONGER
        if reading.numbered or not alone:
            before = before[number.end() :]
            if alone and not reading.is_in_run(alone):
                unread += (alone,)
            else:
                reading.account("row numbers", None)
    claim = claim_beside(before, after, reading)
    claim = claim._replace(unread=unread + claim.unread) if unread else claim
    return reading.row(deal, claim, bool(common))


def _cut(text: str, reading: Reading, goes_on: bool) -> Cut | None:
    """Find a whole deck in the line, or over several, or else take the line as `play` would."""
    cut = find_deal(text, reading.size)
    rest = cut.before + cut.after if cut else text
    if cut and count_cards(cut.deal) == reading.size and not _MORE_CARDS.fullmatch(rest):
        return cut
    if goes_on and (joined := join_pieces(text, reading)):
        return joined
    if not (rest and _is_all_cards(text, cut, reading, goes_on)):
        return cut
    start = row.start(2) if (row := COUNTS_FIRST.fullmatch(text)) else 0
    return Cut(text[:start], text[start:], "")


def _is_all_cards(text: str, cut: Cut | None, reading: Reading, goes_on: bool) -> bool:
    """Tell whether to follow `play`, where it reads more of the line as cards than was found."""
    deal = None if RULER.fullmatch(text) else reading.as_played(text)
    if not deal or (cut and deal == reading.as_played(cut.deal)):
        return False
    if deal.deck == reading.deck:
        return True
    if cut:  # a count that is taken for cards would pass unchecked
        return not _MAY_BE_A_COUNT.search(cut.before + cut.after)
    is_all_there_is = goes_on and reading.line == 1 and not next(reading.below(), "")
    return is_all_there_is or (len(deal.cards) > _FEW and not _ONE_NUMBER.fullmatch(text))


@lru_cache(REMEMBERED)
def claim_beside(before: str, after: str, reading: Reading) -> Claim:
    """Without labelled counts, take the bare numbers after the deal, or else before it."""
    reading.layouts.add("free text")
    first, second = read_words(before), read_words(after)
    said, numbers = first.said + second.said, second.bare or first.bare
    is_labelled = any(str(field_of(label)).endswith(("cards", "tricks")) for label, _ in said)
    cells = {} if is_labelled else dict(zip(COUNTS, numbers, strict=False))
    if reading.claim(said).winner or len(cells.get("winner", "")) > 2:
        cells.pop("winner", None)
    for place, field in enumerate(cells, 1):
        reading.account(f"number {place}", field)
    spare = numbers[len(cells) :] + (first.bare if second.bare else [])
    for name in first.no_counts + second.no_counts:
        reading.account(name, None)
    unread = (*first.unread, *second.unread, *filter(None, spare))
    bare = tuple(field for field, cell in cells.items() if cell)
    return claim_of([*said, *cells.items()])._replace(bare=bare, unread=unread)


def remark(
    text: str, reading: Reading, title: str | None = None, is_listed: bool = False
) -> Skipped:
    """Read a line that has no deal. After a `title` that names no claim, its counts are unread.

    If that title `is_listed`, they are known to be about something else.
    """
    plain = COMMAND.sub("", text)
    said, bare, unread, no_counts = read_words(plain)
    if _LIKE_CARDS.search(plain):
        if title is None:
            return Skipped(reading.line, text, unchecked=True)
        said, unread = [], [text]
    counts = [value for label, value in said if field_of(label) in CHECKED[1:]]
    if title is not None:
        unread += [value for label, value in said if label not in ("rules", "deck", "players")]
        said = [each for each in said if each[0] in ("rules", "deck")]
    elif not counts:  # A verdict ends its line, as in "It never ends"; "Endless search" is a title.
        ending = plain.lower().rstrip(' .!"}')
        said = [each for each in said if each[0] != "status" or ending.endswith(each[1])]
    unread += filter(None, bare)
    try:
        claim = reading.claim(said)._replace(unread=() if is_listed else tuple(unread))
    except BeggarError:
        return Skipped(reading.line, text, unchecked=not is_listed)
    reading.follow(claim)
    if title and unread:
        reading.account(title, None)
    is_known = is_listed or bool(no_counts or claim.players) or plain.rstrip().endswith(":")
    return Skipped(reading.line, text, claim=claim, is_known=is_known)


_NO_CARDS = re.compile(r"[^.\w]*(?:[0-9]{1,7}\b\W*)*")
"""Beside cards, these are a bullet, a row number or counts."""
_LAST_CARDS = re.compile(r"""([^]})]++)[]})]""")
"""A deck that is wrapped in brackets may end with too few cards to be found by their looks."""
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
    before, after = [each.before for each in used], [each.after for each in used]
    # Where each hand has a label such as `Ann (10 pictures):`, its numbers are about that hand.
    labels = [text.strip() for text in before if text.rstrip().endswith(":")]
    if not labels[1:]:
        return Cut(" ".join(before), deal, " ".join(after))
    rest = [text for text in before if text.strip() not in labels]
    return Cut(" ".join(rest), deal, " ".join(after), tuple(filter(may_claim, labels)))


def _pieces(text: str, reading: Reading) -> list[_Piece]:
    """Look ahead for as long as the lines may be parts of one deal."""
    pieces: list[_Piece] = []
    labels, size, deals = set(), 0, 0
    for line in islice(chain([text], reading.below()), reading.size + MAX_PLAYERS):
        piece = _piece(line, reading.size)
        has_room = size < reading.size
        if piece.label:  # a seat may be part of a larger deck, and a player may be out
            is_new = piece.label not in labels
            fits = is_new and (has_room or not piece.cards or bool(SEAT_LABEL.match(piece.label)))
        else:  # cards, or one heading between them
            fits = has_room and bool(piece.cards or _size(pieces[-1:]))
        deals += "/" in piece.cards.strip("/")
        if not fits or deals > 1 or piece.size >= reading.size or PILE.match(line.strip()):
            break
        pieces.append(piece)
        labels.add(piece.label)
        size += piece.size
    return pieces


@lru_cache(2**12)  # a line is looked at from each of those above it
def _piece(line: str, size: int) -> _Piece:
    if HAND.fullmatch(line) and ":" not in line:
        line += ":"
    before, cards, after, _ = find_deal(line, size) or Cut(line, "", "")
    label = next(reversed(hand_labels(before)), None)
    start, end = label.span() if label else (0, 0)
    is_cut_well = cards and _NO_CARDS.fullmatch(before[end:] + after)
    if not is_cut_well and not re.match(r" *\d+\. ", line) and cards_in(line[end:]):
        before, cards, after = line[:end], tidy(line[end:]), ""
    elif not cards and (last := _LAST_CARDS.match(line)) and cards_in(last[1]):
        before, cards, after = "", tidy(last[1]), line[last.end(1) :]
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
    for lines in range(len(pieces), 1, -1) if _size(pieces) else ():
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
    if not (cards[1:] and pieces[0].cards):
        return None
    if abs(total - reading.size) > _SLIP and not _are_scraps(cards, sizes, reading):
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
    under_headings = [
        [piece.cards for piece in group]
        for has_cards, group in groupby(pieces, lambda piece: bool(piece.cards))
        if has_cards
    ]
    # Two lines may be uneven hands, unless the second only goes on with the text of the first.
    goes_on = pieces[0].before.strip() and not pieces[-1].before.strip()
    may_be_hands = len(cards) in (2, reading.players) and not goes_on
    if under_headings[1:]:
        cards = list(map(_unwrapped, under_headings))
    elif not may_be_hands and sizes != reading.deck.hand_sizes(len(cards)):
        cards = [_unwrapped(cards)]
    return len(pieces), "\n".join(cards)


def _are_scraps(cards: list[str], sizes: tuple[int, ...], reading: Reading) -> bool:
    """Tell the short lines of one wrapped deck from deals of a small one, which are all alike."""
    if any("/" in each for each in cards) or not max(sizes) <= reading.size / 2 < sum(sizes):
        return False
    return len({"".join(sorted(each.strip(" ,"))) for each in cards}) > 1


def _unwrapped(lines: list[str]) -> str:
    text = "\n".join(lines)
    return re.sub(r"[\s,]+", " " if re.search("[ ,\t]", text) else "", text)
