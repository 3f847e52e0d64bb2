"""What every layout of a list shares: its lines, its rows, and the account of how it was read."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, tee
from typing import Any, NamedTuple

from beggar.errors import BeggarError
from beggar.formats.claims import CHECKED, Claim, claim_of, field_of, is_no_claim
from beggar.formats.deal_json import Written
from beggar.formats.deal_scan import is_deal
from beggar.formats.lists.beside import may_claim
from beggar.formats.notation import UVA_DECK, Entry, cards_in, parse_entry, read_written
from beggar.game.deal import Deal
from beggar.game.rules import FULL_DECK, RANKS, Deck, get_rules

REMEMBERED = 2**16
"""This many claims are kept as they were read: a long list has the same ones over and over."""
BLANK = ',;\t "\xa0\x0c\x1a'
_MOST_NAMES = 50
_MOST_LINES_OF_A_ROW = 100

# The commonest notations, which need no parser. The bounds keep a deal within MAX_CARDS.
_LETTERS = r"[-JQKAXC.]{8,260}+(?:[/| \n][-JQKAXC.]{8,260}+)?(?<![-JQKA]\.)"
_DIGITS = r"[0-5]{16,260}+(?:[-/| ][0-5]{16,260}+)?"
_OURS = rf"[{RANKS}]{{1,260}}+/[{RANKS}]{{1,260}}+"
COMMON = re.compile(rf"{_OURS}|(?=[-.| \n]*+[JQKAC/]){_LETTERS}|(?=[0-5]*00){_DIGITS}")
_TO_OURS = bytes.maketrans(b"C.| \n012345", b"--///" + RANKS.encode())


class Row(NamedTuple):
    line: int
    deal: str
    """The deal is in our own notation. A `Deal` for each row would cost more than playing it."""
    claim: Claim
    dealt: str | None = None
    """This says how a flat list was taken to be dealt."""
    entry: Entry | None = None
    """This is set for all but the commonest notations."""
    uva: bool = False
    has_unread_line: bool = False
    """A line in its paragraph may make a claim about it, but was not understood."""

    @property
    def is_read_whole(self) -> bool:
        return not (self.claim.unread or self.has_unread_line)

    def as_entry(self) -> Entry:
        return self.entry or Entry(Deal.of(self.deal), self.dealt, {})

    def taking(self, claim: Claim) -> "Row | None":
        """Give the row with a claim from another line, if that adds to its own and fits it."""
        said = {name: getattr(claim, name) for name in (*CHECKED, "leader", "rules", "deck")}
        new = {k: v for k, v in said.items() if v not in (None, getattr(self.claim, k))}
        fits = new and all(getattr(self.claim, name) is None for name in new)
        unread = self.claim.unread + claim.unread
        return self._replace(claim=self.claim._replace(**new, unread=unread)) if fits else None

    def in_our_seats(self) -> "Row":
        """Count the players from 1, and turn the table so that any named leader is player 1."""
        leader, winner = self.claim.leader, self.claim.winner
        if self.claim.from_zero:
            leader = None if leader is None else leader + 1
            winner = winner if winner is None or self.claim.status == "loop" else winner + 1
        entry = self.as_entry().led_by(leader)
        if leader and winner and winner <= entry.deal.players:
            winner = (winner - leader) % entry.deal.players + 1
        claim = self.claim._replace(leader=leader, winner=winner)
        return self._replace(deal=str(entry.deal), claim=claim, entry=entry)


class Skipped(NamedTuple):
    line: int
    text: str
    unchecked: bool = False
    """This says whether the line may be a claim or a deal."""
    claim: Claim = Claim()
    """This is what it would say of a deal nearby."""
    is_known: bool = False
    """It is a comment or a heading, or has a label that we list."""


@lru_cache(2**12)  # lines such as `114 cards` come over and over
def _as_played(text: str, players: int | None, deck: Deck) -> Deal | None:
    with suppress(BeggarError):
        return parse_entry(text, players=players, deck=deck).deal
    return None


class Reading:
    def __init__(self, texts: Iterable[str], players: int | None, dealt: str, deck: Deck) -> None:
        self.players, self.dealt, self.deck, self.size = players, dealt, deck, deck.size
        self._is_deck_given = deck != FULL_DECK
        (self.lines,) = tee(enumerate(texts, 1), 1)
        self.line = 0
        self.layouts: set[str] = set()
        self.taken: dict[str, str | None] = {}
        """This says what each column, key and word was taken for, or None if it was not used."""
        self._setting: dict[str, Any] = {}
        self._likely_players = 2
        self.numbered: bool | None = None
        """This says whether a lone number before a deal is no count. The first one tells."""
        self._next_row: int | None = None
        self.unknown: str | None = None
        """This is the first key or column that is neither used nor listed."""

    def ahead(self) -> Iterator[tuple[int, str]]:
        """Give the next lines with their numbers. They stay unread."""
        return tee(self.lines)[1]

    def below(self) -> Iterator[str]:
        """Give those of them that have content."""
        return (text for _, text in self.ahead() if text.strip(BLANK))

    def take(self, lines: int) -> None:
        """Take so many of those as read."""
        for _ in range(lines):
            next(text for _, text in self.lines if text.strip(BLANK))

    def account(self, name: str, meaning: str | None) -> None:
        if len(self.taken) < _MOST_NAMES and not self.taken.get(name):
            self.taken[name] = meaning

    def is_in_run(self, number: str) -> bool:
        """Tell whether the number that starts a row is the next of 1, 2, 3 or of 0, 1, 2."""
        if self._next_row is None:
            first = 1 if number.strip("0") else 0
            second = re.compile(rf"\W*0*{first + 1}\b")
            has_second = any(map(second.match, islice(self.below(), _MOST_LINES_OF_A_ROW)))
            self._next_row = first if has_second else -1
        is_next = number == str(self._next_row).zfill(len(number))
        self._next_row += is_next
        return is_next

    def claim(self, facts: Collection[tuple[str, object]]) -> Claim:
        """Give what labels or keys say. An unknown one is left unread, if it may be a claim."""
        unread = []
        for name, fact in facts:
            self.account(name, field := None if isinstance(fact, list | dict) else field_of(name))
            if not (field or is_no_claim(name)):
                self.unknown = self.unknown or name
                unread += [name] * may_claim(str(fact))
        return claim_of(facts)._replace(unread=tuple(unread)) if unread else claim_of(facts)

    def follow(self, claim: Claim) -> None:
        """Take the rules and players that a line names, if any, for the deals below it."""
        if claim.players and not claim.unread:
            self._likely_players = claim.players
        if claim.rules:
            self._setting = {"rules": claim.rules, "deck": claim.deck}
        if claim.rules and not self._is_deck_given:
            self.deck = get_rules(claim.rules, claim.deck).deck
            self.size = self.deck.size

    def is_deal(self, cell: str) -> bool:
        """Tell whether a cell looks like a deal, or has the deck's size in any spelling."""
        return is_deal(cell) or cards_in(cell) == self.size

    def as_played(self, text: str) -> Deal | None:
        return _as_played(text, self.players, self.deck)

    def row(self, deal: str | Written, claim: Claim, common: bool = False) -> Row:
        """Read a deal, as its claim says that it is played. It is `common` if COMMON matches."""
        if self._setting and not claim.rules:
            claim = claim._replace(**self._setting)
        players, likely = self.players or claim.players, self._likely_players
        if isinstance(deal, str):
            if common and (players or likely) == 2 and self.dealt == "halves":
                cards = deal.replace("-", "/") if deal[0].isdigit() else deal
                cards, dealt = cards.encode().translate(_TO_OURS).decode(), None
                if "/" not in cards:
                    half = (len(cards) + 1) // 2
                    cards, dealt = f"{cards[:half]}/{cards[half:]}", self.dealt
                return Row(self.line, cards, claim, dealt)
            deal = Written(deal, {})
        deal = deal._replace(facts={"rules": claim.rules})
        entry = read_written(deal, players, self.dealt, self.deck, likely)
        claim = claim._replace(from_zero=True) if deal.counts_from_zero else claim
        uva = bool(UVA_DECK.fullmatch(deal.text))
        return Row(self.line, str(entry.deal), claim, entry.dealt, entry, uva)
