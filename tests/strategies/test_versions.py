"""Several versions of a strategy live side by side, and a store keeps to its own."""

from dataclasses import dataclass
from functools import partial

import pytest

from beggar import BeggarError, search
from beggar.strategies import registry
from beggar.strategies.genetic import Genetic

longest = partial(search, "longest", seed=1, keep=3, population=50)


@dataclass(frozen=True)
class Second(Genetic):
    version = 2

    def work(self, quest, state, task, games):
        return super().work(quest, state, 2 * task, games)


@pytest.fixture
def release_second(monkeypatch):
    def release():
        monkeypatch.setitem(registry.STRATEGIES, "genetic@2", Second)
        monkeypatch.setattr(registry, "default_kind", lambda *_: Second)

    monkeypatch.setattr(registry, "default_kind", lambda *_: Genetic)
    return release


def test_a_name_alone_stays_the_first_version(release_second):
    before = longest(games=500)
    release_second()
    after = longest(games=500)
    assert "--strategy genetic " in before.command and "--strategy genetic@2 " in after.command
    assert longest(games=500, strategy="genetic") == before
    assert longest(games=500, strategy="genetic@2") == after
    assert after.found != before.found


def test_a_store_outlives_its_default(release_second, tmp_path):
    store, unbroken = tmp_path / "hunt.db", longest(games=900)
    longest(games=500, store=store)
    release_second()
    assert search("longest", keep=3, games=700, store=store).settings == unbroken.settings
    assert longest(games=900, store=store) == unbroken
    for other in ({"strategy": "genetic@2"}, {"population": 60}):
        with pytest.raises(BeggarError, match="another search"):
            longest(games=900, store=store, **other)


def test_a_strategy_with_nothing_left_to_try_ends_its_search():
    class Brief(Genetic):
        def is_done(self, quest, state):
            return bool(state)

    assert search("longest", strategy=Brief(50, 5, 10)).games == 50
