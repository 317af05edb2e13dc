"""A date and time as people and spreadsheets write them."""

import re
import warnings
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from .text import shorten

EXAMPLE = "2027-03-14 23:59"
# Parts that the text leaves out are taken from a default, so two defaults show which those are.
_DEFAULTS = datetime(2004, 1, 1), datetime(2008, 3, 2, 1)


def read_moment(text: str) -> str:
    """The moment in ISO 8601, with its offset. Raises ValueError, saying what to write instead.

    A date alone means the end of that day, and a time with no zone is this machine's.
    """
    from dateutil import parser

    shown, (text, zone) = repr(shorten(text, 40)), _without_zone(text.strip())
    is_year_first, is_dotted = re.match(r"\d{4}", text), re.match(r"\d\d?\.\d\d?\.", text)
    orders = [False] if is_year_first else [True] if is_dotted else [False, True]
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            readings = [[parser.parse(text, default=each, dayfirst=order) for each in _DEFAULTS] for order in orders]
    except parser.UnknownTimezoneWarning:
        raise ValueError(f"{shown} has a zone that could be several; write it as +01:00 or Europe/Paris") from None
    except (ValueError, OverflowError):
        raise ValueError(f"{shown} is not a date; write it as in {EXAMPLE}") from None
    moment, other = readings[0]
    if moment.date() != other.date() or not 1971 < moment.year < 3000:
        raise ValueError(f"{shown} is not a whole date; write it as in {EXAMPLE}")
    if (swapped := readings[-1][0]) != moment:
        raise ValueError(f"{shown} could be {swapped:%d %B} or {moment:%d %B}; write the year first, as in {EXAMPLE}")
    if moment.hour != other.hour:
        moment = moment.replace(hour=23, minute=59, second=59)
    moment = moment.replace(tzinfo=zone) if zone and not moment.tzinfo else moment
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    """The text less a zone such as Europe/Paris, and that zone."""
    text = re.sub(r"(?i)\b(UTC|GMT) ?(?=[+-])", "", text)  # dateutil would read UTC+2 as two hours behind.
    if not (named := re.search(r"\s([A-Za-z_]+(?:/[A-Za-z_-]+)+)$", text)):
        return text, None
    try:
        return text[: named.start()], ZoneInfo(named[1])
    except (ZoneInfoNotFoundError, ValueError):
        raise ValueError(f"the time zone {named[1]} is unknown; write its offset, as in +01:00") from None
