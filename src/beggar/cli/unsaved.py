"""Printing the result of a job whose store could not be saved."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from beggar.errors import UnsavedError

Result = TypeVar("Result")


def even_if_unsaved(job: Callable[..., Result], **arguments: Any) -> Result:
    """Give a job's result. If a failed save ended the job, the command fails once it is through."""
    try:
        return job(**arguments)
    except UnsavedError as error:
        unsaved = error

    def fail() -> None:
        raise unsaved

    click.get_current_context().call_on_close(fail)
    result: Result = unsaved.result
    return result
