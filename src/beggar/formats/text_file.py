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

_CHUNK = 2**18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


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


def _lines(file: BinaryIO, name: str) -> Iterator[str]:
    from charset_normalizer import from_bytes  # slow to load

    data = file.read(_CHUNK)
    if b"\0" not in data:
        data += file.readline(_CHUNK)  # so that the sample does not end inside a UTF-8 character
    # To the library a row of cards is gibberish, which it accepts only at a high threshold.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best()
    not_text = BeggarError(f"{name} is not a text file: save the deals as plain text or CSV")
    if found is None:
        raise not_text
    decoding = codecs.getincrementaldecoder(found.encoding)("replace")
    decoder, rest = io.IncrementalNewlineDecoder(decoding, translate=True), ""
    while True:
        text = decoder.decode(data, final=not data).removeprefix("\ufeff")
        if _CONTROLS.search(text):
            raise not_text
        *lines, rest = (rest + text).split("\n")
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
