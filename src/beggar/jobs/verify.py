"""Replay a list of deals and check what it claims."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED, Claim
from beggar.formats.transcript import steps
from beggar.game.deal import Deal
from beggar.game.engine import Game, check_ranks, play
from beggar.game.rules import PRESETS, RANKS, STANDARD, Deck, Rules, get_rules

if TYPE_CHECKING:
    from beggar.formats.deal_list import Row

BATCH = 2**12
KERNEL_FROM = 2000
"""With fewer deals than this, the reference is done before the kernel has loaded."""
_SMALLEST_GROUP = 16
_PENALTIES = bytes.maketrans(RANKS.encode(), bytes(range(len(RANKS))))


class Kind(NamedTuple):
    """What the deals of one kernel call share."""

    rules: Rules
    deck: Deck
    """The cards that the deals hold; those they should hold are `rules.deck`."""
    players: int


class Result(NamedTuple):
    row: Row
    kind: Kind
    cards: int
    tricks: int
    winner: int | None
    game: Game | None
    """The reference's replay, which every loop and failed claim has."""
    ok: bool


def verify(
    rows: Iterator[Row], rules: Rules | str | None = None, deck: Deck | None = None
) -> Iterator[Result]:
    """Check each row, in order. Rules and a deck given here outrank those that a row names."""
    bulk = False
    while batch := list(islice(rows, BATCH)):
        bulk = bulk or len(batch) >= KERNEL_FROM
        if bulk and _all_alike(batch):
            yield from _check(batch, rules, deck, bulk)
            continue
        groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for at, (_, deal, claim, _, uva) in enumerate(batch):
            count = deal.count
            sizes = deal.find("/") if count("/") == 1 else tuple(map(len, deal.split("/")))
            ranks = len(deal), count("J"), count("Q"), count("K"), count("A")
            groups[sizes, ranks, claim[6:], uva].append(at)
        results: dict[int, Result] = {}
        for places in groups.values():
            group = [batch[at] for at in places]
            results.update(zip(places, _check(group, rules, deck, bulk), strict=True))
        yield from map(results.__getitem__, range(len(batch)))


def _all_alike(batch: list[Row]) -> bool:
    """Whether the rows form one group, as in most lists. Far quicker than grouping them."""
    import numpy as np

    deals = [row.deal for row in batch]
    if len(set(map(len, deals))) > 1 or len({(row.claim[6:], row.uva) for row in batch}) > 1:
        return False
    signs = np.frombuffer("".join(deals).encode(), np.uint8).reshape(len(batch), -1)
    shapes = [signs == ord("/"), *((signs == ord(rank)).sum(1, np.uint16) for rank in RANKS[1:])]
    return all((shape == shape[0]).all() for shape in shapes)


def _check(
    group: list[Row], chosen: Rules | str | None, deck: Deck | None, bulk: bool
) -> Iterator[Result]:
    line, text, claim, _, uva = group[0]
    deal = Deal.of(text)
    rules = get_rules(chosen or claim.rules or STANDARD, deck or claim.deck)
    try:
        check_ranks(deal, rules)
    except BeggarError as error:
        raise BeggarError(f"line {line}: {error}") from None
    kind = Kind(rules, deal.deck, deal.players)
    # UVa's answer needs the final hands, which only the reference gives.
    if not bulk or uva or len(group) < _SMALLEST_GROUP:
        yield from (_replay(row, kind) for row in group)
        return
    for row, cards, tricks, winner in zip(group, *_play_many(group, deal, rules), strict=True):
        said = row.claim
        if (
            winner
            and said.cards in (None, cards)
            and said.tricks in (None, tricks)
            and said.winner in (None, winner)
            and said.status != "loop"
            and not (said.period_cards or said.period_tricks)
        ):
            yield Result(row, kind, cards, tricks, winner, None, True)
        else:
            yield _replay(row, kind)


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


def _replay(row: Row, kind: Kind) -> Result:
    game = play(Deal.of(row.deal), kind.rules)
    ok = not faults(row.claim, truth(game))
    return Result(row, kind, game.cards, game.tricks, game.winner, game, ok)


def truth(game: Game) -> Claim:
    """The claim that is right about a game. Tables write 0 for no winner and for no period."""
    period = game.period or (0, 0)
    return Claim(game.status, game.cards, game.tricks, game.winner or 0, period[0], period[1])


def faults(claim: Claim, right: Claim) -> list[str]:
    """The fields in which a claim is wrong."""
    fields = zip(CHECKED, claim, right, strict=False)
    return [field for field, said, true in fields if said not in (None, true)]


def holds_under(claim: Claim, game: Game) -> str | None:
    """The other preset, or the known counting habit, under which a failed claim is right."""
    return next((name for name, right in _readings(game) if not faults(claim, right)), None)


def _readings(game: Game) -> Iterator[tuple[str, Claim]]:
    """The likeliest first, and lazily, since some need another game."""
    right = truth(game)
    cards, tricks = game.cards, game.tricks
    if game.period:
        period = right._replace(cards=game.period.cards, tricks=game.period.tricks)
        yield "counting the period alone", period
    else:
        over, short = "counting a card from an empty hand", "leaving out the unfinished last trick"
        yield over, right._replace(cards=cards + 1)
        if game.pile:
            yield short, right._replace(tricks=tricks - 1)
            yield short, right._replace(cards=cards - len(game.pile), tricks=tricks - 1)
            yield f"{over} and {short}", right._replace(cards=cards + 1, tricks=tricks - 1)
    tried = [game.rules]
    for preset in PRESETS.values():
        if all(replace(preset, name=old.name, deck=old.deck) != old for old in tried):
            tried.append(preset)
            rules = replace(preset, deck=game.deal.deck)
            yield f"--rules {preset.name}", truth(play(game.deal, rules))
    if game.winner:
        yield "counting players from 0", right._replace(winner=game.winner - 1)
    yield "cards and tricks swapped", right._replace(cards=tricks, tricks=cards)
    if game.deal.players == 2:
        swapped = truth(play(Deal(game.deal.hands[::-1]), game.rules))
        yield "the second hand leading", swapped._replace(winner=-(swapped.winner or 0) % 3)
        for step in steps(game):
            if 0 in step.held:
                early = Claim("finished", step.cards, step.trick, 2 - step.held.index(0), 0, 0)
                yield "stopping as soon as a hand is empty", early
                break


def uva_answer(game: Game) -> str | None:
    """UVa problem 162's line: the winner, where the dealer is 1, and the cards in their hand."""
    if game.winner is None or game.deal.players != 2:
        return None
    return f"{3 - game.winner}{len(game.hands[game.winner - 1]):3}"
