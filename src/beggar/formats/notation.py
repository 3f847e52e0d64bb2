"""Text to a deal, in any notation in use."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from beggar.errors import BeggarError, quoted
from beggar.formats.cards import Card, abbreviate, reader
from beggar.formats.claims import claim_of, field_of
from beggar.formats.deal_json import Written, load, unpack
from beggar.formats.pack import lacking
from beggar.formats.players import SEAT_LABEL, named_hands, without_pile
from beggar.game.deal import Deal
from beggar.game.rules import CAMICIA, FULL_DECK, ORDINARY, RANKS, Deck

DEALT = ("halves", "first-on-top", "last-on-top")
"""A flat list is dealt in one of these ways: a stretch to each player, or one card each in turn."""

MAX_TEXT = 2**16
_MOST_MISSING_NAMED = 13

_LONG_DASHES = "\u2013\u2014\u2015"
_ELLIPSIS = "\u2026"
_HYPHENS = "\u2010\u2011\u2012\u2212\u00ad"
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\x1a"
_QUOTES = "'\"`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_TIDY = str.maketrans(_HYPHENS + "\u2764", "-" * len(_HYPHENS) + "♥", _INVISIBLE + _QUOTES)
COUNTS_FIRST = re.compile(r"[0-9]+ ?([,;\t]) ?[0-9]+ ?\1 ?\w* ?\1 ?([^,;\t\n]{5,})")
_SLASHED_LINE = r"(?m)^.*?[^\s/|] ?[/|] ?[^\s/|]"
_TWO_SLASHED_WORDS = r"(?<!\S)[^\s-]*+-\S*[/|][^\s/|,-]*+-[^\s/|,]*+[\s,]++[^\s/|,]{2,}+[/|]"
UVA_LINE = re.compile(r"(?i:[SHDC][2-9TJQKA][ \t]+){12}(?i:[SHDC][2-9TJQKA])")
UVA_DECK = re.compile(rf"(?:{UVA_LINE.pattern}\n+){{3}}{UVA_LINE.pattern}")


class Entry(NamedTuple):
    """An entry is a deal, with what its text says besides."""

    deal: Deal
    dealt: str | None
    """This says how the cards were dealt, or is None if the text gave the hands."""
    facts: Mapping[str, Any]
    """These are unchecked facts such as ``rules`` or ``cards``."""
    names: tuple[str, ...] = ()
    """The hands were labelled with these players' names."""

    def led_by(self, leader: int | None) -> "Entry":
        """Turn the table so that the leader, if one is named, is player 1."""
        first = (leader or 1) - 1
        names = self.names[first:] + self.names[:first]
        return self._replace(deal=self.deal.led_by(leader), names=names)


def parse_entry(
    text: str,
    *,
    players: int | None = None,
    dealt: str = "halves",
    deck: Deck = FULL_DECK,
    likely_players: int | None = None,
) -> Entry:
    """Read one deal. `dealt` applies to a flat list, and `deck` settles long dashes.

    Unlike `players`, `likely_players` gives way to whatever the text says.
    """
    if dealt not in DEALT:
        raise BeggarError(f"cards cannot be dealt {quoted(dealt)}: choose {', '.join(DEALT)}")
    if not isinstance(text, str):
        raise BeggarError(f"a deal is text, not {type(text).__name__}: give one like -JQ-/K--A")
    text = text.lstrip("\ufeff")
    is_json = re.match(r"[\s\[]*\{", text)  # lists without an object are read as plain text
    written = unpack(load(text), deck.size) if is_json else Written(text, {})
    return read_written(written, players, dealt, deck, likely_players)


