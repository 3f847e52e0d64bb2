"""What every layout of a list shares: its lines, its rows, and the account of how it was read."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import tee
from typing import Any, NamedTuple

from beggar.formats.claims import COUNTS, Claim, claim_of, field_of
from beggar.formats.deal_json import Written
from beggar.formats.notation import UVA_DECK, Entry, read_written
from beggar.game.deal import Deal
from beggar.game.rules import FULL_DECK, RANKS, Deck, get_rules

REMEMBERED = 2**16
"""This many claims are kept as they were read: a long list has the same ones over and over."""
BLANK = ',;\t "\xa0\x0c\x1a'
_MOST_NAMES = 50

# The commonest notations, which need no parser. The bounds keep a deal within MAX_CARDS.
_LETTERS = r"[-JQKAXC.]{8,260}+(?:[/| ][-JQKAXC.]{8,260}+)?(?<![-JQKA]\.)"
_DIGITS = r"[0-5]{16,260}+(?:[-/| ][0-5]{16,260}+)?"
_OURS = rf"[{RANKS}]{{1,260}}+/[{RANKS}]{{1,260}}+"
COMMON = re.compile(rf"{_OURS}|(?=[-.| ]*+[JQKAC/]){_LETTERS}|(?=[0-5]*00){_DIGITS}")
_TO_OURS = bytes.maketrans(b"C.| 012345", b"--//" + RANKS.encode())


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


class Reading:
    def __init__(self, texts: Iterable[str], players: int | None, dealt: str, deck: Deck) -> None:
        self.players, self.dealt, self.deck, self.size = players, dealt, deck, deck.size
        self._given_deck = deck
        (self.lines,) = tee(enumerate(texts, 1), 1)
        self.line = 0
        self.layouts: set[str] = set()
        self.taken: dict[str, str | None] = {}
        """This says what each column, key and word was taken for, or None if it was not used."""
        self.setting: dict[str, Any] = {}
        """These are the rules and deck that a line above has named."""
        self.numbered: bool | None = None
        """This says whether a lone number before a deal only names its row. The first one tells."""

    def ahead(self) -> Iterator[tuple[int, str]]:
        """Give the next lines with their numbers. They stay unread."""
        return tee(self.lines)[1]

    def below(self) -> Iterator[str]:
        return (text for _, text in self.ahead() if text.strip(BLANK))

    def take(self) -> tuple[int, str]:
        """Take the next line with content, and give it with its number."""
        return next((number, text) for number, text in self.lines if text.strip(BLANK))

    def account(self, name: str, meaning: str | None) -> None:
        if len(self.taken) < _MOST_NAMES and not self.taken.get(name):
            self.taken[name] = meaning

    def claim(self, facts: Collection[tuple[str, object]]) -> Claim:
        for name, fact in facts:
            self.account(name, None if isinstance(fact, list | dict) else field_of(name))
        nested = [name for name, fact in facts if name in COUNTS and isinstance(fact, list | dict)]
        return claim_of(facts)._replace(unread=tuple(nested)) if nested else claim_of(facts)

    def follow(self, claim: Claim) -> None:
        """Take the rules that a line names for the deals below it."""
        self.setting = {"rules": claim.rules, "deck": claim.deck}
        if self._given_deck == FULL_DECK:
            self.deck = get_rules(str(claim.rules), claim.deck).deck
            self.size = self.deck.size

    def row(self, deal: str | Written, claim: Claim, common: bool = False) -> Row:
        """Read a deal, as its claim says that it is played. It is `common` if COMMON matches."""
        if self.setting and not claim.rules:
            claim = claim._replace(**self.setting)
        players = self.players or claim.players
        if isinstance(deal, str):
            if common and players in (None, 2) and self.dealt == "halves":
                cards = deal.replace("-", "/") if deal[0].isdigit() else deal
                cards, dealt = cards.encode().translate(_TO_OURS).decode(), None
                if "/" not in cards:
                    half = (len(cards) + 1) // 2
                    cards, dealt = f"{cards[:half]}/{cards[half:]}", self.dealt
                return Row(self.line, cards, claim, dealt)
            deal = Written(deal, {})
        entry = read_written(
            deal._replace(facts={"rules": claim.rules}), players, self.dealt, self.deck
        )
        uva = bool(UVA_DECK.fullmatch(deal.text))
        return Row(self.line, str(entry.deal), claim, entry.dealt, entry, uva)


def leader_first(row: Row) -> Row:
    """Turn the table, and the claim with it, so that the leader whom it names is player 1."""
    claim = row.claim
    deal = (row.entry.deal if row.entry else Deal.of(row.deal)).led_by(claim.leader)
    if claim.leader and claim.winner and claim.winner <= deal.players:
        claim = claim._replace(winner=(claim.winner - claim.leader) % deal.players + 1)
    return row._replace(deal=str(deal), claim=claim, entry=Entry(deal, row.dealt, {}))
