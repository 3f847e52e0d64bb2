"""Finding the deal in a line that holds other things too."""

import re
from functools import lru_cache
from typing import NamedTuple

from beggar.formats.cards import CARD, RANK, SIGN
from beggar.formats.players import SEAT_LABEL, hand_labels
from beggar.game.rules import RANKS

RULER = re.compile(r"[-=_+*|:.`\s\u2013\u2014]*")

_GAPS = r"""\s,;:="'`|*<>(){}\[\]\u2018\u2019\u201c\u201d"""
_LISTED = rf"{CARD}(?![^{_GAPS}/]| ?:|=| (?:card|trick|turn|play|move|round|hand)s?\b(?! ?[:=]))"
# A list of cards keeps to its first kind of gap, which leaves out the counts after it.
_LIST = (
    rf"""/*+(?:{_LISTED} */[ /]*+)*{_LISTED}(?=(?P<gap>[ ,;\t]+|["'][ ,]+["']))"""
    rf"(?:(?:(?P=gap)| *(?:\||/[ /]*+) *){_LISTED})+(?! {_LISTED})/*"
)
_IN_A_HAND = "[0-9TJQKAXSHDC♠-♧]"
_NEXT_HAND = rf" +/ *(?:{_IN_A_HAND}{{8,}}|{SIGN}+)(?![^{_GAPS}/])"
_WORD = re.compile(rf"(?i)(?P<list>{_LIST})|[^{_GAPS}]+(?:{_NEXT_HAND})*")
_MANY_DIGITS = r"(?=.*00)[-/]*+(?:[0-9][-/ ]*+){16,}|(?=.*--.*--)(?=.*[1-5])[-1-5/]{16,}"
_MANY_RANKS = rf"(?i:(?=.*[JQK])(?:{_IN_A_HAND}|[/ ]){{20,}})"
_SUITED = re.compile(r"(?i)(?=.*[6-9TSHD♠-♧])[^-.]*")
_SPAN = r"20..-|[1-9][0-9]{1,2}-[1-9][0-9]{1,2}$"  # of years, or of lengths
_FEW_DIGITS = rf"(?!{_SPAN})[0-5]{{2,}}(?:[-/]+[0-5]{{2,}})+|[0-5]{{12,}}|(?<=[0-5]{{8}}\|)[0-5]+"
_FEW_RANKS = rf"(?=.*[JQKAX])(?=.*[\s,;/])(?:{CARD}[\s,;\"'/]*)++|(?-i:[JQKA]{{3,}})"
_FEW = re.compile(rf"(?i){_FEW_DIGITS}|{_FEW_RANKS}|(?=.*[-./\u2013\u2014]){SIGN}{{2,}}")
_TWO_COUNTS = re.compile(r"[1-9][0-9]{1,4}/[1-9][0-9]{0,3}")
"""After other cards, 345/45 is the cards and tricks, and not two more hands."""


class Cut(NamedTuple):
    before: str
    deal: str
    after: str
    unread: tuple[str, ...] = ()


@lru_cache(8)  # a line is looked at ahead of its turn, and then in it
def find_deal(line: str, size: int = 0) -> Cut | None:
    """Cut a line around its deal, which takes in small groups of cards unless it has this size."""
    words = list(_WORD.finditer(line))
    cards = [word for word in words if _is_cards(word)]
    if not 0 < size <= sum(len(word[0]) for word in cards):
        few = {word for word in words if _FEW.fullmatch(line, *word.span())}
        first = min([*cards, *few], key=re.Match.start, default=None)
        few = {word for word in few if word is first or not _TWO_COUNTS.fullmatch(word[0])}
        # Among other words, a few cards may be initials or a date.
        is_prose = any(word[0][:3].isalpha() for word in words if word not in few)
        is_enough = not is_prose or 0 < size <= sum(count_cards(word[0]) for word in few)
        if not cards and (not is_enough or all(RULER.fullmatch(word[0]) for word in few)):
            return None
        cards = sorted({*cards, *few}, key=re.Match.start)
    start, end = cards[0].start(), cards[-1].end()
    end -= line[end - 1] == "." and "-" in line[start:end]  # a full stop
    labels = hand_labels(line)
    if any(start < label.start() < end for label in labels):
        # Take in the label of the first hand, and those of the empty hands at either end.
        for label in [*reversed(labels), *labels]:
            if not re.search(r"\w", line[label.end() : start] + line[end : label.start()]):
                start, end = min(start, label.start()), max(end, label.end())
    return Cut(line[:start], line[start:end], line[end:])


def _is_cards(word: re.Match[str]) -> bool:
    """Tell whether a word can only be a deal or a hand, allowing for a slip of the finger."""
    text = word[0]
    if word["list"]:
        return count_cards(text) >= 8 and not RULER.fullmatch(text)
    signs = len(re.findall(SIGN, text.upper())) / len(text)
    if "/" in text.strip("/") and signs > (0.5 if "-" in text else 0.99):
        return True
    is_long = len(text) >= 8 and signs >= 0.75 and not RULER.fullmatch(text)
    return is_long or bool(re.fullmatch(f"{_MANY_DIGITS}|{_MANY_RANKS}", text))


def count_cards(text: str) -> int:
    """Count the cards of a deal or a hand, which may hold a slip of the finger."""
    if not text.strip(f"{RANKS}/"):
        return len(text) - text.count("/")
    text = SEAT_LABEL.sub("", text)
    listed = re.findall(rf"(?i)(?<![-.\w]){CARD}(?![-.\w])", text)
    if not listed[1:] and _SUITED.fullmatch(text):
        return len(re.findall(f"(?i){RANK}", text))
    signs = re.sub(r"[\s/|,;']", "", re.sub("[\u2014\u2026]", "---", text))  # long dashes at most
    return len(listed) if listed[1:] or listed == [text.strip()] else len(signs)


def is_deal(text: str) -> bool:
    """Tell whether this is a deal and no more."""
    cut = find_deal(text)
    return bool(cut and not re.search(r"\w", cut.before + cut.after))
