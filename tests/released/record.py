"""Write down what a release gives, for `test_promises.py` to hold later ones to.

Run it with that release installed: python tests/released/record.py FOLDER
"""

import contextlib
import dataclasses
import inspect
import io
import json
import shlex
import sys
import tempfile
from pathlib import Path

import click

import beggar
from beggar.cli import cli, run

RECORD = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"
CASELLA = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
SEARCH = "--seed 1 --keep 3"
COMMANDS = [
    f"play {RECORD}",
    f"play {CASELLA}",
    "play --seed 7 --players 5 --rules kingplayer",
    "play J--Q/-K-- --trace",
    "simulate --games 3000 --seed 1",
    "simulate --games 300 --seed 2 --rules camicia --players 3",
    "simulate --games 100 --seed 3 --rules kingplayer --players 50-52",
    "simulate --games 100 --seed 4 --deck J=8,Q=8,K=8,A=8,-=72",
    "enumerate --deck J=3,-=11",
    "enumerate --deck J=2,Q=1,-=7 --players 4 --rules kingplayer",
    f"ancestors {CASELLA}",
    "ancestors --one-trick --J--Q--/-K- --players 3",
    f"search longest {SEARCH} --games 1100000",
    f"search longest {SEARCH} --games 1100000 --rules kingplayer --by tricks",
    f"search longest {SEARCH} --games 1100000 --strategy both-ways --players 3 --one-in 512",
    f"search longest {SEARCH} --games 1100000 --strategy backward",
    f"search longest {SEARCH} --games 300000 --strategy backward --players 3",
    f"search longest {SEARCH} --games 300000 --strategy backward --deck J=5,Q=5,K=4,A=4,-=40",
    f"search longest {SEARCH} --games 300000 --strategy random --players 9",
    f"search longest {SEARCH} --games 9000 --strategy genetic --mutation 3",
    f"search shortest {SEARCH} --rules kingplayer",
    f"search shortest {SEARCH} --games 70000 --strategy climb --players 4",
    f"search shortest {SEARCH} --games 70000 --strategy random",
    f"search infinite {SEARCH} --games 400000 --strategy grow --deck J=2,Q=2,K=2,-=14",
    f"search infinite {SEARCH} --games 200000 --strategy grow --deck J=3,Q=1,-=11 --players 3",
    f"search infinite {SEARCH} --games 130000 --strategy grow --rules kingplayer --deck J=4,-=12",
    f"search infinite {SEARCH} --games 9000 --strategy grow --from {CASELLA}",
    "verify claims.csv",
]
CLAIMS = f"deal,cards,tricks\n{RECORD},8344,1164\n{RECORD},8345,1164\n{CASELLA},474,66\n"

STORES = {
    "both-ways": (f"search longest {SEARCH}", 1_100_000, 2_200_000),
    "backward": (f"search longest {SEARCH} --players 3 --deck J=3,Q=2,-=14", 300_000, 600_000),
    "random": (f"search longest {SEARCH} --players 6", 300_000, 400_000),
    "climb": (f"search shortest {SEARCH} --players 3", 70_000, 140_000),
    "grow": (f"search infinite {SEARCH} --deck J=3,Q=1,-=11 --players 3", 100_000, 200_000),
}
"""Each begins with the default strategy of its day: a command, and its games before and after."""


def untimed(result):
    """A result's JSON without what the clock decides."""
    if isinstance(result, dict):
        return {key: untimed(value) for key, value in result.items() if "second" not in key}
    return list(map(untimed, result)) if isinstance(result, list) else result


def outcome(line):
    printed = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("claims.csv").write_text(CLAIMS)
        with contextlib.redirect_stdout(printed):
            code = run([*shlex.split(line), "--json"])
    return {"exit code": code, "json": untimed(json.loads(printed.getvalue()))}


def flags(command=cli):
    if isinstance(command, click.Group):
        names = command.list_commands(None)
        return {name: flags(command.get_command(None, name)) for name in names}
    options = (option for option in command.params if isinstance(option, click.Option))
    return {flag: option.is_flag for option in options for flag in option.opts}


def arguments(function):
    """The place of each argument, or None for one that only goes by name."""
    given = inspect.signature(function).parameters.values()
    return {
        each.name: place if each.kind is each.POSITIONAL_OR_KEYWORD else None
        for place, each in enumerate(given)
    }


def members(thing):
    if inspect.isfunction(thing):
        return arguments(thing)
    if not inspect.isclass(thing) or issubclass(thing, Exception):
        return {}
    found = {name: getattr(thing, name) for name in dir(thing) if not name.startswith("_")}
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    return {
        **{each.name: {} for each in fields},
        **{name: arguments(each) if _is_ours(each) else {} for name, each in found.items()},
        "()": arguments(thing),
    }


def _is_ours(member):
    return inspect.isfunction(member) or inspect.ismethod(member)


def public_names():
    return {name: members(getattr(beggar, name)) for name in beggar.__all__} | {
        f"plot.{name}": members(getattr(beggar.plot, name)) for name in beggar.plot.__all__
    }


def write_stores(folder):
    for name, (line, before, after) in STORES.items():
        store = shlex.quote(str(folder / f"{name}.db"))
        outcome(f"{line} --games {before} --store {store}")
        yield (
            name,
            {
                "listed": outcome(f"store list {store}"),
                "resumed": outcome(f"{line} --games {after}"),
            },
        )
        (folder / f"{name}.db.lock").unlink(missing_ok=True)


def main(folder):
    folder.mkdir()
    given = {
        "flags": flags(),
        "names": public_names(),
        "commands": {line: outcome(line) for line in COMMANDS},
        "stores": dict(write_stores(folder)),
    }
    for name, entries in given.items():
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
