"""Real cards for a deal: which seven, which queen, and how to stack them.

A game depends only on what each card demands, so the names are laid on top of a deal and never
change it. They are drawn from the deal itself: the same deal always gets the same cards.
"""

import random
from collections import Counter
from collections.abc import Iterable, Mapping

from beggar.errors import BeggarError
from beggar.formats.cards import SUITS
from beggar.game.deal import Deal
from beggar.game.rules import CAMICIA, FULL_DECK, JOKER, ORDINARY, Deck, Rules

Names = tuple[tuple[str, ...], ...]
"""These name each hand's cards, from the top."""
Pack = Mapping[str, list[str]]
"""A pack lists the real cards that each of `RANKS` stands for."""


def _pack(suits: Iterable[str], ranks: Mapping[str, str]) -> dict[str, list[str]]:
    return {
        rank: [f"{face} of {suit}" for face in faces.split() for suit in suits]
        for rank, faces in ranks.items()
    }


FRENCH: Pack = _pack(
    SUITS.values(),
    {ORDINARY: "2 3 4 5 6 7 8 9 10", "J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"},
) | {JOKER: ["Joker"]}
ITALIAN: Pack = _pack(
    ("coins", "cups", "swords", "batons"),
    {ORDINARY: "4 5 6 7 Knave Knight King", "J": "Ace", "Q": "2", "K": "3"},
)


def real_cards(deal: Deal, rules: Rules) -> Names:
    """Give the names that came with a deal or, if it has none, cards from the rules' pack."""
    italian = rules.name == CAMICIA.name and set(deal.cards) <= set(ITALIAN)
    return deal.names or drawn_from(ITALIAN if italian else FRENCH, deal)


def drawn_from(pack: Pack, deal: Deal) -> Names:
    """Name every card in full, keeping what the deal's own names say if the pack has such a card.

    No card comes twice until the pack has run out of its kind.
    """
    given = deal.names or [[""] * len(hand) for hand in deal.hands]
    used = Counter(name for hand in given for name in hand)
    # Python promises the same `random()` for the same seed in every version, but not `shuffle`.
    dice = random.Random(str(deal))

    def draw(rank: str, name: str) -> str:
        if name in pack[rank]:
            return name
        fitting = [card for card in pack[rank] if card.startswith(f"{name} of ")] or pack[rank]
        card = min(fitting, key=lambda card: (used[card], dice.random()))
        used[card] += 1
        return card

    return tuple(
        tuple(map(draw, hand, names)) for hand, names in zip(deal.hands, given, strict=True)
    )


def lacking(deal: Deal, deck: Deck) -> list[str]:
    """Name the cards of the pack that a deal lacks, if all of its own have a suit."""
    held = {name for hand in deal.names or () for name in hand} - set(FRENCH[JOKER])
    if not held or not all(" of " in name for name in held):
        return []
    pack = [card for rank, cards in FRENCH.items() if rank != JOKER for card in cards]
    if deck.counts[:-1] != FULL_DECK.counts[:-1]:  # The deal must show which ranks are in use.
        faces = {name.partition(" of ")[0] for name in held}
        pack = [card for card in pack if card.partition(" of ")[0] in faces]
    is_the_deck = len(pack) == deck.size - deck.count(JOKER)
    return [card for card in pack if card not in held] if is_the_deck else []


def stacked(deal: Deal, names: Names) -> list[str]:
    """Stack the pack, top first, to give these hands when dealt in turn, each card on the last."""
    if not deal.is_equal:
        raise BeggarError(
            "a pack is dealt evenly and these hands are not: lay them out as --json lists them"
        )
    hands = [list(hand) for hand in names]
    return [hands[place % deal.players].pop() for place in range(len(deal.cards))]
