"""A run: how far a quest has come, and what it has found. Searches and stores share it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeAlias, get_args

from beggar._version import __version__
from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game
from beggar.game.goals import Goal, length_of
from beggar.game.long_games import LONG_LOOP
from beggar.game.standing import published_as
from beggar.quest import Quest

if TYPE_CHECKING:
    from beggar.kernels.tally import Tally

State: TypeAlias = dict[str, Any]
"""A state is what a strategy has learnt. A store can keep JSON values and NumPy arrays."""

Kind = Literal["found", "loop", "cycle"]
"""A find is what was searched for, an endless deal met on the way, or a position that leads into a
cycle but is no deal for the table."""
KINDS: tuple[Kind, ...] = get_args(Kind)


class Candidate(NamedTuple):
    """A candidate is a deal worth a look. The reference engine replays it before it counts."""

    deal: Deal
    length: int | None
    """This is its cards or tricks, as the quest ranks them, or None if it loops."""


class Find(NamedTuple):
    """A find is a deal as the reference engine played it."""

    game: Game
    games: int
    """The search takes this many games to find it."""
    kind: Kind = "found"


class Credit(NamedTuple):
    """Who first made a find, on which machine, and when."""

    finder: str | None = None
    machine: str | None = None
    date: str | None = None


class Stint(NamedTuple):
    """One unbroken stretch of a run, from when it was started or resumed until its last save."""

    began: str | None
    first_game: int
    games: int
    seconds: float
    saved: str | None
    finder: str | None
    machine: str | None


class Milestone(NamedTuple):
    """A milestone is a point on a search's way."""

    games: int
    seconds: float
    best: int | None
    """This is the best length so far. For endless games it is the longest period."""
    generation: int | None = None
    """This is the round, from 0, of a strategy that learns."""
    mean: float | None = None
    """This is that generation's mean length, where the strategy reports one."""


class Best(NamedTuple):
    """At this moment a search's first find became a better one."""

    length: int
    games: int
    seconds: float
    date: str | None


@dataclass
class Checkpoint:
    """A search can go on from here."""

    state: State
    task: int = 0
    games: int = 0
    best: int | None = None
    overshoot: tuple[int, int] = (0, 0)
    history: list[Milestone] = field(default_factory=list)
    kept: list[tuple[Candidate, int]] = field(default_factory=list)
    """These are the finds, each with the games that it took."""
    lessons: list[Any] = field(default_factory=list)
    """The tasks that are done of a round under way gave these."""


def now(timespec: str = "seconds") -> str:
    """Give the time in ISO 8601 and UTC, so that dates from any machine sort as text."""
    return datetime.now(UTC).isoformat(timespec=timespec)


@dataclass(frozen=True)
class Run:
    """A run is one search or measurement over its whole life. Store format 1 kept no dates."""

    quest: Quest
    games: int = 0
    seconds: float = field(default=0.0, compare=False)
    finds: tuple[Find, ...] = ()
    """Those of each kind come together, the best first."""
    history: tuple[Milestone, ...] = field(default=(), compare=False)
    bests: tuple[Best, ...] = field(default=(), compare=False)
    """Each time that the best improved, this notes its `length`, `games`, `seconds` and `date`."""
    overshoot: tuple[int, int] = (0, 0)
    """This is the sum of each `Harvest.overshoot`."""
    own_bound: int = 0
    """This run has itself shown that no game is shorter."""
    checkpoint: Checkpoint | Tally | None = field(default=None, compare=False)
    started: str | None = field(default_factory=now, compare=False)
    saved: str | None = field(default=None, compare=False)
    release: str = field(default=__version__, compare=False)
    """This version of `beggar` last worked on it, so its command holds there."""
    undecided: tuple[Find, ...] = ()
    """These would be finds, but the reference engine has not played them to a result."""
    aside: tuple[Find, ...] = field(default=(), compare=False)
    """The run once gave these as its best, and an unbroken run would lack them."""
    finished: bool = field(default=False, compare=False)
    """It has played all the games that it was asked for, or has nothing left to try."""
    machine: str | None = field(default=None, compare=False)
    finder: str | None = field(default=None, compare=False)
    """These names go on new finds. Earlier ones keep those in `credits`."""
    credits: Mapping[str, Credit] = field(default_factory=dict, compare=False)
    """Each find has its own, by its deal."""
    stints: tuple[Stint, ...] = field(default=(), compare=False)
    """After a merge these include those of other copies, which may have played the same games."""
    rivals: tuple[Find, ...] = field(default=(), compare=False)
    """A resumed run is given the best finds of its store's other runs."""
    joint_rate: float | None = field(default=None, compare=False)
    """A total of several runs has this as its `rate`."""

    @property
    def rate(self) -> float:
        """Give the games played in a second."""
        if self.joint_rate is not None:
            return self.joint_rate
        return self.games / self.seconds if self.seconds else 0.0

    @property
    def command(self) -> str:
        """Give the command that repeats this run exactly."""
        return self.quest.command(self.games)

    def credit(self, find: Find) -> Credit:
        """Say who made a find. A published deal keeps its finder, whoever comes upon it."""
        deal, record = str(find.game.deal), published_as(find.game)
        if record and record.deal == deal:
            return Credit(record.credit)
        return self.credits.get(deal, Credit())

    def found_at(self, deal: str) -> str:
        """Give a date by which a deal had been found, to sort by. Format 1 comes before all."""
        return self.credits.get(deal, Credit()).date or self.saved or ""

    def crediting(self, credit: Credit) -> Self:
        """Give this credit to the finds that have none, those in the checkpoint included."""
        deals = [find.game.deal for find in (*self.finds, *self.undecided, *self.aside)]
        if isinstance(self.checkpoint, Checkpoint):
            deals += [candidate.deal for candidate, _ in self.checkpoint.kept]
        return replace(
            self, credits={deal: self.credits.get(deal, credit) for deal in map(str, deals)}
        )

    def with_finds(self, finds: Iterable[Find], aside: Iterable[Find] = ()) -> Self:
        """Add the finds that a store has replayed. Format 1 kept no bests, so make them out."""
        finds = list(finds)
        run = replace(
            self,
            finds=tuple(find for find in finds if not find.game.is_undecided),
            undecided=tuple(find for find in finds if find.game.is_undecided),
            aside=tuple(aside),
        )
        if run.bests or not run.quest.is_search:
            return run
        found = sorted((find for find in run.finds if find.kind == "found"), key=lambda f: f.games)
        pace = run.seconds / max(run.games, 1)
        bests = (Best(length_of(game, run.quest.by), n, n * pace, None) for game, n, _ in found)
        return replace(run, bests=improving(run.quest.goal, bests))


