"""What a league's jobs tell their listener, beside the events of any run."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.engine_record import EngineRecord
from ..model.events import Event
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
    uploader: str = ""
    """Of an upload to a host, its entrant's label."""


@dataclass(frozen=True)
class StatusChanged(Event):
    """An entry has joined or left the field that is playing."""

    record: EngineRecord


@dataclass(frozen=True)
class NewcomersRated(Event):
    """A play has ended. With no `placements`, it found no newcomer."""

    placements: Sequence[Placement]
