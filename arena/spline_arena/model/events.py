"""What a job tells its listener as it goes. Nothing below the front ends prints.

These are the events that any job may send. A job's own kinds are in its package.
"""

from collections.abc import Callable
from dataclasses import dataclass


class Event:
    """Something that a job tells its listener. A listener ignores the kinds that it does not know."""


Listener = Callable[[Event], None]


@dataclass(frozen=True)
class Noted(Event):
    """A line for the user, such as where a file was found or written."""

    text: str


@dataclass(frozen=True)
class Warned(Event):
    text: str


@dataclass(frozen=True)
class Advanced(Event):
    """A job's progress: `done` of `total` steps. With no total, the job only says what it is at."""

    activity: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Building(Event):
    engine: str


def ignore(event: Event) -> None:
    """The listener of a job whose events nobody needs."""
