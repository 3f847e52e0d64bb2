"""Writing a gallery: a folder with an index of games, and a replay of each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from beggar.arguments import get_name
from beggar.errors import BeggarError, quoted
from beggar.files import make_folder, write_file
from beggar.game.engine import Game, play
from beggar.game.records import REGISTER
from beggar.game.rules import STANDARD, get_rules
from beggar.game.shuffle import get_seed, shuffled
from beggar.jobs.gallery.sources import check_size, from_record, games_of
from beggar.page.gallery import gallery_page, is_gallery, replays_of
from beggar.page.index import INDEX, Link
from beggar.page.replay import replay_page
from beggar.results.gallery import Credited, Gallery

TITLE = "Games of Beggar-My-Neighbour"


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
    check_size(to_guess)
    _check_index(folder / INDEX)
    seed = get_seed(seed) if to_guess else None
    guesses = [
        play(shuffled(seed or 0, index, deck=chosen.deck, players=players), chosen)
        for index in range(to_guess)
    ]
    found: Iterable[Credited] = (
        (each for source in sources for each in games_of(source, rules, deck, best))
        if sources or to_guess
        else (from_record(one) for one in REGISTER if not (rules or deck) or one.rules == chosen)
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
        check_size(len(games) + others)
    return [each._replace(credit=each.credit or finder) for each in games.values()]
