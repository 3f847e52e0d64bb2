"""Shuffling and playing many deals at once, as arrays."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from beggar.arguments import get_count, whole_number
from beggar.errors import BeggarError
from beggar.game.deal import Deal
from beggar.game.engine import check_ranks
from beggar.game.rules import (
    FULL_DECK,
    MAX_CARDS,
    MAX_PLAYERS,
    ORDINARY,
    RANKS,
    STANDARD,
    Deck,
    Rules,
    get_rules,
)
from beggar.game.shuffle import get_seed
from beggar.jobs.play import parse_deal
from beggar.kernels import batch
from beggar.kernels.arrays import Cards, to_row
from beggar.kernels.dealing.streams import Shuffled
from beggar.kernels.outcomes import Outcomes, fill_in, new_outcomes

_MOST_SHUFFLED_CARDS = 2**32
"""Each card takes a byte."""


def shuffled_many(seed: int, games: int, *, first: int = 0, deck: Deck | str = FULL_DECK) -> Cards:
    """Give many of a seed's shuffles as an array for `play_many`: those that `simulate` plays.

    Args:
        seed: 0 to 2^53 - 1.
        games: How many rows, of up to 2^32 cards in all.
        first: The index of the first row, so that row n is `shuffled(seed, first + n)`.
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
    """
    rules = get_rules(deck=deck)
    games = get_count(games, "games", _MOST_SHUFFLED_CARDS // rules.deck.size, least=0)
    first = get_count(first, "first", least=0)
    return Shuffled(rules, 2, get_seed(seed)).rows(np.arange(first, first + games))


def play_many(
    deals: ArrayLike | Iterable[Deal | str],
    rules: Rules | str = STANDARD,
    *,
    players: int | None = None,
    hand_sizes: Iterable[int] | None = None,
    deck: Deck | str | None = None,
) -> Outcomes:
    """Play many deals on the fast kernels, giving arrays `cards`, `tricks` and `winner`.

    The winner is 0 in a loop, and -1 in a game that is undecided after 50 million cards.

    Args:
        deals: An array with a row for each, one hand after another, and each card as the number of
            cards that it demands. Or deals, each a `Deal` or text; or one text with a deal a line.
        rules: A `Rules`, or text such as ``"kingplayer"``.
        players: How many equal hands each row is cut into; 2 by default.
        hand_sizes: The cards of each hand of a row instead, where they are not equal.
        deck: Other cards than the rules' own.
    """
    rules = get_rules(rules, deck)
    given = _listed(deals)
    if _holds_deals(given):
        if hand_sizes is not None:
            raise BeggarError("hand_sizes is for arrays: leave it out, since deals have their own")
        return _play_deals(_parsed(given, rules, players), rules)
    rows = _checked_rows(given, rules)
    blank = Deck.of(ORDINARY * rows.shape[1])
    if hand_sizes is None:
        return batch.play_mixed_rows(
            rows, blank.hand_sizes(2 if players is None else players), rules
        )
    return batch.play_mixed_rows(rows, _checked_sizes(hand_sizes, blank), rules)


def _listed(deals: Any) -> Any:
    """Give the lines of a text, or the items of an iterator. Anything else stays as it is."""
    if isinstance(deals, str):
        return list(filter(str.strip, deals.splitlines()))
    return list(deals) if isinstance(deals, Iterator) else deals


def _holds_deals(given: Any) -> bool:
    """Tell deals from rows of numbers. An empty list is a list of no deals."""
    if getattr(given, "ndim", 1) != 1 or not isinstance(given, Collection):
        return False
    return all(isinstance(each, Deal | str) for each in given)


def _parsed(given: Iterable[Deal | str], rules: Rules, players: int | None) -> list[Deal]:
    deals = []
    for number, text in enumerate(given, 1):
        try:
            deals.append(parse_deal(text, players=players, deck=rules.deck))
            check_ranks(deals[-1], rules)
        except BeggarError as error:
            raise BeggarError(f"deal {number}: {error}") from None
    return deals


def _play_deals(deals: list[Deal], rules: Rules) -> Outcomes:
    """Those with the same sizes of hands are played together."""
    alike = defaultdict(list)
    for index, deal in enumerate(deals):
        alike[tuple(map(len, deal.hands))].append(index)
    outcomes = new_outcomes(len(deals))
    for sizes, indices in alike.items():
        rows = to_row("".join(deals[index].cards for index in indices)).reshape(len(indices), -1)
        played = batch.play_mixed_rows(rows, tuple(filter(None, sizes)), rules)
        # The kernels count only the players who are still in.
        won = played.winner > 0
        played.winner[won] = np.flatnonzero(sizes)[played.winner[won] - 1] + 1
        fill_in(outcomes, np.array(indices), played)
    return outcomes


def _checked_sizes(given: object, deck: Deck) -> tuple[int, ...]:
    sizes = tuple(whole_number(size) or 0 for size in given) if isinstance(given, Iterable) else ()
    if not 2 <= len(sizes) <= MAX_PLAYERS or min(sizes) < 1 or sum(sizes) != deck.size:
        raise BeggarError(
            f"hand_sizes must be whole numbers that share all {deck.size} cards among 2 to "
            f"{MAX_PLAYERS} hands, none empty"
        )
    return sizes


def _checked_rows(deals: ArrayLike, rules: Rules) -> Cards:
    try:
        rows = np.asarray(deals)
    except ValueError:
        raise BeggarError("the deals differ in length: play each length on its own") from None
    whole = rows.dtype.kind in "iu" or (rows.dtype.kind == "f" and (np.floor(rows) == rows).all())
    if rows.ndim != 2 or not whole or not 2 <= rows.shape[1] <= MAX_CARDS:
        raise BeggarError(
            "deals must be a list of deals, or a 2-D array of integers with one deal of 2 to "
            f"{MAX_CARDS} cards in each row"
        )
    if rows.size and not 0 <= rows.min() <= rows.max() < len(RANKS):
        codes = ", ".join(f"{penalty} ({rank})" for penalty, rank in enumerate(RANKS))
        raise BeggarError(f"cards must be {codes}")
    for penalty, rank in enumerate(RANKS):
        if not rules.deck.count(rank) and (rows == penalty).any():
            raise BeggarError(
                f"the deck {rules.deck} has no {rank}: correct the deals, or choose other rules"
            )
    return rows
