"""The strategy around the sieve: when it is chosen, its bar, and what it keeps."""

from dataclasses import replace
from functools import partial
from itertools import product

import pytest

from beggar import BeggarError, Quest, search
from beggar.game.rules import PRESETS, STANDARD, get_rules
from beggar.kernels.sieve import hands
from beggar.searching.strategies.base import Task
from beggar.searching.strategies.seat import Seat
from beggar.searching.strategies.sieve import Sieve, rarity_after

hunt = partial(search, "longest", seed=1, keep=5)


@pytest.mark.parametrize(
    ("given", "strategy"),
    [
        ({}, "sieve"),
        ({"rules": "kingplayer"}, "sieve"),
        ({"rules": "bataille"}, "sieve"),
        ({"deck": "J=2,Q=2,K=2,-=14"}, "backward"),
        ({"rules": "lead=payer"}, "random"),
    ],
)
def test_it_is_the_default_where_it_wins(given, strategy):
    result = hunt(games=1, **given)
    assert result.quest.strategy == strategy
    assert result.best


def test_seat_hunts_with_it_where_it_takes_the_deck():
    quest = Quest("longest", STANDARD, 3, "cards", 5, 1)
    assert "patience" in Seat().start(quest)
    assert "patience" not in Seat().start(replace(quest, rules=get_rules(deck="J=4,A=4,-=9")))


@pytest.mark.parametrize(
    ("given", "words"),
    [({"players": 3}, "up to 2 players"), ({"deck": "J=4,A=4,-=9"}, "at least 10 ordinary")],
)
def test_what_it_does_not_take_is_refused(given, words):
    with pytest.raises(BeggarError, match=words):
        hunt(strategy="sieve", games=1, **given)


def test_the_bar_rises_with_the_games_played():
    games = 1, 4096, 2**20, 2**23, 2**33, 2**35, 2**38, 10**18
    assert [rarity_after(n) for n in games] == [0, 0, 8, 11, 11, 13, 16, 16]


@pytest.mark.parametrize(("task", "rarity"), [(1, 11), (2**12, 14)])
def test_about_as_many_games_pass_as_the_trial_foretold(task, rarity):
    quest, games = Quest("longest", STANDARD, 2, "cards", 5, 1), 2**23
    reached, _ = Sieve().work(quest, Sieve().start(quest), task, games).overshoot
    assert 0.5 < reached / (games >> rarity + 3) < 2


@pytest.mark.parametrize(("name", "by"), [("standard", "cards"), ("kingplayer", "tricks")])
def test_a_length_to_beat_loses_no_longer_find(name, by):
    quest = Quest("longest", get_rules(name), 2, by, 100, 1)
    work = partial(Sieve().work_through, quest, Sieve().start(quest), [Task(3, 2**21)])
    [whole] = work()
    to_beat = whole.candidates[5].length
    [screened] = work(to_beat)
    assert len(screened.candidates) < len(whole.candidates)
    assert screened.candidates[:5] == whole.candidates[:5]


@pytest.mark.parametrize("deck", [None, "J=3,-=27", "J=2,A=1,-=70"])
def test_tasks_that_are_followed_up_together_give_what_each_does_alone(deck):
    """The second deck has loops, and the third is too large for packed hands."""
    quest = Quest("longest", get_rules(deck=deck), 2, "cards", 2, 1)
    work = partial(Sieve().work_through, quest, Sieve().start(quest))
    tasks = [Task(0, 3), Task(10**6, 1), *(Task(2**n, 50_000) for n in range(18))]
    lengths = sorted(each.length or 0 for harvest in work(tasks) for each in harvest.candidates)
    for to_beat in -1, lengths[-1] - 1:
        alone = [work([task], to_beat)[0] for task in tasks]
        assert work(tasks, to_beat) == alone
        assert len({len(harvest.candidates) for harvest in alone}) > 1


def test_loops_among_the_survivors_are_kept():
    result = hunt(deck="J=3,-=27", strategy="sieve", games=100_000)
    assert result.loops
    assert all(game.period for game in result.loops)


@pytest.mark.parametrize("preset", ["standard", "kingplayer"])
def test_a_small_deck_gets_all_its_starts_which_are_counted_rightly(preset):
    rules, starts = get_rules(preset, "J=1,Q=2,K=1,A=1,-=10"), set()
    assert hands.tasks_in_series(rules) == 1
    for task in range(40):
        pools = hands.pools_of(rules, 2, task)
        starts.update(product(*({row.tobytes() for row in pool.rows} for pool in pools)))
    assert len(starts) == sum(hands.starts_by_split(rules))


def test_only_hunts_whose_games_have_changed_begin_anew():
    versions = [Sieve().version_for(Quest("longest", rules, 2)) for rules in PRESETS.values()]
    assert dict(zip(PRESETS, versions, strict=True)) == dict.fromkeys(PRESETS, 1) | {"camicia": 2}
