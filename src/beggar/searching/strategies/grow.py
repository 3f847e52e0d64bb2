"""Endless games: grow small cycles into large ones, and solve for those that nothing grows into.

Every cycle of the whole deck is then played backwards in search of an equal deal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from beggar.arguments import get_count
from beggar.errors import BeggarError
from beggar.game import backward
from beggar.game.deal import Deal
from beggar.game.engine import Position, play, tricks_from
from beggar.game.long_games import A_MOMENT
from beggar.game.rules import MAX_PLAYERS, Deck
from beggar.game.shuffle import shuffled
from beggar.kernels import randomness
from beggar.kernels.arrays import Cards, Counts, to_counts, to_deal, to_row
from beggar.kernels.compiling import check_abandoned
from beggar.kernels.cycles import growth
from beggar.kernels.cycles.growth import FACTS, NAME, PERIOD_CARDS, PERIOD_TRICKS, UNEVEN
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.outcomes import LOOP
from beggar.kernels.rules import kernel_rules
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies import archive
from beggar.searching.strategies.base import Harvest, Strategy
from beggar.searching.strategies.picking import unit_of_games
from beggar.searching.strategies.problems import Problem, answers, problem_tasks

_ROUND = 8
_FIRST_ROUNDS, _FIRST_ROUNDS_IF_TURNED = 64, 2
"""Growth starts with short rounds, in which it learns fastest, and has them to itself. Where the
pile is turned over it has never reached the full deck, so the solver joins it sooner."""
_SHORT_TASK, _LONG_TASK = 8_000, 40_000
_NEW_IN_TASK = 2000
_USUAL_SEATING, _THOROUGH_SEATING = (1, 60_000), (48, 1_000_000)
"""So many of a task's cycles have players brought back in, through so many positions each."""
_MOST_SEATED_THOROUGHLY = 6
"""Each further player makes about seven times as many positions."""
_STARTS_IN_GAME = 64
_MOST_DEALS, _MOST_LOOPS, _GAMES_APART = 10**8, 50, 2**20


