"""What a run tells its listener, beside the events of any job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..model.events import Event
from ..model.records import GameRecord


@dataclass(frozen=True)
class ConfigFound(Event):
    path: Path


@dataclass(frozen=True)
class CommitFound(Event):
    engine: str
    commit: str


@dataclass(frozen=True)
class PlayBegan(Event):
    folder: Path
    stored: int
    resumed: bool
    resume_command: str


@dataclass(frozen=True)
class NothingToPlay(Event):
    folder: Path


@dataclass(frozen=True)
class GamesStored(Event):
    games: Sequence[GameRecord]


@dataclass(frozen=True)
class RunNotMade(Event):
    """One of several runs has failed to build or start, and the others go on."""

    error: str


@dataclass(frozen=True)
class ReportWritten(Event):
    path: Path


@dataclass(frozen=True)
class WorkerReady(Event):
    name: str
    threads: int


@dataclass(frozen=True)
class WorkerLeft(Event):
    name: str


@dataclass(frozen=True)
class WaitingForWorker(Event):
    address: str
