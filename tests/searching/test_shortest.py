"""The default search for short games, and `--prove`."""

import random
import shlex
from collections import Counter
from functools import partial
from itertools import product

import pytest

from beggar import BeggarError, Deck, Harvest, Quest, Rules, enumerate_deals, search, shortest_bound
from beggar.game import bounds
from beggar.game.rules import KINGPLAYER, STANDARD
from beggar.searching.strategies.anneal import Anneal
from beggar.searching.strategies.prove import EXACT_TASKS, Prove
from beggar.store.file import Store

shortest = partial(search, "shortest", seed=1, keep=3)
prove = partial(shortest, prove=True)
HARD = {"rules": "standard,lead=payer", "players": 4}
"""Its proof raises the bound once, and takes several rounds."""


@pytest.mark.parametrize("house_rules", list(product((False, True), repeat=3)), ids=str)
def test_the_exact_search_alone_agrees_with_enumerate(house_rules, monkeypatch):
    first_task = Anneal.work

    def without_annealing(self, quest, state, task, games):
        return Harvest([], {}) if task else first_task(self, quest, state, task, games)

    monkeypatch.setattr(Anneal, "work", without_annealing)
    monkeypatch.setattr(Anneal, "task_games", lambda *_: 5)  # so that branches are split often
    dice = random.Random(str(house_rules))
    for players, jokers in product(range(2, 7), ("", "X")):
        penalties = jokers + "".join(dice.choices("JQKA", k=dice.randint(1, 3)))
        rules = Rules("ours", Deck.of(penalties.ljust(dice.randint(10, 15), "-")), *house_rules)
        cards = enumerate_deals(rules.deck, rules, players=players).shortest.cards
        result = prove(rules, players=players)
        assert (result.best.cards, result.at_least, result.proven) == (cards, cards, True)


def test_tasks_share_out_every_game_once_and_keep_few_branches(monkeypatch):
    """Nothing wins within this limit, so the games add up to the same however they are cut."""
    quest, spare = Quest("shortest", Rules("ours", STANDARD.deck, lead="payer"), 4), []
    monkeypatch.setattr(Anneal, "work", lambda *given: spare.append(given[-1]) or Harvest([], {}))

    def games_to_raise_the_bound(each):
        strategy, played = Prove(), 0
        state = strategy.start(quest)
        while state["at_least"] == 42:
            spare.clear()
            lessons = [strategy.work(quest, state, task, each).lesson for task in range(32)]
            state, played = strategy.learn(quest, state, lessons), played + 32 * each - sum(spare)
            assert max(Counter(len(path) for _, path in state["branches"]).values()) <= EXACT_TASKS
        return played

    assert games_to_raise_the_bound(7) == games_to_raise_the_bound(10**6) > 1000


def test_a_stopped_proof_gives_its_bound_and_goes_on_from_a_store(tmp_path):
    store = tmp_path / "proof.db"
    early = prove(**HARD, games=2000, store=store)
    assert (early.at_least, early.proven) == (42, False)
    whole = prove(**HARD, workers=2)
    assert (whole.best.cards, whole.at_least, whole.proven) == (43, 43, True)
    assert search("shortest", **HARD, keep=3, store=store, workers=1) == whole
    [stored] = Store.for_reading(store).runs()
    assert stored.own_bound == 43 > shortest_bound(**HARD)


def test_only_a_plain_search_trusts_the_register(monkeypatch):
    monkeypatch.setitem(bounds.PROOFS, (STANDARD, 5), bounds.Proof(52, "", 0, ""))
    assert shortest(players=5).best.cards == 52
    assert (prove(players=5).best.cards, prove(players=5, games=1).at_least) == (46, 46)


@pytest.mark.parametrize("players", [2, 4, 7, 20, 52])
def test_the_registers_proofs_run(beggar, players):
    for rules in STANDARD, KINGPLAYER:
        proof = bounds.PROOFS[rules, players]
        result = beggar(*shlex.split(proof.command)[1:], "--json").json
        assert (result["rules"], result["players"]) == (str(rules), players)
        assert result["proven"] and result["best"]["cards"] == result["at_least"] == proof.at_least


@pytest.mark.parametrize(("players", "cards"), [(3, 40), (6, 47), (13, 51), (19, 51), (47, 52)])
def test_the_default_reaches_the_shortest_game(players, cards):
    result = shortest(players=players, seed=players, games="3M")
    assert (result.quest.strategy, result.best.cards, result.proven) == ("anneal", cards, True)


@pytest.mark.parametrize(
    "table", [HARD, {"deck": "J=8,Q=8,K=8,A=8,-=72", "players": 9}, {"deck": "J=9,Q=9,-=3"}]
)
def test_the_default_is_no_worse_than_brute_force(table):
    ours, by_chance = (shortest(**table, strategy=name, games=20_000) for name in (None, "random"))
    assert ours.best.cards <= by_chance.best.cards


@pytest.mark.parametrize("exactly", [False, True])
def test_one_trick_is_always_enough(exactly):
    result = shortest("bataille,out=at-once", players=5, by="tricks", prove=exactly)
    assert (result.best.tricks, result.at_least, result.proven, result.games) == (1, 1, True, 1)


def test_the_bound_is_shown_until_it_is_reached(beggar):
    line = ["search", "shortest", "--rules", HARD["rules"], "--players", 4, "--prove", "--games", 9]
    assert "42 cards: no game is shorter" in beggar(*line).out
    assert "At least" not in beggar("search", "shortest", "--prove").out
    assert beggar("search", "longest", "--games", 9, "--json").json["at_least"] is None


@pytest.mark.parametrize(
    ("line", "word"),
    [("longest --prove", "longest"), ("shortest --prove --strategy random", "leave out")],
)
def test_bad_input(beggar, line, word):
    assert beggar("search", *line.split()).refused("prove", word)


def test_prove_is_true_or_false():
    with pytest.raises(BeggarError, match="True or False"):
        shortest(prove="no")
