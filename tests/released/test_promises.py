"""What a release gave, every later one gives too. It may add keys, flags and names."""

import csv
import html
import json
import re
import shlex
import shutil
from functools import cache
from pathlib import Path

import pytest

from beggar import __version__
from tests.released import record

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/flags.json"))
VERSIONS = {"305a19a": "0.1.0", "aa03e93": "0.1.0", "db3f263": "0.2.0"}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
GENTILINIS = "--strategy grow --deck J=2,Q=2,K=2,-=14"
CATALOGUED_SINCE = {
    '"published": null': '"published": "Gentilini, 2012"',
    '"record": null': '"record": 74',
}
"""The one cycle of that deck joined the register after the first release."""
DELETED = re.compile(r"both-ways|--one-in|climb|seat .*--deck J=3,Q=3,K=3,-=9$|K=4,A=4,-=8 .*seat")
"""These commands use a deleted name, or have `seat` hunt a deck with one of them."""
IMPROVED = re.compile(r"strategy backward --players 3|--players 3 .*strategy backward")
"""A later version of this strategy keeps better finds, so these recordings are only to be met."""


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def each_entry(name, deleted=False):
    def command(key, then):
        return then["listed"]["runs"][0]["command"] if name == "stores" else key

    cases = [
        pytest.param(release, key, then, id=f"{release.name}-{key}")
        for release in RELEASES
        for key, then in recorded(release, name).items()
        if bool(DELETED.search(command(key, then))) == deleted
    ]
    return pytest.mark.parametrize(("release", "key", "then"), cases)


def without_additions(now, then):
    """Today's value, less the keys that the recorded one lacks."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def under_todays_release(then):
    """A result names the release that gave it."""
    return json.loads(re.sub('"release": ".*?"', f'"release": "{__version__}"', json.dumps(then)))


def assert_repeated(command, now, then):
    if IMPROVED.search(command):
        pairs = zip(now["found"], then["found"], strict=False)
        assert len(now["found"]) >= len(then["found"])
        assert all(game["cards"] >= earlier["cards"] for game, earlier in pairs)
    else:
        assert_kept(now, under_todays_release(then))


def assert_kept(now, then):
    assert without_additions(now, then) == then


@each_release
def test_flags(release):
    then = recorded(release, "flags")
    then["search"].pop("--one-in", None)
    assert_kept(record.flags(), then)


@each_release
def test_public_names_and_their_arguments(release):
    assert_kept(record.public_names(), recorded(release, "names"))


outcome_of = cache(record.outcome)


@each_entry("commands")
def test_commands(release, key, then):
    if key.endswith(GENTILINIS):
        text = json.dumps(then)
        for before, after in CATALOGUED_SINCE.items():
            text = text.replace(before, after)
        then = json.loads(text)
    assert outcome_of(key)["exit code"] == then["exit code"]
    assert_repeated(key, outcome_of(key)["json"], then["json"])


@each_entry("stores")
def test_stores_list_and_resume(release, key, then, tmp_path):
    store = shlex.quote(shutil.copy(release / f"{key}.db", tmp_path))
    assert_kept(record.outcome(f"store list {store}")["json"], then["listed"])
    resumed = record.outcome(f"{then['to resume']} --store {store}")["json"]
    assert_repeated(then["resumed"].get("command", ""), resumed, then["resumed"])


@each_entry("stores", deleted=True)
class TestAStoreOfADeletedStrategy:
    @pytest.fixture
    def store(self, release, key, tmp_path):
        return shutil.copy(release / f"{key}.db", tmp_path)

    def test_it_lists_exports_and_merges_whole(self, beggar, store, then, tmp_path):
        merged = tmp_path / "all.db"
        for line in (
            ("list", store),
            ("export", store),
            ("merge", merged, store),
            ("list", merged),
        ):
            assert_kept(record.untimed(beggar("store", *line, "--json").json), then["listed"])

    def test_its_commands_name_their_release(self, beggar, release, store, then, tmp_path):
        command, version = then["listed"]["best"]["command"], VERSIONS[release.name]
        letter, table = (beggar("store", "export", store, "--format", f) for f in ("letter", "csv"))
        beggar("gallery", tmp_path / "site", store)
        index = html.unescape((tmp_path / "site/index.html").read_text("utf-8"))
        assert all(f"{command}  # beggar {version}" in text for text in (letter.out, index))
        assert any(row[-4:-2] == [command, version] for row in csv.reader(table.out.splitlines()))

    def test_it_resumes_as_a_new_run_beside_the_old(self, beggar, store, then):
        """Even a command that does not fit the store is answered with one that works."""
        refusal = beggar("simulate", "--store", store)
        assert refusal.refused("another search")
        line = shlex.split(refusal.err.split("`")[1])[1:]
        for games in (1, 9):
            assert beggar(*line, "--games", games, "--store", store).code == 0
            old, new = record.untimed(beggar("store", "list", store, "--json").json)["runs"]
            assert_kept(old, then["listed"]["runs"][0])
            assert new["games"] == games and "--one-in" not in new["command"]