@dataclass(frozen=True)
class Grow(Strategy):
    """This strategy keeps an archive of cycles, and edits them to find more.

    A subclass may override `solver_slots`, `growing_games` and `candidates`.
    """

    name = "grow"
    version = 2
    goals = ("infinite",)
    limits = growth.LIMITS
    round_tasks: ClassVar[int] = _ROUND
    solver_slots: ClassVar[range] = range(4)
    """These tasks of each round go to the solver, while its problems last."""

    around: str | None = None
    """The search explores around this game or cycle, instead of starting from nothing."""
    stay: int = 2
    """This many players are in the cycle. Any others go out on the way to it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stay", get_count(self.stay, "stay", MAX_PLAYERS, least=2))

    def start(self, quest: Quest) -> State:
        get_count(self.stay, "stay", quest.players, least=2)
        if self.stay < quest.players:
            fix = f"give --stay {quest.players}"
            backward.LIMITS.check("seating players before a cycle", quest.rules, fix=fix)
        return archive.new_archive(*self._entries(quest, self._given(quest)))

    def _given(self, quest: Quest) -> list[Deal]:
        """Give the positions of the game `around` at which just `stay` players are in."""
        if self.around is None:
            return []
        # The kernel takes a longer game on from where the reference engine leaves it.
        game, deck = play(Deal.of(self.around), quest.rules, A_MOMENT), quest.rules.deck
        if any(np.greater(game.deal.deck.counts, deck.counts)):
            raise BeggarError(f"that deal has cards that the deck {deck} lacks: give its --deck")
        positions = [game.last_position]
        if game.winner:
            tricks = tricks_from(Position(game.deal.hands), game.rules)
            positions = [game.deal, *(trick.after.as_deal() for trick in tricks if not trick.last)]
        positions = [position for position in positions if position.players == self.stay]
        if not positions:
            raise BeggarError(
                f"that game does not settle with {self.stay} players in: give another deal, or "
                "their number with --stay"
            )
        return positions[:: len(positions) // _STARTS_IN_GAME + 1]

    def _entries(self, quest: Quest, positions: Sequence[Deal]) -> tuple[Cards, Counts]:
        rows = np.zeros((len(positions), quest.rules.deck.size), np.uint8)
        counts = np.zeros((len(positions), self.stay + FACTS), np.int64)
        for nth, position in enumerate(positions):
            rows[nth, : len(position.cards)] = to_row(position.cards)
            counts[nth, :-FACTS] = [len(hand) for hand in position.hands]
            if not growth.note_cycle(rows[nth], counts[nth], kernel_rules(quest.rules)):
                # It is no cycle, only a place to start from.
                counts[nth, NAME], counts[nth, PERIOD_TRICKS] = -1 - nth, 0
        kept = (counts[:, PERIOD_CARDS] > 0) | (self.around is not None)
        return rows[kept], counts[kept]

    def solver_problems(self, quest: Quest, task: int) -> list[Problem]:
        """Give a task's problems for the solver, or none if it grows or shuffles instead."""
        round_, slot = divmod(task, _ROUND)
        round_ -= _FIRST_ROUNDS_IF_TURNED if quest.rules.last_card_first else _FIRST_ROUNDS
        solvable = self.stay == 2 and backward.LIMITS.allow(quest.rules)
        if self.around or not solvable or round_ < 0 or slot not in self.solver_slots:
            return []
        nth = round_ * len(self.solver_slots) + self.solver_slots.index(slot)
        tasks = problem_tasks(quest.rules.deck)
        return tasks[nth] if nth < len(tasks) else []

    def _solve(self, quest: Quest, problems: list[Problem]) -> Harvest:
        """The solver's cycles are few and come only once, so more of them try for a deal."""
        rows, counts = self._entries(quest, list(answers(problems, quest.rules)))
        distinct = np.sort(np.unique(counts[:, NAME], return_index=True)[1])
        rows, counts = rows[distinct], counts[distinct]
        thorough = self.stay < quest.players <= _MOST_SEATED_THOROUGHLY
        seating = _THOROUGH_SEATING if thorough else _USUAL_SEATING
        return Harvest(self._with_deals(quest, rows, counts, *seating), (rows, counts, 0))

    def _shuffles(self, task: int) -> bool:
        return not self.around and task % _ROUND == _ROUND - 1

    def growing_games(self, task: int) -> int:
        """Give the number of edited positions that a task tries."""
        return _SHORT_TASK if task < _FIRST_ROUNDS * _ROUND else _LONG_TASK

    def task_games(self, quest: Quest, task: int) -> int:
        """Give the games in a task, counting a problem as one game."""
        growing = self.growing_games(task)
        shuffling = unit_of_games(quest.rules.deck, self.stay) * growing // _SHORT_TASK
        return len(self.solver_problems(quest, task)) or (
            shuffling if self._shuffles(task) else growing
        )

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        if problems := self.solver_problems(quest, task):
            return self._solve(quest, problems[:games])
        undecided: list[Candidate] = []
        if self._shuffles(task):
            rows, counts = self._entries(quest, self._loops_by_chance(quest, task, games))
            lesson = rows, counts, 0
        else:
            rows, counts = self._grow(quest, state, task, games)
            open_ended = counts[:, PERIOD_TRICKS] == growth.UNDECIDED
            undecided = [
                Candidate(to_deal(rows[nth], counts[nth, :-FACTS]), None)
                for nth in np.flatnonzero(open_ended)
            ]
            rows, counts = rows[~open_ended], counts[~open_ended]
            lesson = rows, counts, games
        if not task:  # a given cycle is reported like any other
            rows = np.concatenate((state["rows"], rows))
            counts = np.concatenate((state["counts"], counts))
        return Harvest(self.candidates(quest, rows, counts) + undecided, lesson)

    def _loops_by_chance(self, quest: Quest, task: int, games: int) -> list[Deal]:
        """Deal a part of the deck that is small enough for brute force to turn up new families."""
        cards = list(shuffled(quest.seed, task, deck=quest.rules.deck).cards)
        while Deck.of("".join(cards)).deals > _MOST_DEALS and len(cards) > self.stay:
            cards.pop()
        rules = replace(quest.rules, deck=Deck.of("".join(cards)))
        first, deals = task * _GAMES_APART, Shuffled(rules, self.stay, quest.seed)
        loops = first + np.flatnonzero(deals.play(first, games).winner == LOOP)[:_MOST_LOOPS]
        return [to_deal(row, deals.hand_sizes) for row in deals.rows(loops)]

    def _grow(self, quest: Quest, state: State, task: int, games: int) -> tuple[Cards, Counts]:
        rules = quest.rules
        rows = np.empty((_NEW_IN_TASK, rules.deck.size), np.uint8)
        counts = np.empty((_NEW_IN_TASK, self.stay + FACTS), np.int64)
        # Copies, since arrays that came over a network are read-only, which is another type.
        known = growth.KnownCycles(
            rows=state["rows"].copy(),
            counts=state["counts"].copy(),
            odds=state["odds"].copy(),
            names=np.sort(state["counts"][:, NAME]),
        )
        recipe = growth.Recipe(
            to_counts(rules.deck), kernel_rules(rules), from_scratch=self.around is None
        )
        dice = randomness.new_dice(quest.seed, task)
        found = growth.grow(dice, games, known, recipe, growth.NewCycles(rows, counts))
        return rows[:found].copy(), counts[:found].copy()

    def candidates(self, quest: Quest, rows: Cards, counts: Counts) -> list[Candidate]:
        """Give a task's finds: each cycle of the whole deck, as an equal deal if one is found."""
        return self._with_deals(quest, rows, counts, *_USUAL_SEATING)

    def _with_deals(
        self, quest: Quest, rows: Cards, counts: Counts, to_seat: int, room: int
    ) -> list[Candidate]:
        rules = quest.rules
        periods = counts[:, PERIOD_TRICKS if quest.by == "tricks" else PERIOD_CARDS]
        whole = np.flatnonzero((counts[:, :-FACTS].sum(axis=1) == rules.deck.size) & (periods > 0))
        whole = whole[np.argsort(-periods[whole], kind="stable")]
        if quest.players == self.stay:
            hopeful = set(whole[counts[whole, UNEVEN] == 0])
        else:  # bringing players back in is slow, so only the longest and the most even try
            most_even = whole[np.argsort(counts[whole, UNEVEN], kind="stable")]
            hopeful = {*whole[:to_seat], *most_even[:to_seat]}
        candidates, deal = [], np.empty(rules.deck.size, np.uint8)
        for place, nth in enumerate(whole):
            check_abandoned()
            row, facts = rows[nth], counts[nth]
            if nth in hopeful and not growth.nearest_deal(
                row, facts, quest.players, kernel_rules(rules), room, deal
            ):
                candidates.append(Candidate(to_deal(deal, quest.hand_sizes), int(periods[nth])))
            elif place < quest.keep:
                candidates.append(Candidate(to_deal(row, facts[:-FACTS]), int(periods[nth])))
        return candidates

    def learn(
        self, quest: Quest, state: State, lessons: Sequence[tuple[Cards, Counts, int]]
    ) -> State:
        rows, counts, games = zip(*lessons, strict=True)
        return archive.add(state, np.concatenate(rows), np.concatenate(counts), sum(games))
