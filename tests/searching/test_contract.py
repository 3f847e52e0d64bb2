"""The contract that every strategy keeps, a user's own included."""

import pickle
import shutil
from dataclasses import dataclass, replace
from functools import cache, partial

import pytest

from beggar import BeggarError, Candidate, Harvest, Strategy, play, search, shuffled, simulate
from beggar.game.backward import identity
from beggar.game.goals import length_of
from beggar.game.rules import get_rules
from beggar.runs import sort_key
from beggar.searching.strategies import OPTIONS, STRATEGIES, load
from beggar.store.file import Store


@dataclass(frozen=True)
class OneByOne(Strategy):
    name = "one-by-one"

    def task_games(self, quest, task):
        return 50

    def work(self, quest, state, task, games):
        dealing = {"deck": quest.rules.deck, "players": quest.players}
        dealt = (shuffled(quest.seed, 50 * task + n, **dealing) for n in range(games))
        played = (play(deal, quest.rules) for deal in dealt)
        return Harvest(
            [Candidate(g.deal, None if g.period else getattr(g, quest.by)) for g in played]
        )


# Each budget spans several tasks, and ends within one.
BUDGETS = {"one-by-one": 170, "genetic": 9_001, "grow": 1_000_001}
BUDGETS |= {"seat": 8_500_001, "sieve": 17_000_001, "merge": 11, "breed": 1_000_001}
SMALL = "J=2,Q=2,K=2,-=14"
TABLES = {
    "two": {"deck": SMALL},
    "kingplayer tricks": {"deck": "J=2,Q=2,-=8", "rules": "kingplayer", "by": "tricks"},
    "three": {"deck": "J=3,Q=1,-=11", "players": 3},
}


def rules_of(table):
    return get_rules(TABLES[table].get("rules", "standard"), TABLES[table]["deck"])


KINDS = {name: load(name) for name in STRATEGIES} | {"one-by-one": OneByOne}
CASES = [
    pytest.param(name, goal, table, id=f"{name}-{goal}-{table}")
    for name, kind in KINDS.items()
    for goal in kind.goals
    for table in TABLES
    if kind.limits.allow(rules_of(table), TABLES[table].get("players", 2))
]


def budget(name, table):
    return BUDGETS.get(name, 2_200_001 if table != "three" else 600_001)


def run(name, goal, table, **changes):
    strategy = OneByOne() if name == "one-by-one" else name
    usual = {"games": budget(name, table), "seed": 1, "keep": 8, "workers": 2}
    if name == "merge":
        given = {key: value for key, value in TABLES[table].items() if key != "by"}
        usual["around"] = simulate(1000, seed=1, **given).longest.deal
    return search(goal, strategy=strategy, **TABLES[table] | usual | changes)


whole = cache(run)


