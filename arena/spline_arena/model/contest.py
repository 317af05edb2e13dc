"""The records of a contest: the people on its roster, what they hand in, and their marks.

An entrant is a person or a team, and is known by an alias. Its entries are the versions of that alias, so no table of
games or ratings ever holds a name or an ID. Times are in ISO 8601, with their offset.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Person:
    """One row of the roster. The members of a team share their `alias`, and are `withdrawn` together."""

    id: str
    name: str
    alias: str
    team: str | None = None
    deadline: str | None = None
    identifier: str | None = None
    """The school's own ID, where the course site knows the person by a login."""
    withdrawn: bool = False
    secret: str | None = None
    """The last part of the person's private link."""


@dataclass(frozen=True)
class HandIn:
    """One thing that an entrant sent. It has no `entry` while it waits to be built."""

    number: int
    alias: str
    source: str
    """The name under which it came."""
    received: str
    late: bool = False
    size: int = 0
    """The bytes of an upload."""
    entry: str | None = None
    log: str = ""
    """What its build printed."""


@dataclass(frozen=True)
class Mark:
    """How an entry fared against a yardstick, of whose games it had to score `share`."""

    entry: str
    yardstick: str
    share: float
    games: int
    score: float
    low: float
    high: float
    result: Literal["pass", "fail", "close"]


@dataclass(frozen=True)
class Entrant:
    """A person, or the members of a team."""

    alias: str
    people: tuple[Person, ...]

    @property
    def withdrawn(self) -> bool:
        return any(person.withdrawn for person in self.people)

    @property
    def label(self) -> str:
        """What the organiser knows it by. This is never public."""
        first = self.people[0]
        if first.team:
            return first.team if first.team.casefold().startswith("team ") else f"team {first.team}"
        return first.id if first.name == first.id else f"{first.name} ({first.id})"

    def deadline(self, usual: str | None) -> datetime | None:
        """The entrant's own deadline, or else the `usual` one. A team has the latest of its members'."""
        own = [person.deadline or usual for person in self.people]
        return max((datetime.fromisoformat(each) for each in own if each), default=None) if all(own) else None


def entrants_of(people: Iterable[Person]) -> dict[str, Entrant]:
    """The entrants by alias, in the order of the roster."""
    members: dict[str, list[Person]] = {}
    for person in people:
        members.setdefault(person.alias, []).append(person)
    return {alias: Entrant(alias, tuple(team)) for alias, team in members.items()}
