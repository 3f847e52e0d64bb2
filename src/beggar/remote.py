"""What a cluster's worker runs. Every version must keep `run`'s name and its first argument."""

import pickle
import traceback

import cloudpickle  # type: ignore  # it ships no types, and comes only with the extra
from distributed import get_worker

from beggar._version import __version__
from beggar.errors import BeggarError, quoted


def run(version: str, job: bytes, tasks: bytes) -> bytes:
    """Run a batch. The reply holds its results and the seconds they took, or else an error.

    Errors travel as values, so that whatever Dask itself raises is a failure of the cluster.
    """
    reply: object
    try:
        if version != __version__:
            raise BeggarError(f"it has beggar {__version__}: install beggar {version} there")
        reply = _timed(job, tasks)
    except BeggarError as error:
        reply = BeggarError(f"cannot use the worker {get_worker().address}: {error}")
    except Exception as error:
        error.add_note(f"On the worker {get_worker().address}:\n{traceback.format_exc()}")
        reply = error
    pickled: bytes = cloudpickle.dumps(reply)
    return pickled


def _timed(job: bytes, tasks: bytes) -> tuple[list[object], float]:
    try:
        from beggar.kernels.compiling import playing_clock

        (work, merge), batch = pickle.loads(job), pickle.loads(tasks)
    except (ImportError, AttributeError) as error:
        raise BeggarError(
            f"it cannot load the work ({quoted(error, 200)}): install the same code there"
        ) from None
    started = playing_clock()
    results = [work(*task) for task in batch]
    if merge:
        for later in results[1:]:
            merge(results[0], later)
        del results[1:]
    return results, playing_clock() - started
