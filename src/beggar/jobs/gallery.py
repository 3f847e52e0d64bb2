"""Writing a gallery: a folder with an index of games, their credits, and a replay of each."""

import csv
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice, tee
from pathlib import Path

from beggar.arguments import MAX_NAME, get_name
from beggar.checking import check_rows
from beggar.errors import BeggarError, quoted
from beggar.files import is_database, make_folder, write_file
from beggar.formats.lists.files import read_lines
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import Reading, Row, Skipped
from beggar.formats.notation import DEALT
from beggar.formats.wording import counted, rules_in_words
from beggar.game.engine import Game
from beggar.game.records import REGISTER, Record, found_by
from beggar.game.rules import STANDARD, Rules, get_rules
from beggar.game.shuffle import get_seed, shuffled
from beggar.jobs.play import play
from beggar.page.any_game import PAGE, any_game_page
from beggar.page.gallery import Credited, Gallery, gallery_page, replays_of, row_name
from beggar.page.index import INDEX, Link, index_page, is_our_index
from beggar.page.replay import replay_page
from beggar.searching.strategies import is_built_in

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
    seed = get_seed(seed) if to_guess else None
    guesses = [
        play(shuffled(seed or 0, index, deck=chosen.deck, players=players), chosen)
        for index in range(to_guess)
    ]
    records = [] if sources or to_guess else REGISTER
    records = [one for one in records if not (rules or deck) or one.rules == chosen]
    only_stores = not to_guess and all(
        isinstance(one, Path) and is_database(one) for one in sources
    )
    found = chain(
        map(_from_record, records),
        *(_games_of(source, rules, deck, best, only_stores) for source in sources),
    )
    gallery = Gallery(folder, title, _each_once(found, finder, to_guess), guesses, seed, records)
    if not (gallery.games or guesses):
        raise BeggarError("there is no game to show: name a deal, a list or a store with finds")

    replays = replays_of(gallery)
    files = [*replays, PAGE, INDEX]
    claim_folder(folder, files, "gallery")
    for done, (name, (heading, game)) in enumerate(replays.items(), 1):
        back = Link(title, f"{INDEX}#{row_name(name)}")
        write_file(folder / name, replay_page(game, title=heading, back=back))
        progress(100 * done // len(replays))
    write_file(folder / PAGE, any_game_page())
    write_file(folder / INDEX, gallery_page(gallery))  # last, so that no link leads nowhere
    return replace(gallery, files=files)


def claim_folder(folder: Path, names: Sequence[str], command: str) -> None:
    """Get a folder ready for a gallery or a study, unless somebody else's file would be lost.

    A folder is ours if either command wrote its index.
    """
    make_folder(folder, names)
    index = folder / INDEX
    if index.is_file() and is_our_index(index.read_text("utf-8", "replace")):
        return
    for path in (folder / name for name in names):
        if os.path.lexists(path):
            raise BeggarError(
                f"{quoted(path, 200)} is not part of a gallery or a study, and would be lost: "
                "move it, or name another folder"
            )
    # Without this, a run that is cut short would leave files that the next one refuses.
    write_file(index, index_page(command, "Not finished", [f"Run beggar {command} again."]))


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
    return Credited(record.game, record.full_credit, record.source, record.release)


def _games_of(
    source: str | Path, rules: str | None, deck: str | None, best: int | None, only_stores: bool
) -> Iterator[Credited]:
    """Give every game of a store, a list or a finder, or the one game of a deal."""
    if isinstance(source, Path):
        if is_database(source):
            finds = list(_in_store(source, best))
            if finds and (rules or deck):
                _check_rules(source, finds[0].game.rules, rules, deck, only_stores)
            yield from finds
        else:
            yield from _in_list(source, rules, deck)
    elif records := "/" not in source and found_by(source):
        yield from map(_from_record, records)
    else:
        yield _credited(play(source, rules, deck=deck))


def _check_rules(
    store: Path, held: Rules, rules: str | None, deck: str | None, only_stores: bool
) -> None:
    """A store keeps its own rules, so other ones can only be meant for the games beside it."""
    asked = get_rules(rules or held, deck)
    if asked == held or (not deck and str(asked) == str(held)):
        return
    said = f"{quoted(store, 200)} holds games under {rules_in_words(held)}"
    if only_stores:
        raise BeggarError(f"{said}: leave --rules and --deck out")
    log.warning("Note: %s, which they keep. --rules and --deck are for the other games.", said)


def _record_of(game: Game) -> Record | None:
    return _by_deal().get((str(game.deal), replace(game.rules, deck=game.deal.deck)))


def _credited(game: Game, finder: str | None = None) -> Credited:
    record = _record_of(game)
    return _from_record(record)._replace(game=game) if record else Credited(game, finder)


@cache
def _by_deal() -> dict[tuple[str, Rules], Record]:
    return {(record.deal, record.rules): record for record in REGISTER}


def _in_store(path: Path, best: int | None) -> Iterator[Credited]:
    from beggar.results.combined import read_stores  # loads NumPy

    held = read_stores(path, most=min(best or MAX_GAMES + 1, MAX_GAMES + 1))
    for run, find in (*held.finds, *held.undecided[:best]):
        command = run.quest.command(find.games) if is_built_in(run.quest) else None
        found = Credited(find.game, run.credit(find).finder, command, run.release)
        is_published = (record := _record_of(find.game)) and not record.is_own
        yield (_credited(find.game) if is_published else found)._replace(goal=run.quest.goal)


def _in_list(path: Path, rules: str | None, deck: str | None) -> Iterator[Credited]:
    given = get_rules(rules or STANDARD, deck)
    doubtful: list[int] = []
    lines, lines_again = tee(read_lines(str(path)))

    def rows() -> Iterator[Row]:
        for item in read_list(Reading(lines, None, DEALT[0], given.deck)):
            if not isinstance(item, Skipped):
                yield item
            elif item.unchecked:
                doubtful.append(item.line)

    listed = list(islice(rows(), MAX_GAMES + 1))
    _check_size(len(listed))
    if not listed:
        raise BeggarError(f"{quoted(path, 200)} holds no deal: name a list of deals, or a store")
    finders = dict(_finders(lines_again, {row.line for row in listed}))
    for checked in check_rows(iter(listed), rules, given.deck if deck else None):
        if not checked.ok:
            doubtful.append(checked.row.line)
        game = checked.game or play(checked.row.deal, checked.table.rules)
        yield _credited(game, finders.get(checked.row.line))
    if doubtful:
        log.warning(
            "Note: %s has %s with a false claim or unread text, from line %s. The gallery shows "
            "what the deals give; see beggar verify.",
            quoted(path, 200),
            counted(len(set(doubtful)), "line"),
            min(doubtful),
        )


def _finders(lines: Iterable[str], with_deals: set[int]) -> Iterator[tuple[int, str]]:
    """Give the number of each line that has a deal and a name under `finder`, with that name."""
    titles: list[str] = []
    for line, text in enumerate(lines, 1):
        if line not in with_deals:
            if re.search(r"\w", text) and (found := re.search(r"^[^#]*?([,;\t])", text)):
                gap = found[1]
                titles = [title.strip(' "').lower() for title in text.split(gap)]
        elif "finder" in titles and len(text) < csv.field_size_limit():
            cells = next(csv.reader([text], delimiter=gap, skipinitialspace=True))
            name = " ".join(dict(zip(titles, cells, strict=False)).get("finder", "").split())
            # Such an apostrophe only keeps a spreadsheet from running the name as a formula.
            if name := re.sub(r"^'(?=[-=+@])", "", name):
                yield line, name[:MAX_NAME]
