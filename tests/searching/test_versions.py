"""A strategy is improved in place, and a store's older run stays beside the new one."""

from functools import partial

import pytest

from beggar import BeggarError, search
from beggar.searching.strategies.genetic import Genetic
from beggar.store.file import Store

longest = partial(search, "longest", seed=1, keep=3, strategy="genetic", population=50)


def test_a_store_keeps_to_its_strategy_when_none_is_named(tmp_path):
    store = tmp_path / "hunt.db"
    longest(games=500, store=store)
    assert search("longest", keep=3, games=900, store=store) == longest(games=900)
    with pytest.raises(BeggarError, match="another search"):
        longest(games=900, store=store, population=60)


def test_an_older_run_stays_and_the_search_goes_on_beside_it(monkeypatch, tmp_path, caplog):
    store = tmp_path / "hunt.db"
    older = longest(games=500, store=store)
    monkeypatch.setattr(Genetic, "version", 3)
    with caplog.at_level("INFO"):
        assert longest(games=300, store=store).games == 300
    assert "new run" in caplog.text
    newer = search("longest", keep=3, games=400, store=store)
    assert newer == longest(games=400) and "@" not in newer.command
    first, second = Store.for_reading(store).runs()
    assert (first.finds, first.history, first.games) == (older.finds, older.history, 500)
    assert (second.quest.version, second.games) == (3, 400)


def test_a_strategy_with_nothing_left_to_try_ends_its_search():
    class Brief(Genetic):
        def is_done(self, quest, state):
            return bool(state)

    assert search("longest", strategy=Brief(50, 5, 10)).games == 50
