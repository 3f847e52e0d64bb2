"""A gallery: the games that it shows, what their replays are called, and its index."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from beggar.formats.game_json import outcome_json
from beggar.formats.table import Table
from beggar.formats.wording import counted, rules_in_words, with_release
from beggar.game.engine import Game
from beggar.game.goals import Goal, length_of
from beggar.game.standing import best_known, standing_of
from beggar.page.index import Code, Heading, Link, Part, index_page
from beggar.page.replay import has_replay

_KINDS = {"finished": "Games that end", "loop": "Endless games", "undecided": "Undecided games"}
_NOTATION = (
    "A deal gives each hand, top card first, with / between hands and - for an ordinary card. "
    "The length of an endless game is its period, after which its positions come round again."
)


class Credited(NamedTuple):
    game: Game
    credit: str | None = None
    source: str | None = None
    """This is where it was published, or the command that finds it."""
    release: str | None = None
    """This version of `beggar` runs that command."""

    @property
    def standing(self) -> str:
        """Say where the game stands in the register."""
        game, standing = self.game, standing_of(self.game)
        if game.is_undecided:
            return "undecided"
        is_itself = standing.published and standing.published.credit == self.credit
        place = _as_good_as_the_best(game) or standing.place.replace(
            "`beggar records`", "the register"
        )
        parts = (
            place if game.deal.is_equal else "not an equal deal",
            "" if is_itself else standing.known_as,
        )
        return "; ".join(filter(None, parts))


def _as_good_as_the_best(game: Game) -> str | None:
    for goal in (goal for goal in Goal if goal.endless == bool(game.period)):
        best = best_known(goal, game.rules, game.deal.players)
        if (
            best
            and best.game.deal.deck == game.deal.deck
            and best.length.cards == length_of(game, "cards")
        ):
            equals = "" if best.deal == str(game.deal) else "equals "
            return f"{equals}the {goal.best_is} {'possible' if best.proven else 'known'}"
    return None


def page_name(game: Game) -> str:
    """Name a replay by its game alone, so that a link to it holds as the gallery grows."""
    digest = hashlib.sha256(f"{game.deal} {game.rules} {game.rules.deck}".encode()).hexdigest()
    return f"game-{digest[:12]}.html"


@dataclass(frozen=True)
class Gallery:
    folder: Path
    title: str
    games: list[Credited]
    to_guess: list[Game]
    """These are shuffled from the `seed`, and their results are not told."""
    seed: int | None
    files: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar gallery --json` prints it. Each game names its own table."""
        written = set(self.files)
        games = [
            outcome_json(each.game)
            | {"credit": each.credit, "source": each.source, "release": each.release}
            | {"standing": each.standing}
            | {"page": name if (name := page_name(each.game)) in written else None}
            for each in self.games
        ]
        return dict.fromkeys(("rules", "deck", "players")) | {
            "seed": self.seed,
            "games": games,
            "shuffled": len(self.to_guess),
            "folder": str(self.folder),
            "files": self.files,
        }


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
