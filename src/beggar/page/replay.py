"""The page that replays a game on a card table.

Its script knows no rules. It is given the moves that the reference engine made, and carries cards
from one place to another.
"""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.formats.pack import real_cards
from beggar.formats.players import names_for
from beggar.formats.transcript import ending, pickup_order, steps, with_article
from beggar.game.engine import Game
from beggar.game.rules import PENALTY
from beggar.page import filled
from beggar.page.index import Link
from beggar.results.player_colours import player_colours

MAX_CARDS_PLAYED = 250_000
"""The script finds a moment by making every move up to it, which must feel instant on a phone."""

_SHORT_NAME = 9
"""A small seat has room for this many letters."""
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
    creditor: int | None
    """They are owed to this seat."""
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


def has_replay(game: Game) -> bool:
    return game.cards <= MAX_CARDS_PLAYED and not game.is_undecided


def replay_page(
    game: Game, names: Sequence[str] = (), title: str = "", back: Link | None = None
) -> str:
    """Give a game as one HTML file. `back` leads to the index that lists it."""
    if game.is_undecided:
        raise BeggarError("a page cannot replay an undecided game: draw it as a .png instead")
    if game.cards > MAX_CARDS_PLAYED:
        raise BeggarError(
            f"this game plays {game.cards:,} cards, and a page replays {MAX_CARDS_PLAYED:,} at "
            "most: draw it as a .png instead"
        )
    title = title or _title(game, names)
    names = names_for(game.deal.players, names)
    hands = zip(game.deal.hands, real_cards(game.deal, game.rules), strict=True)
    return filled(
        "replay.html",
        game=game,
        names=names,
        short_names=_short_names(names),
        title=title,
        back=back,
        colours=player_colours(game),
        hands=[list(map(_card, ranks, cards)) for ranks, cards in hands],
        ending=ending(game, names),
        record=_record(game),
    )


def notebook_frame(game: Game) -> str | None:
    """Put the page in a frame, which keeps its style and keys apart from a notebook's."""
    if not has_replay(game):
        return None
    summary = f"{game.deal} ({game.rules} rules): {ending(game, names_for(game.deal.players, ()))}"
    return filled("frame.html", summary=summary, page=replay_page(game))


def _title(game: Game, names: Sequence[str]) -> str:
    if 0 < len(names) <= 4:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return f"A game for {game.deal.players} players"


def _letters_shared(name: str, other: str) -> int:
    """Count the letters with which both names begin."""
    return len(list(takewhile(bool, map(eq, name, other))))


def _short_names(names: Sequence[str]) -> list[str]:
    """Cut long names down for small seats, keeping the letters that tell them apart."""

    def short(name: str) -> str:
        if len(name) <= _SHORT_NAME:
            return name
        shared = max(_letters_shared(name, other) for other in {"", *names} - {name})
        if shared < _SHORT_NAME - 1:
            return f"{name[: _SHORT_NAME - 1]}…"
        return f"{name[:4]}…{name[: shared + 4][-4:]}"

    cut = list(map(short, names))
    return [
        each if cut.count(each) == 1 else f"{each[:4]}… #{seat}" for seat, each in enumerate(cut, 1)
    ]


def _card(rank: str, name: str) -> CardFace:
    face, _, suit = name.partition(" of ")
    corner = face if face.isdigit() else _SHORT_FACES.get(face, face[0])
    return CardFace(with_article(name), corner, suit, PENALTY[rank])


def _moves(game: Game) -> list[Move]:
    moves: list[Move] = []
    creditor = None
    for step in steps(game):
        kind, seat = step.event.kind, step.event.seat
        if kind == "out":
            moves[-1] = moves[-1]._replace(out=(*moves[-1].out, seat))
        else:
            order = pickup_order(len(step.moved), game) if kind == "takes" else ()
            if kind == "takes":
                creditor = None
            elif PENALTY[step.event.cards]:
                creditor = seat
            moves.append(Move(kind, seat, step.owed, creditor, tuple(order)))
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
