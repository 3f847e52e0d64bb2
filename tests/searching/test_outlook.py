"""A hunt's forecast, against what longer hunts really find."""

import math
from dataclasses import replace
from functools import cache

import pytest

from beggar import search
from beggar.cli import render
from beggar.cli.commands.search import _describe
from beggar.searching.outlook import DAY, Prospects

DECK = "J=3,Q=3,K=3,A=3,-=24"


@pytest.mark.parametrize(
    ("rules", "strategy", "games"),
    [("standard", "sieve", 8e6), ("kingplayer", "sieve", 8e6), ("standard", "random", 4e5)],
)
@pytest.mark.slow
def test_a_short_hunt_foretells_one_twenty_times_as_long(rules, strategy, games):
    how = {"deck": DECK, "strategy": strategy, "keep": 50}
    early = Prospects.of(search("longest", rules, games=games, seed=1, **how))
    later = search("longest", rules, games=20 * games, seed=2, **how)
    assert 25 < later.games / early.games_to_reach(later.found[-1].cards) < 100
    assert abs(later.best.cards - early.likely_best(later.games)) < 3 * early.decay


@cache
def standard(games):
    return replace(search("longest", games=games, seed=1), seconds=games / 3e7)


def test_there_is_no_forecast_until_it_is_steady():
    result = standard(1e7)
    assert result.outlook is result.to_json()["outlook"] is None
    assert "To pass it" not in _describe(result)


def steady():
    """This has the finds of a real hunt, and knows its slope as well as a longer one would."""
    result = standard(1e7)
    return replace(
        result,
        games=100 * result.games,
        seconds=100 * result.seconds,
        overshoot=tuple(100 * each for each in result.overshoot),
    )


def test_the_forecast_goes_by_the_rate():
    result = steady()
    outlook, decay = result.outlook, Prospects.of(result).decay
    assert outlook.seconds_to_best_known == result.seconds_to_record > 365 * DAY
    assert outlook.week - outlook.day == pytest.approx(decay * math.log(7), rel=0.1)
    faster = replace(result, seconds=result.seconds / 7).outlook
    assert faster.day == outlook.week
    assert faster.seconds_to_best_known == pytest.approx(outlook.seconds_to_best_known / 7)
    assert set(result.to_json()["outlook"]) == {"seconds_to_best_known", "day", "week"}
    assert f"{round(outlook.week, -2):,} after a week" in _describe(result)


def test_a_deck_that_is_nearly_searched_out_gets_no_forecast():
    result = search("longest", deck="J=2,Q=2,K=2,-=14", games=2e6, seed=1)
    assert Prospects.of(result)
    assert result.outlook is None


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(1.05e10, "300 years"), (4e5, "5 days"), (14_000, "4 hours"), (97, "100 seconds")],
)
def test_a_wait_is_given_to_one_figure(seconds, words):
    assert render.rough_duration(seconds) == words
