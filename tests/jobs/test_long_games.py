"""Enormous cycles: every replay has a limit, says how it is getting on, and holds up no search."""

import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from beggar import (
    BeggarError,
    Candidate,
    Harvest,
    Strategy,
    ancestors,
    play,
    play_many,
    plot,
    search,
)
from beggar.game import engine
from beggar.game.deal import Deal
from beggar.game.long_games import MAX_PLAYED
from beggar.game.rules import STANDARD
from beggar.kernels.arrays import to_row
from beggar.kernels.cycles import growth
from beggar.kernels.rules import kernel_rules
from beggar.results.combined import read_stores
from beggar.searching import finds
from beggar.store import formats
from tests.support.games import CASELLA, RECORD

HUGE = "Q-Q-Q-J--A-A-K-J--Q-Q-K-Q-A-A-J-/-A-A-Q-A-Q-Q-Q-Q-K-A-K-Q-Q-K---J"
"""Its period is 9,553,960 cards."""
BEYOND = "Q-Q-Q-J--A-A-K-J--Q-Q-Q-Q-K-Q-A-A-J-/-A-A-Q-A-Q-Q-Q-Q-K-A-A-K-Q-Q-K-A---J"
"""It outlasts the limit."""
LONG, PERIOD = "Q-J--A-A-J--K-A-J-/-A-Q-Q-K-K-Q-K---J", 76_482


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(engine, "MAX_PLAYED", 60_000)


def test_play_stops_at_its_limit_and_says_how_it_is_getting_on(beggar, monkeypatch, caplog):
    monkeypatch.setattr("beggar.game.long_games._FIRST_WORD", 5000)
    with caplog.at_level("INFO"):
        game = beggar("play", HUGE, "--limit", "10k", "--json").json
    assert (game["deal"], game["status"], game["winner"]) == (HUGE, "undecided", None)
    assert 10_000 <= game["cards"] < 10_064
    assert "5,000 cards so far" in caplog.text


def test_an_undecided_game_has_no_rank_and_no_page(beggar, tmp_path):
    line = ("play", RECORD, "--limit", 8000, "--transcript", "--trace")
    run = beggar(*line, "--plot", tmp_path / "a.svg", "--plot", tmp_path / "a.html")
    assert "Result  undecided" in run.out and "Rank" not in run.out
    assert run.code == 2 and "undecided" in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["a.svg"]


def test_a_game_too_long_to_tell_gets_its_result_first(beggar, monkeypatch):
    for module in ("formats.transcript", "cli.commands.play"):
        monkeypatch.setattr(f"beggar.{module}.MAX_CARDS_TOLD", 8000)
    run = beggar("play", RECORD, "--transcript")
    assert run.code == 2 and "8,344 cards" in run.out and "8,000 at most" in run.err


def test_verify_leaves_the_claims_of_an_undecided_game_open(beggar, low_limit):
    run = beggar("verify", "-", stdin=f"{HUGE} 9 3\nJ-/---- 9 3")
    assert run.code == 1 and "0 failed" in run.out and "1 game UNDECIDED" in run.out
    results = beggar("verify", "-", "--json", stdin=f"{HUGE} 9 3").json["results"]
    assert [(each["status"], each["ok"]) for each in results] == [("undecided", None)]


def test_ancestors_keeps_an_undecided_game(beggar, low_limit):
    run = beggar("ancestors", HUGE, "--json")
    assert (run.json["status"], run.json["complete"]) == ("undecided", False)
    assert "undecided" in run.err


def test_ancestors_stops_within_a_replay():
    assert ancestors(HUGE, stop=lambda: True).game.is_undecided


@pytest.mark.parametrize(("players", "limit"), [(2, 200_000), (2, 30), (3, 3000)])
def test_the_ancestors_of_a_loop_are_as_the_engine_plays_them(players, limit):
    deal = CASELLA if limit > 3000 else "J--/-J-"
    found = ancestors(deal, players=players, limit=limit).found
    assert found and found == [play(game.deal) for game in found]


@pytest.mark.slow
def test_the_kernels_give_up_at_the_limit():
    deck = Deal.of(BEYOND).deck
    outcomes = play_many([BEYOND, HUGE], deck=deck)
    assert outcomes.winner.tolist() == [-1, 0] and outcomes.cards[0] >= MAX_PLAYED
    facts = np.array([*map(len, Deal.of(BEYOND).hands), 0, 0, 0, 0])
    assert not growth.note_cycle(to_row(Deal.of(BEYOND).cards), facts, kernel_rules(STANDARD))
    assert facts[growth.PERIOD_TRICKS] == growth.UNDECIDED