@pytest.mark.parametrize(("name", "goal", "table"), CASES)
class TestContract:
    def test_finds_are_legal_distinct_and_ranked(self, name, goal, table):
        result, given = whole(name, goal, table), TABLES[table]
        rules = rules_of(table)
        assert 0 < len(result.found) <= 8
        assert result.games == budget(name, table) or result.proven
        for game in result.found + result.loops:
            assert game.deal.deck == rules.deck
            assert game.deal.is_dealt_to(given.get("players", 2))
            assert game == play(game.deal, rules)
        assert all(bool(game.period) == (goal == "infinite") for game in result.found)
        assert all(game.period for game in result.loops)
        assert len(set(map(identity, result.found))) == len(result.found)
        lengths = [length_of(game, given.get("by", "cards")) for game in result.found]
        assert lengths == sorted(lengths, reverse=goal != "shortest")

    def test_stopping_and_other_workers_change_nothing(self, name, goal, table, tmp_path):
        store = tmp_path / "hunt.db"
        run(name, goal, table, store=store, games=budget(name, table) // 2)
        run(name, goal, table, store=store, seed=None, stop=lambda: True)
        assert run(name, goal, table, store=store, seed=None, workers=1) == whole(name, goal, table)

    def test_a_find_comes_again_after_its_games(self, name, goal, table):
        find = whole(name, goal, table).finds[0]
        assert find in run(name, goal, table, games=find.games).finds

    def test_one_game_is_a_budget(self, name, goal, table):
        assert run(name, goal, table, games=1).games == 1


@pytest.mark.parametrize(("name", "goal", "table"), [c for c in CASES if c.values[2] == "two"])
class TestNothingIsLost:
    def test_a_best_that_was_shown_stays_in_the_store(self, name, goal, table, tmp_path):
        store, shown = tmp_path / "hunt.db", []
        for share in (64, 16):
            games = budget(name, table) // share + 1
            shown += run(name, goal, table, store=store, games=games, keep=2000).finds[:1]
        run(name, goal, table, store=store, games=3 * games, keep=2000)
        [held] = Store.for_reading(store).runs()
        for best in shown:
            kept = [
                find
                for find in (*held.finds, *held.aside)
                if identity(find.game) == identity(best.game)
                and sort_key(held.quest, find) <= sort_key(held.quest, best)
            ]
            assert kept
            if kept[0] in held.aside:
                assert kept[0] in run(name, goal, table, games=kept[0].games, keep=2000).finds

    def test_no_finished_task_is_played_again(self, name, goal, table, tmp_path, monkeypatch):
        """A copy of the store, taken within a round while it is in use, is what a kill leaves."""
        store, left, kind = tmp_path / "hunt.db", tmp_path / "left.db", KINDS[name]
        monkeypatch.setattr("beggar.running.runner.REPORT_EVERY", -1)
        monkeypatch.setattr("beggar.store.saving.SAVE_EVERY", -1)
        monkeypatch.setattr("beggar.store.saving._WORK_PER_SAVE", 0)
        run(name, goal, table, store=store, stop=left.exists,
            progress=lambda _: left.exists() or shutil.copy(store, left))  # fmt: skip
        handed_out, work_through = [], kind.work_through

        def noting(self, quest, state, tasks, to_beat=-1):
            handed_out.extend(task.number for task in tasks)
            return work_through(self, quest, state, tasks, to_beat)

        monkeypatch.setattr(kind, "work_through", noting)
        [killed] = Store.for_reading(left).held
        assert killed.checkpoint().task == 1 or killed.run.finished
        games = 2 * killed.run.games + 1
        resumed = run(name, goal, table, store=left, games=games)
        assert 0 not in handed_out
        assert resumed == run(name, goal, table, games=games)


@pytest.mark.parametrize("kind", [load(name) for name in STRATEGIES])
def test_strategies_can_travel_to_a_worker(kind):
    assert pickle.loads(pickle.dumps(kind())) == kind()


def test_the_registry_names_each_strategy_and_option():
    assert [load(name).name for name in STRATEGIES] == list(STRATEGIES)
    assert {option for name in STRATEGIES for option in load(name)().options} == set(OPTIONS)


@dataclass(frozen=True)
class Counting(OneByOne):
    """Its options and its state hold what JSON alone would change."""

    round_tasks = 1
    steps: tuple[int, ...] = (1, 2)

    def start(self, quest):
        return {"seen": {0: (0,)}, "tuple of": 1}

    def work(self, quest, state, task, games):
        return super().work(quest, state, hash(state["seen"][task]) % 1000, games)

    def learn(self, quest, state, lessons):
        rounds = len(state["seen"])
        return state | {"seen": state["seen"] | {rounds: (rounds, *self.steps)}}


def test_tuples_and_integer_keys_resume(tmp_path):
    hunt = partial(search, "longest", strategy=Counting(), seed=1, keep=3)
    hunt(games=100, store=tmp_path / "hunt.db")
    assert hunt(games=200, store=tmp_path / "hunt.db") == hunt(games=200)


@dataclass(frozen=True)
class Learning(OneByOne):
    round_tasks = 4
    storable: bool = True

    def work(self, quest, state, task, games):
        harvest = super().work(quest, state, task + state.get("skip", 0), games)
        first = harvest.candidates[0]
        return replace(harvest, lesson=[first.length] if self.storable else first)

    def learn(self, quest, state, lessons):
        return {"skip": sum(each[0] if self.storable else each.length for each in lessons)}


@pytest.mark.parametrize(("storable", "resumes_at"), [(True, 6), (False, 4)])
def test_only_a_lesson_that_cannot_be_stored_redoes_its_round(tmp_path, storable, resumes_at):
    hunt = partial(search, "longest", strategy=Learning(storable), seed=1, keep=3)
    store = tmp_path / "hunt.db"
    hunt(games=300, store=store)
    assert Store.for_reading(store).held[0].checkpoint().task == resumes_at
    assert hunt(games=500, store=store) == hunt(games=500)


@dataclass(frozen=True)
class Boastful(OneByOne):
    def work(self, quest, state, task, games):
        return Harvest([Candidate(shuffled(1), 9999)])


@dataclass(frozen=True)
class Careless(OneByOne):
    def work(self, quest, state, task, games):
        return Harvest([Candidate(play("J/-").deal, 2)])


@pytest.mark.parametrize(
    ("strategy", "word"), [(Boastful(), "confirm"), (Careless(), "whole deck")]
)
def test_a_false_find_is_never_kept(strategy, word):
    with pytest.raises(BeggarError, match=word):
        search("longest", strategy=strategy, games=1)
