"""Finding the deal in a line that holds other things too."""

import re
from typing import NamedTuple

from beggar.formats.claims import field_of

SIGN = r"[-JQKAXC./\u2010-\u2015\u2212\u2026]"
_SUIT = r"(?:[SHDC♠-♧\u2764]\ufe0f?)?"
CARD = rf"(?:\w{{1,12}} of \w+|jack|queen|king|ace|joker|{_SUIT}(?:10|[-0-9TJQKAX]){_SUIT})"
LABEL = r"(?<![^\s,;/|(`])(?:(?:player|hand|p)[ _]?)?(?P<seat>[0-9]{1,2}|[a-z]) ?[:=]"
RULER = re.compile(r"[-=_+*|:.`\s\u2013\u2014]*")

_GAPS = r"""\s,;:="'`|*<>(){}\[\]\u2018\u2019\u201c\u201d"""
_LISTED = rf"{CARD}(?![^{_GAPS}/]| ?:|=| (?:card|trick|turn|play|move|round|hand)s?\b)"
_FIRST_GAP = r"""(?=(?P<gap>[ ,;\t]+|["'][ ,]+["']))"""
_SAME_GAP = (
    r"(?:(?P=gap)| *(?:\||/[ /]*+) *)"  # so that the counts after a list of cards are left out
)
_LIST = rf"/*+(?:{_LISTED} */[ /]*+)*{_LISTED}{_FIRST_GAP}(?:{_SAME_GAP}{_LISTED})+(?! {_LISTED})"
_WORD = re.compile(rf"(?i)(?:{LABEL}\s*)?(?P<word>(?P<list>{_LIST})|[^{_GAPS}]+(?: +/ *{SIGN}+)*)")
_MANY_DIGITS = r"(?=.*00)(?:(?:-|/*+)[0-9]){16,}(?:-|/*)|(?=.*--.*--)(?=.*[1-5])[-1-5/]{16,}"
_BARRED = re.compile(
    rf"(?<![^\s,;])(?:{SIGN}+(?:\|{SIGN}+)+|(?P<hand>[0-5]{{16,}})\|[0-5]+)(?![^\s,;])"
)
_MANY_RANKS = r"(?i:(?=.*[JQK])[0-9TJQKAXSHDC♠-♧/]{20,})"
_SPAN = r"20..-|[1-9][0-9]{1,2}-[1-9][0-9]{1,2}$"  # of years, or of lengths
_FEW_DIGITS = rf"(?!{_SPAN})[0-5]{{2,}}(?:(?:-|/+)[0-5]{{2,}})+|[0-5]{{12,}}"
_FEW_RANKS = rf"(?=.*[JQKAX])(?=.*[\s,;/])(?:{CARD}[\s,;\"'/]*)++"
_FEW = re.compile(rf"(?i){_FEW_DIGITS}|{_FEW_RANKS}|(?=.*[-./\u2013\u2014]){SIGN}{{2,}}")

_NAME_WORD = r"""[^\W\d_][^\s:=,;/|"`*<>(){}\[\]]{0,40}+"""
_SPELT_CARD = (
    rf"(?:(?:{CARD})++|[-.JQKAXC?0-9]++|of|knave|knight|two|three|four|five|six|seven|eight|nine"
    r"|ten|(?:spade|heart|diamond|club|coin|cup|sword|baton)s?)(?!\S)"
)
_NAME_LABEL = re.compile(
    rf"""(?im)(?<![^\s,;/|("'`])(?P<name>(?:(?:^|(?<=[/;] ))(?=jack ){_NAME_WORD} )?"""
    rf"(?:(?!{_SPELT_CARD}){_NAME_WORD} ){{0,3}}(?P<last>{_NAME_WORD})) ?:"
)
"""A name ends in any word. The words before that belong to it unless they are cards."""
_NO_NAME = re.compile(r"(?i)(?:hand|player|p)?_?(?:[0-9]+|[a-z])|deal|seed|year|date|https?")
_ONE_HAND = re.compile(rf"(?i)(?:{CARD}(?![^\W\d_JQKAXTSHDC])|{SIGN}|[\s,;|'\"\[\]()01])*+")


class Cut(NamedTuple):
    before: str
    deal: str
    after: str
    seat: str | None = None
    """This is the label before the deal, if it is one hand."""


