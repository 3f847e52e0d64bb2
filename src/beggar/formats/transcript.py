"""A game told card by card, or trick by trick."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from beggar.formats.cards import FACES
from beggar.game.engine import Event, Game, Position, play_trick, tricks_from
from beggar.game.rules import PENALTY


class Step(NamedTuple):
    """An event, and the table just after it."""

    event: Event
    trick: int
    cards: int
    """Played so far."""
    held: tuple[int, ...]
    name: str
    """The real card that was played, where known."""


def steps(game: Game) -> Iterator[Step]:
    """Every event, to the end of the game or to the first position that comes back."""
    position = Position(game.deal.hands)
    hands = [deque(hand) for hand in game.deal.names or ([""] * len(h) for h in position.hands)]
    cards = 0
    for trick in range(1, game.tricks + 1):
        events: list[Event] = []
        position = play_trick(position, game.rules, events.append).after
        pile: list[str] = []
        for event in events:
            name = ""
            if event.kind in ("plays", "pays"):
                name = hands[event.seat].popleft()
                pile.append(name)
                cards += 1
            elif event.kind == "takes":
                hands[event.seat].extend(pile[::-1] if game.rules.last_card_first else pile)
            yield Step(event, trick, cards, tuple(map(len, hands)), name)


def hand_sizes(game: Game) -> list[tuple[int, ...]]:
    """Cards held by each seat at the start and after each card, with any pile that it won."""
    sizes = {0: tuple(map(len, game.deal.hands))}
    sizes.update((step.cards, step.held) for step in steps(game))
    return list(sizes.values())


def trace(game: Game) -> Iterator[dict[str, Any]]:
    """A record of each trick. Players count from 1, and `hands` is the table afterwards."""
    leader = cards = 0
    tricks = islice(tricks_from(Position(game.deal.hands), game.rules), game.tricks)
    for number, trick in enumerate(tricks, 1):
        cards += len(trick.pile)
        yield {
            "trick": number,
            "cards": cards,
            "leader": leader + 1,
            "pile": trick.pile,
            "taker": trick.after.leader + 1 if trick.taken else None,
            "hands": list(trick.after.hands),
        }
        leader = trick.after.leader


def transcript(game: Game) -> Iterator[str]:
    """The game in sentences, a line for each event."""
    sizes = ", ".join(str(len(hand)) for hand in game.deal.hands)
    yield f"{game.deal.players} players are dealt {sizes} cards. Player 1 leads."
    trick = 0
    for step in steps(game):
        if step.trick != trick:
            trick = step.trick
            yield f"Trick {trick}"
        yield f"  Player {step.event.seat + 1} {_deed(step)}."
    if game.period and game.lead_in:
        yield (
            f"After {_cards(game.cards)} the table is as it was before trick "
            f"{game.lead_in.tricks + 1}, so the game never ends. The cycle starts at trick "
            f"{game.lead_in.tricks + 1}, card {game.lead_in.cards + 1}, and comes round every "
            f"{_cards(game.period.cards)}."
        )
    else:
        yield f"Player {game.winner} wins after {_cards(game.cards)}."


def _deed(step: Step) -> str:
    kind, seat, cards = step.event
    if kind == "out":
        return "has no cards and is out"
    if kind == "takes":
        return f"takes the pile of {_cards(len(cards))} and now holds {step.held[seat]}"
    name = step.name or FACES.get(cards, "ordinary card")
    article = "the" if " of " in name else "an" if name[0] in "Ao8" else "a"
    demand = f": the next player owes {_cards(PENALTY[cards])}" if PENALTY[cards] else ""
    return f"{kind} {article} {name} ({step.held[seat]} left){demand}"


def _cards(number: int) -> str:
    return f"{number:,} card{'' if number == 1 else 's'}"
