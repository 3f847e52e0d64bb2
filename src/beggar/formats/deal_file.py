"""One deal from an argument, a file or stdin."""

import os
import re
from contextlib import suppress
from itertools import islice

from beggar.errors import BeggarError, quoted
from beggar.formats.notation import Entry, parse_entry
from beggar.formats.text_file import read_lines, whole
from beggar.game.deal import Deal
from beggar.game.rules import FULL_DECK, Deck


def read_deal(
    source: str, *, players: int | None = None, dealt: str = "halves", deck: Deck = FULL_DECK
) -> Deal:
    """Read a deal, the file that holds one, or stdin for ``-``."""
    return read_entry(source, players=players, dealt=dealt, deck=deck).deal


def read_entry(
    source: str, *, players: int | None = None, dealt: str = "halves", deck: Deck = FULL_DECK
) -> Entry:
    """As `read_deal`, keeping what else the text says."""
    source = source.removeprefix(" ")
    if source == "-" or os.path.exists(source):
        return _from_file(whole(read_lines(source)), players, dealt, deck)
    try:
        return parse_entry(source, players=players, dealt=dealt, deck=deck)
    except BeggarError:
        if _looks_like_a_path(source):
            raise BeggarError(
                f"there is no file {quoted(source, 200)}, and that is not a deal: check the name"
            ) from None
        raise


def _from_file(text: str, players: int | None, dealt: str, deck: Deck) -> Entry:
    """A file is the bare deal or, failing that, a list of one: under a title, or in a table."""
    failure = None
    try:
        entry = parse_entry(text, players=players, dealt=dealt, deck=deck)
        if entry.facts or entry.deal.deck == deck:
            return entry
    except BeggarError as error:
        failure = error

    from beggar.formats.deal_list import read_list  # slow to load, and seldom needed
    from beggar.formats.reading import Reading, Row

    rows: list[Row] = []
    with suppress(BeggarError):
        items = read_list(Reading(text.split("\n"), players, dealt, deck))
        rows = list(islice((item for item in items if isinstance(item, Row)), 2))
    full = all(Deal.of(row.deal).deck == deck for row in rows)
    if rows[1:] and (full or (failure and not any(row.dealt for row in rows))):
        raise BeggarError("the file holds several deals: give one, or use beggar verify")
    if len(rows) == 1 and (failure or full):
        (row,) = rows
        facts = {"rules": row.claim.rules, "deck": row.claim.deck}
        return Entry(row.entry.deal if row.entry else Deal.of(row.deal), row.dealt, facts)
    if failure:
        raise failure
    return entry


def _looks_like_a_path(source: str) -> bool:
    if len(source) > 4096 or re.search(r'[\n{\[":|]', source[2:]):
        return False
    extension = re.search(r"\w\.[a-z]*[bd-il-z][a-z]*\Z", source, re.IGNORECASE)
    letters = re.findall(r"[^\W\d_]", source.upper())
    foreign = sum(letter not in "JQKACHSDT" for letter in letters)
    return bool(extension) or (foreign > max(1, len(letters) / 3) and not re.search("--| ", source))
