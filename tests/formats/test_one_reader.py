"""However the cards are spelt, `verify` finds the deal that `play` reads."""

import json
import random

import pytest

from beggar import parse_deal, play
from tests.formats.test_nothing_passes_unread import DEAL, GAME, LAYOUTS, A, B, checked, deals

FACES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}
NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS = {str(number): word for number, word in enumerate(NUMBERS, 2)} | FACES
SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
PACK = [(rank, suit) for rank in WORDS for suit in SIGNS]
SPELLINGS = {
    "letters": lambda rank, _: rank if rank in FACES else "-",
    "dots": lambda rank, _: rank if rank in FACES else ".",
    "C": lambda rank, _: rank if rank in FACES else "C",
    "digits": lambda rank, _: str("JQKA".find(rank) + 1),
    "ranks": lambda rank, _: rank,
    "rank and suit": lambda rank, suit: rank + suit,
    "suit and rank": lambda rank, suit: suit + rank.replace("10", "T"),
    "signs": lambda rank, suit: rank + SIGNS[suit],
    "spaced signs": lambda rank, suit: f"{rank} {SIGNS[suit]}",
    "words": lambda rank, _: WORDS[rank],
}
WRITINGS = [
    (spelling, gap)
    for spelling in SPELLINGS
    for gap in ("", " ", ", ")
    if gap or spelling not in ("words", "spaced signs")
]


def written(chance, spelling, gap, width):
    """A shuffled pack as pieces of text with so many cards each, and as our own letters."""
    pack = chance.sample(PACK, 52)
    cards = [SPELLINGS[spelling](*card) for card in pack]
    pieces = [gap.join(cards[at : at + width]) for at in range(0, 52, width)]
    return pieces, "".join(SPELLINGS["letters"](*card) for card in pack)


@pytest.mark.parametrize(("spelling", "gap"), WRITINGS)
def test_a_line_that_play_takes_is_the_same_deal(spelling, gap):
    chance = random.Random(spelling + gap)
    for width in (26, 18, 13, 4):
        for between in ("/", " / ", "|"):
            hands, _ = written(chance, spelling, gap, width)
            line = between.join(map(chance.choice(["{}", "({})", "'{}'"]).format, hands))
            assert deals(f"{DEAL}\n{line}\n{DEAL}") == [DEAL, str(parse_deal(line)), DEAL], line


@pytest.mark.parametrize(("spelling", "gap"), WRITINGS)
def test_a_deck_over_several_lines_is_one_deal(spelling, gap):
    chance = random.Random(spelling + gap)
    for form, width in [
        *((form, 26) for form in ("{1}", "Player {0}: {1}", "The next holds\n{1}", "[{1}]")),
        *(("{1}", width) for width in (11, 15, 20)),
    ]:
        pieces, cards = written(chance, spelling, gap, width)
        text = "\n".join(form.format(*each) for each in enumerate(pieces, 1))
        assert deals(text) == [f"{cards[:26]}/{cards[26:]}"], text


@pytest.mark.parametrize(("spelling", "gap"), [each for each in WRITINGS if each[1] != ", "])
def test_no_spelling_hides_a_false_claim(spelling, gap):
    chance = random.Random(spelling + gap)
    for header, form in LAYOUTS:
        (a, b), cards = written(chance, spelling, gap, 26)
        game = play(cards)
        row = vars(game) | {
            "deal": chance.choice(["/", " / "]).join([a, b]),
            "a": a,
            "b": b,
            "n": 1,
        }
        right, wrong = (
            f"{header}\n{form.format(**row | {'cards': count})}".strip()
            for count in (game.cards, game.cards + 1000)
        )
        ok, result = checked(right)
        assert (ok, result["claims"], deals(right)) == (True, 1, [str(game.deal)]), right
        assert not checked(wrong)[0], wrong


@pytest.mark.parametrize(
    "line", [f"{DEAL} K", f"({A}) ({B}) ()", '["7", "J", "4"] | ["Q", "2"]', "CCAKC|JCACCCJ"]
)
def test_no_card_or_hand_is_left_behind(line):
    assert deals(f"{DEAL}\n{line}") == [DEAL, str(parse_deal(line))]


@pytest.mark.parametrize(
    "line",
    ["- {}", "Jack {}", "{} Jack", "JK,{}", "{};AJ", "Ann . . . . . . . . . . {}", "{} / Ann"],
)
def test_bullets_and_names_are_no_cards(line):
    assert deals(line.format(DEAL)) == [DEAL]


@pytest.mark.parametrize("deal", ["00102000/30040000", " ".join(DEAL).replace("-", "7")])
@pytest.mark.parametrize("counts", [" | 345 | 45", ",345,45,A", " 346/45", " 345/45", " 102/14"])
def test_counts_are_not_taken_for_cards(deal, counts):
    ok, result = checked(deal + counts)
    assert (ok, result["results"][0]["deal"]) == (False, str(parse_deal(deal)))


def test_the_size_of_a_hand_is_no_claim():
    ok, result = checked(f"A: {A} (26 cards)\nB: {B} (26 cards)\nTurns: {GAME.cards}")
    assert (ok, result["claims"]) == (True, 1)
    assert not checked(f"A: {A} (25 cards)\nB: {B}")[0]


def test_a_ten_alone_shows_that_cards_are_ranks():
    assert str(parse_deal("J 10 / Q 10")) == "J-/Q-"


def test_the_hands_of_json_are_digits_only_with_a_zero():
    hands = [json.dumps({"p1": first, "p2": "3 4"}) for first in ("0 2", "10 2 J")]
    assert [str(parse_deal(each)) for each in hands] == ["-Q/KA", "--J/--"]


def test_a_table_has_short_hands_in_any_spelling():
    hands, cards = written(random.Random(1), "ranks", "", 4)
    titles = [f"player {seat}" for seat in range(1, 14)]
    ok, result = checked(f"{' | '.join(titles)} | cards\n{' | '.join(hands)} | 9999")
    assert (ok, result["failed"]) == (False, 1)
    assert result["results"][0]["deal"] == str(parse_deal(cards, players=13))
