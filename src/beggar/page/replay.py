"""The page that replays a game on a card table.

Its script knows no rules. It is given the moves that the reference engine made, and carries cards
from one place to another.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.formats.pack import real_cards
from beggar.formats.players import names_for
from beggar.formats.transcript import ending, pickup_order, steps, with_article
from beggar.game.engine import Game
from beggar.game.rules import PENALTY
from beggar.page.filling import filled

MAX_CARDS_PLAYED = 250_000
"""The script finds a moment by making every move up to it, which must feel instant on a phone."""

# Okabe and Ito's colours, which stay apart for colour-blind viewers.
_COLOURS = ("#0072B2", "#E69F00", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#009E73")
_SHORT_FACES = {"Knave": "Kv", "Knight": "Kt", "Joker": "★"}


class Move(NamedTuple):
    """A move is one step of the replay: a card is played, or the pile is taken.

    It names places and not cards. So the moves of a cycle also serve for its later rounds, when
    other real cards lie in those places.
    """

    kind: str
    seat: int
    owed: int
    """This many cards are owed after the move."""
    order: tuple[int, ...]
    """The pile is taken in this order."""
    out: tuple[int, ...] = ()
    """These seats go out before the next move."""


class CardFace(NamedTuple):
    """This is a real card as the page draws it."""

    spoken: str
    corner: str
    suit: str
    demand: int


def replay_page(game: Game, names: Sequence[str] = ()) -> str:
    """Give a game as one HTML file."""
    if game.is_undecided:
        raise BeggarError("a page cannot replay an undecided game: draw it as a .png instead")
    if game.cards > MAX_CARDS_PLAYED:
        raise BeggarError(
            f"this game plays {game.cards:,} cards, and a page replays {MAX_CARDS_PLAYED:,} at "
            "most: draw it as a .png instead"
        )
    names = names_for(game.deal.players, names)
    hands = zip(game.deal.hands, real_cards(game.deal, game.rules), strict=True)
    return filled(
        "replay.html",
        game=game,
        names=names,
        colours=_COLOURS,
        hands=[list(map(_card, ranks, cards)) for ranks, cards in hands],
        ending=ending(game, names),
        record=_record(game),
    )


def notebook_frame(game: Game) -> str | None:
    """Put the page in a frame, which keeps its style and keys apart from a notebook's."""
    if game.cards > MAX_CARDS_PLAYED or game.is_undecided:
        return None
    summary = f"{game.deal} ({game.rules} rules): {ending(game, names_for(game.deal.players, ()))}"
    return filled("frame.html", summary=summary, page=replay_page(game))


def _card(rank: str, name: str) -> CardFace:
    face, _, suit = name.partition(" of ")
    corner = face if face.isdigit() else _SHORT_FACES.get(face, face[0])
    return CardFace(with_article(name), corner, suit, PENALTY[rank])


def _moves(game: Game) -> list[Move]:
    moves: list[Move] = []
    for step in steps(game):
        kind, seat = step.event.kind, step.event.seat
        if kind == "out":
            moves[-1] = moves[-1]._replace(out=(*moves[-1].out, seat))
        else:
            order = pickup_order(len(step.moved), game) if kind == "takes" else ()
            moves.append(Move(kind, seat, step.owed, tuple(order)))
    return moves


def _record(game: Game) -> dict[str, Any]:
    """Give the game for the script. Few moves differ, so each is written once and then numbered."""
    moves = _moves(game)
    numbers = {move: number for number, move in enumerate(dict.fromkeys(moves))}
    return {
        "distinctMoves": [move._asdict() for move in numbers],
        "moveNumbers": [numbers[move] for move in moves],
        "cycleStart": game.lead_in.cards + game.lead_in.tricks if game.lead_in else None,
        "winner": game.winner - 1 if game.winner else None,
    }
