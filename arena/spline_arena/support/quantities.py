"""Numbers, times and sizes as people type them. Each reader raises ValueError, saying what to write instead."""

import re
from collections.abc import Mapping
from decimal import Decimal

from .text import shorten

LARGEST = 2**64

_NUMBER = r"[+-]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?"
_QUANTITY = re.compile(rf"({_NUMBER})\s*([a-z]*)", re.ASCII)
_MINUTES_AND_SECONDS = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:\.\d+)?)", re.ASCII)
_MILLISECONDS = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 1),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1000),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60_000),
    **dict.fromkeys(("h", "hour", "hours"), 3_600_000),
}
_BYTES = {f"{prefix}{suffix}": 1024**power for power, prefix in enumerate("kmgt", 1) for suffix in ("", "b", "ib")}


def read_number(text: str) -> Decimal:
    return _read(text, {"": 1}, "a number")


def read_whole_number(text: str) -> int:
    number = _read(text, {"": 1}, "a whole number")
    if number != int(number):
        raise ValueError(f"{text!r} is not a whole number")
    return int(number)


def read_milliseconds(text: str, bare_is_milliseconds: bool = False) -> int:
    if clock := _MINUTES_AND_SECONDS.fullmatch(text.strip()):
        hours, minutes, seconds = (Decimal(part or 0) for part in clock.groups())
        milliseconds = ((hours * 60 + minutes) * 60 + seconds) * 1000
    else:
        milliseconds = _read(text, {**_MILLISECONDS, "": 1}, "a time, such as 100ms, 2s or 1:30")
        if milliseconds and not bare_is_milliseconds and not text.strip()[-1].isalpha():
            raise ValueError(f"{text} needs a unit: write {text}s or {text}ms")
    if milliseconds != int(milliseconds):
        raise ValueError(f"{text} is not a whole number of milliseconds; for seconds, write a unit, as in 0.5s")
    return int(milliseconds)


def read_bytes(text: str) -> int:
    return int(_read(text, _BYTES, "a size with a unit, such as 512MB or 2GB"))


def read_megabytes(text: str) -> int:
    """A size in megabytes, which is also what a bare number means."""
    megabytes = _read(text, {**_BYTES, "": 2**20}, "a size, such as 512MB or 2GB") / 2**20
    if megabytes < 1:
        raise ValueError(f"{text} is less than 1MB")
    return int(megabytes)


def _read(text: str, units: Mapping[str, int], expected: str) -> Decimal:
    found = _QUANTITY.fullmatch(" ".join(text[:100].lower().split()).replace("\N{MINUS SIGN}", "-"))
    if not found or found[2] not in units or found[1].startswith("0,") or len(text) > 100:
        raise ValueError(f"{shorten(text, 40)!r} is not {expected}")
    value = Decimal(found[1].replace("_", "").replace(",", "")) * units[found[2]]
    if abs(value) > LARGEST:
        raise ValueError(f"{text} is too large")
    return value
