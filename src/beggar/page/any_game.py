"""The page that needs no Python: it plays any deal, forecasts, measures games, and hunts."""

from typing import Any

from beggar.formats.pack import FRENCH, ITALIAN
from beggar.formats.players import MAX_NAME
from beggar.game.goals import Goal
from beggar.game.records import OWN, PUBLISHED, Record
from beggar.game.rules import HOUSE_RULES, MAX_CARDS, MAX_PLAYERS, PRESETS, RANKS
from beggar.game.standing import best_known
from beggar.page import filled
from beggar.page.index import Link
from beggar.page.replay import MAX_CARDS_PLAYED
from beggar.results.player_colours import PLAYER_COLOURS

PAGE = "beggar.html"
PAGE_LINK = Link("Play a deal of your own, or ask who will win", PAGE)
ABOUT_PRESETS = {
    "standard": "The standard rules are those of the world records, with 52 cards.",
    "kingplayer": "Under the kingplayer rules the pile is picked up last card first, and you are "
    "out on playing your last card, unless you are owed.",
    "camicia": "Camicia has 40 Italian cards, whose ace, 2 and 3 are written J, Q and K.",
    "bataille": "Bataille adds two jokers, written X, which demand five cards.",
}


def any_game_page() -> str:
    from beggar.page.hunt import hunt_given  # loads Numba

    presets = {
        name: {"deck": rules.deck.counts, "about": ABOUT_PRESETS[name]}
        | {key: getattr(rules, key) for key in HOUSE_RULES}
        for name, rules in PRESETS.items()
    }
    given = {
        "presets": presets,
        "packs": {
            name: [pack.get(rank, []) for rank in RANKS]
            for name, pack in {"french": FRENCH, "italian": ITALIAN}.items()
        },
        "colours": PLAYER_COLOURS,
        "most": {
            "players": MAX_PLAYERS,
            "cards": MAX_CARDS,
            "letters": MAX_NAME,
            "replayed": MAX_CARDS_PLAYED,
        },
        "famous": [_famous(record) for record in (*PUBLISHED, *filter(_is_best, OWN))],
    }
    return filled("any_game.html", given=given | hunt_given(), back=Link("New game", "#play"))


def _is_best(record: Record) -> bool:
    return any(best_known(goal, record.rules, record.players) is record for goal in Goal)


def _famous(record: Record) -> dict[str, Any]:
    cards = f"{record.length.cards:,} cards"
    return {
        "deal": record.deal,
        "rules": str(record.rules),
        "deck": str(record.rules.deck),
        "what": f"Endless, with a period of {cards}" if record.is_endless else cards,
        "credit": record.full_credit,
        "source": None if record.is_own else record.source,
    }
