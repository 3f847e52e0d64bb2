"""The options that choose what a long job runs on, and connecting to a Dask scheduler."""

from __future__ import annotations

import logging
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from beggar.cli import options, render
from beggar.errors import BeggarError, quoted

if TYPE_CHECKING:
    from beggar.quest import Quest
    from beggar.runs import Run

_cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run on a Dask scheduler, as in tcp://10.0.0.5:8786."
)
_backend = click.option(
    "--backend",
    type=click.Choice(["cpu", "cuda", "webgpu"], case_sensitive=False),
    default="cpu",
    show_default=True,
    help="cuda plays on an NVIDIA GPU, and webgpu hunts on any GPU.",
)
CONNECT_SECONDS = 5
SHORT_HUNT = 2.0
"""A hunt of fewer seconds is not worth looking for a GPU."""
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]{1,253}|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", re.A)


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
    with _connected(given.pop("cluster")) as client:
        yield given | {"client": client}


def place(asked: dict[str, Any]) -> str:
    """Say where the threads are, for the live view."""
    where = "on this machine" if asked["cluster"] is None else "on the cluster"
    gpu = {"cuda": "CUDA", "webgpu": "WebGPU"}.get(asked["backend"])
    return f"{where}, with {gpu}" if gpu else where


def mention_gpu(run: Run, asked: dict[str, Any]) -> None:
    """Tell of --backend webgpu, once, if this hunt on the CPU could use a GPU that is here."""
    if asked["backend"] == "cpu" and asked["cluster"] is None and run.seconds >= SHORT_HUNT:
        _look_for_gpu(run.quest)


@cache
def _look_for_gpu(quest: Quest) -> threading.Thread:
    """Look in the background, so that neither the hunt nor its end has to wait."""
    from beggar.backends import webgpu
    from beggar.kernels.sieve.layout import LIMITS
    from beggar.searching.strategies import load

    def look() -> None:
        suits = "webgpu" in load(quest.strategy).backends and LIMITS.allow(quest.rules)
        if suits and (name := webgpu.idle_gpu()):
            render.note(f"To hunt on {name}, add --backend webgpu.")

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    return thread


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Give a Dask client. Dask's own logs and warnings are turned off for good."""
    match = _ADDRESS.fullmatch(address := address.strip().removesuffix("/"))
    if not match or not 0 < int(match[1]) < 2**16:
        raise BeggarError(
            f"cannot read the address {quoted(address)}: give the scheduler's, as in "
            "tcp://10.0.0.5:8786"
        )
    try:
        from distributed import Client
    except ImportError:
        raise BeggarError("--cluster needs Dask: pip install 'beggar[cluster]'") from None
    parts = [name for name in logging.root.manager.loggerDict if name.startswith("distributed.")]
    for name in ("distributed", "tornado", "asyncio", *parts):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    warnings.filterwarnings("ignore", module="distributed")

    # Dask's finaliser would wait on a connection that has failed, then print a traceback.
    kind = type("Client", (Client,), {"__del__": lambda _: None})
    client = _within(
        CONNECT_SECONDS + 1,
        lambda: kind(address, timeout=CONNECT_SECONDS, set_as_default=False, name="beggar"),
    )
    if isinstance(client, Exception):
        why = "" if isinstance(client, OSError) else f" ({quoted(client, 120)})"
        raise BeggarError(
            f"no Dask scheduler answers at {quoted(address, 100)}{why}: check the address, and "
            "that `dask scheduler` is running there"
        )
    try:
        yield client
    finally:
        _within(1, client.close)


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Wait for a call, since Dask's timeouts miss a peer that accepts and stays silent."""
    outcome: list[Any] = [TimeoutError()]

    def attempt() -> None:
        try:
            outcome.append(call())
        except Exception as error:
            outcome.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    return outcome[-1]
