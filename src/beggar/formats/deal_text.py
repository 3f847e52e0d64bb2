"""A list as free text, in which a deal takes the counts beside it."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, chain, islice, takewhile

from beggar.errors import BeggarError
from beggar.formats.beside import YEAR, read_words
from beggar.formats.claims import COUNTS, Claim, claim_of, field_of
from beggar.formats.deal_scan import (
    CARD,
    LABEL,
    RULER,
    SIGN,
    Cut,
    count_cards,
    find_deal,
    is_only_hands,
    name_labels,
)
from beggar.formats.notation import UVA_DECK, UVA_LINE, parse_entry
from beggar.formats.reading import COMMON, REMEMBERED, Reading, Row
from beggar.game.deal import Deal
from beggar.game.rules import MAX_PLAYERS, Deck

COMMAND = re.compile(r"\bbeggar search .*")
"""The command that finds a game holds no claim, nor a deal that it starts from."""
_COMMON_LINE = re.compile(
    rf"((?:[0-9]{{1,15}}+\.?[,;:\t ]++)*+)({COMMON.pattern})((?:[,;:=\t ]++[0-9a-z]++)*+[,;\t ]*)"
)
"""This matches nearly every line of a long list. The general way reads it the same, many times
slower."""
_ONLY_CARDS = re.compile(
    rf"(?i)\s*(?:{LABEL})?(?P<cards>(?:{CARD}(?!\w)|{SIGN}|[\s,;0-5])++)[])]*;?"
)
_BARE_LABEL = re.compile(rf"(?im):[ ,;/]*(?:$|{LABEL})")
_ROW_NUMBER = re.compile(r"\W*?(?:#[0-9]+|[0-9]+[.)](?![0-9]))|\W*(?P<alone>[0-9]+)\W*$")
_NO_GAME_IS_LONGER = 10**6
_SLIP = 2
"""Pieces that come within this many cards of the deck were probably meant as one deal."""


def text_row(text: str, reading: Reading, goes_on: bool = True) -> Row | None:
    """Read the deal that starts on this line, if any, taking in lines below if it `goes_on`."""
    if (common := _COMMON_LINE.fullmatch(text)) and len(common[2]) >= reading.size:
        before, deal, after = common.groups()
    elif cut := (goes_on and _pieces(text, reading)) or _in_line(COMMAND.sub("", text), reading):
        before, deal, after, _ = cut
        common = COMMON.fullmatch(deal)
    else:
        return None
    if number := before and _ROW_NUMBER.match(before):
        if reading.numbered is None:
            reading.numbered = not 1 < float(number["alone"] or 1) < _NO_GAME_IS_LONGER
        if reading.numbered or not number["alone"]:
            reading.account("row numbers", None)
            before = before[number.end() :]
    return reading.row(deal, _claim(before, after, reading), bool(common))


def hands_row(text: str, reading: Reading) -> Row | None:
    """Read labelled hands from this line on, if they have names or a label has no cards beside it.

    They go on for as long as `play` would take them, but no further than the whole deck.
    """
    lines = _lines_of_hands(text, reading) if ":" in text else []
    if not (lines and (name_labels(text) or _BARE_LABEL.search("\n".join(lines)))):
        return None
    deal, written = None, ""
    for line, so_far in zip(lines, accumulate(lines, "{}\n{}".format), strict=True):
        longer = _as_played(so_far, reading)
        if deal and (not longer or deal.deck == reading.deck != longer.deck):
            break
        # Digits on a line of their own are counts, unless they make up the deck.
        if longer and (re.search(r"[^0-9\s,]", line) or longer.deck == reading.deck):
            deal, written = longer, so_far
    if not deal:
        return None
    for _ in range(written.count("\n")):
        reading.take()
    return reading.row(written, _claim("", "", reading))


def _lines_of_hands(text: str, reading: Reading) -> list[str]:
    """Give this line and the next that hold only hands, until the first label comes again."""

    def is_hands(line: str) -> bool:
        return count_cards(line.rpartition(":")[2]) < reading.size and is_only_hands(line)

    first = text[: text.index(":") + 1]
    below = takewhile(lambda line: not line.startswith(first), reading.below())
    return list(takewhile(is_hands, islice(chain([text], below), reading.size + MAX_PLAYERS)))


def _as_played(text: str, reading: Reading) -> Deal | None:
    with suppress(BeggarError):
        return parse_entry(text, players=reading.players, deck=reading.deck).deal
    return None


def _in_line(text: str, reading: Reading) -> Cut | None:
    """Find the deal among other things, or take the whole line as `play` would."""
    cut = find_deal(text, reading.size)
    if cut and count_cards(cut.deal) >= reading.size:
        return cut
    deal = None if RULER.fullmatch(text) else _as_played(text, reading)
    # In a list, a few digits or letters are more likely counts or a word.
    is_all_there_is = reading.line == 1 and not next(reading.below(), "")
    is_sure = deal and (deal.deck == reading.deck or (not cut and is_all_there_is))
    return Cut("", text, "") if is_sure else cut


def _pieces(text: str, reading: Reading) -> Cut | None:
    """Join neighbouring pieces of a deck: those with a label each, or those that make it up."""
    cuts: list[Cut] = []
    total, heading, lines = 0, "", 0
    for line in chain([text], reading.below()):
        cut = find_deal(line, reading.size)
        if not cut and (few := _ONLY_CARDS.fullmatch(line)):
            cut = Cut("", few["cards"].strip(), "", few["seat"])
        if not cut and cuts and not heading:
            heading = line
            continue
        if not cut or not 0 < count_cards(cut.deal) < reading.size or not _one_deal([*cuts, cut]):
            break
        before = re.sub(rf"(?i)(?:{LABEL}|^\d+[.)])\W*$", "", f"{heading} {cut.before}".strip())
        cuts.append(cut._replace(before=before))
        total, lines, heading = total + count_cards(cut.deal), lines + 1 + bool(heading), ""
        if total >= reading.size and not cut.seat:
            break
    deal = "\n".join(f"{cut.seat}: {cut.deal}" if cut.seat else cut.deal for cut in cuts)
    if UVA_LINE.fullmatch(text.strip()) and not UVA_DECK.fullmatch(deal):
        raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
    if not cuts[1:] or not (cuts[0].seat or _make_up_deck(cuts, total, reading)):
        return None
    for _ in range(lines - 1):
        reading.take()
    are_hands = cuts[0].seat or len(cuts) == reading.players or _are_hands(cuts, reading.deck)
    if cuts[2:] and not are_hands:
        deal = re.sub(r"[\s,]+", " " if re.search("[ ,]", deal) else "", deal)
    return Cut(" ".join(cut.before for cut in cuts), deal, " ".join(cut.after for cut in cuts))


def _one_deal(cuts: list[Cut]) -> bool:
    """Tell whether each line has a label of its own, or none has and at most one has a slash."""
    seats = {cut.seat for cut in cuts if cut.seat}
    slashed = sum("/" in cut.deal.strip("/") for cut in cuts)
    return (len(seats) == len(cuts) and not slashed) if seats else slashed < 2


def _make_up_deck(cuts: list[Cut], total: int, reading: Reading) -> bool:
    """Pieces with counts of their own are deals of a smaller deck, unless their cards prove not."""
    if sum(bool(re.search(r"\d\b(?![.)])", f"{cut.before} {cut.after}")) for cut in cuts) > 1:
        joined = _as_played("/".join(cut.deal.strip(" ,/") for cut in cuts), reading)
        return bool(joined and joined.deck == reading.deck)
    if 0 < abs(total - reading.size) <= _SLIP and "/" not in cuts[0].deal:
        raise BeggarError(
            f"{len(cuts)} lines from here hold {total} cards, and the deck has {reading.size}: "
            "correct them if they are one deal, or else give --deck"
        )
    return total == reading.size


def _are_hands(cuts: list[Cut], deck: Deck) -> bool:
    """Tell whether the pieces have the sizes of dealt hands. If not, they are one wrapped list."""
    return tuple(count_cards(cut.deal) for cut in cuts) == deck.hand_sizes(len(cuts))


@lru_cache(REMEMBERED)
def _claim(before: str, after: str, reading: Reading) -> Claim:
    """Without labelled counts, take the bare numbers after the deal, or else before it."""
    reading.layouts.add("free text")
    first, second = read_words(before), read_words(after)
    said, numbers = first.said + second.said, second.bare or first.bare
    labelled = any(str(field_of(label)).endswith(("cards", "tricks")) for label, _ in said)
    cells = {} if labelled else dict(zip(COUNTS, numbers, strict=False))
    if len(cells.get("winner", "")) > 2 or reading.claim(said).winner:
        cells.pop("winner", None)
    for place, field in enumerate(cells, 1):
        reading.account(f"number {place}", field)
    spare = numbers[len(cells) :] + (first.bare if second.bare else [])
    unread = first.unread + second.unread + [n for n in spare if n and not YEAR.fullmatch(n)]
    bare = tuple(field for field, cell in cells.items() if cell)
    return claim_of([*said, *cells.items()])._replace(bare=bare, unread=tuple(unread))
