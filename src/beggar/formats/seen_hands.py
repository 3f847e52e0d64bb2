"""Text to what is known of each hand: ``20``, ``20:JJA`` or ``J-??Q?``."""

import re

from beggar.errors import BeggarError, quoted
from beggar.formats.cards import reader
from beggar.formats.notation import MAX_TEXT, tidy
from beggar.formats.players import named_hands
from beggar.game.rules import CAMICIA, MAX_CARDS, MAX_PLAYERS, Deck
from beggar.game.unseen import UNSEEN, SeenHand

_COUNTED = re.compile(r"(?P<size>[0-9]+)(?:\s*:(?P<among>[^:?]*))?")
_ONE_WORD = re.compile(r"[0-9]+(?::\w+)?|[-JQKAXC.?]+")
_HOW = "give each hand as 20, 20:JJA or J-??Q?, with / between them"


def read_seen_hands(text: object, deck: Deck) -> tuple[tuple[SeenHand, ...], tuple[str, ...]]:
    """Give the hands, and any names with which they are labelled."""
    if not isinstance(text, str):
        raise BeggarError(f"a table is text, not {type(text).__name__}: {_HOW}")
    if len(text) > MAX_TEXT:
        raise BeggarError(f"the text is over {MAX_TEXT:,} characters long: give one table")
    named = named_hands(text)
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
        hands.append(_counted(count["size"], ranks, player) if count else SeenHand(ranks))
    if sum(bool(hand.cards) for hand in hands) < 2:
        raise BeggarError("fewer than two players have cards, so the game is over: count again")
    return tuple(hands), tuple(named)


def _parts(text: str) -> list[str]:
    """Cut at slashes, or else at line breaks, or else between words that are each a hand."""
    if re.search("[/|]", text):
        return re.split("[/|]", text)
    lines = list(filter(str.strip, text.splitlines()))
    words = re.findall(r"[^\s,;]+", text.upper())
    return words if not lines[1:] and all(map(_ONE_WORD.fullmatch, words)) else lines


def _counted(digits: str, among: str, player: int) -> SeenHand:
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
