"""A date and time as people and spreadsheets write them."""

import re
import warnings
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from .text import shorten

EXAMPLE = "2027-03-14 23:59"
# Parts that the text leaves out are taken from a default, so two defaults show which those are.
_DEFAULTS = datetime(2004, 1, 1), datetime(2008, 3, 2, 1)
_OFFSET = re.compile(r"(?i)(?:\s*(?:UTC|GMT) ?|\s+|(?<=:\d\d))([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?$")
_WRITE_THE_ZONE = "write it as +01:00 or Europe/Paris"


def read_moment(text: str) -> str:
    """The moment in ISO 8601, with its offset. Raises ValueError, saying what to write instead.

    A date alone means the end of that day, and a time with no zone is this machine's.
    """
    from dateutil import parser

    shown, (text, zone) = repr(shorten(text, 40)), _without_zone(text.strip().replace("−", "-"))
    orders = [{}, {"dayfirst": True}, {"yearfirst": True}]
    orders = orders[:1] if re.match(r"\d{4}", text) else orders[1:2] if re.match(r"\d\d?\.\d\d?\.", text) else orders
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            readings = [
                [parser.parse(text, parser.parserinfo(**order), default=each) for each in _DEFAULTS] for order in orders
            ]
    except parser.UnknownTimezoneWarning:
        raise ValueError(f"{shown} has a zone that could be several; {_WRITE_THE_ZONE}") from None
    except (ValueError, OverflowError):
        raise ValueError(f"{shown} is not a date; write it as in {EXAMPLE}") from None
    moment, other = readings[0]
    if moment.date() != other.date() or not 1971 < moment.year < 3000:
        raise ValueError(f"{shown} is not a whole date; write it as in {EXAMPLE}")
    if swapped := next((each for each, _ in readings if each != moment), None):
        raise ValueError(f"{shown} could be {swapped:%d %B %Y} or {moment:%d %B %Y}; write it as in {EXAMPLE}")
    if moment.hour != other.hour:
        moment = moment.replace(hour=23, minute=59, second=59)
    if moment.tzinfo and zone:
        raise ValueError(f"{shown} has two zones; {_WRITE_THE_ZONE}")
    moment = moment.replace(tzinfo=zone or moment.tzinfo)
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")


def minute(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %z}"


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    """The text less its offset or its named zone, and that zone. dateutil would read UTC+2 as two hours behind."""
    text = re.sub(r"(?i)\b(?:UTC|GMT)$", "UTC+0", re.sub(r"(?i)\bAoE$", "UTC-12", text))
    if offset := _OFFSET.search(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return text[: offset.start()], timezone(ahead if offset[1] == "+" else -ahead)
    if unclear := re.search(r"(?i)(?<![a-z/-])(?![ap]m)([a-z]+[+-]\d\d?(?::?\d\d)?)(?:\s|$)", text):
        raise ValueError(f"the time zone {unclear[1]} could be ahead or behind; {_WRITE_THE_ZONE}")
    if not (named := re.search(r"\s([A-Za-z_]+(?:/[A-Za-z_-]+)+)$", text)):
        return text, None
    try:
        return text[: named.start()], ZoneInfo(named[1])
    except (ZoneInfoNotFoundError, ValueError):
        raise ValueError(f"the time zone {named[1]} is unknown; write its offset, as in +01:00") from None
