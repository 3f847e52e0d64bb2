"""What the searches reach, and how `beggar search` reports it."""

import shlex
from dataclasses import dataclass
from functools import partial
from itertools import islice

import pytest

from beggar import (
    Candidate,
    Harvest,
    Quest,
    Strategy,
    enumerate_deals,
    merging_deals,
    play,
    search,
    shuffled,
    simulate,
)
from beggar.game.rules import FULL_DECK, get_rules
from beggar.searching.strategies import get_strategy
from beggar.searching.strategies.base import Task
from beggar.searching.strategies.random import Random
from tests.support.games import CASELLA, RECORD


@pytest.mark.parametrize("rules", ["standard", "kingplayer"])
@pytest.mark.parametrize("seed", range(3))
def test_the_shortest_search_stops_at_the_proven_minimum(rules, seed):
    result = search("shortest", rules, seed=seed, games=1e6)
    assert (result.best.cards, result.proven) == (33, True)
    assert result.games < 1e6


@pytest.mark.parametrize(("games", "seed"), [(3e6, 4), *((2000, seed) for seed in range(10))])
def test_random_plays_the_deals_that_simulate_does(games, seed):
    best = search("longest", strategy="random", games=games, seed=seed, keep=1).best
    assert best == simulate(games, seed=seed).longest


@pytest.mark.parametrize(("rules", "by"), [("standard", "cards"), ("kingplayer", "tricks")])
def test_leaving_out_games_that_cannot_be_kept_changes_no_find(rules, by):
    quest = Quest("longest", get_rules(rules), 2, by, 100, 1)
    work = partial(Random().work_through, quest, Random().start(quest), [Task(1, 500_000)])
    [whole] = work()
    to_beat = whole.candidates[10].length
    [screened] = work(to_beat)
    assert screened.overshoot == whole.overshoot
    assert screened.candidates == [each for each in whole.candidates if each.length > to_beat]
    assert work(10 * to_beat)[0].candidates == []


@pytest.mark.parametrize(
    ("goal", "deck", "games", "keep"),
    [
        ("longest", FULL_DECK, 3000, 100),
        ("shortest", FULL_DECK, 3000, 100),
        ("longest", "J=2,Q=2,-=9", 5000, 40),  # where most of the longest merge
    ],
)
def test_random_keeps_the_best_of_all_that_it_played(monkeypatch, goal, deck, games, keep):
    monkeypatch.setattr(Random, "unit", lambda *_: 32)  # for many tasks
    rules, best = get_rules(deck=deck), {}
    played = [play(shuffled(1, n, deck=deck), rules) for n in range(games)]
    for game in sorted(played, key=lambda game: game.cards, reverse=goal == "longest"):
        if game.winner:
            best.setdefault(game.last_position, game.cards)
    result = search(goal, rules, strategy="random", games=games, keep=keep, seed=1)
    assert [game.cards for game in result.found] == list(best.values())[:keep]


@pytest.mark.parametrize("strategy", ["backward", "genetic", "sieve"])
def test_keeping_fewer_keeps_the_best_of_those(strategy):
    hunt = partial(search, "longest", deck="J=2,Q=2,K=2,-=16", strategy=strategy, seed=1)
    few, many = ([g.cards for g in hunt(games=30_000, keep=keep).found] for keep in (150, 400))
    assert few == many[:150] and len(many) == 400


def test_a_run_that_has_used_up_its_starts_says_so(caplog):
    hunt = partial(search, "longest", deck="J=2,Q=2,-=10", seed=1, keep=1)
    for strategy, instead in (("sieve", "--strategy backward"), ("backward", "enumerate")):
        hunt(strategy=strategy, games=10)
        assert "repeats itself" not in caplog.text
        hunt(strategy=strategy, games=10_000)
        assert caplog.text.count("repeats itself") == 1 and instead in caplog.text
        caplog.clear()


def test_the_default_finds_the_longest_game_of_a_small_deck():
    deck = "J=2,Q=2,K=2,-=14"
    best = search("longest", deck=deck, games=3e6, seed=1, keep=1).best
    assert best.cards == enumerate_deals(deck).longest.cards


@pytest.mark.slow
def test_the_default_finds_far_more_long_games_in_as_many_games():
    def long_games(strategy):
        found = search("longest", strategy=strategy, games=4e6, seed=1, keep=150).found
        return sum(game.cards > 2700 for game in found)

    by_chance = long_games("random")
    assert long_games(None) > 4 * by_chance > 0


@pytest.mark.parametrize(("players", "deck"), [(3, None), (52, None), (2, "J=6,Q=6,K=6,-=50")])
def test_the_default_suits_any_table(players, deck):
    result = search("longest", players=players, deck=deck, games=20_000, seed=1, keep=3)
    assert result.best.deal.is_dealt_to(players)
    assert result.best.cards > simulate(100, players=players, deck=deck, seed=2).longest.cards


@pytest.mark.parametrize(
    ("rules", "deck", "players", "default"),
    [
        ("standard", None, 2, "sieve"),
        ("standard", "J=6,Q=6,K=6,-=100", 2, "backward"),
        ("standard", "J=4,Q=4,K=4,A=4,-=8", 2, "backward"),
        ("standard", "J=2,Q=2,K=2,A=2,-=22", 2, "backward"),
        ("standard", "J=2,Q=2,K=2,A=2,-=32", 2, "sieve"),
        ("bataille", None, 52, "seat"),
        ("kingplayer", None, 5, "seat"),
        ("kingplayer", None, 52, "random"),
        ("standard", "J=2,Q=2,K=2,-=14", 5, "random"),
        ("standard", "J=8,Q=8,K=8,A=8,-=72", 3, "backward"),
    ],
)
def test_the_default_for_the_longest_game(rules, deck, players, default):
    quest = Quest("longest", get_rules(rules, deck), players, "cards", 1, 1)
    assert get_strategy(quest, None, {}).name == default


