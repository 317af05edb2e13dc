"""What a run tells its listener, beside the events of any job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..model.events import Event
from ..model.records import GameRecord


@dataclass(frozen=True)
class PlayBegan(Event):
    folder: Path
    stored: int
    resumed: bool
    resume_command: str


@dataclass(frozen=True)
class GamesStored(Event):
    games: Sequence[GameRecord]
