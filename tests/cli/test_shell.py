"""The command as a shell meets it: in its own process, with pipes and terminals."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import click
import pytest

from beggar import __version__
from beggar.cli import COMMANDS, cli
from tests.support.games import CASELLA, RECORD

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs bash and terminals"),
]
BEGGAR = [sys.executable, "-m", "beggar"]


def bash(script, **environment):
    """Give stdout and stderr of a script in which `beggar` is this copy."""
    full = f'beggar() {{ {shlex.join(BEGGAR)} "$@"; }}\n{script}'
    done = subprocess.run(
        ["bash", "-c", full], env=os.environ | environment, capture_output=True, text=True
    )
    return done.stdout, done.stderr


def test_version(beggar):
    assert beggar("--version") == (0, f"beggar {__version__}\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_examples_with_real_flags(beggar, name):
    command = cli.get_command(click.Context(cli), name)
    examples = beggar(name, "--help").out.split("Examples:")[1].split("\n\n")[0]
    assert f"beggar {name}" in examples
    everyone = [command, *getattr(command, "commands", {}).values()]
    flags = {flag for each in everyone for option in each.params for flag in option.opts}
    assert set(re.findall(r"(?<= )--[a-z][a-z-]+", examples)) <= flags


@pytest.mark.parametrize("arguments", [["--help"], ["play", "--seed", "1"]])
def test_the_quick_commands_load_nothing_heavy(arguments):
    script = f"import sys, beggar.cli; beggar.cli.run({arguments}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "beggar.cli.commands.play" in loaded
    assert not {"numpy", "numba", "rich", "matplotlib"} & set(loaded)


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("sim", "plain,simulate"),
        ("play --rules k", "plain,kingplayer"),
        ("play de", "file,de"),
        ("verify li", "file,li"),
        ("simulate --plot no/such.gif --pla", "plain,--players"),
        ("search longest --strategy gen", "plain,genetic"),
    ],
)
def test_completion(beggar, monkeypatch, capsys, words, offered):
    monkeypatch.setenv("_BEGGAR_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"beggar {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    with pytest.raises(SystemExit, match="0"):
        beggar()
    assert capsys.readouterr() == (f"{offered}\n", "")


def test_a_reader_that_leaves_early_is_no_error_and_the_files_are_written(tmp_path):
    script = f'beggar play {RECORD} --transcript --csv "$CSV" | head -1'
    assert bash(script, CSV=str(tmp_path / "a.csv")) == (f"Deal    {RECORD}\n", "")
    assert (tmp_path / "a.csv").read_text().count("\n") == 8346


@pytest.mark.parametrize("command", ["--help", "play --seed 1", "verify - --json <<< J/-"])
@pytest.mark.parametrize(("stdout", "cause"), [(">&-", "closed"), (">/dev/full", "No space")])
def test_a_dead_stdout_gets_one_line(command, stdout, cause):
    if "full" in stdout and not os.path.exists("/dev/full"):
        pytest.skip("no /dev/full")
    out, err = bash(f"beggar {command} {stdout}; echo $?")
    assert out == "2\n"
    assert cause in err.splitlines()[-1]
    assert "Traceback" not in err and "Exception" not in err


def test_a_terminal_gets_games_with_their_numbers_whole(beggar, monkeypatch):
    piped = beggar("ancestors", CASELLA).out
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = beggar("ancestors", CASELLA).out
    assert max(map(len, shown.splitlines())) <= 80 < max(map(len, piped.splitlines()))
    assert shown.split() == piped.split()


def test_a_closed_stderr_and_a_narrow_encoding():
    out, _ = bash("beggar simulate --games 999 --seed 1 2>&-; echo $?", PYTHONIOENCODING="latin-1")
    assert out.isascii() and "#" * 48 in out and out.endswith("\n0\n")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_bar_in_colour_unless_asked(no_color):
    import pty

    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*BEGGAR, "simulate", "--games", "999", "--json"],
        env=os.environ | {"TERM": "xterm-256color", "NO_COLOR": no_color},
        stdout=subprocess.PIPE,
        stderr=theirs,
    ) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while more := os.read(ours, 4096):
                shown += more
        os.close(ours)
        out = process.stdout.read()
    assert b"Playing" in shown and b"100%" in shown
    assert bool(re.search(rb"\x1b\[3[0-9][0-9;]*m", shown)) == (not no_color)
    assert out.startswith(b"{") and b"\x1b" not in out


@pytest.mark.parametrize("command", ["records", "--help", "store", "play --seed 1"])
def test_a_closed_pipe_has_its_own_exit_code(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*BEGGAR, *command.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    script = 'ulimit -f 1; beggar play --seed 1 --transcript > "$OUT"; echo $?'
    out, err = bash(script, OUT=str(tmp_path / "out"), PYTHONUNBUFFERED=unbuffered)
    assert out == "2\n" and "too large" in err and err.count("\n") == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_stderr_costs_neither_the_result_nor_the_exit_code():
    out, _ = bash("beggar play J-/---- 2>/dev/full; echo $?; beggar play Z 2>/dev/full; echo $?")
    assert "9 cards" in out and out.endswith("\n0\n2\n")


def test_one_ctrl_d_ends_what_is_typed():
    import pty

    ours, theirs = pty.openpty()
    os.write(ours, b"J-/---- 9 3\n\x04")
    done = subprocess.run([*BEGGAR, "verify", "-"], stdin=theirs, capture_output=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert b"1 claim, 0 failed" in done.stdout
