"""The index of a gallery, and what its replays are called."""

from collections.abc import Iterator, Sequence

from beggar.formats.table import Table
from beggar.formats.wording import counted, rules_in_words, with_release
from beggar.game.engine import Game
from beggar.game.goals import length_of
from beggar.page.index import Code, Heading, Link, Part, index_page
from beggar.page.replay import has_replay
from beggar.results.gallery import Credited, Gallery, page_name

_KINDS = {"finished": "Games that end", "loop": "Endless games", "undecided": "Undecided games"}
_NOTATION = (
    "A deal gives each hand, top card first, with / between hands and - for an ordinary card. "
    "The length of an endless game is its period, after which its positions come round again."
)


def is_gallery(page: str) -> bool:
    return '<meta name="generator" content="beggar gallery">' in page


def replays_of(gallery: Gallery) -> dict[str, tuple[str, Game]]:
    """Give the title and game of each replay, by the name of its file."""
    replays = {page_name(each.game): (_title(each), each.game) for each in gallery.games}
    for number, game in enumerate(gallery.to_guess, 1):
        replays[_guess_name(number)] = f"Game {number}: who will win?", game
    return {name: (title, game) for name, (title, game) in replays.items() if has_replay(game)}


def gallery_page(gallery: Gallery) -> str:
    parts = [*_to_guess(gallery), *_with_results(gallery.games)]
    return index_page("gallery", gallery.title, parts)


def _guess_name(number: int) -> str:
    return f"shuffled-{number}.html"


def _title(each: Credited) -> str:
    game = each.game
    length = counted(length_of(game, "cards"), "card")
    what = f"A period of {length}" if game.period else length
    return f"{what} for {game.deal.players} players" + (f" ({each.credit})" if each.credit else "")


def _watch(game: Game, text: str, name: str) -> Link | str:
    return Link(text, name) if has_replay(game) else "Too long to replay"


def _to_guess(gallery: Gallery) -> Iterator[Part]:
    if not gallery.to_guess:
        return
    yield Heading("Games to guess")
    rules = rules_in_words(gallery.to_guess[0].rules)
    yield f"Who will win, and how long will it take? Shuffled with seed {gallery.seed}, {rules}."
    rows = [
        (_watch(game, f"Game {number}", _guess_name(number)), game.deal.players, game.deal)
        for number, game in enumerate(gallery.to_guess, 1)
    ]
    yield Table(("Replay", "Players", "Deal"), rows)


def _with_results(games: Sequence[Credited]) -> Iterator[Part]:
    """Give a table for each set of rules and kind of game: by players, then the longest first."""
    if games:
        yield _NOTATION
    ranked = sorted(games, key=lambda one: (one.game.deal.players, -length_of(one.game, "cards")))
    for rules in dict.fromkeys(each.game.rules for each in games):
        for status, kind in _KINDS.items():
            alike = [one for one in ranked if (one.game.rules, one.game.status) == (rules, status)]
            if alike:
                yield Heading(f"{kind}: {rules_in_words(rules)}")
                header = "Replay", "Players", "Cards", "Tricks", "Credit", "Standing", "Deal"
                yield Table(header, list(map(_row, alike)))


def _row(each: Credited) -> tuple[object, ...]:
    game, source = each.game, each.source or ""
    is_published = source.startswith(("https://", "http://"))
    credit = Link(each.credit, source) if each.credit and is_published else each.credit
    note = with_release(source, each.release) if each.release else source
    return (
        _watch(game, "Watch", page_name(game)),
        game.deal.players,
        length_of(game, "cards"),
        length_of(game, "tricks"),
        credit or "",
        each.standing,
        [game.deal, Code(note)] if source and not is_published else game.deal,
    )
