"""Write down what a release gives, for `test_promises.py` to hold later ones to.

Run it with that release installed: python tests/released/record.py FOLDER
Only what the manual shows is recorded, and each search names its strategy.
"""

import contextlib
import inspect
import io
import json
import re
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
    f"search longest {SEARCH} --games 1100000 --strategy backward",
    f"search longest {SEARCH} --games 300000 --strategy backward --players 3",
    f"search longest {SEARCH} --games 300000 --strategy backward --deck J=5,Q=5,K=4,A=4,-=40",
    f"search longest {SEARCH} --games 300000 --strategy random --players 9",
    f"search longest {SEARCH} --games 9000 --strategy genetic --mutation 3",
    f"search shortest {SEARCH} --games 70000 --strategy random",
    f"search infinite {SEARCH} --games 400000 --strategy grow --deck J=2,Q=2,K=2,-=14",
    f"search infinite {SEARCH} --games 200000 --strategy grow --deck J=3,Q=1,-=11 --players 3",
    f"search infinite {SEARCH} --games 130000 --strategy grow --rules kingplayer --deck J=4,-=12",
    f"search infinite {SEARCH} --games 9000 --strategy grow --from {CASELLA}",
    f"search longest {SEARCH} --games 9 --strategy merge --from {RECORD} --players 3",
    f"search infinite {SEARCH} --games 130000 --strategy breed --deck J=3,X=1,-=13 --players 4",
    "simulate --games 300 --seed 5 --rules bataille,lead=payer --by tricks --odds",
    "simulate --games 100 --seed 6 --deck J=2,-=8..9 --independent",
    "play --seed 2 --deck J=2,X=1,-=5 --names Ann,Bob --transcript --stack",
    "verify claims.csv",
    f"search longest {SEARCH} --games 9000000 --strategy sieve",
    f"search longest {SEARCH} --games 9000000 --strategy sieve --rules kingplayer --by tricks",
    f"search longest {SEARCH} --games 900000 --strategy sieve --rules bataille",
    "search longest --seed 2 --keep 20 --games 30000000 --strategy sieve",
    f"search longest {SEARCH} --games 9000000 --strategy seat --players 5",
    f"search longest {SEARCH} --games 90000 --strategy seat --players 3 --deck J=4,X=1,-=9",
    f"search shortest {SEARCH} --strategy anneal --players 4",
    f"search shortest {SEARCH} --strategy prove --players 4 --rules standard,lead=payer",
    "forecast 20/8/16/8 --games 2000 --seed 1",
]
CLAIMS = f"deal,cards,tricks\n{RECORD},8344,1164\n{RECORD},8345,1164\n{CASELLA},474,66\n"

STORES = {
    "sieve": (f"search longest {SEARCH} --finder Ann --machine attic", 9_000_000, 18_000_000),
    "seat": (f"search longest {SEARCH} --players 6", 9_000_000, 18_000_000),
    "merge": (f"search longest {SEARCH} --players 3 --from {RECORD}", 4, 9),
    "anneal": (f"search shortest {SEARCH} --players 3", 1000, 3000),
    "prove": (f"search shortest {SEARCH} --players 13 --prove", 5000, 15_000),
    "genetic": (f"search longest {SEARCH} --strategy genetic --population 50", 300, 600),
    "breed": (f"search infinite {SEARCH} --deck J=3,Q=1,-=11 --players 3", 100_000, 200_000),
    "simulate": ("simulate --seed 1 --odds --deck J=3,-=11", 1000, 3000),
}
"""Each has a command, and its games before and after it is resumed."""

MEMBERS = {
    "Candidate": "() deal length",
    "Deal": "() cards",
    "Deck": "()",
    "Distribution": "mean odds to_json",
    "Forecast": "chances minutes games wins loops mean quantile to_json",
    "Game": "deal status cards tricks winner period to_json",
    "Harvest": "() lesson",
    "Quest": "seed",
    "Rules": "()",
    "SearchResult": "best found cycles proven to_json",
    "Strategy": "task_games work learn round_tasks version",
}
"""What the manual shows of each public class, where () stands for calling it."""
NOT_SHOWN = {"Harvest": {"mean", "tail"}, "Deal": {"names"}}
"""Arguments of those calls that it does not show."""


def words_in_code(root):
    """Every word that a release's README and manual set as code."""
    pages = {root / "README.md", *root.glob("docs/*.md")} - {root / "docs/architecture.md"}
    code = re.findall(r"(?s)```.*?```|`[^`]+`", "".join(page.read_text("utf-8") for page in pages))
    return set(re.findall(r"\w+", " ".join(code)))


def shown(result, words):
    """A result's JSON with only the keys that the manual names. Numbers and ranks are data."""
    if isinstance(result, dict):
        kept = (key for key in result if key in words or not re.fullmatch("[a-z_]+", key))
        return {key: shown(result[key], words) for key in kept}
    return [shown(each, words) for each in result] if isinstance(result, list) else result


def untimed(result):
    """A result's JSON without what the clock decides."""
    if isinstance(result, dict):
        kept = (key for key in result if "second" not in key and key != "outlook")
        return {key: untimed(result[key]) for key in kept}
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
    name, found = getattr(thing, "__name__", ""), {}
    for member in MEMBERS.get(name, "").split():
        if member == "()":
            given = arguments(thing)
            found[member] = {key: given[key] for key in given if key not in NOT_SHOWN.get(name, ())}
        elif member in (*dir(thing), *getattr(thing, "__dataclass_fields__", ())):
            method = getattr(thing, member, None)
            found[member] = arguments(method) if inspect.isfunction(method) else {}
    return found


def public_names():
    return {name: members(getattr(beggar, name)) for name in beggar.__all__} | {
        f"plot.{name}": members(getattr(beggar.plot, name)) for name in beggar.plot.__all__
    }


def write_store(folder, name, words):
    (line, before, after), store = STORES[name], shlex.quote(str(folder / f"{name}.db"))
    outcome(f"{line} --games {before} --store {store}")
    (folder / f"{name}.db.lock").unlink()
    return {
        "listed": shown(outcome(f"store list {store}")["json"], words),
        "to resume": f"{line} --games {after}",
        "resumed": shown(outcome(f"{line} --games {after}")["json"], words),
    }


def write_entries(file, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(folder):
    folder.mkdir()
    words = words_in_code(Path(beggar.__file__).parents[2])
    results = {line: outcome(line) for line in COMMANDS}
    for result in results.values():
        result["json"] = shown(result["json"], words)
    write_entries(folder / "flags.json", flags())
    write_entries(folder / "names.json", public_names())
    write_entries(folder / "commands.json", results)
    stores = {name: write_store(folder, name, words) for name in STORES}
    write_entries(folder / "stores.json", stores)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
