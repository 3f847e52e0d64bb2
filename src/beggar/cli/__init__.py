"""The `beggar` command: parse, call the library, render."""

import errno
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from beggar._version import __version__
from beggar.cli import signals
from beggar.errors import BeggarError, printable

COMMANDS = (
    "play",
    "forecast",
    "simulate",
    "search",
    "enumerate",
    "ancestors",
    "records",
    "verify",
    "store",
    "study",
    "gallery",
    "page",
)
"""Each is the `command` of the module of the same name, which must be quick to import."""


class _ReaderLeft(Exception):
    """This carries a broken pipe past click, which would turn it into exit code 1."""


@contextmanager
def _noting_broken_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise _ReaderLeft from None


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _noting_broken_pipe():  # This prints --help and --version.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _noting_broken_pipe():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"beggar.cli.commands.{cmd_name}").command
        return command


class _Once(logging.Handler):
    """This shows each message on stderr, the first time it comes."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._shown:
            self._shown.add(message)
            print(message, file=sys.stderr, flush=True)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="beggar", message="%(prog)s %(version)s")
def cli() -> None:
    """Play, measure and search the card game Beggar-My-Neighbour.

    \b
    Examples:
      beggar play --transcript
      beggar forecast 20/8/16/8
      beggar simulate --games 10M
      beggar search longest --time 30
    """


def run(arguments: Sequence[str]) -> int:
    """Run a command line and give its exit code."""
    try:
        code = cli.main(list(arguments), prog_name="beggar", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError:
        return run([*(word for word in arguments if word != "--"), "--help"])
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "beggar"
        return _fail(f"{error.format_message()} See '{path} --help'.")
    except (BeggarError, click.ClickException) as error:
        return _fail(str(error))
    except (click.Abort, KeyboardInterrupt):
        return 130
    except (_ReaderLeft, BrokenPipeError):
        return _stop_writing(141)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            return _stop_writing(141)  # That is how Windows reports a closed pipe.
        return _stop_writing(_fail(f"{error}: check the disk and the file's permissions"))
    return code if isinstance(code, int) else 0


def _fail(message: str) -> int:
    click.echo(f"beggar: {printable(' '.join(message.split()))}", err=True)
    return 2


def _stop_writing(code: int) -> int:
    """Keep the interpreter's last flush of a dead stdout from printing a traceback."""
    if sys.__stdout__ is not None:
        signals.discard(sys.__stdout__.fileno())
    return code


def main() -> None:
    _prepare_stderr()
    if sys.stdout is None:
        sys.exit(_fail("standard output is closed: send it to a file or to /dev/null"))
    # The library logs what a user should hear while waiting, such as that kernels are compiling.
    messages = logging.getLogger("beggar")
    messages.setLevel(logging.INFO)
    messages.addHandler(_Once())
    _prepare_stdout()
    code = run(sys.argv[1:])
    if signals.signalled.is_set():
        # An orderly exit would wait for abandoned work to leave the compiler. `run` has flushed.
        os._exit(code)
    gc.freeze()  # or collecting what Numba has built would delay the exit
    sys.exit(code)


class _Forgiving(io.FileIO):
    """This drops what cannot be written, so that a full log never costs a result."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def _prepare_stderr() -> None:
    # Python has None for a stream that the shell closed.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    elif not sys.stderr.isatty():
        file = io.BufferedWriter(_Forgiving(sys.stderr.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(
            file, sys.stderr.encoding, "backslashreplace", line_buffering=True
        )


def _prepare_stdout() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    # Under PYTHONUNBUFFERED, Python takes a write that was cut short for a whole one.
    if isinstance(sys.stdout.buffer, io.FileIO):
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    sys.stdout.reconfigure(errors="backslashreplace")
