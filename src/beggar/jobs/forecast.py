"""Forecasting the rest of a game, by playing it many times with the unseen cards filled in."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from beggar.abandoning import Abandoned, abandoned_when
from beggar.arguments import MAX_GAMES, Stop, check_callbacks, get_count, never, real_number
from beggar.errors import BeggarError, quoted
from beggar.formats.cards import reader
from beggar.formats.notation import MAX_TEXT, cards_in, tidy
from beggar.formats.players import agreed_names, get_leader, get_names, named_hands, names_for
from beggar.game import engine
from beggar.game.deal import Deal, leading
from beggar.game.rules import CAMICIA, MAX_CARDS, MAX_PLAYERS, STANDARD, Deck, Rules, get_rules
from beggar.game.shuffle import get_seed
from beggar.game.unseen import UNSEEN, SeenHand, SeenTable
from beggar.kernels import batch
from beggar.kernels.arrays import Counts
from beggar.kernels.batch import Kernel, fastest_kernel
from beggar.kernels.forecasting import blanks_of, dice_for, filled, play_scooped
from beggar.kernels.outcomes import LOOP, Outcomes
from beggar.results.forecast import Forecast
from beggar.running.threads import Background, Threads, get_workers

DEFAULT_PACE = 2.0
MIN_PACE, MAX_PACE = 0.01, 3600

# The default run ends after a set amount of work and not of time, so that its seed repeats it.
# Work is counted in about a nanosecond of one core.
_DEFAULT_WORK = 2_000_000_000
_WORK_TO_COUNT_A_GAME, _WORK_TO_DEAL_A_CARD = 100, 2
_WORK_TO_PLAY_A_CARD = {Kernel.TWO_PLAYERS: 0.5, Kernel.ANY_PLAYERS: 1.5, Kernel.GENERAL: 7}
_WORK_TO_SCOOP_A_CARD = 12
_MOST_VECTOR_CARDS = 10_000
"""After about this many cards, a vector kernel leaves a game to the general one."""
_FIRST_TASK = 16
_COUNTED = re.compile(r"(?P<size>[0-9]+)(?:\s*:(?P<among>[^:?]*))?")
_ONE_WORD = re.compile(r"[0-9]+(?::\w+)?|[-JQKAXC.?]+")
_HOW = "give each hand as 20, 20:JJA or J-??Q?, with / between them"


def forecast(
    table: Deal | str | None = None,
    rules: Rules | str = STANDARD,
    *,
    players: int | None = None,
    deck: Deck | str | None = None,
    names: Sequence[str] | str | None = None,
    leader: int | str | None = None,
    scoop: bool = False,
    pace: float = DEFAULT_PACE,
    games: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[int], None] | None = None,
    stop: Stop = never,
) -> Forecast:
    """Give each player's chance, and how much longer the game lasts, from between two tricks.

    Args:
        table: The hands, with / between them. Each is a number of unseen cards, as in ``20``; that
            and some cards among them, ``20:JJA``; or its cards from the top, ``J-??Q?``. Whoever
            is out has ``0``. Without a table, the cards are still to be dealt.
        rules: A `Rules`, or text such as ``"kingplayer"`` or ``"standard,lead=payer"``.
        players: How many are to be dealt to; by default one for each name, or 2.
        deck: Other cards than the rules' own, as in ``"J=2,Q=2,K=2,-=14"``.
        names: One for each hand, as a list or as ``"Ann,Bob"``.
        leader: Who lays the next card, by name or from 1; by default the first who has cards.
        scoop: Each pile is picked up in a random order.
        pace: The seconds that a card takes.
        games: How many to play; by default as many as take a few seconds.
        seed: 0 to 2^53 - 1. Without one, a fresh one.
        workers: Threads; by default, and at most, one for each core.
        progress: Called with the games played so far.
        stop: Asked often. Once it returns true, the result so far is returned.
    """
    rules, seed, workers = get_rules(rules, deck), get_seed(seed), get_workers(workers)
    games = None if games is None else get_count(games, "games")
    check_callbacks(progress, stop)
    if scoop not in (True, False):
        raise BeggarError(f"scoop is True or False, not {quoted(scoop)}")
    if not MIN_PACE <= real_number(pace) <= MAX_PACE:
        raise BeggarError(
            f"the pace is the seconds for a card: give {MIN_PACE} to {MAX_PACE}, not {quoted(pace)}"
        )
    seen, called = _table(table, rules.deck, players, get_names(names), leader)
    result = Forecast(
        seen, rules, called, bool(scoop), float(pace), seed, (0,) * len(called), 0, {}
    )
    with suppress(Abandoned), abandoned_when(stop):
        if not scoop and (deal := seen.only_deal()):
            return _certain(result, deal)
    return _sampled(result, seed, games, workers, progress, stop)


def _table(
    text: object, deck: Deck, players: object, names: tuple[str, ...], leader: object
) -> tuple[SeenTable, tuple[str, ...]]:
    count = None if players is None else get_count(players, "players", MAX_PLAYERS, least=2)
    if text is None:
        sizes = deck.hand_sizes(count or len(names) or 2)
        hands = tuple(SeenHand(UNSEEN * size) for size in sizes)
    else:
        hands, labels = _read_seen_hands(str(text) if isinstance(text, Deal) else text, deck)
        names = agreed_names(names, labels)
    if count not in (None, len(hands)):
        raise BeggarError(f"the table has {len(hands)} hands, not {count}: leave --players out")
    names = tuple(names_for(len(hands), names))
    first = leading([hand.cards for hand in hands], get_leader(leader, names))
    return SeenTable(hands, deck, first), names


def _certain(blank: Forecast, deal: Deal) -> Forecast:
    game = engine.play(deal, blank.rules, leader=blank.table.leader)
    if not game.winner:
        return replace(blank, seed=None, loops=1)
    wins = tuple(int(player == game.winner) for player in range(1, deal.players + 1))
    return replace(blank, seed=None, wins=wins, histogram={game.cards: 1})


class _Part(NamedTuple):
    """This sums up a task's games."""

    winners: Counter[int]
    """Winners count from 1 at the leader, among those who are in. A loop has `LOOP`."""
    lengths: Counter[int]
    work: int


