"""Playing the rows of a list, and saying what is wrong with their claims.

Where a claim fails, it is tried under the other known ways of playing and counting.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED, Claim
from beggar.formats.transcript import MAX_CARDS_TOLD, steps
from beggar.game.deal import Deal
from beggar.game.engine import Game, Position, check_ranks, play, tricks_from
from beggar.game.rules import HOUSE_RULES, KINGPLAYER, RANKS, STANDARD, Deck, Rules, get_rules

if TYPE_CHECKING:
    from beggar.formats.lists.reading import Row

BATCH = 2**12
KERNEL_FROM = 2000
"""With fewer deals than this, the reference is done before the kernel has loaded."""
LONG_GAME, MOST_LONG_GAMES = 2500, 1000
"""Of the kernel's games this long, the first so many and each new longest are replayed too."""
_SMALLEST_GROUP = 16
SWAPPED = "cards and tricks swapped"
_FROM_0 = "counting players from 0"
_setting = attrgetter("claim.rules", "claim.deck", "uva")


class Alike(NamedTuple):
    """The deals of one kernel call share these."""

    rules: Rules
    deck: Deck
    """The deals hold these cards, where they should hold `rules.deck`."""
    players: int
    uneven: bool


class Checked(NamedTuple):
    row: Row
    table: Alike
    cards: int
    tricks: int
    winner: int | None
    game: Game | None
    """This is the reference's replay, which every loop and failed claim has."""
    ok: bool
    """No claim has failed. Those of an undecided game are left unchecked."""


def check_rows(
    rows: Iterator[Row],
    rules: Rules | str | None = None,
    deck: Deck | None = None,
    limit: int | None = None,
) -> Iterator[Checked]:
    """Check each row, in order. Rules and a deck given here outrank those that a row names."""
    long_games, longest = 0, 0
    for result in _results(rows, rules, deck, limit):
        # Only the reference gives the position by which the register knows a game.
        if result.cards >= LONG_GAME and not result.game:
            long_games += 1
            if long_games <= MOST_LONG_GAMES or result.cards > longest:
                result, longest = (
                    _replay(result.row, result.table, limit),
                    max(longest, result.cards),
                )
        yield result


def _results(
    rows: Iterator[Row], rules: Rules | str | None, deck: Deck | None, limit: int | None
) -> Iterator[Checked]:
    bulk = False
    while batch := list(islice(rows, BATCH)):
        bulk = bulk or len(batch) >= KERNEL_FROM
        if bulk and _all_alike(batch):
            yield from _check(batch, rules, deck, bulk, limit)
            continue
        groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for at, row in enumerate(batch):
            deal, count = row.deal, row.deal.count
            sizes = deal.find("/") if count("/") == 1 else tuple(map(len, deal.split("/")))
            ranks = len(deal), *map(count, RANKS[1:])
            groups[sizes, ranks, _setting(row)].append(at)
        results: dict[int, Checked] = {}
        for places in groups.values():
            group = [batch[at] for at in places]
            results.update(zip(places, _check(group, rules, deck, bulk, limit), strict=True))
        yield from map(results.__getitem__, range(len(batch)))


def _all_alike(batch: list[Row]) -> bool:
    """Tell whether the rows form one group, as in most lists. It is far quicker than grouping."""
    import numpy as np

    deals = [row.deal for row in batch]
    if len(set(map(len, deals))) > 1 or len(set(map(_setting, batch))) > 1:
        return False
    signs = np.frombuffer("".join(deals).encode(), np.uint8).reshape(len(batch), -1)
    shapes = [signs == ord("/"), *((signs == ord(rank)).sum(1, np.uint16) for rank in RANKS[1:])]
    return all((shape == shape[0]).all() for shape in shapes)


def _check(
    group: list[Row], chosen: Rules | str | None, deck: Deck | None, bulk: bool, limit: int | None
) -> Iterator[Checked]:
    first = group[0]
    deal, claim = Deal.of(first.deal), first.claim
    rules = get_rules(chosen or claim.rules or STANDARD, deck or claim.deck)
    try:
        check_ranks(deal, rules)
    except BeggarError as error:
        raise BeggarError(f"line {first.line}: {error}") from None
    table = Alike(rules, deal.deck, deal.players, deal.is_uneven)
    # UVa's answer needs the final hands, which only the reference gives. Nor has a kernel's row
    # any place for a player who is out.
    if not bulk or first.uva or len(group) < _SMALLEST_GROUP or not all(deal.hands):
        yield from (_replay(row, table, limit) for row in group)
        return
    for row, cards, tricks, winner in zip(group, *_play_many(group, deal, rules), strict=True):
        said = row.claim
        if (
            winner > 0
            and said.cards in (None, cards)
            and said.tricks in (None, tricks)
            and said.winner in (None, winner)
            and said.status != "loop"
            and not (said.period_cards or said.period_tricks)
            and not (said.lead_in_cards or said.lead_in_tricks)
        ):
            yield Checked(row, table, cards, tricks, winner, None, True)
        else:
            yield _replay(row, table, limit)


def _play_many(group: list[Row], like: Deal, rules: Rules) -> list[list[int]]:
    from beggar.kernels.arrays import to_row
    from beggar.kernels.batch import play_mixed_rows  # loads Numba

    rows = to_row("".join([row.deal for row in group]).replace("/", "")).reshape(len(group), -1)
    outcomes = play_mixed_rows(rows, tuple(map(len, like.hands)), rules)
    return [column.tolist() for column in (outcomes.cards, outcomes.tricks, outcomes.winner)]


def _replay(row: Row, table: Alike, limit: int | None) -> Checked:
    game = play(Deal.of(row.deal), table.rules, limit)
    ok = game.is_undecided or not faults(row.claim, truth(game))
    return Checked(row, table, game.cards, game.tricks, game.winner, game, ok)


def uva_answer(game: Game) -> str | None:
    """Give UVa problem 162's line: the winner, where the dealer is 1, and the cards they hold."""
    if game.winner is None or game.deal.players != 2:
        return None
    return f"{3 - game.winner}{len(game.hands[game.winner - 1]):3}"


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
            if claim.from_zero and _FROM_0 in habits:  # which was allowed for in reading it
                continue
            if played.status != "undecided" and not faults(claim, counted):
                fitting.append(list(filter(None, [way, *habits])))
        if any(len(habits) == 1 for habits in fitting):
            break  # the ways that are left each cost another game
    fitting.sort(key=len)
    return " and ".join(fitting[0]) if fitting else None


def _ways_of_playing(game: Game) -> Iterator[_Way]:
    """Give the likeliest first."""
    yield "", truth(game), len(game.pile)
    yield from _to_the_swap(game)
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


def _to_the_swap(game: Game) -> Iterator[_Way]:
    """End a loop's period where the same hands come back, though other players hold them."""
    if not (game.period and game.lead_in):
        return
    cards, start = 0, game.last_position.hands
    for tricks, trick in enumerate(tricks_from(Position(start), game.rules), 1):
        cards += len(trick.pile)
        if trick.after.hands_in_turn() == start:
            whole = game.lead_in.cards + cards, game.lead_in.tricks + tricks
            counted = Claim("loop", *whole, 0, cards, tricks, *game.lead_in)
            yield "counting the period up to the swap of seats", counted, 0
            return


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
        for from_0, swap in product(("", _FROM_0), ("", SWAPPED)):
            counts = (tricks, cards) if swap else (cards, tricks)
            winner = (right.winner or 0) - bool(from_0)
            yield (empty, last, from_0, swap), Claim(right.status, *counts, winner, 0, 0, 0, 0)
