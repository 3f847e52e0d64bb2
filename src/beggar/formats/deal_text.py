"""A list as free text, in which a deal takes the counts beside it."""

import re
from functools import lru_cache
from itertools import chain

from beggar.errors import BeggarError
from beggar.formats.claims import NOTHING, Claim, claim_of, field_of, folded, said_in_words
from beggar.formats.deal_scan import CARD, LABEL, SIGN, Cut, count_cards, find_deal
from beggar.formats.deal_table import split
from beggar.formats.notation import UVA_DECK, UVA_LINE
from beggar.formats.reading import COMMON, REMEMBERED, Reading, Row

_COMMON_LINE = re.compile(
    rf"((?:[0-9]{{1,15}}+\.?[,;:\t ]++)*+)({COMMON.pattern})((?:[,;:=\t ]++[0-9a-z]++)*+[,;\t ]*)"
)
"""This matches nearly every line of a long list. The general way reads it the same, many times
slower."""
_ONLY_CARDS = re.compile(rf"(?i)\s*(?:{LABEL})?(?P<cards>(?:{CARD}(?!\w)|{SIGN}|[\s,;0-5])++)")
_ROW_NUMBER = re.compile(r"\W*?(?:#[0-9]+|[0-9]+[.)](?![0-9]))|\W*(?P<alone>[0-9]+)\W*$")
_NO_GAME_IS_LONGER = 10**6


def text_row(text: str, reading: Reading, goes_on: bool = True) -> Row | None:
    """Read the deal that starts on this line, if any, taking in lines below if it `goes_on`."""
    if (common := _COMMON_LINE.fullmatch(text)) and len(common[2]) >= reading.size:
        before, deal, after = common.groups()
    elif cut := (goes_on and _over_lines(text, reading)) or find_deal(text, reading.size):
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
    return reading.row(deal, _claim(before, after, reading.order, reading), bool(common))


def _over_lines(text: str, reading: Reading) -> Cut | None:
    """Join lines that fall short of the deck: with a label each, or until they make it up."""
    cuts: list[Cut] = []
    total = 0
    for line in chain([text], reading.below()):
        cut = find_deal(line, reading.size)
        if not cut and (few := _ONLY_CARDS.fullmatch(line)):
            cut = Cut("", few["cards"].strip(), "", few["seat"])
        if not cut or not 0 < count_cards(cut.deal) < reading.size or not _one_deal([*cuts, cut]):
            break
        cuts, total = [*cuts, cut], total + count_cards(cut.deal)
        if total >= reading.size and not cut.seat:
            break
    deal = "\n".join(f"{cut.seat}: {cut.deal}" if cut.seat else cut.deal for cut in cuts)
    if UVA_LINE.fullmatch(text.strip()) and not UVA_DECK.fullmatch(deal):
        raise BeggarError("a UVa deck is four lines of 13 cards: complete this one")
    if not cuts[1:] or not (cuts[0].seat or total == reading.size):
        return None
    for _ in cuts[1:]:
        reading.take()
    before = " ".join(re.sub(rf"(?i)(?:{LABEL}|^\d+[.)])\W*$", "", cut.before) for cut in cuts)
    return Cut(before, deal, " ".join(cut.after for cut in cuts))


def _one_deal(cuts: list[Cut]) -> bool:
    """Tell whether each line has its own label, or none has and at most one a slash or counts."""
    seats = {cut.seat for cut in cuts if cut.seat}
    slashed = sum("/" in cut.deal.strip("/") for cut in cuts)
    counted = sum(bool(re.search(r"\d\b(?![.)])", f"{cut.before} {cut.after}")) for cut in cuts)
    return (len(seats) == len(cuts) and not slashed) if seats else max(slashed, counted) < 2


@lru_cache(REMEMBERED)
def _claim(before: str, after: str, order: tuple[str, ...], reading: Reading) -> Claim:
    """Without labelled counts, take the bare numbers after the deal, or else before it."""
    reading.layouts.add("free text")
    after = after.partition(" #")[0]
    said = said_in_words(before) + said_in_words(after)
    claim = reading.claim(said)
    if any(str(field_of(word)).endswith(("cards", "tricks")) for word, _ in said):
        return claim
    numbers = _bare_numbers(after) or _bare_numbers(before)
    cells = dict(zip(order, numbers, strict=False))
    if len(numbers) > len(order) or re.fullmatch("[0-9]{3,}", cells.get("winner", "")):
        raise BeggarError(
            f"cannot tell what {len(numbers)} numbers beside the deal are: name the "
            "columns, as in --columns deal,year,cards, and quote numbers like 8,344"
        )
    for place, field in enumerate(cells, 1):
        reading.account(f"number {place}", field)
    return claim_of([*said, *cells.items()])


def _bare_numbers(text: str) -> list[str]:
    """Give the cells meant as numbers. An empty one keeps its place, so that none shifts."""
    wrapping = r"""^["'`*)\]]+(?![0-9])|(?<![0-9])["'`*(\[]+$|(player|winner)[ :=]*[0-9]+"""
    text = re.sub(wrapping, "", folded(text)).strip(" ")
    if delimiter := re.search(r"[\t;|]", text) or (", " not in text and re.search("^,|,$", text)):
        cells = split(text.removeprefix(delimiter[0]), delimiter[0])
    else:
        words = re.split(r",? +|^,|,$|(?<=[0-9]{4}),|(?<=[0-9])/", text)
        cells = [word for word in words if word.strip("-\u2013\u2014:/")]
    cells = [cell.strip(" '\"()[]:") for cell in cells]
    cells = [cell for cell in cells if cell in NOTHING or re.search(r"^#|(?<!\w)[0-9]", cell)]
    while cells and cells[-1] in NOTHING:
        cells.pop()
    return cells