def read_written(
    written: Written, players: int | None, dealt: str, deck: Deck, likely_players: int | None = None
) -> Entry:
    """Read the text of a deal in each way that its long dashes allow."""
    if len(written.text) > MAX_TEXT:
        raise BeggarError(f"the text is over {MAX_TEXT:,} characters long: give one deal")
    names, text = _with_seats_for_names(without_pile(written.text))
    text, facts, dealt = tidy(text), written.facts, written.dealt or dealt
    table = claim_of(fact for fact in facts.items() if field_of(fact[0]) in ("players", "leader"))
    players = table.players if players is None else players
    italian = deck == CAMICIA.deck or str(facts.get("rules")).startswith(CAMICIA.name)
    ways = [text.replace(_ELLIPSIS, "...")]
    for dash in set(text) & set(_LONG_DASHES):
        ways = [way.replace(dash, "-" * width) for way in ways for width in (1, 2, 3)]
    notation = {"digits": written.digits, "italian": italian}
    found = {_read(way, players, likely_players, dealt, **notation) for way in ways}
    if len(found) > 1 or _ELLIPSIS in text:
        found = {(deal, how) for deal, how in found if deal.deck == deck}
    if len(found) != 1:
        raise BeggarError("a long dash or ellipsis may be 1, 2 or 3 cards: type a - for each")
    deal, how = found.pop()
    leader = None if table.leader is None else table.leader + written.counts_from_zero
    return Entry(deal, how, facts, names).led_by(leader)


def _with_seats_for_names(text: str) -> tuple[tuple[str, ...], str]:
    """Take out the names that label the hands, before they are mistaken for cards."""
    hands = named_hands(_without_remarks(text))
    if not hands or SEAT_LABEL.search(" ".join(hands.values())):
        return (), text
    return tuple(hands), "\n".join(f"{n}: {hand}" for n, hand in enumerate(hands.values(), 1))


def _without_remarks(text: str) -> str:
    lines = (line.strip() for line in re.sub("(?m)^```[a-z]*$", "", text).splitlines())
    text = "\n".join(line for line in lines if not line.startswith("#"))
    return re.sub(r"(?i)\A\s*+(deal|deck|cards|hands) ?[:=]", "", text)


def tidy(text: str) -> str:
    """Undo what editors add, but keep long dashes and ellipses, whose width is in doubt."""
    parts = re.sub("(?m)^```[a-z]*$", "", text).translate(_TIDY).split(_ELLIPSIS)
    text = _ELLIPSIS.join(unicodedata.normalize("NFKC", part) for part in parts)
    text = re.sub(r"[])][\s,;]*+[\[(]", "/", _without_remarks(text))
    return abbreviate(re.sub(r"[][()]", "", text)).strip(" \t\n,;")


def cards_in(text: str) -> int:
    """Count the cards of a part of a deal, or give 0 if it holds anything else."""
    text = re.sub("[/|]", " ", tidy(text))
    for digits in (True, False):  # a part alone need not show whether 1 and 2 are ranks
        with suppress(BeggarError):
            return len(reader(text, digits=digits, italian=not digits)(text))
    return 0


def _read(
    text: str, players: int | None, likely: int | None, dealt: str, **notation: bool
) -> tuple[Deal, str | None]:
    if not text:
        raise BeggarError("there is no deal here: give one like -JQ-/K--A")
    if row := COUNTS_FIRST.fullmatch(text):
        text = row[2]
    # Digits are also written hand-hand-pile, where only an empty pile makes a deal.
    if "0" in text and re.fullmatch(r"[0-5\s,]++(-[0-5\s,]++)+-?", text):
        sizes = [len(re.findall("[0-5]", part)) for part in text.split("-")]
        if len(sizes) == 3 and sizes[-1] and players != 3 and max(sizes) - min(sizes) > 1:
            raise BeggarError("the third group of digits may be a pile: remove it, or --players 3")
        text = text.removesuffix("-").replace("-", "/")
    if re.findall(_SLASHED_LINE, text)[1:] or re.search(_TWO_SLASHED_WORDS, text):
        raise BeggarError("there are several deals here: give one, or use beggar verify")
    hands = _labelled(text) or re.split(r"[/|]", text)
    if re.search(r"(?:\A|[/|])\s*\||\|\s*(?:/|\Z)", text):  # as at the edges of a table's row
        raise BeggarError("there is an empty hand beside a |: remove that, or write A//B for one")
    read = reader("/".join(hands), **notation)
    if UVA_DECK.fullmatch(text):
        dealt = "last-on-top"
    elif len(hands) == 1 and dealt == "halves":
        hands = _spaced(text, read, players, likely)
    rows = [read(hand) for hand in hands]
    if flat := len(rows) == 1:
        rows = _deal_out(rows[0], (likely or 2) if players is None else players, dealt)
    names = tuple(tuple(card.name for card in row) for row in rows)
    ranks = tuple("".join(card.rank for card in row) for row in rows)
    deal = Deal(ranks, names if all(map(all, names)) else None)
    if players not in (None, deal.players):
        raise BeggarError(f"the deal has {deal.players} hands, not {players}: leave --players out")
    return deal, dealt if flat else None


