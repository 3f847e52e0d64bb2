"""Playing a game backwards, to the deals that merge with it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from beggar.abandoning import Abandoned, abandoned_when
from beggar.arguments import Stop, check_callbacks, get_count, never
from beggar.formats.game_json import outcome_json
from beggar.game import backward, engine
from beggar.game.deal import Deal
from beggar.game.engine import Game, Position
from beggar.game.long_games import QUICK_LIMIT
from beggar.game.rules import Deck, Rules
from beggar.naming import GameName, named_game


@dataclass(frozen=True)
class Ancestors:
    """This is the result of `ancestors`."""

    game: Game
    found: list[Game]
    """The longest come first."""
    positions: int
    """This many were searched."""
    complete: bool

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar ancestors --json` prints it."""
        return outcome_json(self.game) | {
            "deals": [outcome_json(game) for game in self.found],
            "positions": self.positions,
            "complete": self.complete,
        }


def ancestors(
    game: GameName,
    rules: Rules | str | None = None,
    *,
    deck: Deck | str | None = None,
    players: int | None = None,
    one_trick: bool = False,
    limit: float | str = 200_000,
    progress: Callable[[int], None] | None = None,
    stop: Stop = never,
) -> Ancestors:
    """List the equal deals that merge with a game or lead into its cycle, the longest first.

    Args:
        game, rules, deck: As for `play`.
        players: Hands in the deals to list; by default as many as in the game.
        one_trick: List the positions one trick before the deal instead, equal or not.
        limit: Positions to search, which bounds the memory used.
        progress: Called with the positions searched so far.
        stop: Asked often. Once it returns true, what has been found is returned.
    """
    limit = get_count(limit, "limit")
    check_callbacks(progress, stop)
    entry, rules, _ = named_game(game, rules, deck)
    deal = entry.deal
    players = len(deal.deck.hand_sizes(deal.players if players is None else players))
    game = engine.play(deal, rules, QUICK_LIMIT)
    found, searched, complete = [], 0, False
    with suppress(Abandoned), abandoned_when(stop):
        game = engine.play(deal, rules) if game.is_undecided else game
        if game.is_undecided and not one_trick:
            return Ancestors(game, [], 0, complete=False)
        if one_trick:
            positions = backward.predecessors(deal, rules, players=players)
        else:
            positions = backward.merging_positions(game, players=players)
        cycle = set(islice(backward.cycle_positions(game), limit)) if game.period else set()
        while (position := next(positions, None)) and searched < limit and not stop():
            if one_trick:
                found.append(engine.play(position, rules))
            elif position.is_dealt_to(players):
                found.append(_joining(position, game, cycle))
            searched += 1
            if progress:
                progress(searched)
        complete = position is None
    found.sort(key=lambda each: (-each.cards, each.deal.hands))
    return Ancestors(game, found, searched, complete)


def _joining(deal: Deal, game: Game, cycle: set[Deal]) -> Game:
    """Play a deal that merges with a game. In a loop, the lead-in is all that is left to play."""
    if not game.period:
        return engine.play(deal, game.rules)
    position, (cards, tricks) = Position(deal.hands), game.period
    while position.as_deal() not in cycle:
        trick = engine.play_trick(position, game.rules)
        position, cards, tricks = trick.after, cards + len(trick.pile), tricks + 1
    return replace(
        game,
        deal=deal,
        cards=cards,
        tricks=tricks,
        hands=position.hands,
        last_position=position.as_deal(),
    )
