"""The page that replays a game on a card table.

Its script plays the game for itself, and is given the reference engine's result to check against.
"""

from collections.abc import Sequence

from beggar.errors import BeggarError
from beggar.formats.pack import real_cards
from beggar.formats.players import names_for
from beggar.formats.transcript import ending
from beggar.game.engine import Game
from beggar.game.rules import PENALTY
from beggar.page import filled
from beggar.page.index import Link
from beggar.results.player_colours import player_colours

MAX_CARDS_PLAYED = 250_000
"""The script finds a moment by making every move up to it, which must feel instant on a phone."""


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
    called = list(names_for(game.deal.players, names))
    given = {
        "title": title or _title(game, names),
        "deal": {
            "hands": [[PENALTY[rank] for rank in hand] for hand in game.deal.hands],
            "leader": game.leader - 1,
        },
        "rules": {
            "text": str(game.rules),
            "lastCardFirst": game.rules.last_card_first,
            "outAtOnce": game.rules.out_at_once,
            "payerLeads": game.rules.payer_leads,
        },
        "names": called,
        "cards": real_cards(game.deal, game.rules),
        "colours": player_colours(game),
        "reference": {
            "deal": str(game.deal),
            "ending": ending(game, called),
            "cards": game.cards,
            "tricks": game.tricks,
            "hands": "/".join(game.hands),
        },
    }
    return filled("replay.html", given=given, back=back and Link("All games", back.target))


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
