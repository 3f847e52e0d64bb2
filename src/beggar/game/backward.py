"""Playing backwards. Positions are written as deals: the leader first, without those who are out.

The leader has just taken a pile, so it is a stretch at the bottom of their hand. For each stretch
that is exactly one trick, the rules fix who played each card, apart from players who went out.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from beggar.errors import BeggarError
from beggar.game.deal import Deal
from beggar.game.engine import Game, Position, tricks_from
from beggar.game.limits import Limits
from beggar.game.rules import ORDINARY, PENALTY, STANDARD, Rules

LIMITS = Limits(house_rules=("pickup", "out"))
"""All that plays backwards relies on the taker of a pile leading the next trick."""


def _turn_passes(pile: str) -> list[bool] | None:
    """Tell whether the turn moves on after each card, or give None unless this is one trick."""
    passes, debt = [], 0
    for played, card in enumerate(pile, 1):
        passes.append(card != ORDINARY or not debt)
        if card != ORDINARY:
            debt = PENALTY[card]
        elif debt == 1:
            return passes if played == len(pile) else None
        elif debt:
            debt -= 1
    return None


def _hand_back(pile: str, passes: list[bool], hands: list[str], players: int) -> Iterator[Deal]:
    """Put the pile back on the hands, last card first. `hands[0]` played the card after it."""
    stack = [(len(pile), hands)]
    while stack:
        left, hands = stack.pop()
        if not left:
            yield Deal(tuple(hands))
            continue
        card = pile[left - 1]
        if passes[left - 1]:
            stack.append((left - 1, [card + hands[-1], *hands[:-1]]))
        else:
            stack.append((left - 1, [card + hands[0], *hands[1:]]))
        # Or it was the last card of someone seated just before. Not so the winning card.
        if len(hands) < players and left != len(pile.rstrip(ORDINARY)):
            stack.append((left - 1, [card, *hands]))


def predecessors(
    position: Deal, rules: Rules = STANDARD, *, players: int | None = None
) -> Iterator[Deal]:
    """Every position from which one trick leads to this one.

    With more `players` than the position has hands, this includes positions with players who go
    out in that trick.
    """
    LIMITS.check("playing backwards", rules)
    winner, *others = position.hands
    for start in range(len(winner) - 1):
        pile = winner[start:][::-1] if rules.last_card_first else winner[start:]
        if passes := _turn_passes(pile):
            hands = [*others, winner[:start]]
            yield from _hand_back(pile, passes, hands, players or position.players)


def ancestors(
    positions: Iterable[Deal], rules: Rules = STANDARD, *, players: int | None = None
) -> Iterator[Deal]:
    """Give these positions and all that lead to any of them, once each, the nearest first."""
    # Any other position has one successor, so only the given ones can come up twice.
    given: dict[Deal, None] = {}
    for position in positions:  # one by one, since the caller may not want all of a long cycle
        if position not in given:
            given[position] = None
            yield position
    queue = deque(given)
    while queue:
        for earlier in predecessors(queue.popleft(), rules, players=players):
            if earlier not in given:
                yield earlier
                queue.append(earlier)


def cycle_positions(game: Game) -> Iterator[Deal]:
    """Give the positions on a looping game's cycle, up to seat, in the order of play."""
    start = game.last_position
    yield start
    for trick in tricks_from(Position(start.hands), game.rules, doing="Going round the cycle of"):
        if (position := trick.after.as_deal()) == start:
            return
        yield position


def identity(game: Game) -> Deal:
    """Give a position that all games which merge with this one share, and no other game has.

    For a finished game it is the start of the last trick. For a loop it is the least position on
    the cycle, whatever the entry point or seat. Of an undecided game it is only where play stopped.
    """
    return game.least_position or game.last_position


def merging_positions(game: Game, *, players: int | None = None) -> Iterator[Deal]:
    """Give every position whose game merges with this one, or leads into its cycle."""
    LIMITS.check("playing backwards", game.rules)
    if game.is_undecided:
        raise BeggarError(
            f"that game is undecided after {game.cards:,} cards, so it has no end or cycle to "
            "play backwards from: choose another"
        )
    ends = cycle_positions(game) if game.period else [game.last_position]
    return ancestors(ends, game.rules, players=players or game.deal.players)


def merging_deals(game: Game, *, players: int | None = None) -> Iterator[Deal]:
    """Give the `merging_positions` that are equal deals. Beyond two players there are many."""
    players = players or game.deal.players
    return (deal for deal in merging_positions(game, players=players) if deal.is_dealt_to(players))
