"""Annealing towards a game that is shorter than the best so far, with a chosen winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from beggar.game.bounds import fewest_cards, one_trick_deal
from beggar.game.engine import play
from beggar.game.goals import length_of
from beggar.game.limits import Limits
from beggar.game.rules import PENALTY, Rules
from beggar.game.shuffle import shuffled
from beggar.kernels.arrays import Cards, to_deal, to_row
from beggar.kernels.randomness import new_dice
from beggar.kernels.rules import kernel_rules
from beggar.kernels.shortest.annealing import anneal
from beggar.kernels.shortest.bounds import lowest_limits
from beggar.kernels.shortest.table import Aim, new_table
from beggar.quest import Quest
from beggar.runs import Candidate, State
from beggar.searching.strategies.base import Harvest, Strategy

_SMALLEST_TASK, _DOUBLINGS = 2**8, 8


@lru_cache(maxsize=8)
def _lowest_for_each_winner(rules: Rules, players: int) -> tuple[int, ...]:
    """No seat can win a shorter game than its number here."""
    limits = lowest_limits(new_table(rules.deck, players), kernel_rules(rules))
    return tuple(limits.clip(min=fewest_cards(rules, players)).tolist())


def possible_winners(quest: Quest, limit: int) -> list[int]:
    lowest = _lowest_for_each_winner(quest.rules, quest.players)
    return [seat for seat, least in enumerate(lowest) if least <= limit]


def offered(quest: Quest, row: Cards, cards: int, winner: int) -> Harvest:
    """Give the harvest of a task that found this game."""
    deal = to_deal(row, quest.hand_sizes)
    return Harvest([Candidate(deal, cards)], {"best": (cards, deal.cards, winner)})


def _stacked(cards: str, first: int, size: int) -> str:
    """Give the hand that begins at `first` the highest cards, and leave the rest in their order."""
    hand, rest = sorted(cards, key=PENALTY.__getitem__, reverse=True)[:size], list(cards)
    for card in hand:
        rest.remove(card)
    return "".join(rest[:first] + hand + rest[first:])


@dataclass(frozen=True)
class Anneal(Strategy):
    """Its state holds a bound, and the length, cards and winner of the best game.

    It counts only cards. By tricks nothing beats its first deal, so the search ends there.
    """

    name = "anneal"
    goals = ("shortest",)
    limits = Limits(house_rules=("pickup", "out", "lead"))
    round_tasks: ClassVar[int] = 16

    def start(self, quest: Quest) -> State:
        game = play(one_trick_deal(quest.rules.deck, quest.players), quest.rules)
        assert game.winner
        return {
            "at_least": min(_lowest_for_each_winner(quest.rules, quest.players)),
            "best": (game.cards, game.deal.cards, game.winner - 1),
        }

    def at_least(self, quest: Quest, state: State) -> int:
        bound: int = state["at_least"]
        return bound if quest.by == "cards" else 1

    def task_games(self, quest: Quest, task: int) -> int:
        """Tasks begin small, since most tables need no more. A large deck's stay smaller."""
        doublings = _DOUBLINGS - (quest.rules.deck.size // 64).bit_length()
        return _SMALLEST_TASK << min(task // self.round_tasks, doublings) if task else 1

    def work(self, quest: Quest, state: State, task: int, games: int) -> Harvest:
        if not task:
            game = play(one_trick_deal(quest.rules.deck, quest.players), quest.rules)
            return Harvest([Candidate(game.deal, length_of(game, quest.by))], {})
        limit = max(state["best"][0] - 1, state["at_least"])
        dice = new_dice(quest.seed, task)
        cards, winner = _first_deal(quest, state, task, limit, draw=int(dice[0]))
        row, length = anneal(
            new_table(quest.rules.deck, quest.players),
            Aim(winner, limit),
            _lowest_for_each_winner(quest.rules, quest.players)[winner],
            kernel_rules(quest.rules),
            dice,
            to_row(cards),
            games,
        )
        return offered(quest, row, length, winner) if length else Harvest([], {})

    def learn(self, quest: Quest, state: State, lessons: Sequence[Any]) -> State:
        return state | {"best": min(each["best"] for each in (state, *lessons) if "best" in each)}


def _first_deal(quest: Quest, state: State, task: int, limit: int, draw: int) -> tuple[str, int]:
    """Give the cards from which a task anneals, and who is to win.

    Tasks take turns. A shuffle escapes a dead end, and a large deck needs the other two starts.
    """
    winners, sizes = possible_winners(quest, limit), quest.hand_sizes
    _, cards, winner = state["best"]
    if task % 4 == 0 and winner in winners:
        return cards, winner
    winner = winners[draw % len(winners)]
    if task % 2:  # The later the winner sits, the more losers play before the winner has to.
        winner = max(seat for seat in winners if sizes[seat] == sizes[winner])
    cards = shuffled(quest.seed, task, deck=quest.rules.deck).cards
    return _stacked(cards, sum(sizes[:winner]), sizes[winner]) if task % 4 == 1 else cards, winner
