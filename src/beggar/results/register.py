"""The best games of the register, for each set of rules and number of players."""

from collections.abc import Iterable
from typing import NamedTuple

from beggar.files import csv_text
from beggar.game.bounds import fewest_cards
from beggar.game.goals import length_of
from beggar.game.records import Record, records_for
from beggar.game.rules import Rules


class Best(NamedTuple):
    """In cards, as the reference engine plays them. None where the register has no such game."""

    players: int
    at_least: int
    """No game can be shorter."""
    shortest: int | None
    longest: int | None
    longest_by: str | None
    period: int | None
    """The longest, of an endless deal."""
    period_by: str | None


def _best(goal: str, rules: Rules, players: int) -> tuple[int | None, str | None]:
    for record in records_for(goal, rules, players)[:1]:
        origin = f" from {record.started_from}" if record.started_from else ""
        return length_of(
            record.game, "cards"
        ), record.by + origin if record.is_own else record.credit
    return None, None


def bests(records: Iterable[Record]) -> dict[Rules, list[Best]]:
    """For each table that any of these records was played at."""
    tables: dict[Rules, set[int]] = {}
    for record in records:
        tables.setdefault(record.rules, set()).add(record.players)
    return {
        rules: [
            Best(
                players,
                fewest_cards(rules.deck, players, rules.payer_leads),
                _best("shortest", rules, players)[0],
                *_best("longest", rules, players),
                *_best("infinite", rules, players),
            )
            for players in sorted(sizes)
        ]
        for rules, sizes in tables.items()
    }


def register_csv(tables: dict[Rules, list[Best]]) -> str:
    rows = ((str(rules), str(rules.deck), *row) for rules, rows in tables.items() for row in rows)
    return csv_text(("rules", "deck", *Best._fields), rows)
