"""The library takes what makes sense, in any type, and refuses the rest with its own error."""

import inspect
import json
import re

import numpy as np
import pytest

import beggar
from beggar import Deal
from tests.support.games import CASELLA

SMALL = "J=3,-=11"
NAMES = {name: getattr(beggar, name) for name in beggar.__all__} | {"np": np, "SMALL": SMALL}


@pytest.mark.parametrize(
    ("loose", "plain"),
    [
        ("shuffled(1.0, np.int8(2), deck='J=1,-=3')", "shuffled(1, 2, deck=Deck((3, 1, 0, 0, 0)))"),
        ("shuffled('7', players=3.0)", "shuffled(7, players=3)"),
        ("list(predecessors('--J-/-K'))", "list(predecessors(Deal(('--J-', '-K'))))"),
        ("list(merging_deals('J-/--', players=2.0))", "list(merging_deals(play('J-/--')))"),
        ("parse_deal(Deal('J-/--'), deck=SMALL)", "Deal(['J-', '--'])"),
        ("Rules('a', SMALL, np.True_)", "Rules('a', Deck(np.array([11.0, 3, 0, 0, 0])), True)"),
        ("simulate('1k', seed=np.uint8(1), workers=1.0)", "simulate(1000, seed=1)"),
        ("play_many([[1.0, 0, 0]], hand_sizes=np.array([1.0, 2])).cards[0]", "play('J/--').cards"),
    ],
)
def test_any_type_that_makes_sense(loose, plain):
    assert eval(loose, NAMES) == eval(plain, NAMES)


@pytest.mark.parametrize(
    ("goal", "loose", "plain"),
    [
        ("longest", {"strategy": "genetic", "population": 1e3}, {"population": 1000}),
        ("longest", {"strategy": "genetic", "elite": 10.0}, {"elite": 10}),
        ("shortest", {"keep": np.int32(2), "seconds": "1h"}, {"keep": 2}),
        ("infinite", {"around": Deal(CASELLA), "stay": 2.0}, {"around": CASELLA, "stay": 2}),
    ],
)
def test_a_search_stores_and_prints_plain_values(goal, loose, plain, tmp_path):
    store = tmp_path / "hunt.db"
    result = beggar.search(goal, players=np.int64(2), seed=1.0, games=1e2, store=store, **loose)
    again = beggar.search(goal, seed=1, games=100, store=store, **loose | plain)
    assert json.loads(json.dumps(result.to_json()))["command"] == again.command


def test_an_enumeration_stores_and_prints_plain_values(tmp_path):
    for _ in range(2):
        result = beggar.enumerate_deals(SMALL, players=np.int64(2), store=tmp_path / "all.db")
        assert json.loads(json.dumps(result.to_json()))["players"] == 2


@pytest.mark.parametrize(
    "call",
    [
        "shuffled(1.5)",
        "shuffled(1, None)",
        "shuffled(1, deck=5)",
        "shuffled(1, players='two')",
        "predecessors(5)",
        "predecessors('--J-/-K', players=2.5)",
        "merging_deals(None)",
        "play(['J', '-'], rules=3)",
        "parse_deal('J-/--', players=float('nan'))",
        "Deal((1, 2))",
        "Deck((3.5, 1, 0, 0, 0))",
        "Deck(7)",
        "Rules('a', SMALL, 'no')",
        "play_many([[0, 1, 0, 0]], hand_sizes=[1.9, 3.9])",
        "play_many([[0, 1]], hand_sizes=2)",
        "simulate(float('inf'))",
        "simulate(10, backend=None)",
        "simulate(10, progress=5)",
        "simulate(10, seed=1).quantile('most')",
        "enumerate_deals(SMALL, store=5)",
        "search('longest', seconds='soon')",
        "search('longest', games=9, strategy='genetic', elite=2.5)",
        "search('longest', games=9, strategy='genetic', mutation=None)",
        "search('longest', games=9, strategy=5)",
    ],
)
def test_the_rest_is_refused(call):
    with pytest.raises(beggar.BeggarError):
        eval(call, NAMES)


@pytest.mark.parametrize("name", [name for name in NAMES if inspect.isfunction(NAMES[name])])
def test_public_functions_document_their_parameters(name):
    words = set(re.findall(r"\w+", NAMES[name].__doc__))
    assert set(inspect.signature(NAMES[name]).parameters) <= words
