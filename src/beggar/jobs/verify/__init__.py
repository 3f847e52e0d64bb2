"""Replaying a list of deals, and checking what it claims."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from beggar.files import get_path, is_database
from beggar.formats.claims import Claim
from beggar.formats.deal_file import read_lines
from beggar.formats.deal_list import read_list
from beggar.formats.reading import Reading, Row, Skipped
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.jobs.verify.checking import check_rows
from beggar.jobs.verify.verification import Verification


def verify(
    source: str | os.PathLike[str] | Iterable[str],
    rules: Rules | str | None = None,
    *,
    deck: Deck | str | None = None,
    players: int | None = None,
    dealt: str = "halves",
    columns: Sequence[str] | str | None = None,
    for_json: bool = True,
) -> Verification:
    """Replay every deal of a list or a store, and check what is claimed of it.

    Args:
        source: The name of a file or a store, or else the lines of a list.
        rules, deck: These outrank any that the list names.
        players, dealt: As for `parse_deal`.
        columns: The titles of a table that has none, as in ``"year,deal,cards"``.
        for_json: Keep each deal's result in a temporary file, which `to_json` needs.
    """
    chosen = get_rules(STANDARD if rules is None else rules, deck)
    titles = re.split("[,;]", columns) if isinstance(columns, str) and columns else columns
    path = (
        None if isinstance(source, Iterable) and not isinstance(source, str) else get_path(source)
    )
    if path and is_database(path):
        reading, items = Reading([], players, dealt, chosen.deck), _stored_rows(path)
        reading.layouts.add("a store")
    else:
        lines = read_lines(str(path)) if path else (line.rstrip("\r\n") for line in source)  # type: ignore[union-attr]
        reading = Reading(lines, players, dealt, chosen.deck)
        items = read_list(reading, list(titles) if titles else None)
    verification = Verification(reading, for_json)
    given = None if rules is None else chosen, None if deck is None else chosen.deck
    verification.take_in(check_rows(verification.rows_among(items), *given))
    return verification


def _stored_rows(path: Path) -> Iterator[Row | Skipped]:
    from beggar.results.store import Store  # loads NumPy

    held = Store.for_reading(path).held
    finds = ((each.run.quest.rules, find) for each in held for find in (*each.finds, *each.aside))
    for number, (rules, find) in enumerate(finds, 1):
        claim = Claim(rules=str(rules), deck=rules.deck)
        if not find.is_undecided:
            claim = claim._replace(cards=find.cards, tricks=find.tricks)
        if (game := find.as_saved(rules)) and game.period:
            claim = claim._replace(period_cards=game.period.cards, period_tricks=game.period.tricks)
        yield Row(number, find.deal, claim)
