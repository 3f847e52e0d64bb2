"""What a release gave, every later one gives too. It may add keys, flags and names."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.released import record

RELEASE = Path(__file__).parent / "305a19a"


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def without_additions(now, then):
    """Today's value, less the keys that the recorded one lacks and what was catalogued since."""
    if isinstance(now, dict) and isinstance(then, dict):
        now = now | {key: None for key in ("published", "record") if then.get(key, "") is None}
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def assert_kept(now, then):
    assert without_additions(now, then) == then


def test_flags():
    assert_kept(record.flags(), recorded("flags"))


def test_public_names_and_their_arguments():
    assert_kept(record.public_names(), recorded("names"))


@pytest.mark.parametrize("line", recorded("commands"))
def test_commands(line):
    assert_kept(record.outcome(line), recorded("commands")[line])


@pytest.mark.parametrize("name", recorded("stores"))
def test_stores_list_and_resume(name, tmp_path):
    then, (line, _, games) = recorded("stores")[name], record.STORES[name]
    store = shlex.quote(shutil.copy(RELEASE / f"{name}.db", tmp_path))
    assert_kept(record.outcome(f"store list {store}"), then["listed"])
    assert_kept(record.outcome(f"{line} --games {games} --store {store}"), then["resumed"])
