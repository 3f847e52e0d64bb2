"""Files and stdin: their lines, in any encoding and in flat memory, or the one deal they hold."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, tee
from typing import TYPE_CHECKING

from beggar.errors import BeggarError, quoted
from beggar.formats.deal_json import MAX_JSON
from beggar.formats.notation import Entry, parse_entry
from beggar.formats.players import without_pile
from beggar.game.deal import Deal
from beggar.game.rules import Deck

if TYPE_CHECKING:
    from beggar.formats.lists.reading import Row, Skipped

_SAMPLE = 2**18
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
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
            with io.TextIOWrapper(whole_or_rest, _encoding(sample), "replace") as file:
                while line := file.readline(MAX_JSON + 1):
                    if len(line) > MAX_JSON:
                        raise BeggarError(
                            f"{name} has a line over {MAX_JSON:,} characters: split it"
                        )
                    if "\0" in line:
                        raise BeggarError(
                            f"{name} is not a text file: save it as plain text or CSV"
                        )
                    yield line.strip("\n\ufeff")
    except FileNotFoundError:
        raise BeggarError(f"there is no file {name}: check the name") from None
    except OSError as error:
        raise BeggarError(f"cannot read {name}: {error.strerror}; name a text file") from None


def _encoding(sample: bytes) -> str:
    from chardet import detect  # slow to load

    found = detect(sample, include_encodings=_ENCODINGS, max_bytes=_SAMPLE)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def looks_like_a_name(text: str) -> bool:
    """Tell whether text that is no deal was more likely meant for a file or a finder."""
    return bool(_PATH.match(text))


def only_entry(
    lines: list[str], players: int | None, dealt: str, deck: Deck, likely: int | None
) -> Entry | None:
    """Read a file that is a bare deal or a list of one. Give None if it holds several."""
    from beggar.formats.lists.layouts import read_list  # slow to load
    from beggar.formats.lists.reading import BLANK, Reading, Row

    reading = Reading(lines, players, dealt, deck)
    items, copy = tee(read_list(reading))
    parse = partial(parse_entry, players=players, dealt=dealt, deck=deck, likely_players=likely)
    try:
        rows = list(islice((item for item in copy if isinstance(item, Row)), 2))
    except BeggarError:
        with suppress(BeggarError):
            return parse("\n".join(lines))
        without_pile("\n".join(lines))
        raise  # this names the line, and does not blame the words around a deal
    if not rows:
        return parse("\n".join(lines))
    with suppress(BeggarError):
        entry = parse("\n".join(lines))
        are_hands = entry.deal.players == likely and len(entry.deal.cards) < 2 * deck.size
        if entry.facts or are_hands or any(Deal.of(row.deal).deck != deck for row in rows):
            return entry
    if rows[1:]:
        return None
    (row,) = rows
    for line in (item for item in items if not isinstance(item, Row)):
        between = lines[min(line.line, row.line) : max(line.line, row.line)]
        is_apart = not all(text.strip(BLANK) for text in between)
        # Other paragraphs may be a title, or the rest of a report that gives the game's result.
        is_harmless = line.is_known or (is_apart and (line.line == 1 or row.claim.is_made))
        if line.unchecked or not is_harmless:
            raise _unused(line)
    if reading.unknown:
        raise BeggarError(
            f"the key or column {quoted(reading.unknown)} would not be used: remove it"
        )
    facts = {"rules": row.claim.rules, "deck": row.claim.deck, "leader": row.claim.leader}
    return row.as_entry()._replace(facts=facts)


def rows_to_play(items: Iterable[Row | Skipped]) -> Iterator[Row]:
    """Give the rows of a list. What was not understood may say how they are played."""
    from beggar.formats.lists.reading import Row

    for item in items:
        if isinstance(item, Row):
            yield item
        elif item.unchecked:
            raise _unused(item)


def _unused(line: Skipped) -> BeggarError:
    without_pile(line.text)  # which has a message of its own
    return BeggarError(
        f"{quoted(line.text.strip(), 70)} on line {line.line} would not be used: remove it, or put "
        "it on a line that starts with #"
    )
