"""The colour of each player, which a game's page and its graphs share."""

import random
from itertools import islice

from beggar.game.engine import Event, Game, tricks_from

# The first six are Okabe and Ito's, which stay apart for colour-blind viewers.
PLAYER_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#6A3D9A", "#8C6D31"),
)


def last_players(game: Game) -> list[int]:
    """Give the seats that stay in longest, as many as there are colours."""
    seats = [seat for seat, hand in enumerate(game.deal.hands) if hand]

    def watch(event: Event) -> None:
        if event.kind == "out" and len(seats) > len(PLAYER_COLOURS):
            seats.remove(event.seat)

    tricks = islice(tricks_from(game.start, game.rules, watch), game.tricks)
    while len(seats) > len(PLAYER_COLOURS) and next(tricks, None):
        pass
    return seats[: len(PLAYER_COLOURS)]


def player_colours(game: Game) -> list[str]:
    """Give each seat a colour. Where there are too few, the last players in still differ."""
    players = game.deal.players
    if players <= len(PLAYER_COLOURS):
        return list(PLAYER_COLOURS[:players])
    # A break in a regular pattern would show who lasts, so there is no pattern.
    dice = random.Random(str(game.deal))
    shuffled = dice.sample(PLAYER_COLOURS, len(PLAYER_COLOURS))
    colours = dict(zip(last_players(game), shuffled, strict=False))
    for seat in range(players):
        beside = colours.get(seat - 1), colours.get(seat + 1)
        colours.setdefault(seat, dice.choice([c for c in PLAYER_COLOURS if c not in beside]))
    return [colours[seat] for seat in range(players)]