def test_where_the_payer_leads_the_defaults_play_only_forwards():
    rules = "standard,lead=payer"
    longest = search("longest", rules, players=3, games=2000, seed=1, keep=1).best
    assert longest == simulate(2000, rules, players=3, seed=1).longest
    endless = search("infinite", rules, deck="J=3,Q=1,-=10", games=200_000, seed=1).found
    assert endless
    assert {game.deal for game in endless} <= {
        game.deal for game in enumerate_deals("J=3,Q=1,-=10", rules).infinite
    }


def test_genetic_keeps_its_progress_by_generation(beggar):
    flags = "--population 100 --elite 4 --selection 20 --mutation 3% --games 964 --seed 1 --json"
    history = beggar("search", "longest", "--strategy", "genetic", *flags.split()).json["history"]
    assert [(step["generation"], step["games"]) for step in history] == [
        (n, 100 + 96 * n) for n in range(10)
    ]
    assert [step["best"] for step in history] == sorted(step["best"] for step in history)
    assert history[-1]["mean"] > history[0]["mean"]


@dataclass(frozen=True)
class Plagiarist(Strategy):
    name = "plagiarist"

    def task_games(self, quest, task):
        return 1

    def work(self, quest, state, task, games):
        copies = [play(deal) for deal in islice(merging_deals(play(RECORD)), 3)]
        offers = [Candidate(game.deal, game.cards) for game in copies]
        return Harvest([*offers, Candidate(play(CASELLA).deal, None)])


def test_merged_games_count_once_and_loops_stand_apart():
    result = search("longest", strategy=Plagiarist(), games=2).to_json()
    assert [game["published"] for game in result["found"]] == ["Nessler, 2022"]
    assert [game["deal"] for game in result["infinite"]] == [CASELLA]


def test_a_timed_run_prints_the_command_that_repeats_it(beggar):
    line = "search longest --strategy genetic --time 0.3 --by tricks --keep 5 --json"
    first = beggar(*line.split())
    assert first.json["command"] in first.err
    assert first.json["record"] == 1164
    again = beggar(*shlex.split(first.json["command"])[1:], "--json").json
    assert again["found"] == first.json["found"]


def test_camicia_loops_are_found_from_nothing(beggar):
    result = beggar(
        "search", "infinite", "--rules", "camicia", "--games", "1.1M", "--seed", 6, "--json"
    ).json
    assert result["from"] is None
    assert result["found"]
    for game in result["found"]:
        assert [len(hand) for hand in game["deal"].split("/")] == [20, 20]
        assert game["published"]  # the catalogue is complete for this deck
    assert {game["cycle"] for game in result["found"]} < {game["deal"] for game in result["cycles"]}
    assert all(game["lead_in"]["cards"] == 0 for game in result["cycles"])


def test_a_search_says_where_it_started(beggar):
    line = ("search", "infinite", "--from", CASELLA, "--games", 20_000, "--seed", 1)
    result = beggar(*line, "--json").json
    assert (result["from"]["deal"], result["from"]["published"]) == (
        CASELLA,
        "Casella and others, 2024",
    )
    assert result["from"]["cycle"] in [game["cycle"] for game in result["found"]]
    assert len(result["cycles"]) > 1
    assert beggar(*shlex.split(result["command"])[1:], "--json").json["found"] == result["found"]
    assert "published by Casella" in beggar(*line).out
    assert beggar("search", "infinite", "--from", RECORD, "--games", 5000).code == 0


@pytest.mark.parametrize(
    ("goal", "strategy", "games", "deal"),
    [
        ("longest", "backward", 100000, "---Q-AJ---AJ---K----J-QJ--/------K--K-QKQ---------AA-"),
        ("longest", "genetic", 50000, "----------QA-Q--K--KQ-JJA-/--------K-K---Q-------AJJA"),
    ],
)
def test_what_a_strategy_finds_changes_only_with_its_version(goal, strategy, games, deal):
    result = search(goal, strategy=strategy, games=games, seed=1, keep=1)
    assert (result.quest.version, str(result.best.deal)) == (2, deal)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("longest --strategy luck", "sieve"),
        ("longest --strategy grow", "cannot search"),
        ("infinite --strategy random", "grow"),
        ("longest --population 10", "population"),
        ("longest --strategy random --from J-/-Q", "from"),
        ("longest --from J-/-Q", "--deck J=1,Q=1,-=2"),
        (f"longest --from {CASELLA}", "search infinite"),
        ("longest --strategy merge", "--from"),
        ("longest --rules lead=payer --strategy seat", "choose random"),
        ("longest --rules lead=payer --strategy backward", "choose random"),
        ("infinite --rules lead=payer --strategy breed", "choose grow"),
        ("infinite --rules lead=payer --players 3", "--stay 3"),
        ("longest --strategy genetic --population 10 --elite 10", "elite"),
        ("longest --strategy genetic --mutation 101", "percentage"),
        ("longest --strategy sieve --players 5", "backward"),
        ("longest --time -1", "time"),
        ("longest --keep 0", "keep"),
        ("infinite --stay 3", "stay"),
        ("infinite --deck -=10", "penalty"),
        ("infinite --from JJJJJ/--", "--deck"),
        ("furthest", "longest"),
    ],
)
def test_bad_input(beggar, line, word):
    assert beggar("search", *line.split(), "--games", 10).refused(word)
