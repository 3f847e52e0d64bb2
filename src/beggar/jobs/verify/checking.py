"""Playing the rows of a list, in bulk where there are many, and comparing their claims."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from beggar.errors import BeggarError
from beggar.game.deal import Deal
from beggar.game.engine import Game, check_ranks, play
from beggar.game.rules import RANKS, STANDARD, Deck, Rules, get_rules
from beggar.jobs.verify.habits import faults, truth

if TYPE_CHECKING:
    from beggar.formats.reading import Row

BATCH = 2**12
KERNEL_FROM = 2000
"""With fewer deals than this, the reference is done before the kernel has loaded."""
LONG_GAME, MOST_LONG_GAMES = 2500, 1000
"""Of the kernel's games this long, the first so many and each new longest are replayed too."""
_SMALLEST_GROUP = 16
_setting = attrgetter("claim.rules", "claim.deck", "uva")
_PENALTIES = bytes.maketrans(RANKS.encode(), bytes(range(len(RANKS))))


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
    import numpy as np

    from beggar.jobs.play_many import play_many

    cards = bytearray("".join([row.deal for row in group]).encode().translate(_PENALTIES, b"/"))
    outcomes = play_many(
        np.frombuffer(cards, np.uint8).reshape(len(group), -1),
        replace(rules, deck=like.deck),
        players=like.players,
        hand_sizes=tuple(map(len, like.hands)),
    )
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