def _sampled(
    blank: Forecast,
    seed: int,
    games: int | None,
    workers: int,
    progress: Callable[[int], None] | None,
    stop: Stop,
) -> Forecast:
    seats = blank.table.seats_in_turn
    tasks = _tasks(games or MAX_GAMES, _most_in_a_task(blank))
    winners, lengths, work = Counter[int](), Counter[int](), 0
    with (
        suppress(Abandoned),
        abandoned_when(stop),
        closing(Background(workers)) as threads,
        closing(Threads(threads, never).map(partial(_play, blank, seed), tasks)) as parts,
    ):
        for part in parts:
            winners.update(part.winners)
            lengths.update(part.lengths)
            work += part.work
            if progress:
                progress(winners.total())
            if games is None and work >= _DEFAULT_WORK:
                break
    by_seat = {seat: winners[nth] for nth, seat in enumerate(seats, 1)}
    wins = tuple(by_seat.get(seat, 0) for seat in range(len(blank.names)))
    return replace(blank, wins=wins, loops=winners[LOOP], histogram=dict(sorted(lengths.items())))


def _most_in_a_task(asked: Forecast) -> int:
    size = batch.chunk_size(asked.rules, len(asked.table.seats_in_turn))
    return min(size, batch.CHUNK // 8) if asked.scoop else size


def _tasks(games: int, most: int) -> Iterator[tuple[int, int]]:
    """Give each task's first game and its size. They start small, in case games are very long."""
    first = 0
    while first < games:
        size = min(max(first // 4, _FIRST_TASK), most, games - first)
        yield first, size
        first += size


def _play(asked: Forecast, seed: int, first: int, games: int) -> _Part:
    table, rules = asked.table, asked.rules
    sizes = [len(table.hands[seat].cards) for seat in table.seats_in_turn]
    dice = dice_for(seed, first, games)
    rows = filled(blanks_of(table), dice)
    if asked.scoop:
        outcomes = play_scooped(rows, sizes, rules, dice)
        playing = _WORK_TO_SCOOP_A_CARD * int(outcomes.cards.sum())
    else:
        outcomes = batch.play_rows(rows, sizes, rules)
        playing = _work_of(outcomes, fastest_kernel(rules, len(sizes)))
    lengths = outcomes.cards[outcomes.winner != LOOP]
    work = _WORK_TO_COUNT_A_GAME * games + _WORK_TO_DEAL_A_CARD * rows.size + playing
    return _Part(_counted(outcomes.winner), _counted(lengths), work)


def _work_of(outcomes: Outcomes, kernel: Kernel) -> int:
    """A loop is played until a vector kernel gives up, and then a few times over to measure it."""
    fast, slow = _WORK_TO_PLAY_A_CARD[kernel], _WORK_TO_PLAY_A_CARD[Kernel.GENERAL]
    cards, loops = outcomes.cards, outcomes.winner == LOOP
    work = fast * int(cards.sum()) + slow * 4 * int(cards[loops].sum())
    if kernel is not Kernel.GENERAL:
        work += fast * _MOST_VECTOR_CARDS * int(loops.sum())
        work += slow * int(cards[cards > _MOST_VECTOR_CARDS].sum())
    return int(work)


def _counted(numbers: Counts) -> Counter[int]:
    values, times = np.unique(numbers, return_counts=True)
    return Counter(dict(zip(values.tolist(), times.tolist(), strict=True)))


def _read_seen_hands(text: object, deck: Deck) -> tuple[tuple[SeenHand, ...], tuple[str, ...]]:
    """Give the hands, and any names with which they are labelled."""
    if not isinstance(text, str):
        raise BeggarError(f"a table is text, not {type(text).__name__}: {_HOW}")
    if len(text) > MAX_TEXT:
        raise BeggarError(f"the text is over {MAX_TEXT:,} characters long: give one table")
    named = named_hands(text) or named_hands(_with_colons(text))
    parts = [tidy(part) for part in named.values() or _parts(text)]
    if not 2 <= len(parts) <= MAX_PLAYERS:
        raise BeggarError(f"a table has 2 to {MAX_PLAYERS} hands, not {len(parts)}: {_HOW}")
    counted = [_COUNTED.fullmatch(part) for part in parts]
    written = [
        (count["among"] or "") if count else part
        for part, count in zip(parts, counted, strict=True)
    ]
    every_card = " ".join(written).replace(UNSEEN, " ")
    read = reader(every_card, digits=False, italian=deck == CAMICIA.deck)

    hands = []
    for player, (count, cards) in enumerate(zip(counted, written, strict=True), 1):
        try:
            stretches = [read(stretch) for stretch in cards.split(UNSEEN)]
        except BeggarError:
            raise BeggarError(f"cannot read the hand {quoted(parts[player - 1])}: {_HOW}") from None
        ranks = UNSEEN.join("".join(card.rank for card in stretch) for stretch in stretches)
        hands.append(_hand_by_count(count["size"], ranks, player) if count else SeenHand(ranks))
    if sum(bool(hand.cards) for hand in hands) < 2:
        raise BeggarError("fewer than two players have cards, so the game is over: count again")
    return tuple(hands), tuple(named)


def _with_colons(text: str) -> str:
    """Make labels of the names in ``Mum 30, Ann 22``, but not of the cards in ``Jack 10``."""
    are_hands = all(map(_ONE_WORD.fullmatch, re.findall(r"[^\s,;/|]+", text.upper())))
    if are_hands or cards_in(text.replace(UNSEEN, " ")):
        return text
    return re.sub(r"(?<=[^\W\d]) +(?=[0-9])", ": ", text)


def _parts(text: str) -> list[str]:
    """Cut at slashes, or else at line breaks, or else between words that are each a hand."""
    if re.search("[/|]", text):
        return re.split("[/|]", text)
    lines = list(filter(str.strip, text.splitlines()))
    words = re.findall(r"[^\s,;]+", text.upper())
    return words if not lines[1:] and all(map(_ONE_WORD.fullmatch, words)) else lines


def _hand_by_count(digits: str, among: str, player: int) -> SeenHand:
    if float(digits) > MAX_CARDS:
        raise BeggarError(
            f"the hands add up to more than any deck: player {player} has {quoted(digits)} "
            "cards, so count again"
        )
    if len(among) > (size := int(float(digits))):
        raise BeggarError(
            f"player {player} cannot hold {quoted(among)} in a hand of {size}: count again"
        )
    return SeenHand(UNSEEN * size, among)
