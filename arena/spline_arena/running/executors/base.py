"""What every executor provides."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import Self

from ...client.preflight import Preflight
from ...model.records import GameRecord
from ...model.tournament import Tournament
from ...process.machine import IS_LINUX
from .backlog import Backlog


def is_a_timed_contest(tournament: Tournament) -> bool:
    """Whether each game is kept to one core even with no `cores`, so that no entry gains by threads."""
    is_a_contest = tournament.roster is not None or any(engine.hide_bundled for engine in tournament.engines)
    return is_a_contest and tournament.limit.is_timed and IS_LINUX


class Executor(ABC):
    """Leaving its `with` block ends every engine, and drops the games that were under way."""

    @abstractmethod
    def prepare(self) -> Preflight:
        """Try every engine, which a cluster first builds. Raises ArenaError if the games cannot begin."""

    @abstractmethod
    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        """Play until the backlog is empty, and yield the games as they finish, each once."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
