"""The games of a gallery, each played by the reference engine, with whom to credit."""

import logging
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from beggar.checking import check_rows
from beggar.errors import BeggarError, quoted
from beggar.files import is_database
from beggar.formats.lists.files import read_lines
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import Reading, Row, Skipped
from beggar.formats.notation import DEALT
from beggar.formats.wording import counted
from beggar.game.engine import Game
from beggar.game.records import REGISTER, Record, found_by
from beggar.game.rules import STANDARD, Rules, get_rules
from beggar.jobs.play import play
from beggar.results.gallery import Credited

log = logging.getLogger(__name__)

MAX_GAMES = 1000
"""Each has a page of its own, of some 50 kB."""


def check_size(games: int) -> None:
    if games > MAX_GAMES:
        raise BeggarError(
            f"a gallery takes {MAX_GAMES:,} games at most: give fewer, or --best N for a store"
        )


def from_record(record: Record) -> Credited:
    origin = f", from {record.started_from}" if record.started_from else ""
    return Credited(record.game, record.credit + origin, record.source, record.release)


def games_of(
    source: str | Path, rules: str | None, deck: str | None, best: int | None
) -> Iterator[Credited]:
    """Give every game of a store, a list or a finder, or the one game of a deal."""
    if isinstance(source, Path):
        if is_database(source):
            yield from _in_store(source, best)
        else:
            yield from map(_credited, _in_list(source, rules, deck))
    elif records := "/" not in source and found_by(source):
        yield from map(from_record, records)
    else:
        yield _credited(play(source, rules, deck=deck))


def _credited(game: Game) -> Credited:
    record = _by_deal().get((str(game.deal), game.rules))
    return from_record(record) if record else Credited(game)


@cache
def _by_deal() -> dict[tuple[str, Rules], Record]:
    return {(record.deal, record.rules): record for record in REGISTER}


def _in_store(path: Path, best: int | None) -> Iterator[Credited]:
    from beggar.results.combined import read_stores  # loads NumPy

    held = read_stores(path, most=min(best or MAX_GAMES + 1, MAX_GAMES + 1))
    for run, find in (*held.finds, *held.undecided[:best]):
        yield Credited(find.game, run.finder, run.quest.command(find.games), run.release)


def _in_list(path: Path, rules: str | None, deck: str | None) -> Iterator[Game]:
    given = get_rules(rules or STANDARD, deck)
    doubtful: list[int] = []

    def rows() -> Iterator[Row]:
        for item in read_list(Reading(read_lines(str(path)), None, DEALT[0], given.deck)):
            if not isinstance(item, Skipped):
                yield item
            elif item.unchecked:
                doubtful.append(item.line)

    listed = list(islice(rows(), MAX_GAMES + 1))
    check_size(len(listed))
    if not listed:
        raise BeggarError(f"{quoted(path, 200)} holds no deal: name a list of deals, or a store")
    for checked in check_rows(iter(listed), rules, given.deck if deck else None):
        if not checked.ok:
            doubtful.append(checked.row.line)
        yield checked.game or play(checked.row.deal, checked.table.rules)
    if doubtful:
        log.warning(
            "Note: %s has %s with a false claim or unread text, from line %s. The gallery shows "
            "what the deals give; see beggar verify.",
            quoted(path, 200),
            counted(len(set(doubtful)), "line"),
            min(doubtful),
        )
