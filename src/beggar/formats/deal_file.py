"""Files and stdin: their lines, in any encoding and in flat memory, or the one deal they hold."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from beggar.errors import BeggarError, quoted
from beggar.formats.deal_json import MAX_JSON, whole
from beggar.formats.notation import Entry, parse_entry
from beggar.game.deal import Deal
from beggar.game.rules import Deck

_SAMPLE = 2**18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_EXTENSION = r".*\w\.[a-z]*[bd-il-z][a-z]*$"
_TWO_LETTERS_OF_NO_CARD = r"(?!.*(--| ))([\W\d_JQKAXCHSDT]*+\w){2}"
_PATH = re.compile(rf'(?i)(?!.*[\n{{\["|]|..+:)({_EXTENSION}|{_TWO_LETTERS_OF_NO_CARD})')


def read_lines(source: str) -> Iterator[str]:
    """The lines of a file, or of stdin for ``-``, without their ends."""
    name = "standard input" if source == "-" else quoted(source, 200)
    if source == "-" and (sys.stdin is None or sys.stdin.closed):
        raise BeggarError("standard input is closed: name a file")
    try:
        given = sys.stdin.buffer if source == "-" else open(source, "rb")  # noqa: SIM115
        with io.BufferedReader(given, _SAMPLE) as data:  # type: ignore[type-var]
            sample = data.peek()
            # A short sample is all there is, and a terminal would wait for a second Ctrl-D.
            whole_or_rest = data if len(sample) == _SAMPLE else io.BytesIO(sample)
            with io.TextIOWrapper(whole_or_rest, _encoding(sample, name), "replace") as file:
                while line := file.readline(MAX_JSON + 1):
                    if len(line) > MAX_JSON:
                        raise BeggarError(
                            f"{name} has a line over {MAX_JSON:,} characters: split it"
                        )
                    yield line.strip("\n\ufeff")
    except FileNotFoundError:
        raise BeggarError(f"there is no file {name}: check the name") from None
    except OSError as error:
        raise BeggarError(f"cannot read {name}: {error.strerror}; name a text file") from None


def _encoding(sample: bytes, name: str) -> str:
    from charset_normalizer import from_bytes  # slow to load

    if len(sample) == _SAMPLE and b"\0" not in sample:
        sample = sample.rstrip(bytes(range(128, 256)))  # it may end inside a UTF-8 character
    # To the library a row of cards is gibberish, which it accepts only at a high threshold.
    found = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10).best()
    if found is None or re.search(r"[\x00-\x08\x0e-\x19]", str(found)):
        raise BeggarError(f"{name} is not a text file: save the deals as plain text or CSV")
    return found.encoding


def looks_like_a_name(text: str) -> bool:
    """Tell whether text that is no deal was more likely meant for a file or a finder."""
    return bool(_PATH.match(text))


def only_entry(lines: list[str], players: int | None, dealt: str, deck: Deck) -> Entry | None:
    """Read a file that is a bare deal or a list of one. Give None if it holds several."""
    from beggar.formats.deal_list import read_list  # slow to load
    from beggar.formats.reading import Reading, Row

    text = whole(lines)
    rows: list[Row] = []
    with suppress(BeggarError):
        items = read_list(Reading(text.split("\n"), players, dealt, deck))
        rows = list(islice((item for item in items if isinstance(item, Row)), 2))
    if not rows:
        return parse_entry(text, players=players, dealt=dealt, deck=deck)
    with suppress(BeggarError):
        entry = parse_entry(text, players=players, dealt=dealt, deck=deck)
        if entry.facts or any(Deal.of(row.deal).deck != deck for row in rows):
            return entry
    if rows[1:]:
        return None
    (row,) = rows
    facts = {"rules": row.claim.rules, "deck": row.claim.deck}
    return Entry(row.entry.deal if row.entry else Deal.of(row.deal), row.dealt, facts)