def _labelled(text: str) -> list[str]:
    """Give the hands after labels such as ``1:``, ``B:`` or ``p2:``, in the order of the labels."""
    before, *parts = SEAT_LABEL.split(text)
    if not parts:
        return []
    seats = [int(label) if label.isdigit() else ord(label) - ord("@") for label in parts[::2]]
    first = 0 if 0 in seats else 1
    if before.strip():
        raise BeggarError(f"{quoted(before.strip())} stands before the first label: remove it")
    if len(seats) < 2 or sorted(seats) != list(range(first, first + len(seats))):
        labels = quoted(", ".join(parts[::2]))
        raise BeggarError(f"the hands are labelled {labels}: use 1, 2, ... or A, B, ... once each")
    return [hand.strip(" \t\n/|") for _, hand in sorted(zip(seats, parts[1::2], strict=True))]


def _spaced(
    text: str, read: Callable[[str], list[Card]], players: int | None, likely: int | None
) -> list[str]:
    """Give each player a line, or cut at the rarest kind of gap unless it stands between cards."""
    lines = [line for line in text.splitlines() if line.strip(" \t,;")]
    if len(lines) == (players or likely):
        return lines
    gaps = (r"\n\n", r"\n", ";", r"\t", ",", "  ", r"\s")
    cuts = ([part for part in re.split(gap, text) if part.strip(" \t\n,;")] for gap in gaps)
    parts = min((cut for cut in cuts if len(cut) > 1), key=len, default=[text])
    if len(parts) in (1, 2, players or likely):
        return parts
    if players is None and any(len(read(part)) > 1 for part in parts):
        raise BeggarError(
            f"cannot tell whether these {len(parts)} groups of cards are {len(parts)} hands "
            "or one list: put / between the hands, or give --players"
        )
    return [text]


def _deal_out(cards: list[Card], players: int, dealt: str) -> list[list[Card]]:
    if len(cards) < 2:
        raise BeggarError("a deal needs at least two cards: give one like -JQ-/K--A")
    sizes = Deck.of("".join(card.rank for card in cards)).hand_sizes(players)
    if dealt == "halves":
        return [cards[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
    return [cards[seat::players][:: -1 if dealt == "last-on-top" else 1] for seat in range(players)]


def unevenness(deal: Deal) -> str:
    """Say that a position is no deal, if its hands show that."""
    sizes = ", ".join(str(len(hand)) for hand in deal.hands)
    return f"uneven hands ({sizes} cards), which no dealer gives" if deal.is_uneven else ""


def deck_mismatch(deal: Deal, deck: Deck) -> str | None:
    """Say what a deal has too few or too many of, such as ``1 J missing, 2 K extra``."""
    faults = []
    for rank in RANKS:
        if extra := deal.deck.count(rank) - deck.count(rank):
            kind = "ordinary" if rank == ORDINARY else rank
            faults.append(f"{abs(extra)} {kind} {'extra' if extra > 0 else 'missing'}")
    if deck.size <= FULL_DECK.size:
        real = Counter(name for hand in deal.names or () for name in hand if " of " in name)
        faults += [f"the {name} {times} times" for name, times in real.items() if times > 1]
    if 0 < len(missing := lacking(deal, deck)) <= _MOST_MISSING_NAMED:
        return f"{', '.join(faults)}; it lacks the {', the '.join(missing)}".removeprefix("; ")
    return ", ".join(faults) or None
