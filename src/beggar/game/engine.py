"""The reference engine. This file defines the game; every fast path is tested against it.

Players put their top card on the pile in turn. A penalty card (J, Q, K, A, X) makes the next
player owe 1 to 5 cards, and a penalty card among those starts a new debt. When a debt is
paid in full, the creditor takes the pile and leads: that is one trick. The last player left wins.
"""

from bisect import bisect
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, NamedTuple

from beggar.errors import BeggarError
from beggar.game.deal import Deal, leading
from beggar.game.long_games import MAX_PLAYED, Progress
from beggar.game.rules import PENALTY, RANKS, STANDARD, Rules


class Position(NamedTuple):
    """This is the table between two tricks. Seats count from 0. Whoever is out has no cards."""

    hands: tuple[str, ...]
    leader: int = 0

    def as_deal(self) -> Deal:
        """Give the same position up to seat: the leader first, without those who are out."""
        return Deal(self.hands_in_turn())

    def hands_in_turn(self) -> tuple[str, ...]:
        return tuple(filter(None, self.hands[self.leader :] + self.hands[: self.leader]))


class Event(NamedTuple):
    """An event happens in a trick, for those who watch a game card by card."""

    kind: Literal["plays", "pays", "takes", "out"]
    seat: int
    cards: str = ""


class Trick(NamedTuple):
    """This is what a trick did. If it ended the game, the winner is the leader of `after`."""

    pile: str
    after: Position
    taker: int | None
    """This is None when the game ended with the pile still on the table."""
    last: bool


def play_trick(
    position: Position, rules: Rules, watch: Callable[[Event], None] | None = None
) -> Trick:
    """Play one trick, or as much of it as the game lasts."""
    hands = [deque(hand) for hand in position.hands]
    seats = [seat for seat, hand in enumerate(hands) if hand]
    turn = position.leader
    pile = ""
    creditor: int | None = None
    debt = 0

    def left_of(seat: int) -> int:
        return seats[bisect(seats, seat) % len(seats)]

    def put_out(candidates: list[int]) -> None:
        for seat in candidates:
            if not hands[seat]:
                seats.remove(seat)
                if watch:
                    watch(Event("out", seat))

    while len(seats) > 1:
        if not hands[turn]:
            put_out([turn])
            turn = left_of(turn)  # who also inherits what is still owed
            continue

        card = hands[turn].popleft()
        pile += card
        if watch:
            watch(Event("pays" if debt else "plays", turn, card))

        if PENALTY[card]:
            creditor, debt = turn, PENALTY[card]
            turn = left_of(turn)
        elif creditor is None:
            turn = left_of(turn)
        else:
            debt -= 1
            if debt == 0:
                won = pile[::-1] if rules.last_card_first else pile
                hands[creditor].extend(won)
                if watch:
                    watch(Event("takes", creditor, won))
                put_out(list(seats))
                leader = creditor
                if rules.payer_leads:
                    leader = turn if turn in seats else left_of(turn)
                after = Position(tuple(map("".join, hands)), leader)
                return Trick(pile, after, creditor, last=len(seats) == 1)

        if rules.out_at_once:
            put_out([seat for seat in seats if seat != creditor])
            if turn not in seats:
                turn = left_of(turn)

    return Trick(pile, Position(tuple(map("".join, hands)), seats[0]), None, last=True)


def tricks_from(
    position: Position,
    rules: Rules,
    watch: Callable[[Event], None] | None = None,
    doing: str = "Playing",
) -> Iterator[Trick]:
    """Give every trick from a position to the end of the game, which may never come.

    If that takes long, the log says what the caller is `doing`.
    """
    progress = Progress(doing, position.hands)
    while True:
        trick = play_trick(position, rules, watch)
        progress.add(len(trick.pile))
        yield trick
        if trick.last:
            return
        position = trick.after


class Length(NamedTuple):
    """A length measures a stretch of play."""

    cards: int
    tricks: int


