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
    """Add the options. The command passes their values on to `chosen`."""
    return options.workers(_cluster(_backend(command)))


@contextmanager
def chosen(workers: int | None, cluster: str | None, backend: str) -> Iterator[dict[str, Any]]:
    """The library's arguments for these options."""
    if cluster is None:
        yield {"workers": workers, "backend": backend}
        return
    if workers is not None:
        raise BeggarError(
            "--workers counts threads on this machine, which --cluster does not use: leave it out, "
            "and give `dask worker` its --nthreads"
        )
    with connected(cluster) as client:
        yield {"client": client, "backend": backend}


def place(cluster: str | None, backend: str, **_: object) -> str:
    """Where the threads are, for the live view."""
    where = "on this machine" if cluster is None else "on the cluster"
    return f"{where}, with CUDA" if backend == "cuda" else where
