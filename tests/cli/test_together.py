"""Features that work alone also work together."""

import itertools
import random
from dataclasses import replace
from pathlib import Path

import pytest

import beggar as library
from beggar.game.goals import GOALS
from beggar.game.rules import HOUSE_RULES, PRESETS, STANDARD
from beggar.searching.strategies import STRATEGIES, load
from tests.released.record import untimed
from tests.support.games import CASELLA, RECORD

RULES = [*PRESETS, *(f"standard,{key}={rule.other}" for key, rule in HOUSE_RULES.items())]
NAMES = ["deal", "saved.json", "list.txt", "hunt.db", "Casella", "Benton,2017"]
SEARCHES = [
    f"search {goal} --strategy {name} --games 2 --keep 1 --seed 1"
    for name in STRATEGIES
    for goal in GOALS
    if goal in load(name).goals
]
TAKING_A_GAME = [
    "play",
    "ancestors --limit 20",
    "verify",
    *(f"search {goal} --games 1 --keep 1 --seed 1 --from" for goal in GOALS),
]
OTHERS = ["play --seed 1", "simulate --games 9 --seed 1", "enumerate --deck J=1,Q=1,-=4", "records"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ends_well(run):
    return run.refused() if run.code == 2 else run.code in (0, 1) and bool(run.out or run.err)


@pytest.mark.parametrize("command", SEARCHES + OTHERS)
@pytest.mark.slow
def test_each_command_and_strategy_with_each_preset_and_house_rule(beggar, command):
    dice = random.Random(command)
    for rules in RULES:
        start = ["--from", library.shuffled(1)] if "merge" in command else []
        players = 2 if "records" in command else dice.choice([2, 2, 3])
        line = [*command.split(), *start, "--rules", rules, "--players", players]
        assert ends_well(beggar(*line)), line


@pytest.mark.parametrize("command", TAKING_A_GAME)
@pytest.mark.slow
def test_each_way_of_naming_a_game_with_each_preset_and_house_rule(beggar, command):
    """Each name and each set of rules comes up; the seed pairs them."""
    dice = random.Random(command)
    names = itertools.cycle(dice.sample(NAMES, len(NAMES)))
    for rules, name in zip([None, *RULES], names, strict=False):
        saved = ("--rules", dice.choice(RULES), "--seed", dice.randrange(100))
        deal = beggar("play", *saved, "--save", "saved.json", "--json").json["deal"]
        Path("list.txt").write_text(f"{deal}\n{deal[::-1]}\n")
        Path("hunt.db").unlink(missing_ok=True)
        beggar("simulate", *saved, "--games", 9, "--store", "hunt.db")
        line = [
            *command.split(),
            deal if name == "deal" else name,
            *["--rules", rules] * bool(rules),
        ]
        assert ends_well(beggar(*line)), line


def test_a_cycle_without_jokers_starts_a_search_with_them(beggar):
    run = beggar("search", "infinite", "--rules", "bataille", "--from", CASELLA, "--games", 20_000)
    assert run.code == 0 and "Casella" in run.out


def test_a_deal_with_a_joker_is_no_option(beggar):
    assert beggar("play", "--X-Q-K", "--rules", "bataille", "--json").json["deal"] == "--X-/Q-K"


def test_both_plots_are_written_and_another_repeat_is_refused(beggar):
    assert beggar("play", "--seed", 1, "--plot", "a.html", "--plot", "a.svg").code == 0
    assert sorted(path.name for path in Path().iterdir()) == ["a.html", "a.svg"]
    assert beggar("play", "--rules", "standard", "--rules=camicia").refused("--rules", "twice")
    assert beggar("store", "export", "a.db", "--best", 1, "--best", 2).refused("--best", "twice")


@pytest.mark.parametrize(
    ("command", "call"),
    [
        (f"play {CASELLA}", lambda: library.play(CASELLA)),
        ("simulate --games 5000 --seed 1", lambda: library.simulate(5000, seed=1)),
        ("enumerate --deck J=3,-=9", lambda: library.enumerate_deals("J=3,-=9")),
        (
            "search longest --games 9 --seed 1 --by TRICKS",
            lambda: library.search("longest", games=9, seed=1, by="tricks"),
        ),
        ("ancestors Casella", lambda: library.ancestors("Casella")),
        ("records --players 3-4", lambda: library.records(players=range(3, 5))),
        ("verify list.txt", lambda: library.verify([f"{RECORD} 8344 1164", "J-/-- 1 1"])),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_the_library_gives_the_commands_json(beggar, command, call):
    Path("list.txt").write_text(f"{RECORD} 8344 1164\nJ-/-- 1 1\n")
    assert untimed(beggar(*command.split(), "--json").json) == untimed(call().to_json())


def test_a_deal_without_a_slash_seats_two():
    assert library.Deal(RECORD.replace("/", "")) == library.play(RECORD.replace("/", "")).deal


def test_a_hint_keeps_the_users_house_rules(beggar):
    meant = "standard,pickup=last-first,lead=payer"
    game = library.play(library.shuffled(2), meant)
    text = f"{game.deal} {game.cards} {game.tricks}"
    run = beggar("verify", "-", "--rules", "standard,lead=payer", "--json", stdin=text)
    hint = run.json["results"][0]["holds_under"].removeprefix("--rules ")
    assert "lead=payer" in hint and library.play(game.deal, hint).cards == game.cards


def test_a_loop_between_two_is_kept_at_a_larger_table(tmp_path):
    asked = {"deck": "J=4,-=8", "players": 3, "strategy": "seat", "games": 9000, "seed": 1}
    result = library.search("longest", store=tmp_path / "hunt.db", **asked)
    between_two = [find.game for find in result.finds if find.kind == "cycle"]
    assert between_two and all(game.period and game.deal.players == 2 for game in between_two)
    assert result.to_json()["cycles"]
    assert library.search("longest", store=tmp_path / "hunt.db", **asked) == result


def test_a_part_refuses_a_house_rule_that_it_does_not_know(monkeypatch):
    monkeypatch.setitem(HOUSE_RULES, "slaps", HOUSE_RULES["lead"]._replace(field="slaps"))
    monkeypatch.setattr(library.Rules, "slaps", True, raising=False)
    for name in STRATEGIES:
        assert "slaps" in load(name).limits.exceeded(STANDARD)


def test_a_search_aims_at_the_best_known(beggar):
    hunt = ("search", "longest", "--rules", "kingplayer", "--games", "3M", "--seed", 1)
    result, ours = beggar(*hunt, "--json").json, library.records("kingplayer", players=2).own
    assert result["record"] == 3110 < result["best"]["cards"] < result["best_known"]
    assert result["best_known"] == max(record.game.cards for record in ours)
    assert result["seconds_to_record"] == 0
    assert "beats" not in beggar(*hunt).out


@pytest.mark.parametrize(("goal", "finder"), [("longest", "Nessler"), ("shortest", "Benton")])
def test_a_game_that_beats_the_best_known_is_told_so(beggar, monkeypatch, goal, finder):
    record = next(
        one
        for one in reversed(library.records().published)
        if one.goal == goal and one.by == finder
    )
    worse = record.length._replace(cards=record.length.cards + (1 if goal == "shortest" else -1))
    rivals = (replace(record, length=worse),)
    monkeypatch.setattr(
        "beggar.game.standing.records_for", lambda wanted, *_: rivals * (wanted == goal)
    )
    play = ("play", record.deal, "--rules", record.rules)
    assert f"beats the {goal} game known, {worse.cards:,} cards" in beggar(*play).out
    assert beggar(*play, "--json").json["beats"] == worse.cards
    if goal == "longest":
        assert "beats the longest" in beggar("search", goal, "--from", finder, "--games", 1).out


@pytest.mark.parametrize(
    ("command", "main_result"),
    [
        (
            "search longest --players 52 --games 999 --seed 1 --strategy random",
            ["Best ", "Repeat ", "Found:"],
        ),
        (
            "search infinite --deck J=3,Q=1,-=16 --games 99k --seed 1",
            ["Best ", "Repeat ", "Found:"],
        ),
        ("simulate --players 52 --games 9999 --seed 1", ["Games ", "Mean ", "Longest "]),
        ("simulate --deck J=3,-=11 --games 9999 --seed 1 --odds", ["Games ", "Mean ", "Longest "]),
        ("play --seed 1 --trace --stack", ["Result "]),
    ],
)
def test_the_main_result_is_on_the_last_screen(beggar, command, main_result):
    lines = beggar(*command.split()).out.splitlines()
    rows = [line[at : at + 80] for line in lines for at in range(0, len(line) or 1, 80)]
    assert all(any(row.startswith(label) for row in rows[-23:]) for label in main_result)