def test_a_graph_of_a_long_game_has_no_more_points_than_that_of_a_short_one():
    lines = plot.game_figure(play(LONG)).axes[0].lines
    assert max(len(line.get_xdata()) for line in lines) < 8344
    assert lines[0].get_xdata()[-1] >= 2 * PERIOD
    assert max(lines[0].get_ydata()) == max(len(row["hands"][0]) for row in play(LONG).trace())


@dataclass(frozen=True)
class Offering(Strategy):
    name = "offering"
    goals = ("infinite",)
    deal: str = LONG
    period: int | None = PERIOD

    def task_games(self, quest, task):
        return 1

    def work(self, quest, state, task, games):
        return Harvest([] if task else [Candidate(Deal.of(self.deal), self.period)])


hunt = partial(search, "infinite", deck=Deal.of(LONG).deck, strategy=Offering(), seed=1)


@pytest.fixture
def stuck(monkeypatch):
    """Long replays do not end until this is set."""
    released = threading.Event()
    monkeypatch.setattr(finds, "play", lambda *given: released.wait(60) and engine.play(*given))
    monkeypatch.setattr("beggar.running.runner.REPORT_EVERY", 0.01)
    yield released
    released.set()


def hunt_until(games, **given):
    seen = [0]
    return hunt(progress=lambda r: seen.append(r.games), stop=lambda: seen[-1] >= games, **given)


def test_a_hunt_goes_on_during_a_long_replay_and_keeps_its_game(beggar, stuck, tmp_path):
    store = tmp_path / "hunt.db"
    stopped = hunt_until(50, store=store)
    assert stopped.games >= 50 and not stopped.found
    [kept] = beggar("store", "list", store, "--json").json["undecided"]
    assert [kept] == stopped.to_json()["undecided"]
    assert (kept["deal"], kept["status"]) == (LONG, "undecided")
    assert kept["command"].endswith("--games 1")
    assert "Undecided" in beggar("store", "list", store).out
    for form in ("text", "csv"):
        exported = beggar("store", "export", store, "--format", form).out
        assert "undecided" in exported
        assert beggar("verify", "-", "--json", stdin=exported).json["loops"] == 1
    assert play(Path(store)).period.cards == PERIOD

    stuck.set()
    resumed = hunt(games=stopped.games, store=store)
    assert resumed == hunt(games=stopped.games)
    assert (resumed.best, resumed.undecided) == (play(LONG, resumed.quest.rules), ())


def test_only_verify_replays_a_long_loop_that_a_store_holds(beggar, tmp_path, monkeypatch):
    store = tmp_path / "hunt.db"
    first = hunt(games=1, store=store)
    assert beggar("verify", store, "--json").json["loops"] == 1
    monkeypatch.setattr(engine, "play_trick", None)
    assert hunt(games=2, store=store).found == read_stores(store).total().found == first.found


def test_a_long_loop_of_an_older_store_does_not_hold_up_resuming(stuck, tmp_path, monkeypatch):
    store = tmp_path / "hunt.db"
    with monkeypatch.context() as older:
        older.setattr(formats, "is_long", lambda _: False)
        stuck.set()
        first = hunt(games=1, store=store)
    assert read_stores(store).total().best == first.best
    stuck.clear()
    assert hunt_until(50, store=store).undecided[0].game.deal == first.best.deal


def test_a_false_long_period_is_never_kept():
    with pytest.raises(BeggarError, match="confirm"):
        hunt(strategy=Offering(period=PERIOD + 1), games=1)


def test_a_game_that_outlasted_a_kernel_is_kept_as_undecided():
    result = hunt(strategy=Offering(BEYOND, None), deck=Deal.of(BEYOND).deck, games=3)
    assert [str(find.game.deal) for find in result.undecided] == [BEYOND]


@pytest.mark.parametrize("goal", ["longest", "infinite"])
def test_a_search_from_a_huge_game_obeys_the_time(beggar, goal):
    run = beggar(
        "search", goal, "--from", HUGE, "--deck", Deal.of(HUGE).deck, "--time", 0.1, "--json"
    )
    assert (run.code, run.json["from"]["status"]) == (0, "undecided")
