"""Leaving out the games that cannot beat a search's last find changes none of its finds."""

import pytest

from beggar import Quest
from beggar.game.rules import get_rules
from beggar.strategies.base import Task
from beggar.strategies.both_ways import BothWays


@pytest.mark.parametrize(("rules", "by"), [("standard", "cards"), ("kingplayer", "tricks")])
def test_both_ways(rules, by):
    strategy, quest = BothWays(), Quest("longest", get_rules(rules), 2, by, 100, 1)
    state, tasks = strategy.start(quest), [Task(1, 500_000)]
    [whole] = strategy.work_through(quest, state, tasks)
    to_beat = whole.candidates[10].length
    [screened] = strategy.work_through(quest, state, tasks, to_beat)
    assert screened.overshoot == whole.overshoot
    assert screened.candidates[:10] == whole.candidates[:10]
    assert strategy.work_through(quest, state, tasks, 10 * to_beat)[0].candidates == []
