"""The facts that a league stores beside its entries and games: people, hand-ins, decisions and the terms of the marks.

An entrant is a person or a team, and is known by an alias. Its entries are named after that alias, so no table of
games or ratings ever holds a name or an ID. Times are in ISO 8601, with their offset.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from .engine_record import EngineRecord

DecisionKind = Literal["retire", "choose", "prefer", "withdraw", "extend"]
EVERYBODY = ""


@dataclass(frozen=True)
class Person:
    """Somebody who is or was on a class list. The members of a team share their `alias`."""

    id: str
    name: str
    alias: str
    team: str | None = None
    deadline: str | None = None
    identifier: str | None = None
    """The school's own ID, where the course site knows the person by a login."""
    email: str | None = None
    number: int = 0
    """What hand-ins, decisions and links know them by, as all else may change."""
    withdrawn: bool = False
    """It is derived, and not stored."""


@dataclass(frozen=True)
class HandIn:
    """One thing that was uploaded or added. It has no `entry` until it has been built."""

    source: str
    """The name under which it came."""
    time: str
    known_by: Literal["receipt", "commit", "download", "files"] = "receipt"
    """Where its time is from. Only the arena's own receipt or a commit can prove that it was late."""
    people: tuple[int, ...] = ()
    """Whose it is: one person, all of a team if only the team was named, or nobody if it is the organiser's."""
    marked_late: bool | None = None
    """What the course site said, if it said anything."""
    upload: int = 0
    """The course site's rising number for it, if it has one."""
    file: str | None = None
    """Of an upload to the host, its name in `hand-ins/`."""
    size: int = 0
    is_building: bool = False
    entry: str | None = None
    number: int = 0

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.time)


@dataclass(frozen=True)
class Decision:
    """What was decided about one subject. The decisions of one command share a `step`, and are undone together.

    | Kind | Subject | Value |
    |---|---|---|
    | retire | an entry | the reason, if the arena retired it |
    | choose | an entry, which counts whatever else is handed in, and even if it was late | |
    | prefer | an entry, which counts until a newer hand-in plays | the number of the last hand-in until then |
    | withdraw | a person's number | |
    | extend | a person's number, or EVERYBODY | the new deadline |
    """

    step: int
    kind: DecisionKind
    subject: str
    value: str | None
    time: str


@dataclass(frozen=True)
class Term:
    """A mark to reach: `share` of the points against the entry `yardstick`, in at most `most_games`."""

    yardstick: str
    label: str
    """The yardstick as the organiser named it."""
    share: float
    most_games: int
    points: float | None = None


class Facts(NamedTuple):
    """All that decides what counts in a league, each in the order of its storing."""

    hand_ins: Sequence[HandIn] = ()
    entries: Sequence[EngineRecord] = ()
    people: Sequence[Person] = ()
    decisions: Sequence[Decision] = ()
