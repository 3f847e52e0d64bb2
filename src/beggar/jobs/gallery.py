"""Writing a gallery: a folder with an index of games, their credits, and a replay of each."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from beggar.arguments import get_name
from beggar.checking import check_rows
from beggar.errors import BeggarError, quoted
from beggar.files import is_database, make_folder, write_file
from beggar.formats.lists.files import read_lines
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import Reading, Row, Skipped
from beggar.formats.notation import DEALT
from beggar.formats.wording import counted
from beggar.game.engine import Game
from beggar.game.records import REGISTER, Record, found_by
from beggar.game.rules import STANDARD, Rules, get_rules
from beggar.game.shuffle import get_seed, shuffled
from beggar.jobs.play import play
from beggar.page.gallery import Credited, Gallery, gallery_page, is_gallery, replays_of
from beggar.page.index import INDEX, Link
from beggar.page.replay import replay_page

TITLE = "Games of Beggar-My-Neighbour"
log = logging.getLogger(__name__)
MAX_GAMES = 1000
"""Each has a page of its own, of some 50 kB."""


def write_gallery(
    folder: Path,
    sources: Sequence[str | Path] = (),
    *,
    title: str = TITLE,
    finder: str | None = None,
    best: int | None = None,
    rules: str | None = None,
    deck: str | None = None,
    to_guess: int = 0,
    players: int = 2,
    seed: int | None = None,
    progress: Callable[[int], None] = lambda _: None,
) -> Gallery:
    """Write the games of the sources and `to_guess` shuffled ones, or with neither the register.

    Nothing is written until every game has been read. `progress` is told the percentage done.
    """
    title, finder = get_name(title, "the title") or TITLE, get_name(finder, "the finder")
    chosen = get_rules(STANDARD if rules is None else rules, deck)
    _check_size(to_guess)
    _check_index(folder / INDEX)
    seed = get_seed(seed) if to_guess else None
    guesses = [
        play(shuffled(seed or 0, index, deck=chosen.deck, players=players), chosen)
        for index in range(to_guess)
    ]
    found: Iterable[Credited] = (
        (each for source in sources for each in _games_of(source, rules, deck, best))
        if sources or to_guess
        else (_from_record(one) for one in REGISTER if not (rules or deck) or one.rules == chosen)
    )
    gallery = Gallery(folder, title, _each_once(found, finder, to_guess), guesses, seed)
    if not (gallery.games or guesses):
        raise BeggarError("there is no game to show: name a deal, a list or a store with finds")

    replays = replays_of(gallery)
    make_folder(folder, [*replays, INDEX])
    for done, (name, (heading, game)) in enumerate(replays.items(), 1):
        write_file(folder / name, replay_page(game, title=heading, back=Link(title, INDEX)))
        progress(100 * done // len(replays))
    write_file(folder / INDEX, gallery_page(gallery))  # last, so that no link leads nowhere
    return replace(gallery, files=[*replays, INDEX])


def _check_index(index: Path) -> None:
    if index.is_file() and not is_gallery(index.read_text("utf-8", "replace")):
        raise BeggarError(
            f"{quoted(index, 200)} is not a gallery's, and would be lost: name another folder"
        )


def _each_once(found: Iterable[Credited], finder: str | None, others: int) -> list[Credited]:
    """Keep a game's first credit, and give the `finder` those that have none."""
    games: dict[Game, Credited] = {}
    for each in found:
        known = games.setdefault(each.game, each)
        if not known.credit and (each.credit or not known.source):
            games[each.game] = each
        _check_size(len(games) + others)
    return [each._replace(credit=each.credit or finder) for each in games.values()]


def _check_size(games: int) -> None:
    if games > MAX_GAMES:
        raise BeggarError(
            f"a gallery takes {MAX_GAMES:,} games at most: give fewer, or --best N for a store"
        )


def _from_record(record: Record) -> Credited:
    origin = f", from {record.started_from}" if record.started_from else ""
    return Credited(record.game, record.credit + origin, record.source, record.release)


def _games_of(
    source: str | Path, rules: str | None, deck: str | None, best: int | None
) -> Iterator[Credited]:
    """Give every game of a store, a list or a finder, or the one game of a deal."""
    if isinstance(source, Path):
        if is_database(source):
            yield from _in_store(source, best)
        else:
            yield from map(_credited, _in_list(source, rules, deck))
    elif records := "/" not in source and found_by(source):
        yield from map(_from_record, records)
    else:
        yield _credited(play(source, rules, deck=deck))


def _credited(game: Game) -> Credited:
    record = _by_deal().get((str(game.deal), game.rules))
    return _from_record(record) if record else Credited(game)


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
    _check_size(len(listed))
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
