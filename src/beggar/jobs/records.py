"""Looking up the register."""

from collections.abc import Iterable

from beggar.arguments import get_count
from beggar.errors import BeggarError
from beggar.game.bounds import best_bound
from beggar.game.records import OWN, PUBLISHED
from beggar.game.rules import STANDARD, Deck, Rules, get_rules
from beggar.results.register import Register


def records(rules: Rules | str | None = None, *, players: int | range | None = None) -> Register:
    """Give the shortest, longest and endless games known: the published ones, and our own.

    Args:
        rules: Only games under these rules.
        players: Only games for so many players, or for a range of them.
    """
    chosen = [*PUBLISHED, *OWN]
    if rules is not None:
        wanted = get_rules(rules)
        chosen = [record for record in chosen if record.rules == wanted]
    if players is not None:
        many = isinstance(players, Iterable) and not isinstance(players, str)
        sizes = players if many else [get_count(players, "players", least=0)]
        chosen = [record for record in chosen if record.players in sizes]  # type: ignore[operator]
    if not chosen:
        raise BeggarError("the register has no such game: see all it has with beggar records")
    return Register(
        [one for one in chosen if not one.is_own], [one for one in chosen if one.is_own]
    )


def shortest_bound(
    rules: Rules | str = STANDARD, *, players: int = 2, deck: Deck | str | None = None
) -> int:
    """Give a number of cards that no game is shorter than, without searching.

    It is the register's bound where that has one. For any other game it may be too low:
    ``search("shortest", prove=True)`` finds the exact one.

    Args:
        rules, players, deck: As for `simulate`.
    """
    rules = get_rules(rules, deck)
    return best_bound(rules, len(rules.deck.hand_sizes(players)))
