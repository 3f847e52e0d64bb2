"""What is wrong with a claim, and the known ways of counting under which it would be right."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from beggar.formats.claims import CHECKED, Claim
from beggar.formats.transcript import MAX_CARDS_TOLD, steps
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.rules import HOUSE_RULES, KINGPLAYER, STANDARD

_Way = tuple[str, Claim, int]
"""A way of playing has a name, a result, and the cards of its unfinished last trick."""


def truth(game: Game) -> Claim:
    """Give the claim that is right about a game. Tables write 0 for no winner and for no period."""
    period, lead_in = game.period or (0, 0), game.lead_in or (0, 0)
    return Claim(game.status, game.cards, game.tricks, game.winner or 0, *period, *lead_in)


def faults(claim: Claim, right: Claim) -> list[str]:
    """Name the fields in which a claim is wrong."""
    fields = zip(CHECKED, claim, right, strict=False)
    return [field for field, said, true in fields if said not in (None, true)]


def holds_under(claim: Claim, game: Game) -> str | None:
    """Name the fewest habits, of playing and of counting, under which a failed claim is right."""
    fitting: list[list[str]] = []
    for way, played, pile in _ways_of_playing(game):
        for habits, counted in _ways_of_counting(played, pile):
            if played.status != "undecided" and not faults(claim, counted):
                fitting.append(list(filter(None, [way, *habits])))
        if any(len(habits) == 1 for habits in fitting):
            break  # the ways that are left each cost another game
    fitting.sort(key=len)
    return " and ".join(fitting[0]) if fitting else None


def _ways_of_playing(game: Game) -> Iterator[_Way]:
    """Give the likeliest first."""
    yield "", truth(game), len(game.pile)
    # The presets differ in two house rules at once. The user's other rules stay as they are.
    words = [{"pickup": preset.pickup, "out": preset.out} for preset in (STANDARD, KINGPLAYER)]
    yield from _under(game, words)
    if game.deal.players == 2:
        other = play(Deal(game.deal.hands[::-1]), game.rules)
        swapped = truth(other)._replace(winner=3 - other.winner if other.winner else 0)
        yield "the second hand leading", swapped, len(other.pile)
        yield from _stopped_early(game)
    words = [{key: word} for key, rule in HOUSE_RULES.items() for word in (rule.usual, rule.other)]
    yield from _under(game, words)


def _under(game: Game, changes: list[dict[str, Any]]) -> Iterator[_Way]:
    for change in changes:
        if (rules := replace(game.rules, name="", **change)) != game.rules:
            other = play(game.deal, rules)
            yield f"--rules {rules}", truth(other), len(other.pile)


def _stopped_early(game: Game) -> Iterator[_Way]:
    pile = 0
    if game.cards > MAX_CARDS_TOLD:
        return
    for step in steps(game):
        pile = 0 if step.event.kind == "takes" else pile + 1
        if 0 in step.held:
            early = Claim("finished", step.cards, step.trick, 2 - step.held.index(0), 0, 0, 0, 0)
            yield "stopping as soon as a hand is empty", early, pile
            return


def _ways_of_counting(right: Claim, pile: int) -> Iterator[tuple[tuple[str, ...], Claim]]:
    if right.status == "loop":
        yield (), right
        period = right._replace(cards=right.period_cards, tricks=right.period_tricks)
        yield ("counting the period alone",), period
        return
    # Each choice is a habit's name, and what it adds to the cards and to the tricks.
    empty_hand = [
        ("", 0, 0),
        ("counting a card from an empty hand", 1, 0),
        ("counting an empty hand's turn as a card and a trick", 1, 1),
    ]
    left_out = "leaving out the unfinished last trick"
    last_trick = [("", 0, 0), (left_out, 0, -1), (left_out, -pile, -1)] if pile else [("", 0, 0)]
    for (empty, card, trick), (last, cards, tricks) in product(empty_hand, last_trick):
        cards, tricks = (right.cards or 0) + card + cards, (right.tricks or 0) + trick + tricks
        for from_0, swap in product(
            ("", "counting players from 0"), ("", "cards and tricks swapped")
        ):
            counts = (tricks, cards) if swap else (cards, tricks)
            winner = (right.winner or 0) - bool(from_0)
            yield (empty, last, from_0, swap), Claim(right.status, *counts, winner, 0, 0, 0, 0)
