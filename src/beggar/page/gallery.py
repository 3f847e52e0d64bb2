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
from beggar.game.records import Record
from beggar.game.rules import Rules
from beggar.game.standing import best_known, standing_of
from beggar.page.any_game import ABOUT_PRESETS, PAGE_LINK
from beggar.page.index import Code, Folded, Link, Listing, Part, Row, index_page
from beggar.page.replay import has_replay
from beggar.results.register import Register, TableRecords

_KINDS = {"finished": "Games that end", "loop": "Endless games", "undecided": "Undecided games"}
_NOTATION = (
    "A deal gives each hand, top card first, with / between hands and - for an ordinary card. "
    "The length of an endless game is its period, after which its positions come round again."
)
_SUMMARY = (
    "Lengths are in cards. No game can be shorter than one that is marked as proven. The others "
    "are only the best known: a longer game or period may yet be found."
)


class Credited(NamedTuple):
    game: Game
    credit: str | None = None
    source: str | None = None
    """This is where it was published, or the command that finds it."""
    release: str | None = None
    """This version of `beggar` runs that command."""
    goal: Goal | None = None
    """A store's find has the goal of its search."""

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
    records: Sequence[Record] = ()
    """A gallery of the register starts with a summary of these."""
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


def replays_of(gallery: Gallery) -> dict[str, tuple[str, Game]]:
    """Give the title and game of each replay, by the name of its file."""
    replays = {page_name(each.game): (_title(each), each.game) for each in gallery.games}
    for number, game in enumerate(gallery.to_guess, 1):
        replays[_guess_name(number)] = f"Game {number}: who will win?", game
    return {name: (title, game) for name, (title, game) in replays.items() if has_replay(game)}


def gallery_page(gallery: Gallery) -> str:
    shown = [each.game for each in gallery.games] + gallery.to_guess
    presets = dict.fromkeys(str(game.rules).partition(",")[0] for game in shown)
    about = [ABOUT_PRESETS[name] for name in presets]
    parts: list[Part] = [
        PAGE_LINK,
        Folded("The rules and the notation", [*about, _NOTATION]),
        *_summary(gallery.records),
        *_to_guess(gallery),
        *_with_results(gallery.games),
    ]
    return index_page("gallery", gallery.title, parts)


def row_name(page: str) -> str:
    """Name the row of the index that lists a replay."""
    return page.removesuffix(".html")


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
    rules = rules_in_words(gallery.to_guess[0].rules)
    yield f"Who will win, and how long will it take? Shuffled with seed {gallery.seed}, {rules}."
    games = {_guess_name(number): game for number, game in enumerate(gallery.to_guess, 1)}
    rows = [
        (_watch(game, f"Game {number}", name), game.deal.players, game.deal)
        for number, (name, game) in enumerate(games.items(), 1)
    ]
    names = [_named(name, game) for name, game in games.items()]
    yield Listing("Games to guess", Table(("Replay", "Players", "Deal"), rows), names)


def _named(page: str, game: Game) -> Row:
    return Row(row_name(page), str(game.rules), game.deal.players)


def _summary(records: Sequence[Record]) -> Iterator[Part]:
    """Give the tables that `beggar records` prints."""
    if records:
        yield _SUMMARY
    published = [one for one in records if not one.is_own and one.goal != "cycle"]
    tables = Register(published, [one for one in records if one.is_own]).tables
    goals = Goal.SHORTEST, Goal.LONGEST, Goal.INFINITE
    for number, (rules, bests) in enumerate(tables.items(), 1):
        names = [Row(f"best-{number}-{best.players}", str(rules), best.players) for best in bests]
        rows = [
            (best.players, *(_best(goal, rules, best, row) for goal in goals))
            for best, row in zip(bests, names, strict=True)
        ]
        table = Table(("Players", "Shortest", "Longest", "Period"), rows)
        yield Listing(f"The best games: {rules_in_words(rules)}", table, names, is_narrow=True)


def _best(goal: Goal, rules: Rules, table: TableRecords, row: Row) -> list[Link | str]:
    record, at_least = best_known(goal, rules, table.players), f"at least {table.at_least}"
    if not record:
        return ["none known"] if goal.longer_is_better else [f"none known; {at_least}"]
    note = {
        Goal.SHORTEST: "proven" if table.proven else f"best known; {at_least}",
        Goal.LONGEST: table.longest_by,
        Goal.INFINITE: table.period_by,
    }[goal]
    length = f"{length_of(record.game, 'cards'):,}"
    target = f"{page_name(record.game)}#{row.name}"
    return [Link(length, target) if has_replay(record.game) else length, note or ""]


def _with_results(games: Sequence[Credited]) -> Iterator[Part]:
    """Give a table for each set of rules and kind of game.

    A store's finds come first, in its own order. The rest go by players, then the longest first.
    """
    finds = [one for one in games if one.goal]
    others = sorted(
        (one for one in games if not one.goal),
        key=lambda one: (one.game.deal.players, -length_of(one.game, "cards")),
    )
    for rules in dict.fromkeys(each.game.rules for each in (*finds, *games)):
        ranked = [one for one in (*finds, *others) if one.game.rules == rules]
        for status in dict.fromkeys([*(one.game.status for one in ranked if one.goal), *_KINDS]):
            if alike := [one for one in ranked if one.game.status == status]:
                header = "Replay", "Players", "Cards", "Tricks", "Credit", "Standing", "Deal"
                yield Listing(
                    f"{_KINDS[status]}: {rules_in_words(rules)}",
                    Table(header, list(map(_row, alike))),
                    [_named(page_name(one.game), one.game) for one in alike],
                )


def _row(each: Credited) -> tuple[object, ...]:
    game, source = each.game, each.source or ""
    note: Link | Code = Code(with_release(source, each.release) if each.release else source)
    if source.startswith(("https://", "http://")):
        note = Link(f"Published at {source}", source)
    return (
        _watch(game, "Watch", page_name(game)),
        game.deal.players,
        length_of(game, "cards"),
        length_of(game, "tricks"),
        each.credit or "",
        each.standing,
        [game.deal, note] if source else game.deal,
    )
