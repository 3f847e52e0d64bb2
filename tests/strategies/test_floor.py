"""Leaving out the games that cannot beat a search's floor changes none of its finds."""

import pytest

from beggar import Quest
from beggar.game.rules import get_rules
from beggar.strategies.base import Share
from beggar.strategies.both_ways import BothWays


@pytest.mark.parametrize(("rules", "by"), [("standard", "cards"), ("kingplayer", "tricks")])
def test_both_ways(rules, by):
    strategy, quest = BothWays(), Quest("longest", get_rules(rules), 2, by, 100, 1)
    state, shares = strategy.start(quest), [Share(1, 500_000)]
    [whole] = strategy.work_through(quest, state, shares)
    floor = whole.candidates[10].length
    [screened] = strategy.work_through(quest, state, shares, floor)
    assert screened.tail == whole.tail
    assert screened.candidates[:10] == whole.candidates[:10]
    assert strategy.work_through(quest, state, shares, 10 * floor)[0].candidates == []
