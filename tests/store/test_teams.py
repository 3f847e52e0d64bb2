"""Several hunters share stores: credit stays with each find, and the totals are true."""

import csv
import random
import shlex
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest

from beggar import Candidate, Harvest, Strategy, play, search, shuffled
from beggar.game import standing
from beggar.results.combined import merge_stores, read_stores
from beggar.store.file import Store
from tests.support.games import RECORD

HUNT = ("search", "longest", "--strategy", "random", "--keep", 20)
hunt = partial(search, "longest", strategy="random", keep=20)


@dataclass(frozen=True)
class Tiny(Strategy):
    """A task that is cut short finds other games than a whole one, as the sieve's does."""

    name = "tiny"

    def task_games(self, quest, task):
        return 4

    def work(self, quest, state, task, games):
        deals = (shuffled(quest.seed, 100 * task + 10 * games + n) for n in range(games))
        return Harvest([Candidate(deal, play(deal).cards) for deal in deals])


tiny = partial(search, "longest", strategy=Tiny(), keep=4)


def credits_in(*stores):
    held = read_stores(*stores)
    return {str(find.game.deal): run.credit(find)[:2] for run, find in held.finds}


def exported(beggar, store):
    return list(
        csv.DictReader(beggar("store", "export", store, "--format", "csv").out.splitlines())
    )


