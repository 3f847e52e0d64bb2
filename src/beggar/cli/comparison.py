"""The options with which `simulate` and `enumerate` set several tables side by side."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from beggar.cli import options
from beggar.errors import BeggarError, quoted
from beggar.game.rules import STANDARD, Deck, Rules, get_deck, get_rules

players = click.option(
    "--players",
    type=options.Players(),
    default="2",
    metavar="N|N-M|N,M",
    show_default=True,
    help="2 to 52, or several to compare, as in 2-52 or 2,3,4.",
)
compare = click.option(
    "--compare",
    metavar="RULES",
    multiple=True,
    help="Other rules to set beside the first. It may be repeated.",
)
_RANGE = re.compile(r"([0-9]{1,9}) *(?:\.{2,3}|[-\u2010-\u2015\u2026]) *([0-9]{1,9})")


class Comparison(NamedTuple):
    tables: list[tuple[Rules, int]]
    """Each row has its rules, with their deck, and its players."""
    varied: list[str]
    """These of ``rules``, ``deck`` and ``players`` are compared. A single result has none."""


def take_comparison(asked: dict[str, Any]) -> Comparison:
    """Take the options that choose the tables out of `asked`. A bad row refuses them all."""
    first, others, deck, counts = map(asked.pop, ("rules", "compare", "deck", "players"))
    decks = _deck_range(deck or "")
    names = STANDARD if first is None else first, *others
    each_rules = [get_rules(name, one) for name in names for one in decks or [deck]]
    if len(set(each_rules)) < len(each_rules):
        raise BeggarError("--compare names the same rules and deck twice: give each once")
    tables = []
    for rules in each_rules:
        for count in counts if isinstance(counts, Sequence) else [counts]:
            rules.deck.hand_sizes(count)  # refuses players whom it cannot seat
            tables.append((rules, count))
    is_varied = {
        "rules": others,
        "deck": decks or len({rules.deck for rules in each_rules}) > 1,
        "players": isinstance(counts, Sequence),
    }
    if asked["store"] and len(tables) > 1:
        raise BeggarError("a store keeps one table: give it without a range, a list or --compare")
    return Comparison(tables, [name for name, varies in is_varied.items() if varies])


def _deck_range(spec: str) -> list[Deck] | None:
    """Give the decks from the smallest to the largest, or None if the text holds no range."""
    match list(_RANGE.finditer(spec)):
        case []:
            return None
        case [found]:
            first, last = map(int, found.groups())
        case _:
            raise BeggarError("the deck has several ranges: let just one count vary")
    if first > last:
        raise BeggarError(f"{quoted(found[0])} runs backwards: give {last}..{first}")
    before, after = spec[: found.start()], spec[found.end() :]
    return [get_deck(f"{before}{count}{after}") for count in range(first, last + 1)]
