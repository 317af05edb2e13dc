"""What a league's jobs tell their listener, beside the events of any run."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.engine_record import EngineRecord
from ..model.events import Event
from ..model.league_state import Entrant
from ..ratings.results import Placement


@dataclass(frozen=True)
class Admission(Event):
    """What became of a hand-in: a new entry, which may have been turned away, or one that had its files already."""

    record: EngineRecord
    is_new: bool = True
    log: str = ""
    """What its build printed."""
    moves: Sequence[str] = ()
    """What it played in its trial."""
    warnings: Sequence[str] = ()
    replaced: Sequence[str] = ()
    """The versions that played until now."""


@dataclass(frozen=True)
class UploadBuilt(Event):
    entrant: Entrant
    admission: Admission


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