def find_deal(line: str, size: int = 0) -> Cut | None:
    """Cut a line around its deal, which takes in small groups of cards unless it has this size."""
    # A bar parts two hands, unless it follows a whole deck in digits, where a count may come next.
    scanned = _BARRED.sub(
        lambda m: m[0].replace("|", "/" if len(m["hand"] or "") < size or not m["hand"] else "|"),
        line,
    )
    words = list(_WORD.finditer(scanned))
    sure = [word for word in words if _is_cards(word)]
    few = dict.fromkeys(word for word in words if _FEW.fullmatch(word["word"]))
    # Among other words, a few cards may be initials or a date.
    is_prose = any(word["word"][:3].isalpha() for word in words if word not in few)
    if not sure and (is_prose or all(RULER.fullmatch(word[0]) for word in few)):
        return None
    is_whole = 0 < size <= sum(len(word["word"]) for word in sure)
    first, *rest = sure if is_whole else sorted([*sure, *few], key=re.Match.start)
    labelled = any(word["seat"] for word in rest if word is not first)
    start, end = first.start(0 if labelled else "word"), [first, *rest][-1].end()
    end -= line[end - 1] == "." and "-" in line[start:end]  # a full stop
    start, end = _with_all_seats(line, start, end)
    return Cut(line[:start], line[start:end], line[end:], None if labelled else first["seat"])


def _with_all_seats(line: str, start: int, end: int) -> tuple[int, int]:
    """Widen a deal to the label of its first hand, and to the empty hands at either end."""
    if "/" in line[start:end]:
        if slashes := re.fullmatch(r" *(/[ /]*)", line[:start]):
            start = slashes.start(1)
        if slashes := re.match(r"[ /]*/(?= *(?:[,;\t]|$))", line[end:]):
            end += slashes.end()
    labels = _hand_labels(line) if ":" in line[start:end] else []
    if any(start < label.start() < end for label in labels):
        for label in reversed(labels):
            if label.end() <= start and not line[label.end() : start].strip(" ,;/|"):
                start = label.start()
        for label in labels:
            if label.start() >= end and not line[end : label.start()].strip(" ,;/|"):
                end = label.end()
    return start, end


def name_labels(text: str) -> list[re.Match[str]]:
    """Find the labels such as ``Mum:`` that are no seat, and no title such as ``cards:``."""
    labels = _NAME_LABEL.finditer(text) if ":" in text else ()
    return [m for m in labels if not (_NO_NAME.fullmatch(m["last"]) or field_of(m["last"]))]


def _hand_labels(line: str) -> list[re.Match[str]]:
    """A deal's hands are labelled all by their seats, or all by name."""
    return list(re.finditer(LABEL, line, re.IGNORECASE)) or name_labels(line)


def is_only_hands(line: str) -> bool:
    """Tell whether a line holds nothing but cards, or labels that each have cards or none."""
    if not (labels := _hand_labels(line)):
        return bool(_ONE_HAND.fullmatch(line))
    if line[: labels[0].start()].strip():
        return False
    return all(map(_ONE_HAND.fullmatch, labelled_by(labels, line)))


def labelled_by(labels: list[re.Match[str]], text: str) -> list[str]:
    """Give the text from each label to the next."""
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return [text[label.end() : end] for label, end in zip(labels, ends, strict=True)]


def _is_cards(word: re.Match[str]) -> bool:
    """Tell whether a word can only be a deal or a hand, allowing for a slip of the finger."""
    text = word["word"]
    if word["list"]:
        return count_cards(text) >= 8
    signs = len(re.findall(SIGN, text.upper())) / len(text)
    if "/" in text.strip("/") and signs > (0.5 if "-" in text else 0.99):
        return True
    is_long = len(text) >= 8 and signs >= 0.75 and not RULER.fullmatch(text)
    return is_long or bool(re.fullmatch(f"{_MANY_DIGITS}|{_MANY_RANKS}", text))


def count_cards(text: str) -> int:
    listed = re.findall(rf"(?i)(?<![-\w]){CARD}(?![-\w])", text)
    signs = re.sub(r"[\s/|,;']", "", re.sub("[\u2014\u2026]", "---", text))  # long dashes at most
    return len(listed) if listed[1:] or listed == [text.strip()] else len(signs)


def is_deal(text: str) -> bool:
    """Tell whether this is a deal and no more."""
    cut = find_deal(text)
    return bool(cut and not re.search(r"\w", cut.before + cut.after))