def test_a_find_keeps_its_finder_and_machine_when_another_resumes(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    first = hunt(seed=1, games=3000, store=store, finder="Ann", machine="attic")
    hunt(seed=1, games=6000, store=store, finder="Bob", machine="barn")
    anns = {str(game.deal) for game in first.found}
    rows = exported(beggar, store)
    assert {row["finder"] for row in rows} == {"Ann", "Bob"}
    for row in rows:
        names = ("Ann", "attic") if row["deal"].lstrip("'") in anns else ("Bob", "barn")
        assert (row["finder"], row["machine"]) == names
    letters = beggar("store", "export", store, "--format", "letter", "--best", 20).out
    assert letters.count("Ann") == letters.count("attic") == sum(r["finder"] == "Ann" for r in rows)
    site = beggar("gallery", tmp_path / "site", store, "--json").json["games"]
    assert [game["credit"] for game in site] == [row["finder"] for row in rows]
    assert "by Ann and Bob, on attic and barn" in beggar("store", "list", store).out


def test_an_older_stores_finds_keep_the_credit_that_they_showed(tmp_path):
    store = shutil.copy(Path(__file__).parents[1] / "released/db3f263/sieve.db", tmp_path)
    before = credits_in(store)
    assert set(before.values()) == {("Ann", "attic")}
    search("longest", seed=1, keep=3, games="18M", store=store, finder="Bob")
    after = credits_in(store)
    assert all(after[deal] == before.get(deal, ("Bob", "attic")) for deal in after)
    assert after.keys() & before.keys() and read_stores(store).played_twice == 0


def test_merging_one_seed_credits_the_earlier_and_says_what_was_wasted(beggar, tmp_path):
    ann, bob = tmp_path / "ann.db", tmp_path / "bob.db"
    hunt(seed=1, games=2000, store=bob, finder="Bob")
    hunt(seed=1, games=5000, store=ann, finder="Ann")
    bobs = credits_in(bob)
    merged = beggar("store", "merge", ann, bob).out
    assert "5,000 in" in merged and "Played twice  2,000" in merged and "Bob and Ann" in merged
    assert beggar("store", "list", ann, "--json").json["played_twice"] == 2000
    credits = credits_in(ann)
    assert credits.keys() & bobs.keys()
    assert all(credits[deal][0] == ("Bob" if deal in bobs else "Ann") for deal in credits)


def test_a_published_deal_keeps_its_finder(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    search("longest", around="Nessler,2022", games=1, finder="Ann", machine="attic", store=store)
    [row] = exported(beggar, store)
    assert (row["deal"], row["finder"], row["machine"]) == (f"'{RECORD}", "Nessler, 2022", "")
    assert "Ann" not in beggar("store", "export", store, "--format", "letter").out


@pytest.mark.parametrize("seed", range(12))
def test_no_find_changes_hands_and_no_game_counts_twice(tmp_path, seed):
    """The model keeps, for each store, the stints that it has heard of and who found what when."""
    dice, stores = random.Random(seed), [tmp_path / f"{n}.db" for n in range(3)]
    stints, finds = ({store: set() for store in stores} for _ in range(2))
    for step in range(14):
        store, other = dice.sample(stores, 2)
        action = dice.choice(["resume", "resume", "copy", "merge"]) if other.exists() else "resume"
        if action == "copy":
            shutil.copy(other, store)
            stints[store], finds[store] = set(stints[other]), set(finds[other])
        elif action == "merge":
            merge_stores(store, other)
            stints[store] |= stints[other]
            finds[store] |= finds[other]
        else:
            name, its_seed = dice.choice(["Ann", "Bob", "Cy"]), dice.choice([1, 2])
            before = max((end for s, _, end, _ in stints[store] if s == its_seed), default=0)
            games = before + dice.randint(1, 9)
            result = tiny(seed=its_seed, games=games, store=store, finder=name)
            stints[store].add((its_seed, before, games, step))
            finds[store] |= {(step, name, str(game.deal)) for game in result.found}
        first = {deal: name for _, name, deal in sorted(finds[store], reverse=True)}
        assert all(first[deal] == name for deal, (name, _) in credits_in(store).items())
        held = read_stores(store)
        furthest = {s: end for s, _, end, _ in sorted(stints[store], key=lambda each: each[2])}
        assert held.total().games == sum(furthest.values())
        played = sum(end - start for _, start, end, _ in stints[store])
        assert held.played_twice == played - sum(furthest.values())


def test_a_store_can_be_handed_round(tmp_path, caplog):
    store = tmp_path / "hunt.db"
    anns = tiny(seed=1, games=8, store=store, finder="Ann")
    with caplog.at_level("INFO"):
        bobs = tiny(games=4, store=store, finder="Bob")
    assert bobs.seed != anns.seed and f"with seed {bobs.seed}" in caplog.text
    assert tiny(games=12, store=store, finder="Ann") == tiny(seed=1, games=12)
    assert tiny(games=8, store=store, finder="Bob") == tiny(seed=bobs.seed, games=8)
    assert tiny(games=4, store=store, finder="Ann", machine="barn").seed not in (1, bobs.seed)
    assert tiny(seed=2, games=4, store=store).games == 4
    held = read_stores(store)
    assert ([run.games for run in held.runs], held.played_twice) == ([12, 8, 4, 4], 0)


def test_a_run_shows_a_better_find_of_its_store(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    best = hunt(seed=1, games=20_000, store=store).best
    text = beggar(*HUNT, "--seed", 2, "--games", 10, "--store", store).out
    assert f"In the store  {best.cards:,} cards" in text
    assert "In the store" not in beggar(*HUNT, "--seed", 1, "--games", 10, "--store", store).out
    assert beggar("verify", "-", stdin=text).code == 0


def dated_store(path, seed, seconds, minutes_ago, finished=False):
    hunt(seed=seed, games=5000, store=path)
    with Store.for_writing(path) as store:
        saved = (datetime.now(UTC) - timedelta(minutes=minutes_ago)).isoformat(timespec="seconds")
        [run] = store.runs()
        stints = (run.stints[0]._replace(seconds=seconds, saved=saved),)
        store.save(replace(run, seconds=seconds, saved=saved, finished=finished, stints=stints))
    return path


def test_only_rates_of_the_same_time_add_up(beggar, tmp_path):
    fast = dated_store(tmp_path / "fast.db", 1, seconds=100, minutes_ago=10)
    slow = dated_store(tmp_path / "slow.db", 2, seconds=500, minutes_ago=11)
    earlier = dated_store(tmp_path / "earlier.db", 3, seconds=250, minutes_ago=12)
    trial = dated_store(tmp_path / "trial.db", 4, seconds=0.5, minutes_ago=0, finished=True)
    held = read_stores(trial, earlier, slow, fast)
    assert [run.rate for run in held.runs] == [10_000, 20, 10, 50]
    assert (held.total().rate, read_stores(earlier, fast).total().rate) == (60, 50)
    listed = beggar("store", "list", trial, earlier, slow, fast).out
    assert "from 2 runs at the same time" in listed and "going" not in listed
    assert f"--seed 1 --store {shlex.quote(str(fast))}\n" in listed
    assert "Resume" not in beggar("store", "list", trial).out

    before = beggar("store", "list", fast, slow, "--json").json["seconds_to_record"]
    dated_store(slow, 2, seconds=100, minutes_ago=10)
    after = beggar("store", "list", fast, slow, "--json").json["seconds_to_record"]
    assert after == pytest.approx(before * 60 / 100)


def test_a_letter_gives_the_best_known_and_says_what_is_proven(beggar, tmp_path):
    long, short = tmp_path / "long.db", tmp_path / "short.db"
    hunt("kingplayer", games=100, store=long)
    search("shortest", seed=1, store=short)
    letter = beggar("store", "export", long, "--format", "letter").out
    assert "3,110 cards" in letter and "5,295 cards, by beggar" in letter
    assert "Proven" not in letter + beggar("store", "list", long).out
    for line in (("export", short, "--format", "letter"), ("list", short)):
        text = beggar("store", *line).out
        assert "no game is shorter" in text
        assert (
            beggar("verify", "-", stdin=text).code == beggar("verify", "-", stdin=letter).code == 0
        )


def test_no_command_is_printed_for_a_strategy_of_ones_own(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    tiny(store=store, stop=lambda: True)
    letter = beggar("store", "export", store, "--format", "letter").out
    beggar("gallery", tmp_path / "site", store)
    index = (tmp_path / "site/index.html").read_text("utf-8")
    assert "with the strategy tiny" in letter
    assert "beggar search" not in letter + index + beggar("store", "list", store).out


def test_a_find_that_passes_the_best_known_is_announced(beggar, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = (*HUNT, "--games", 2000, "--seed", 1)
    assert "NEW RECORD" not in beggar(*line).err
    record = standing.published_as(play(RECORD))
    record = replace(record, length=record.length._replace(cards=500))
    monkeypatch.setattr(standing, "records_for", lambda goal, *_: (record,) * (goal == "longest"))
    for more in ((), ("--store", "hunt.db")):
        commands = beggar(*line, *more).err.split("NEW RECORD")[-1].split("its letter: ")[1]
        *_, letter = (beggar(*shlex.split(each)[1:]) for each in commands.split(";"))
        assert "Player 1:" in letter.out


def test_a_log_that_another_program_leaves_cannot_spoil_the_next_save(tmp_path):
    store, left = tmp_path / "hunt.db", []

    def leave_a_log(_):
        if not left:
            other = shutil.copy(store, tmp_path / "other.db")
            with closing(sqlite3.connect(other)) as database:
                database.executescript("PRAGMA journal_mode=WAL; UPDATE runs SET checksum = 'x'")
                left.append(shutil.copy(f"{other}-wal", f"{store}-wal"))

    result = tiny(seed=1, games=400, store=store, progress=leave_a_log)
    assert read_stores(store).total().best == result.best


def test_a_redirected_export_is_utf_8(beggar, tmp_path, monkeypatch):
    store = tmp_path / "hunt.db"
    tiny(games=4, store=store, finder="Zoë Łuk")
    for form in ("csv", "letter"):
        with open(tmp_path / form, "w", encoding="cp1252") as file, monkeypatch.context() as patch:
            patch.setattr("sys.stdout", file)
            assert beggar("store", "export", store, "--format", form).code == 0
        assert "Zoë Łuk" in (tmp_path / form).read_text("utf-8")
