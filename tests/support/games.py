"""Published games, and generators of rules and deals."""

from dataclasses import replace

from hypothesis import strategies as st

from beggar.game.deal import Deal
from beggar.game.rules import BATAILLE, Rules

RECORD = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"
CASELLA = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
LONG_SHORTEST = "A---QK-A-----Q---Q-A---QK-/-----J----J-K-J--AK-----J-"
LONG_LONGEST = "----------J--------Q-K-KQK/--------J--KQ-AAQAAJ--J---"
CAMICIA_LOOP = "--Q------QJ----JK---/---Q---J-Q-KJ--K-K--"

any_rules = st.builds(Rules, st.just("any"), st.just(BATAILLE.deck), *[st.booleans()] * 3)
taker_leads = any_rules.map(lambda rules: replace(rules, lead="taker"))


@st.composite
def deals(draw, max_players=6, max_ordinary=36, max_each=4, max_jokers=0):
    """Any cards, cut anywhere into hands."""
    counts = [draw(st.integers(0, max_ordinary))] + [draw(st.integers(0, max_each)) for _ in "JQKA"]
    counts.append(draw(st.integers(0, max_jokers)))
    cards = list("".join(rank * n for rank, n in zip("-JQKAX", counts, strict=True)).ljust(2, "-"))
    shuffler = draw(st.randoms(use_true_random=True))
    shuffler.shuffle(cards)
    players = draw(st.integers(2, min(max_players, len(cards))))
    cuts = [0, *sorted(shuffler.sample(range(1, len(cards)), players - 1)), len(cards)]
    return Deal(tuple("".join(cards[cuts[i] : cuts[i + 1]]) for i in range(players)))
