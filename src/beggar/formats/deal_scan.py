"""Finding the deal in a line that holds other things too."""

import re
from typing import NamedTuple

from beggar.game.rules import FULL_DECK, RANKS

SIGN = r"[-JQKAXC./\u2010-\u2015\u2212\u2026]"
CARD = r"(?:\w+ of \w+|jack|queen|king|ace|joker|[SHDC♠-♧]?(?:10|[-0-9TJQKAX])[SHDC♠-♧]?\ufe0f?)"
LABEL = r"(?<![^\s,;/|(])(?:(?:player|hand|p) ?)?(?P<seat>[0-9]{1,2}|[a-z]) ?:\s*"

_GAPS = r"""\s,;:="'`|*<>(){}\[\]\u2018\u2019\u201c\u201d"""
_LISTED = rf"{CARD}(?![^{_GAPS}/]| ?:|=| (?:card|trick|turn|play|move|round|hand)s?\b)"
# One gap throughout a list of cards, so that the counts after it are left out.
_LIST = (
    rf"""(?:{_LISTED} */ *)*{_LISTED}(?=(?P<gap>[ ,;\t]+|["'][ ,]+["']))"""
    rf"(?:(?:(?P=gap)| *[/|] *){_LISTED})+(?! {_LISTED})"
)
_WORD = re.compile(
    rf"(?:{LABEL})?(?P<word>(?P<list>{_LIST})|[^{_GAPS}]+(?: +/ *{SIGN}+)*)", re.IGNORECASE
)
_SIGN = re.compile(SIGN, re.IGNORECASE)
_LONG = re.compile(r"(?=.*00)(?:[-/]?[0-9]){16,}-?|(?=.*[JQKjqk])(?i:[0-9TJQKAXSHDC♠-♧/]){20,}")
"""A long run of digits, or of ranks and suits."""
_SHORT = re.compile(
    rf"(?=.*[-./ ,])(?=.*[JQKAX]){SIGN}+|(?=.*[JQKAX])(?=.*[\s,;/])(?:{CARD}[\s,;\"'/]*)++"
    r"|(?!20..-)[0-5]{2,}(?:[-/][0-5]{2,})+|[0-5]{12,}",
    re.IGNORECASE,
)
"""A few cards in any notation, though not a span of years."""
_PIECE = re.compile(rf"(?=.*[-.\u2013\u2014]){SIGN}{{2,}}|{_SHORT.pattern}", re.IGNORECASE)
"""Those, or ordinary cards alone."""

# The bounds keep a quick deal within MAX_CARDS.
_OURS = re.compile(rf"[{RANKS}]{{1,260}}/[{RANKS}]{{1,260}}")
_PLAIN = re.compile(
    r"(?=[-.| ]*[JQKAC/])[-JQKAXC.]{8,260}+(?:[/| ][-JQKAXC.]{8,260}+)?(?<![-JQKA]\.)"
    r"|(?=[0-5]*00)[0-5]{16,260}+(?:[-/| ][0-5]{16,260}+)?"
)
_PLAIN_LINE = re.compile(
    rf"((?:[0-9]{{1,15}}+\.?[,;:\t ]++)*+)(?=\S{{20}})({_PLAIN.pattern})"
    r"((?:[,;:=\t ]++[0-9a-z]{1,15}+\b)*+[,;\t ]*)"
)
"""A common deal among numbers and small words, which is cut without looking at each."""
_TO_OURS = str.maketrans("C.| ", "--//")
_DIGITS_TO_OURS = str.maketrans("012345-| ", RANKS + "///")


class Cut(NamedTuple):
    before: str
    deal: str
    after: str


def quick_deal(text: str) -> str | None:
    """The commonest notations in ours, as two hands or a flat list; None for the rest."""
    if _OURS.fullmatch(text):
        return text
    text = text.strip(" '").upper()
    if not _PLAIN.fullmatch(text):
        return None
    return text.translate(_DIGITS_TO_OURS if text[0].isdigit() else _TO_OURS)


def _is_cards(word: re.Match[str]) -> bool:
    """Whether a word can be nothing but a deal or a hand, allowing for a slip of the finger."""
    text = word["word"]
    if word["list"]:
        return len(re.findall(CARD, text, re.IGNORECASE)) >= 8
    signs = len(_SIGN.findall(text)) / len(text)
    if "/" in text.strip("/") and "-" in text and signs > 0.5:
        return True
    is_ruler = not text.strip("-.\u2013\u2014")
    return (len(text) >= 8 and signs >= 0.75 and not is_ruler) or bool(_LONG.fullmatch(text))


def find_deal(line: str, size: int = FULL_DECK.size) -> Cut | None:
    """Cut a line around its deal, which takes in the pieces beside it until it has this size."""
    if plain := _PLAIN_LINE.fullmatch(line):
        return Cut(*plain.groups())
    words = list(_WORD.finditer(line))
    found = [at for at, word in enumerate(words) if _is_cards(word)]
    if not found:
        # One short word among others may be an initial or a date.
        found = [at for at, word in enumerate(words) if _SHORT.fullmatch(word["word"])]
        others = " ".join(word[0] for at, word in enumerate(words) if at not in found)
        if not found or (len(found) == 1 and re.search(r"[^\W\d]{3}", others)):
            return None
    first, last = found[0], found[-1]

    def is_missing(at: int) -> bool:
        taken = sum(len(word["word"]) for word in words[first : last + 1])
        return taken < size and 0 <= at < len(words) and bool(_PIECE.fullmatch(words[at]["word"]))

    while is_missing(first - 1):
        first -= 1
    while is_missing(last + 1):
        last += 1
    labelled = any(word["seat"] for word in words[first + 1 : last + 1])
    start, end = words[first].start(0 if labelled else "word"), words[last].end()
    end -= line[end - 1] == "." and "-" in line[start:end]  # a full stop
    return Cut(line[:start], line[start:end], line[end:])


def count_cards(text: str) -> int:
    listed = re.findall(rf"(?<![-\w]){CARD}(?![-\w])", text, re.IGNORECASE)
    return len(listed) if listed[1:] else len(re.sub(r"[\s/|,;]", "", text))


def is_deal(text: str) -> bool:
    """Whether this is a deal and no more."""
    cut = find_deal(text)
    return bool(cut and not re.search(r"\w", cut.before + cut.after))
