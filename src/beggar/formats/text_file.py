"""Lines from a file or stdin, whatever its encoding and line ends, in flat memory."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import BinaryIO

from beggar.errors import BeggarError, quoted
from beggar.formats.notation import MAX_JSON

_CHUNK = 2**16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A file cannot be read twice from a pipe, so Windows-1252 is a fallback byte by byte.
codecs.register_error("beggar-windows", _as_windows)


def name_of(source: str) -> str:
    return "standard input" if source == "-" else quoted(source, 200)


def read_lines(source: str) -> Iterator[str]:
    """The lines of a file, or of stdin for ``-``, without their ends."""
    if source == "-" and sys.stdin is None:
        raise BeggarError("standard input is closed: name a file")
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
            yield from _lines(file, name_of(source))
    except FileNotFoundError:
        raise BeggarError(f"there is no file {name_of(source)}: check the name") from None
    except OSError as error:
        raise BeggarError(
            f"cannot read {name_of(source)}: {error.strerror}; name a text file that you may read"
        ) from None


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[:512:2].count(0), start[1:512:2].count(0)
    if max(even, odd) > len(start[:512]) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"


def _lines(file: BinaryIO, name: str) -> Iterator[str]:
    data = file.read(_CHUNK)
    encoding = _encoding(data)
    errors = "beggar-windows" if encoding == "utf-8-sig" else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    rest = ""
    while True:
        text = decoder.decode(data, final=not data)
        if _CONTROLS.search(text):
            raise BeggarError(f"{name} is not a text file: save the deals as plain text or CSV")
        text = rest + text
        *lines, rest = (_FENCE.sub("", text) if "```" in text else text).split("\n")
        if len(rest) > MAX_JSON:
            raise BeggarError(f"{name} has a line over {MAX_JSON:,} characters: give a deal a line")
        yield from lines
        if not data:
            break
        data = file.read(_CHUNK)
    if rest:
        yield rest


def whole(lines: Iterator[str]) -> str:
    """Join lines that are meant to be few."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line) + 1
        if size > MAX_JSON:
            raise BeggarError(
                f"the file is over {MAX_JSON:,} characters long: give one deal, "
                "or a list with a deal a line to beggar verify"
            )
    return "\n".join(kept)
