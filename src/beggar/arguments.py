"""Numbers and choices as users give them, checked and made plain Python values."""

import math
import re
import time
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any

from beggar.errors import BeggarError, quoted

Stop = Callable[[], bool]
"""A long job asks this often, and ends once it says yes."""

MAX_GAMES = 10**18
MAX_NAME = 80
_POWERS = {"": 0, "k": 3, "m": 6, "g": 9, "b": 9, "t": 12}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def whole_number(value: Any) -> int | None:
    """Read a number of any type if it is whole, or text such as 5000, 1,000,000, 1e9 or 10M."""
    if isinstance(value, str):
        text = value.strip().lower()
        if re.fullmatch(r"[0-9]{1,3}([,_ ][0-9]{3})+", text):
            text = re.sub(r"[,_ ]", "", text)
        match = re.fullmatch(
            r"([0-9]{1,30}(?:\.[0-9]{1,30})?(?:e\+?[0-9]{1,2})?) ?([kmgbt]?)", text
        )
        # 1.000 is one to some and a thousand to others.
        if not match or re.fullmatch(r"[0-9]+\.[0-9]{3}", text):
            return None
        value = Decimal(match[1]).scaleb(_POWERS[match[2]])
    try:
        return int(value) if int(value) == value else None
    except (TypeError, ValueError, OverflowError):
        return None


def get_count(value: object, what: str, limit: int = MAX_GAMES, least: int = 1) -> int:
    number = whole_number(value)
    if number is None or not least <= number <= limit:
        raise BeggarError(
            f"{what} must be a whole number from {least} to {limit:,}, not {quoted(value)}"
        )
    return number


def real_number(value: Any) -> float:
    """Give NaN for what is no number, which then fails any test of its range."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def get_seconds(value: object) -> float:
    """Read seconds, or text with minutes, hours or days: 30, 10m, 2h, 7d."""
    seconds = real_number(value)
    if isinstance(value, str):
        match = re.fullmatch(r"([0-9.e]{1,24}) ?([smhd]?)", value.strip().lower())
        seconds = real_number(match[1]) * _SECONDS[match[2]] if match else math.nan
    if not seconds > 0:
        raise BeggarError(f"{quoted(value)} is not a time: give one like 30, 10m or 2h")
    return seconds


def get_time_allowed(seconds: object) -> float:
    return math.inf if seconds is None else get_seconds(seconds)


def get_choice(value: object, choices: Collection[str], refusal: str) -> str:
    """Read one of some names, in any case. `refusal` starts the message for any other."""
    name = str(value).strip().lower()
    if name not in choices:
        raise BeggarError(f"{refusal} {quoted(value)}: choose {', '.join(choices)}")
    return name


def get_name(value: object, what: str) -> str | None:
    """Read a name that is to be stored and shown, if there is one."""
    if value is None:
        return None
    if not (isinstance(value, str) and value.isprintable() and 0 < len(value.strip()) <= MAX_NAME):
        raise BeggarError(
            f"{what} is a name: give one line of 1 to {MAX_NAME} characters, not {quoted(value)}"
        )
    return value.strip()


def never() -> bool:
    return False


class Interrupt:
    """A `Stop` that knows when it came, which may be well before the job first asks."""

    at = math.inf
    """This is by `time.monotonic`."""

    def set(self) -> None:
        self.at = min(self.at, time.monotonic())

    def __call__(self) -> bool:
        return self.at < math.inf


def check_callbacks(progress: object, stop: object) -> None:
    if not callable(stop) or not (progress is None or callable(progress)):
        raise BeggarError("progress and stop are functions to call: give one, or leave them out")
