"""Finding the deal in a line that holds other things too, quickly where it is plainly written."""

import csv
import re

from beggar.errors import BeggarError, quoted
from beggar.formats.notation import MAX_TEXT
from beggar.game.rules import RANKS

# The bounds keep a quick deal within MAX_CARDS.
_OURS = re.compile(r"[-JQKA]{1,260}/[-JQKA]{1,260}")
_PLAIN = (
    r"[-JQKAC.]{8,260}+(?:[/| ][-JQKAC.]{8,260}+)?"
    r"|(?=[0-4]*0)[0-4]{12,260}+(?:[-/| ][0-4]{12,260}+)?"
)
_PLAIN_DEAL = re.compile(_PLAIN)
_PLAIN_ROW = re.compile(
    rf"((?:[0-9]{{1,9}}[,;\t ]+)*+)(['\"]?)({_PLAIN})\2?((?:[,;\t ]+[0-9]{{1,9}})*+[,;\t ]*)",
    re.IGNORECASE | re.ASCII,
)
_TO_OURS = str.maketrans("C.| ", "--//")
_DIGITS_TO_OURS = str.maketrans("01234-| ", RANKS[:5] + "///")

_SIGNS = r"\-JQKAC./|\u2010-\u2015\u2212\u2026"
_WORD = re.compile(r"""[^\s,;:"'`()\u2018\u2019\u201c\u201d]+""")
_SIGN = re.compile(rf"[{_SIGNS}]", re.IGNORECASE)
_DIGIT_DEAL = re.compile(
    r"(?![0-9]{2,4}[-/][0-9]{2}[-/][0-9]{2,4}$)[0-4]{2,}([-/|][0-9]+)+|[0-4]{12,}"
)
_RANK_RUN = re.compile(r"(?=.*[JQK])[0-9TJQKASHDC♠-♧/|]{20,}", re.IGNORECASE)
_CARD = r"[SHDC♠-♧]?(?:10|[-0-9TJQKA])[SHDC♠-♧]?|jack|queen|king|ace|\w+ of \w+"
_CARD_LIST = re.compile(rf"""(?<!\w)(?:(?:{_CARD})(?:[\s,;/|"'\ufe0f]++|$)){{8}}""", re.IGNORECASE)
_LABELLED = re.compile(
    rf"\s*(?:player ?|p)?[1a] ?:[\s,0-9T{_SIGNS}]++(?:(?:player ?|p|b)?2? ?:.*)?", re.IGNORECASE
)


def quick_deal(text: str, dealt: str = "halves") -> str | None:
    """The commonest two-player notations in ours, as `parse_deal` reads them; None for the rest."""
    if _OURS.fullmatch(text):
        return text
    text = text.strip(" '").upper()
    if dealt != "halves" or not _PLAIN_DEAL.fullmatch(text):
        return None
    deal = text.translate(_DIGITS_TO_OURS if text[0].isdigit() else _TO_OURS)
    if "/" in deal:
        return deal
    half = (len(deal) + 1) // 2
    # A row of dashes alone underlines a header.
    return f"{deal[:half]}/{deal[half:]}" if deal.strip("-") else None


def _is_cards(word: str) -> bool:
    """Whether a word is a hand or a deal, allowing for a slip of the finger."""
    signs = len(_SIGN.findall(word))
    if "/" in word.strip("/") and (signs == len(word) or (signs > len(word) / 2 and "-" in word)):
        return True
    if len(word) >= 8 and signs >= len(word) * 0.75:
        return True
    return bool(_DIGIT_DEAL.fullmatch(word) or _RANK_RUN.fullmatch(word))


def looks_like_deal(text: str) -> bool:
    """Tell a row, even one with a wrong card, from a title or a header."""
    text = text[:MAX_TEXT]
    words = _WORD.findall(text)
    return (
        any(_is_cards(word) and word.strip("-.\u2013\u2014") for word in words)
        or (len(words) > 1 and not _SIGN.sub("", "".join(words)))
        or bool(_CARD_LIST.search(text) or _LABELLED.fullmatch(text))
    )


def find_deal(line: str) -> tuple[str, str, str]:
    """Cut a line into what is before its deal, the deal, and what is after it."""
    if plain := _PLAIN_ROW.fullmatch(line):
        return plain[1], plain[3], plain[4]
    if len(line) > MAX_TEXT:
        raise BeggarError(f"it is over {MAX_TEXT:,} characters long: give one deal a line")
    words = list(_WORD.finditer(line))
    sure = [at for at, word in enumerate(words) if _is_cards(word[0])]
    if sure and not (_LABELLED.fullmatch(line) and line.count(":") > 1):
        first, last = sure[0], sure[-1]
        while first and _continues(line, words[first - 1], words[first - 1], words[first]):
            first -= 1
        while words[last + 1 :] and _continues(line, words[last + 1], *words[last : last + 2]):
            last += 1
        start, end = words[first].start(), words[last].end()
        return line[:start].rstrip("'\"`"), line[start:end], line[end:].lstrip("'\"`")
    for delimiter in "\t;,":
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        found = [at for at, cell in enumerate(cells) if looks_like_deal(cell)]
        if len(found) == 1 < len(cells) and not _CARD_LIST.search(" ".join(cells[found[0] + 1 :])):
            return (
                "\t".join([*cells[: found[0]], ""]),
                cells[found[0]],
                ("\t".join(["", *cells[found[0] + 1 :]])),
            )
    if not looks_like_deal(line) and re.search(r"[^\W\d]{3}", line) and not re.search("[/|]", line):
        raise BeggarError(f"{quoted(line)} is not a deal: correct it, or start the line with #")
    return "", line, ""


def _continues(line: str, word: re.Match[str], left: re.Match[str], right: re.Match[str]) -> bool:
    """Whether a word is more cards of the deal next to it. A lone dash is punctuation."""
    spaced = not line[left.end() : right.start()].strip(" ")
    return spaced and word[0] not in "-\u2013\u2014|" and not _SIGN.sub("", word[0])
