"""The one way to name a game: by its deal, a file, a list, a store, or a finder in the register."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from beggar.errors import BeggarError, quoted
from beggar.files import is_database
from beggar.formats.claims import claim_of
from beggar.formats.lists.files import looks_like_a_name, only_entry, read_lines, rows_to_play
from beggar.formats.notation import Entry, parse_entry
from beggar.formats.players import get_leader, names_for
from beggar.game.deal import Deal
from beggar.game.engine import Game, Length
from beggar.game.goals import Goal
from beggar.game.long_games import A_MOMENT
from beggar.game.records import found_by
from beggar.game.rules import STANDARD, Deck, Rules, get_rules

log = logging.getLogger(__name__)

GameName: TypeAlias = Game | Deal | str | os.PathLike[str]
"""Text is a deal or a finder. Only a `Path` is read as a file, so that others' text cannot."""

_MOST_LINES_OF_ONE_DEAL = 10_000


class Named(NamedTuple):
    entry: Entry
    rules: Rules
    leader: int | None = None
    """The game was played with this leader, where that is not the first who has cards."""


class _Choice(NamedTuple):
    """This is one of several games that a name stands for."""

    deal: str
    rules: Rules
    endless: bool
    length: Length
    is_equal: bool = True


def named_game(
    name: GameName,
    rules: Rules | str | None = None,
    deck: Deck | str | None = None,
    *,
    goal: Goal = Goal.LONGEST,
    by: str = "cards",
) -> Named:
    """Find a game as `named_table` does, with its leader first and without those who are out."""
    entry, rules, leader = named_table(name, rules, deck, goal=goal, by=by)
    return Named(Entry(entry.deal.led_by(leader).still_in(), entry.dealt, entry.facts), rules)


def named_table(
    name: GameName,
    rules: Rules | str | None = None,
    deck: Deck | str | None = None,
    *,
    goal: Goal = Goal.LONGEST,
    by: str = "cards",
    players: int | None = None,
    likely_players: int | None = None,
    dealt: str = "halves",
) -> Named:
    """Find a game's deal, and the rules to play it by: those given, or else those saved with it.

    Of several games it takes the best for the goal, or else the longest. Only a moment is spent on
    each, and one that outlasts that counts as a long loop.
    """
    given = get_rules(STANDARD if rules is None else rules, deck)
    found: Entry | Iterable[_Choice]
    if isinstance(name, Game):
        found = _entry(name.deal, name.rules)
    elif isinstance(name, Deal):
        found = Entry(name, None, {})
    elif isinstance(name, os.PathLike):
        asked = None if rules is None else given
        found = _in_file(Path(name), asked, given.deck, players, likely_players, dealt)
    else:
        found = _by_finder(name, given, players or likely_players) or _parsed(
            name, players, likely_players, dealt, given.deck
        )
    entry = found if isinstance(found, Entry) else _best(found, goal, by)
    if not entry.facts:
        return Named(entry, given)
    saved = claim_of(entry.facts.items())
    chosen = given if rules is not None else get_rules(saved.rules or STANDARD, deck)
    if saved.deck and deck is None and str(chosen) == saved.rules and not isinstance(rules, Rules):
        chosen = get_rules(chosen, saved.deck)
    return Named(entry, chosen, name.chosen_leader if isinstance(name, Game) else None)


def leader_of(named: Named, leader: object, names: Sequence[str] = ()) -> int | None:
    """Read who is to lead a named game, by number or by name."""
    if leader is None:
        return named.leader
    if claim_of(named.entry.facts.items()).leader is not None:
        raise BeggarError("this deal already says who leads: leave --leader out")
    return get_leader(leader, names_for(named.entry.deal.players, names or named.entry.names))


def _entry(deal: Deal, rules: Rules) -> Entry:
    return Entry(deal, None, {"rules": str(rules), "deck": str(rules.deck)})


def _best(choices: Iterable[_Choice], goal: Goal, by: str) -> Entry:
    def worth(choice: _Choice) -> tuple[bool, bool, int]:
        suits, length = choice.endless == goal.endless, getattr(choice.length, by)
        return suits, choice.is_equal, -goal.sort_key(length) if suits else length

    best, games = None, 0
    for choice in choices:
        best, games = max(best or choice, choice, key=worth), games + 1
    if best is None:
        raise BeggarError("that file holds no game: name one with a deal or a find in it")
    if games > 1:
        fallback = Goal.INFINITE if best.endless else Goal.LONGEST
        taken = goal if best.endless == goal.endless else fallback
        log.info("Taking the %s of %s.", taken.best_is, f"{games:,}")
    return _entry(Deal.of(best.deal), best.rules)


def _by_finder(name: str, rules: Rules, players: int | None) -> list[_Choice]:
    """Give a finder's games. Those for these rules and players come before any others."""
    records = found_by(name) if isinstance(name, str) and "/" not in name else []
    records = [one for one in records if one.rules == rules] or records
    records = [one for one in records if one.players == (players or 2)] or records
    return [
        _Choice(one.deal, one.rules, one.is_endless, one.length, one.goal != "cycle")
        for one in records
    ]


def _parsed(text: str, players: int | None, likely: int | None, dealt: str, deck: Deck) -> Entry:
    try:
        return parse_entry(text, players=players, dealt=dealt, deck=deck, likely_players=likely)
    except BeggarError:
        if not (isinstance(text, str) and looks_like_a_name(text)):
            raise
    if os.path.exists(text):
        raise BeggarError(f"{quoted(text, 200)} is no deal: to read that file, give it as a Path")
    raise BeggarError(
        f"there is no file {quoted(text, 200)}, nor is that a deal or a finder in beggar records: "
        "check it"
    )


def _in_file(
    path: Path, rules: Rules | None, deck: Deck, players: int | None, likely: int | None, dealt: str
) -> Entry | Iterator[_Choice]:
    if is_database(path):
        return _in_store(path)
    lines = read_lines(str(path))
    head = list(islice(lines, _MOST_LINES_OF_ONE_DEAL + 1))
    short = len(head) <= _MOST_LINES_OF_ONE_DEAL
    entry = only_entry(head, players, dealt, deck, likely) if short else None
    return entry or _in_list(chain(head, lines), rules, deck, players, dealt)


def _in_store(path: Path) -> Iterator[_Choice]:
    from beggar.store.file import Store  # loads NumPy

    for run in Store.for_reading(path).runs(limit=A_MOMENT):
        for game, _, kind in (*run.finds, *run.aside, *run.undecided):
            length = game.period or Length(game.cards, game.tricks)
            yield _Choice(str(game.deal), game.rules, not game.winner, length, kind != "cycle")


def _in_list(
    lines: Iterator[str], rules: Rules | None, deck: Deck, players: int | None, dealt: str
) -> Iterator[_Choice]:
    from beggar.checking import check_rows
    from beggar.formats.lists.layouts import read_list  # these are slow to load
    from beggar.formats.lists.reading import Reading

    rows = rows_to_play(read_list(Reading(lines, players, dealt, deck)))
    for each in check_rows(
        rows, rules, None if deck == (rules or STANDARD).deck else deck, A_MOMENT
    ):
        period = each.game and each.game.period
        length = period or Length(each.cards, each.tricks)
        yield _Choice(each.row.deal, each.table.rules, not each.winner, length)
