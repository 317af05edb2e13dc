from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import Self

from ...client.preflight import Preflight
from ...model.records import GameRecord
from .backlog import Backlog


class Executor(ABC):
    """Leaving its `with` block ends every engine, and drops the games that were under way."""

    @abstractmethod
    def prepare(self) -> Preflight:
        """Build and try every engine. Raises ArenaError if the games cannot begin."""

    @abstractmethod
    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        """Play until the backlog is empty, and yield the games as they finish, each once."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
