"""A checkpoint as bytes: a line of JSON, then the arrays in it in NumPy's format.

There is no pickle, since stores are shared. What JSON would change is tagged, so that a strategy
gets back the very state that it gave.
"""

import io
import json
import zlib
from typing import Any

import numpy as np

from beggar.errors import BeggarError

_TAGS = _ARRAY, _TUPLE, _PAIRS = "array at", "tuple of", "pairs of"


def comes_back_as_it_is(value: Any) -> bool:
    """Tell whether a value would be unpacked with the very types that it has."""
    if type(value) in (list, tuple):
        return all(map(comes_back_as_it_is, value))
    if type(value) is dict:
        return all(map(comes_back_as_it_is, value.items()))
    if type(value) is np.ndarray:
        return not value.dtype.hasobject
    return value is None or type(value) in (bool, int, float, str)


def pack(checkpoint: dict[str, Any]) -> bytes:
    arrays = io.BytesIO()

    def tagged(value: Any) -> Any:
        match value:
            case None | int() | float() | str():
                return value
            case np.generic():
                return value.item()
            case list():
                return list(map(tagged, value))
            case tuple():
                return {_TUPLE: list(map(tagged, value))}
            case dict() if all(isinstance(key, str) and key not in _TAGS for key in value):
                return {key: tagged(each) for key, each in value.items()}
            case dict():
                return {_PAIRS: [[tagged(key), tagged(each)] for key, each in value.items()]}
            case np.ndarray() if not value.dtype.hasobject:
                place = arrays.tell()
                np.save(arrays, value, allow_pickle=False)
                return {_ARRAY: place}
        raise BeggarError(
            f"a store cannot keep the {type(value).__name__} in this strategy's state: use JSON "
            "values, tuples and NumPy arrays"
        )

    text = json.dumps(tagged(checkpoint))
    return zlib.compress(text.encode() + b"\n" + arrays.getvalue(), 1)


def unpack(packed: bytes) -> dict[str, Any]:
    text, _, rest = zlib.decompress(packed).partition(b"\n")
    arrays = io.BytesIO(rest)

    def untagged(value: dict[str, Any]) -> Any:
        if _ARRAY in value:
            arrays.seek(value[_ARRAY])
            return np.load(arrays, allow_pickle=False)
        if _TUPLE in value:
            return tuple(value[_TUPLE])
        return dict(value[_PAIRS]) if _PAIRS in value else value

    checkpoint: dict[str, Any] = json.loads(text, object_hook=untagged)
    return checkpoint
