"""What every layout of a list shares: its lines, its rows, and the account of how it was read."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from beggar.formats.claims import Claim, Said, read_claim
from beggar.formats.deal_json import Written
from beggar.formats.deal_scan import quick_deal
from beggar.formats.notation import Entry, read_written
from beggar.game.rules import FULL_DECK, Deck

REMEMBERED = 2**16
"""Claims kept as they were read: a long list has the same ones over and over."""
_MOST_NAMES = 50


class Line(NamedTuple):
    number: int
    paragraph: int
    """Counted from 1; 0 for a line that stands alone."""
    text: str


class Row(NamedTuple):
    line: int
    deal: str
    """In our own notation. A `Deal` for each row would cost more than playing it."""
    claim: Claim
    dealt: str | None = None
    """How a flat list was taken to be dealt."""
    paragraph: int = 0
    """Given in free text, where the lines around a deal may add to its claim."""
    entry: Entry | None = None
    """For all but the commonest notations."""
    uva: bool = False


def _not_blank(texts: Iterable[str]) -> Iterator[Line]:
    paragraph, last = 1, 0
    for number, text in enumerate(texts, 1):
        if text.strip(',;\t "\xa0\x0c\x1a'):
            paragraph, last = paragraph + (number > last + 1), number
            yield Line(number, paragraph, text)


@dataclass
class Reading:
    texts: Iterable[str]
    players: int | None = None
    dealt: str = "halves"
    deck: Deck = FULL_DECK
    layouts: set[str] = field(default_factory=set, init=False)
    taken: dict[str, str | None] = field(default_factory=dict, init=False)
    """What each column, key and word was taken for; None if it was not used."""
    line: int = field(default=0, init=False)
    setting: dict[str, Any] = field(default_factory=dict, init=False)
    """The rules and deck that a line above has named."""

    def __post_init__(self) -> None:
        self._unread = _not_blank(self.texts)
        self._ahead: deque[Line] = deque()

    def take(self) -> Line | None:
        return self._ahead.popleft() if self._ahead else next(self._unread, None)

    def peek(self, count: int) -> list[Line]:
        self._ahead.extend(islice(self._unread, max(count - len(self._ahead), 0)))
        return list(islice(self._ahead, count))

    def account(self, name: str, meaning: str | None) -> None:
        if len(self.taken) < _MOST_NAMES and not self.taken.get(name):
            self.taken[name] = meaning

    def claim(self, said: list[Said]) -> Claim:
        claim = read_claim(said)
        for part in said:
            self.account(part.word, part.field)
        return claim

    def row(self, written: str | Written, claim: Claim, paragraph: int = 0) -> Row:
        """Read a deal, as its claim says that it is played."""
        if self.setting and not claim.rules:
            claim = claim._replace(**self.setting)
        if isinstance(written, str):
            if self.players in (None, 2) and not claim.leader and (cards := quick_deal(written)):
                if "/" in cards:
                    return Row(self.line, cards, claim, None, paragraph)
                if self.dealt == "halves":
                    half = (len(cards) + 1) // 2
                    deal = f"{cards[:half]}/{cards[half:]}"
                    return Row(self.line, deal, claim, self.dealt, paragraph)
            written = Written(written, {"rules": claim.rules, "leader": claim.leader})
        entry = read_written(written, self.players, self.dealt, self.deck)
        if claim.leader and claim.winner:
            claim = claim._replace(winner=(claim.winner - claim.leader) % entry.deal.players + 1)
        return Row(self.line, str(entry.deal), claim, entry.dealt, paragraph, entry)
