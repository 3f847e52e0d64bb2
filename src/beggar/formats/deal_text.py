"""A list as free text: the deal that starts on a line, with the counts beside it."""

import re
from functools import lru_cache

from beggar.errors import BeggarError
from beggar.formats.beside import COMMAND, YEAR, read_words
from beggar.formats.claims import CHECKED, COUNTS, Claim, claim_of, field_of
from beggar.formats.deal_pieces import join_pieces
from beggar.formats.deal_scan import RULER, Cut, count_cards, find_deal
from beggar.formats.notation import COUNTS_FIRST
from beggar.formats.reading import COMMON, REMEMBERED, Reading, Row, Skipped

_COMMON_LINE = re.compile(
    rf"((?:[0-9]{{1,15}}+\.?[,;:\t ]++)*+)({COMMON.pattern})"
    rf"((?:[,;:=\t ]++[0-9a-z]{{1,15}}+)*+[,;\t ]*)"
)
"""This matches nearly every line of a long list. The general way reads it the same, but slowly."""
_ROW_NUMBER = re.compile(r"\W*?(?:#[0-9]+|[0-9]+[.)](?![0-9]))|\W*(?P<alone>[0-9]+)\W*$")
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
_TITLE = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,3}")
_LIKE_CARDS = re.compile(r"--[JQKA]|-[JQKA]-|[JQKA]--|([JQKA][^\sJQKA]*+){8}")


def text_row(text: str, reading: Reading, goes_on: bool = True) -> Row | None:
    """Read the deal that starts on this line, if any, taking in lines below if it `goes_on`."""
    if (common := _COMMON_LINE.fullmatch(text)) and len(common[2]) >= reading.size:
        before, deal, after = common.groups()
    elif cut := _cut(COMMAND.sub("", text), reading, goes_on):
        before, deal, after = cut
        common = COMMON.fullmatch(deal)
    else:
        return None
    if number := before and _ROW_NUMBER.match(before):
        if reading.numbered is None:
            reading.numbered = not 1 < float(number["alone"] or 1) < _NO_GAME_IS_LONGER
        if reading.numbered or not number["alone"]:
            reading.account("row numbers", None)
            before = before[number.end() :]
    return reading.row(deal, claim_beside(before, after, reading), bool(common))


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
    return len(deal.cards) > _FEW or is_all_there_is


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
    for name in first.no_counts + second.no_counts + ["date"] * any(map(YEAR.fullmatch, spare)):
        reading.account(name, None)
    unread = (*first.unread, *second.unread, *_but_years(spare))
    bare = tuple(field for field, cell in cells.items() if cell)
    return claim_of([*said, *cells.items()])._replace(bare=bare, unread=unread)


def remark(
    text: str, reading: Reading, is_apart: bool = False, is_heading: bool = False
) -> Skipped:
    """Read a line that has no deal. If it `is_apart`, it can only say how deals are played."""
    plain = COMMAND.sub("", text)
    if _LIKE_CARDS.search(plain):
        return Skipped(reading.line, text, unchecked=not is_apart)
    said, bare, unread, _ = read_words(plain, is_heading or plain.endswith(":"))
    counts = [value for label, value in said if field_of(label) in CHECKED[1:]]
    if is_apart:
        said, unread = [each for each in said if each[0] in ("rules", "deck")], unread + counts
    elif not counts:  # A verdict ends its line, as in "It never ends"; "Endless search" is a title.
        ending = plain.lower().rstrip(' .!"}')
        said = [each for each in said if each[0] != "status" or ending.endswith(each[1])]
    try:
        claim = reading.claim(said)._replace(unread=(*unread, *_but_years(bare)))
    except BeggarError:
        return Skipped(reading.line, text, unchecked=not is_apart)
    reading.follow(claim)
    if is_apart and claim.unread and (title := _TITLE.match(text)):
        reading.account(title[0], None)
    return Skipped(reading.line, text, claim=claim, is_apart=is_apart)


def _but_years(numbers: list[str]) -> list[str]:
    return [number for number in numbers if number and not YEAR.fullmatch(number)]