@dataclass(frozen=True, repr=False)
class Game:
    """A game is how a deal plays out. A loop counts up to the first position that comes back.

    An undecided game has neither a winner nor a period, and counts up to where play was given up.
    """

    deal: Deal
    rules: Rules
    cards: int
    tricks: int
    winner: int | None
    """Players count from 1. It is None unless the game is finished."""
    period: Length | None
    """This measures the cycle alone, with the seats fixed. It is None unless the game loops."""
    hands: tuple[str, ...]
    """These are each seat's cards when the counting stops."""
    pile: str
    """These cards of an unfinished last trick are left on the table."""
    last_position: Deal
    """The last trick starts here. In a loop, this is the position that comes back."""
    least_position: Deal | None = field(default=None, compare=False)
    """Of the positions on a loop's cycle, this is the first in dictionary order."""
    leader: int = 1
    """This player leads the first trick."""

    @property
    def start(self) -> Position:
        return Position(self.deal.hands, self.leader - 1)

    @property
    def chosen_leader(self) -> int | None:
        """Give the leader, unless the deal alone says who that is."""
        return None if self.leader == leading(self.deal.hands) else self.leader

    @property
    def status(self) -> Literal["finished", "loop", "undecided"]:
        return "loop" if self.period else "finished" if self.winner else "undecided"

    @property
    def is_undecided(self) -> bool:
        return self.status == "undecided"

    @property
    def lead_in(self) -> Length | None:
        """Give the play before the cycle starts."""
        if self.period is None:
            return None
        return Length(self.cards - self.period.cards, self.tricks - self.period.tricks)

    def trace(self) -> Iterator[dict[str, Any]]:
        """Give each trick as `beggar play --trace` does, with the `hands` that it leaves.

        Players count from 1, and `cards` counts all that have been played so far.
        """
        cards, before = 0, self.start
        tricks = tricks_from(before, self.rules, doing="Going through")
        for number, trick in enumerate(islice(tricks, self.tricks), 1):
            cards += len(trick.pile)
            yield {
                "trick": number,
                "cards": cards,
                "leader": before.leader + 1,
                "pile": trick.pile,
                "taker": None if trick.taker is None else trick.taker + 1,
                "hands": list(trick.after.hands),
            }
            before = trick.after

    def __repr__(self) -> str:
        end = f"player {self.winner} wins after {self.cards:,} cards"
        if self.period:
            end = f"loops every {self.period.cards:,} cards"
        elif self.is_undecided:
            end = f"undecided after {self.cards:,} cards"
        led = f", player {self.leader} leads" if self.chosen_leader else ""
        return f"<Game {self.deal}: {self.rules}{led}, {end}>"

    def _repr_html_(self) -> str | None:
        """Show the replay in a notebook."""
        from beggar.page.replay import notebook_frame

        return notebook_frame(self)

    def to_json(self, seed: int | None = None) -> dict[str, Any]:
        """Give the result as `beggar play --json` prints it."""
        from beggar.formats.game_json import whole_json

        return whole_json(self, seed)


def check_ranks(deal: Deal, rules: Rules) -> None:
    """Refuse a deal that holds a kind of card that the deck does not have."""
    for rank in RANKS:
        if rank in deal.cards and not rules.deck.count(rank):
            raise BeggarError(
                f"the deck {rules.deck} has no {rank}: correct the deal, or choose other "
                "rules or another deck"
            )


def play(
    deal: Deal, rules: Rules = STANDARD, limit: int | None = None, leader: int | None = None
) -> Game:
    """Play a deal to its end, until it is proved to loop, or until `limit` cards are played."""
    check_ranks(deal, rules)
    limit, leader = limit or MAX_PLAYED, leading(deal.hands, leader)
    start = before = Position(deal.hands, leader - 1)
    cards = 0
    # Nivasch's method: remember only the positions that are less than all that came after them.
    # They are few, and the least position of a cycle is among them when it comes back.
    lows: list[tuple[tuple[tuple[str, ...], int], int, int]] = []
    doing = f"Playing up to {limit:,} cards of"
    for tricks, trick in enumerate(tricks_from(start, rules, doing=doing), 1):
        cards += len(trick.pile)
        if trick.last:
            break
        now = trick.after.hands_in_turn(), trick.after.leader
        while lows and lows[-1][0] > now:
            lows.pop()
        if lows and lows[-1][0] == now:
            _, cards_then, tricks_then = lows[-1]
            period = Length(cards - cards_then, tricks - tricks_then)
            return _loop(deal, leader, rules, period, trick.after.as_deal())
        lows.append((now, cards, tricks))
        before = trick.after
        if cards >= limit:
            hands, last = before.hands, before.as_deal()
            return Game(deal, rules, cards, tricks, None, None, hands, "", last, leader=leader)
    hands, winner = trick.after
    pile, last = trick.pile if trick.taker is None else "", before.as_deal()
    return Game(deal, rules, cards, tricks, winner + 1, None, hands, pile, last, leader=leader)


def _loop(deal: Deal, leader: int, rules: Rules, period: Length, least: Deal) -> Game:
    """Find the first return: two games, one period apart, meet where the cycle starts."""
    behind = start = Position(deal.hands, leader - 1)
    first, second = (tricks_from(start, rules, doing="Finding the lead-in of") for _ in range(2))
    ahead = next(islice(second, period.tricks - 1, None)).after
    cards, tricks = period
    while behind != ahead:
        trick = next(first)
        behind, ahead = trick.after, next(second).after
        cards, tricks = cards + len(trick.pile), tricks + 1
    hands, last = behind.hands, behind.as_deal()
    return Game(deal, rules, cards, tricks, None, period, hands, "", last, least, leader)


def replay(deal: Deal, rules: Rules, limit: int | None = None, **claimed: object) -> Game:
    """Play a deal that a fast path reported, and insist on what it said, if it is decided."""
    game = play(deal, rules, limit)
    for name, value in claimed.items():
        if getattr(game, name) != value and not game.is_undecided:
            raise RuntimeError(
                f"{deal} was reported with {name} {value}, but the reference engine gives "
                f"{getattr(game, name)}"
            )
    return game
