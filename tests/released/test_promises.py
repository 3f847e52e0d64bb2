"""What a release gave, every later one gives too. It may add keys, flags and names."""

import json
import shlex
import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.released import record

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/flags.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
GENTILINIS = "--strategy grow --deck J=2,Q=2,K=2,-=14"
CATALOGUED_SINCE = {
    '"published": null': '"published": "Gentilini, 2012"',
    '"record": null': '"record": 74',
}
"""The one cycle of that deck joined the register after the first release."""


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def each_entry(name):
    cases = [
        pytest.param(release, key, then, id=f"{release.name}-{key}")
        for release in RELEASES
        for key, then in recorded(release, name).items()
    ]
    return pytest.mark.parametrize(("release", "key", "then"), cases)


def without_additions(now, then):
    """Today's value, less the keys that the recorded one lacks."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def assert_kept(now, then):
    assert without_additions(now, then) == then


@each_release
def test_flags(release):
    assert_kept(record.flags(), recorded(release, "flags"))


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
    assert_kept(outcome_of(key), then)


@each_entry("stores")
def test_stores_list_and_resume(release, key, then, tmp_path):
    store = shlex.quote(shutil.copy(release / f"{key}.db", tmp_path))
    assert_kept(record.outcome(f"store list {store}")["json"], then["listed"])
    assert_kept(record.outcome(f"{then['to resume']} --store {store}")["json"], then["resumed"])
