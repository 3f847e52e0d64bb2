"""A game told card by card."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from beggar.errors import BeggarError
from beggar.formats.pack import real_cards
from beggar.formats.players import names_for
from beggar.formats.wording import counted
from beggar.game.engine import Event, Game, tricks_from
from beggar.game.rules import PENALTY
from beggar.game.told_apart import period_told_apart

MAX_CARDS_TOLD = 2_000_000


class Step(NamedTuple):
    """A step is an event, with the table just after it."""

    event: Event
    trick: int
    cards: int
    """This many cards have been played so far."""
    held: tuple[int, ...]
    owed: int
    moved: tuple[str, ...]
    """These real cards moved: the one played, or the pile as it goes under the hand."""


def check_tellable(game: Game) -> None:
    """Refuse a game whose every card or trick would fill the memory."""
    if game.cards > MAX_CARDS_TOLD:
        raise BeggarError(
            f"this game plays {game.cards:,} cards, and a transcript, trace or table takes "
            f"{MAX_CARDS_TOLD:,} at most: draw it as a .png instead"
        )


def steps(game: Game) -> Iterator[Step]:
    """Give every event, to the end of the game or to the first position that comes back."""
    check_tellable(game)
    hands = [deque(hand) for hand in real_cards(game.deal, game.rules)]
    cards = owed = 0
    events: list[Event] = []
    tricks = tricks_from(game.start, game.rules, events.append, "Going through")
    for trick, _ in enumerate(islice(tricks, game.tricks), 1):
        pile: list[str] = []
        for event in events:
            moved: tuple[str, ...] = ()
            if event.kind == "takes":
                moved = tuple(reversed(pile) if game.rules.last_card_first else pile)
                hands[event.seat].extend(moved)
            elif event.kind != "out":
                moved = (hands[event.seat].popleft(),)
                pile += moved
                cards += 1
                owed = PENALTY[event.cards] or max(owed - 1, 0)
            yield Step(event, trick, cards, tuple(map(len, hands)), owed, moved)
        events.clear()


def hand_sizes(game: Game) -> list[tuple[int, ...]]:
    """Count each seat's cards at the start and after each card, with any pile that it won."""
    sizes = {0: tuple(map(len, game.deal.hands))}
    sizes.update((step.cards, step.held) for step in steps(game))
    return list(sizes.values())


def transcript(game: Game, names: Sequence[str] = ()) -> Iterator[str]:
    """Tell the game in sentences, a line for each event."""
    names = names_for(game.deal.players, names)
    sizes = ", ".join(str(len(hand)) for hand in game.deal.hands)
    have = "are dealt" if all(game.deal.hands) else "hold"
    yield f"{game.deal.players} players {have} {sizes} cards. {names[game.leader - 1]} leads."
    trick = 0
    for step in steps(game):
        if step.trick != trick:
            trick = step.trick
            yield f"Trick {trick}"
        yield f"  {names[step.event.seat]} {_deed(step)}."
    yield ending(game, names)
    if (apart := period_told_apart(game)) and apart != game.period:
        yield f"Every single card is back in its place only every {counted(apart.cards, 'card')}."


def ending(game: Game, names: Sequence[str]) -> str:
    """Say who wins, or why nobody does."""
    if game.winner:
        return f"{names[game.winner - 1]} wins after {counted(game.cards, 'card')}."
    if not (game.period and game.lead_in):
        return f"The game is undecided after {counted(game.cards, 'card')}."
    return (
        f"The game never ends. Its cycle starts at trick {game.lead_in.tricks + 1:,}, card "
        f"{game.lead_in.cards + 1:,}, and brings the same pattern of ranks back every "
        f"{counted(game.period.cards, 'card')}."
    )


def with_article(card: str) -> str:
    """Put an article before a card: ``the 8 of clubs``, but ``an 8`` and ``a Joker``."""
    article = "the" if " of " in card else "an" if card[0] in "A8" else "a"
    return f"{article} {card}"


def _deed(step: Step) -> str:
    event, held = step.event, step.held[step.event.seat]
    if event.kind == "out":
        return "has no cards and is out"
    if event.kind == "takes":
        return f"takes the pile of {counted(len(step.moved), 'card')} and now holds {held}"
    demand = f": the next player owes {counted(step.owed, 'card')}" if PENALTY[event.cards] else ""
    return f"{event.kind} {with_article(*step.moved)} ({held} left){demand}"
