"""Games of the register, and the best of them for each set of rules and number of players."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from beggar.formats.game_json import outcome_json
from beggar.game.bounds import PROOFS, best_bound
from beggar.game.goals import GOALS, Goal, length_of
from beggar.game.records import Record
from beggar.game.rules import Rules
from beggar.game.standing import best_known


class TableRecords(NamedTuple):
    """These are one table's best games, in cards as the reference engine plays them."""

    players: int
    at_least: int
    """No game can be shorter."""
    shortest: int | None
    longest: int | None
    longest_by: str | None
    period: int | None
    """This is the longest period of an endless deal."""
    period_by: str | None
    proven: bool
    """The shortest game is as short as a game can be."""
    proof: str | None
    """This command proves `at_least`. Without one, the plain argument of `fewest_cards` does."""
    proof_seconds: float | None


@dataclass(frozen=True)
class Register:
    """This is the result of `records`."""

    published: list[Record]
    own: list[Record]

    @cached_property
    def tables(self) -> dict[Rules, list[TableRecords]]:
        """Give the best games for each table that any of these records was played at."""
        sizes: dict[Rules, set[int]] = {}
        for record in self.published + self.own:
            sizes.setdefault(record.rules, set()).add(record.players)
        return {rules: [_table(rules, n) for n in sorted(each)] for rules, each in sizes.items()}

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar records --json` prints it. Each game names its own table."""
        return dict.fromkeys(("rules", "deck", "players", "seed")) | {
            "records": list(map(_record_json, self.published)),
            "own": list(map(_record_json, self.own)),
        }


def _table(rules: Rules, players: int) -> TableRecords:
    def best(goal: Goal) -> tuple[int | None, str | None]:
        if not (record := best_known(goal, rules, players)):
            return None, None
        origin = f" from {record.started_from}" if record.started_from else ""
        return length_of(
            record.game, "cards"
        ), record.by + origin if record.is_own else record.credit

    at_least, shortest = best_bound(rules, players), best(Goal.SHORTEST)[0]
    proof = PROOFS.get((rules, players))
    return TableRecords(
        players,
        at_least,
        shortest,
        *best(Goal.LONGEST),
        *best(Goal.INFINITE),
        proven=shortest == at_least,
        proof=proof.command if proof else None,
        proof_seconds=proof.seconds if proof else None,
    )


def _record_json(record: Record) -> dict[str, Any]:
    game = outcome_json(record.game) | {"goal": record.goal}
    if not GOALS[record.goal].longer_is_better:
        game |= {
            "at_least": best_bound(record.rules, record.players),
            "proven": record.proven,
            "proof": record.proof._asdict() if record.proof else None,
        }
    if record.is_own:
        found = {"command": record.source, "release": record.release, "from": record.started_from}
        return game | found
    return game | {"by": record.by, "year": record.year, "source": record.source}
