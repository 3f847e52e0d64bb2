"""Playing a game backwards, to the deals that merge with it."""

from collections.abc import Callable

from beggar.arguments import Stop, check_callbacks, get_count, never
from beggar.game import backward, engine
from beggar.game.rules import Deck, Rules
from beggar.jobs.naming import GameName
from beggar.jobs.play import play
from beggar.results.ancestors import Ancestors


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
    game = play(game, rules, deck=deck)
    players = len(game.deal.deck.hand_sizes(game.deal.players if players is None else players))
    if one_trick:
        positions = backward.predecessors(game.deal, game.rules, players=players)
    else:
        positions = backward.merging_positions(game, players=players)
    found, searched = [], 0
    while (position := next(positions, None)) and searched < limit and not stop():
        if one_trick or position.is_dealt_to(players):
            found.append(engine.play(position, game.rules))
        searched += 1
        if progress:
            progress(searched)
    found.sort(key=lambda each: (-each.cards, each.deal.hands))
    return Ancestors(game, found, searched, complete=position is None)
