"""What a run says on stderr while it plays."""

import shlex
from collections.abc import Sequence
from textwrap import indent
from time import monotonic

from ..formats import Format
from ..model.faults import describe_fault
from ..model.records import GameRecord
from ..store import RunReader
from .console import note, warn
from .progress import Progress

SECONDS_BETWEEN_UPDATES = 0.2


class Commentary(Progress):
    """The run's progress, and each engine's first forfeit as it happens."""

    def __init__(self, run: RunReader, schedule: Format) -> None:
        self._folder = run.folder
        self._schedule = schedule
        self._done = run.count()
        self._next_update = 0.0
        self._faulty: set[str] = set()
        super().__init__(schedule.planned_games(), self._done)

    def advance(self, games: Sequence[GameRecord]) -> None:
        self._done += len(games)
        for game in games:
            if game.fault and game.fault.engine not in self._faulty:
                self._faulty.add(game.fault.engine)
                warn(f"game {game.id} was forfeited ({game.reason})")
                later = f"For its later forfeits: arena show {shlex.quote(str(self._folder))} ID"
                note(indent(f"{describe_fault(game.fault)}\n{later}", "  "))
        if monotonic() >= self._next_update:
            self._next_update = monotonic() + SECONDS_BETWEEN_UPDATES
            self.total = self._schedule.planned_games()
            self.show(", ".join(filter(None, ("games", self._schedule.status()))), self._done)
