"""What a league's jobs tell their listener, beside the events of any run."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.engine_record import EngineRecord
from ..model.events import Event
from ..model.tournament import EngineSpec
from ..process.group import ProcessGroup
from ..ratings.results import Placement


@dataclass(frozen=True)
class BuildRunning(Event):
    """Sent many times a second, with the end of the build's output. A listener may pause the `group` for a while."""

    spec: EngineSpec
    group: ProcessGroup
    output: bytes


@dataclass(frozen=True)
class TrialPassed(Event):
    """The `moves` that a new entry played, one for each side."""

    moves: Sequence[str]


@dataclass(frozen=True)
class EntryAdded(Event):
    """An entry was stored, perhaps as disqualified. `replaced` are the versions that it has retired."""

    record: EngineRecord
    replaced: Sequence[str] = ()


@dataclass(frozen=True)
class EntryUnchanged(Event):
    """What was offered is this entry already."""

    record: EngineRecord


@dataclass(frozen=True)
class EntryJoined(Event):
    name: str


@dataclass(frozen=True)
class EntryLeft(Event):
    record: EngineRecord


@dataclass(frozen=True)
class WaitingForEntries(Event):
    pass


@dataclass(frozen=True)
class NewcomersRated(Event):
    placements: Sequence[Placement]


@dataclass(frozen=True)
class AllPlaced(Event):
    """A play without bounds found no newcomer."""