def is_long(game: Game) -> bool:
    """Tell whether a game takes too long to replay each time that it is needed."""
    return game.is_undecided or (game.period is not None and game.cards > LONG_LOOP)


def undecided_json(run: Run, find: Find) -> dict[str, Any]:
    return {
        "deal": str(find.game.deal),
        "rules": str(run.quest.rules),
        "deck": str(run.quest.rules.deck),
        "status": "undecided",
        "command": run.quest.command(find.games),
        "release": run.release,
    } | credit_json(run, find)


def credit_json(run: Run, find: Find) -> dict[str, Any]:
    finder, machine, _ = run.credit(find)
    return {"finder": finder, "machine": machine}


def sort_key(quest: Quest, find: Find) -> int:
    """Give a number that sorts the better of two finds of one kind first.

    The cycles that a search for finite games meets are all as good as each other.
    """
    ranked = find.kind == "found" or quest.goal.endless
    return quest.goal.sort_key(length_of(find.game, quest.by)) if ranked else 0


def best_first(quest: Quest, finds: Iterable[Find]) -> list[Find]:
    """Sort finds by their kind, and then the best first. Of equals, the first found is first."""
    return sorted(finds, key=lambda f: (KINDS.index(f.kind), sort_key(quest, f), f.games))


def improving(goal: Goal, candidates: Iterable[Best]) -> tuple[Best, ...]:
    """Keep those that beat all before them."""
    bests: list[Best] = []
    for best in candidates:
        if not bests or goal.beats(best.length, bests[-1].length):
            bests.append(best)
    return tuple(bests)


def keeping_bests(run: Run, earlier: Run, undecided: Iterable[Find] = ()) -> Run:
    """Put aside what an earlier state of a run had as its best, where the run now lacks it.

    A task that `--games` cut short is played again in full when the run goes on, and may then find
    other games. Its own finds must be those of an unbroken run, so the earlier best goes aside.
    """
    lacking: dict[object, Find] = {}
    own = {find.game.deal for find in run.finds}
    for find in (*run.aside, *earlier.aside, *_bests(earlier), *undecided):
        if find.game.deal not in own and _lacks(run, find):
            lacking.setdefault(find.game.deal, find)
    return replace(run, aside=tuple(lacking.values()))


def _bests(run: Run) -> Iterator[Find]:
    """Give each find that is or was the best, and every cycle that a hunt for finite games met."""
    quest, once_best = run.quest, {best.length for best in run.bests}
    first = {find.kind: find for find in reversed(run.finds)}
    for find in run.finds:
        if find.kind == "found":
            is_precious = length_of(find.game, quest.by) in once_best
        else:
            is_precious = not quest.goal.endless
        if is_precious or find is first[find.kind]:
            yield find


def _lacks(run: Run, find: Find) -> bool:
    """Tell whether a find would have a place among the run's, and is not there."""
    if find.game.is_undecided:
        return all(own.game.deal != find.game.deal for own in run.undecided)
    key = sort_key(run.quest, find)
    as_good = [
        identity(own.game)
        for own in run.finds
        if own.kind == find.kind and sort_key(run.quest, own) <= key
    ]
    return len(as_good) < run.quest.keep and identity(find.game) not in as_good
