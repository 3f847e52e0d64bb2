"""Annealing towards a game that is shorter than the best so far, with a chosen winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from beggar.game.bounds import fewest_cards
from beggar.game.limits import Limits
from beggar.game.rules import Rules
from beggar.game.shuffle import shuffled
from beggar.kernels.arrays import Cards, to_deal, to_row
from beggar.kernels.randomness import new_dice
from beggar.kernels.rules import kernel_rules
from beggar.kernels.shortest.annealing import anneal
from beggar.kernels.shortest.bounds import lowest_limits
from beggar.kernels.shortest.table import Aim, new_table
from beggar.quest import Quest
from beggar.strategies.base import Candidate, Harvest, State, Strategy

_FIRST_TASK, _DOUBLINGS = 2**8, 8
_FIRST_AIM = 4
"""Until it has a game, it aims for this many times the size of the deck."""


@lru_cache(maxsize=8)
def lowest_for_each_winner(rules: Rules, players: int, by: str) -> tuple[int, ...]:
    """No seat can win a shorter game than its number here."""
    if by == "tricks":
        return (1,) * players
    limits = lowest_limits(new_table(rules.deck, players), kernel_rules(rules))
    return tuple(limits.clip(min=fewest_cards(rules, players)).tolist())


def possible_winners(quest: Quest, limit: int) -> list[int]:
    lowest = lowest_for_each_winner(quest.rules, quest.players, quest.by)
    return [seat for seat, least in enumerate(lowest) if least <= limit]


def offered(quest: Quest, row: Cards, length: int, winner: int) -> Harvest:
    """Give the harvest of a task that found this game."""
    deal = to_deal(row, quest.hand_sizes)
    return Harvest([Candidate(deal, length)], {"best": (length, deal.cards, winner)})


@dataclass(frozen=True)
class Anneal(Strategy):
    """Its state holds a bound, and the length, cards and winner of the best game."""

    name = "anneal"
    goals = ("shortest",)
    limits = Limits(house_rules=("pickup", "out", "lead"))
    round_tasks: ClassVar[int] = 16

    def start(self, quest: Quest) -> State:
        lowest = lowest_for_each_winner(quest.rules, quest.players, quest.by)
        return {"at_least": min(lowest), "best": None}

    def at_least(self, quest: Quest, state: State) -> int:
        bound: int = state["at_least"]
        return bound

    def task_games(self, quest: Quest, task: int) -> int:
        """The first rounds are short, since a small deck needs no more."""
        return _FIRST_TASK << min(task // self.round_tasks, _DOUBLINGS)

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        """Most tasks begin with a shuffle. A large deck needs those that go on from the best."""
        dice, best = new_dice(quest.seed, task), state["best"]
        limit = max(best[0] - 1 if best else _FIRST_AIM * quest.rules.deck.size, state["at_least"])
        winners = possible_winners(quest, limit)
        if best and task % 4 == 0 and best[2] in winners:
            _, cards, winner = best
        else:
            cards = shuffled(quest.seed, task, deck=quest.rules.deck).cards
            winner, sizes = winners[int(dice[0]) % len(winners)], quest.hand_sizes
            if task % 2:  # The later the winner sits, the more losers play before their first card.
                winner = max(seat for seat in winners if sizes[seat] == sizes[winner])
        row, length = anneal(
            new_table(quest.rules.deck, quest.players),
            Aim(winner, limit, quest.by == "tricks"),
            lowest_for_each_winner(quest.rules, quest.players, quest.by)[winner],
            kernel_rules(quest.rules),
            dice,
            to_row(cards),
            games,
        )
        return offered(quest, row, length, winner) if length else Harvest([], {})

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        games = (each["best"] for each in (state, *lessons) if each.get("best"))
        return state | {"best": min(games, default=None)}
