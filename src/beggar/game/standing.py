"""Where a game stands in the register. Every command that says so asks here."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from beggar.game.backward import LIMITS, identity
from beggar.game.engine import Game
from beggar.game.goals import GOALS, Goal, length_of
from beggar.game.records import REGISTER, Record
from beggar.game.rules import Rules


@cache
def records_for(goal: Goal, rules: Rules, players: int, by: str = "cards") -> tuple[Record, ...]:
    """Give the register's games for this goal and table, the best first."""
    alike = (
        one for one in REGISTER if (one.goal, one.rules, one.players) == (goal, rules, players)
    )
    return tuple(sorted(alike, key=lambda record: goal.sort_key(record.measured(by))))


def best_known(goal: Goal, rules: Rules, players: int, by: str = "cards") -> Record | None:
    """Give the register's best game, whoever found it."""
    return next(iter(records_for(goal, rules, players, by)), None)


def published_record(goal: Goal, rules: Rules, players: int, by: str = "cards") -> int | None:
    """Give the best length that others have published, or for endless games the best period."""
    if by == "tricks" and not goal.longer_is_better:  # nobody has published a search for that
        return None
    published = (record for record in records_for(goal, rules, players, by) if not record.is_own)
    return next((record.measured(by) for record in published), None)


def published_as(game: Game) -> Record | None:
    """Find the published game that this one merges with or, for a loop, shares its cycle with."""
    if not LIMITS.allow(game.rules):
        return None
    return _by_identity(game.rules.last_card_first).get(str(identity(game)))


@cache
def _by_identity(last_card_first: bool) -> dict[str | None, Record]:
    return {one.identity: one for one in REGISTER if one.rules.last_card_first == last_card_first}


class Standing(NamedTuple):
    """This is what the register has to say of a game."""

    game: Game
    by: str
    published: Record | None
    """The game merges with this one, or shares its cycle."""
    beats: Record | None = None
    """This was the best known game for the table, short, long or endless."""
    rank: int | None = None
    """A finished game would take this place among the longest, if it is not below them all."""

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.known_as, self.place)))

    @property
    def known_as(self) -> str:
        """Say which published game it is, if any."""
        if not (record := self.published):
            return "not a published cycle" if self.game.period else ""
        link = "shares its cycle with " if self.game.period else "merges with "
        is_same = record.deal == str(self.game.start.as_deal())
        return f"{'' if is_same else link}the game of {record.credit}"

    @property
    def place(self) -> str:
        """Say how it ranks, if it does."""
        if record := self.beats:
            best = f"{record.measured(self.by):,} {self.by} ({record.credit})"
            return f"beats the {GOALS[record.goal].best_is} known, {best}"
        return f"number {self.rank} by length in `beggar records`" if self.rank else ""


def standing_of(game: Game, by: str = "cards") -> Standing:
    """Compare a game with those for its own rules, cards and players. Only equal deals rank."""
    standing = Standing(game, by, published_as(game))
    if game.is_undecided or not game.deal.led_by(game.leader).is_equal:
        return standing
    table = replace(game.rules, deck=game.deal.deck), game.deal.players, by
    length = length_of(game, by)
    for goal in (goal for goal in Goal if goal.endless == bool(game.period)):
        rivals = records_for(goal, *table)
        ahead = sum(goal.beats(rival.measured(by), length) for rival in rivals)
        if goal.hunts_the_tail and ahead < len(rivals):
            standing = standing._replace(rank=ahead + 1)
        if rivals and goal.beats(length, rivals[0].measured(by)):
            standing = standing._replace(beats=rivals[0])
    return standing
