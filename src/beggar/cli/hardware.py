"""The options that choose what a long job runs on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from beggar.cli import options
from beggar.cli.connect import connected
from beggar.errors import BeggarError

_cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run on a Dask scheduler, as in tcp://10.0.0.5:8786."
)
_backend = click.option(
    "--backend",
    type=click.Choice(["cpu", "cuda"], case_sensitive=False),
    default="cpu",
    show_default=True,
    help="cuda plays on an NVIDIA GPU.",
)


def flags(command: Callable[..., Any]) -> Callable[..., Any]:
    return options.workers(_cluster(_backend(command)))


@contextmanager
def arguments(asked: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Give the library's arguments for a command's options, with a client for any --cluster."""
    given = options.given(**asked)
    if "cluster" not in given:
        yield given
        return
    if "workers" in given:
        raise BeggarError(
            "--workers counts threads on this machine, which --cluster does not use: leave it out, "
            "and give `dask worker` its --nthreads"
        )
    with connected(given.pop("cluster")) as client:
        yield given | {"client": client}


def place(asked: dict[str, Any]) -> str:
    """Say where the threads are, for the live view."""
    where = "on this machine" if asked["cluster"] is None else "on the cluster"
    return f"{where}, with CUDA" if asked["backend"] == "cuda" else where
