"""The library's functions for single deals. They take text as well as objects."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from beggar.arguments import get_count, whole_number
from beggar.errors import BeggarError
from beggar.formats import notation
from beggar.game import backward, engine, shuffle, told_apart
from beggar.game.deal import Deal
from beggar.game.engine import Game, Length
from beggar.game.rules import (
    FULL_DECK,
    MAX_CARDS,
    MAX_PLAYERS,
    RANKS,
    STANDARD,
    Deck,
    Rules,
    get_deck,
    get_rules,
)
from beggar.naming import GameName, leader_of, named_table


def _get_players(players: object) -> int | None:
    return None if players is None else get_count(players, "players", MAX_PLAYERS, least=2)


def parse_deal(
    text: Deal | str,
    *,
    players: int | None = None,
    dealt: str = "halves",
    deck: Deck | str = FULL_DECK,
) -> Deal:
    """Read one deal, in any notation.

    Args:
        text: Such as ``"-Q-/J-A"`` or ``"1: 7 Q 2   2: J 10 A"``.
        players: How many hands it has, where the text does not say.
        dealt: How a flat list of cards was dealt: ``"halves"``, ``"first-on-top"`` or
            ``"last-on-top"``.
        deck: The cards to expect, which settles how many a long dash stands for.
    """
    if isinstance(text, Deal) and players in (None, text.players):
        return text
    text = str(text) if isinstance(text, Deal) else text
    return notation.parse_entry(
        text, players=_get_players(players), dealt=dealt, deck=get_deck(deck)
    ).deal


def shuffled(seed: int, index: int = 0, *, deck: Deck | str = FULL_DECK, players: int = 2) -> Deal:
    """Give a uniformly random deal, the same in every release.

    Args:
        seed: 0 to 2^53 - 1.
        index: Which of the seed's deals; `simulate` plays them from 0.
        deck: The cards, as in ``"J=2,Q=2,K=2,-=14"``.
        players: 2 to 52.
    """
    index = get_count(index, "index", 2**64 - 1, least=-(2**63))
    return shuffle.shuffled(shuffle.get_seed(seed), index, deck=get_deck(deck), players=players)


def play(
    deal: GameName | Iterable[int],
    rules: Rules | str | None = None,
    *,
    deck: Deck | str | None = None,
    limit: float | str | None = None,
    leader: int | str | None = None,
) -> Game:
    """Play a deal with the reference engine, to its end or until it is proved to loop.

    Args:
        deal: A deal in any notation; a finder in the register, such as ``"Nessler,2012"``; or the
            `Path` of a file, a list or a store. Of several games it takes the longest. Or a row of
            `shuffled_many`, which is cut into two hands.
        rules: A `Rules`, or text such as ``"kingplayer"`` or ``"standard,lead=payer"``. By default
            those saved with the game, or else the standard ones.
        deck: Other cards than the rules' own.
        limit: After this many cards, 50 million by default, the game's `status` is "undecided".
        leader: Who lays the first card: a number from 1, or a name that labels a hand. Seats keep
            their numbers. By default it is the first player who has cards.
    """
    limit = None if limit is None else get_count(limit, "limit")
    if isinstance(deal, Iterable) and not isinstance(deal, str):
        deal = _deal_of_row(deal)
    named = named_table(deal, rules, deck)
    return engine.play(named.entry.deal, named.rules, limit, leader_of(named, leader))


def _deal_of_row(row: Iterable[int]) -> Deal:
    ranks: dict[int | None, str] = dict(enumerate(RANKS))
    with suppress(KeyError, TypeError):
        return Deal.cut("".join(ranks[whole_number(card)] for card in islice(row, MAX_CARDS + 1)))
    raise BeggarError(
        f"this {type(row).__name__} is no deal: give text like -JQ-/K--A, or one row of the "
        "numbers 0 to 5; play_many takes many"
    )


def period_told_apart(game: GameName) -> Length | None:
    """Give a loop's period if every card is told apart, as in a real pack; None if the game ends.

    Args:
        game: From `play`, or anything that `play` takes.
    """
    return told_apart.period_told_apart(game if isinstance(game, Game) else play(game))


def predecessors(
    position: Deal | str, rules: Rules | str = STANDARD, *, players: int | None = None
) -> Iterator[Deal]:
    """Give every position from which one trick leads to this one.

    Args:
        position: Written as a deal: the leader first, without those who are out.
        rules: A `Rules`, or text such as ``"kingplayer"`` or ``"standard,lead=payer"``.
        players: With more than the position has hands, players who go out in that trick are
            brought back.
    """
    rules = get_rules(rules)
    position = parse_deal(position, deck=rules.deck).still_in()
    return backward.predecessors(position, rules, players=_get_players(players))


def merging_deals(game: GameName, *, players: int | None = None) -> Iterator[Deal]:
    """Give every equal deal that merges with a game, or leads into its cycle.

    Args:
        game: From `play`, or anything that `play` takes.
        players: Hands in each deal; by default as many as in the game. Beyond two there are very
            many.
    """
    game = game if isinstance(game, Game) else play(game)
    return backward.merging_deals(game, players=_get_players(players))
