"""A game as JSON. Each function adds keys to those of the one before, and costs more."""

from typing import Any

from beggar.game.backward import identity
from beggar.game.engine import Game, Length
from beggar.game.standing import published_as, standing_of
from beggar.game.told_apart import told_apart


def length_json(length: Length | None) -> dict[str, int] | None:
    return length._asdict() if length else None


def outcome_json(game: Game, seed: int | None = None) -> dict[str, Any]:
    """Give the deal, and how it plays out."""
    return {
        "deal": str(game.deal),
        "rules": str(game.rules),
        "deck": str(game.deal.deck),
        "players": game.deal.players,
        **({"leader": game.leader} if game.chosen_leader else {}),
        "uneven": game.deal.is_uneven,
        "seed": seed,
        "status": game.status,
        "cards": game.cards,
        "tricks": game.tricks,
        "winner": game.winner,
        "period": length_json(game.period),
        "lead_in": length_json(game.lead_in),
        "hands": list(game.hands),
        "pile": game.pile,
    }


def identified_json(game: Game, seed: int | None = None) -> dict[str, Any]:
    """Add the published game that it merges with and, for a loop, its cycle."""
    record = published_as(game)
    return outcome_json(game, seed) | {
        "published": record.credit if record else None,
        "cycle": str(identity(game)) if game.period else None,
    }


def whole_json(game: Game, seed: int | None = None) -> dict[str, Any]:
    """Add the best known length that it beats, and its loop with every card told apart."""
    period, first_return = told_apart(game) or (None, None)
    beaten = standing_of(game).beats
    return identified_json(game, seed) | {
        "beats": beaten.length.cards if beaten else None,
        "period_told_apart": length_json(period),
        "return_told_apart": length_json(first_return),
    }
