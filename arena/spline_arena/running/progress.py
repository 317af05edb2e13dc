"""What a run says on stderr while it plays."""

import shlex
from collections.abc import Sequence
from textwrap import indent
from time import monotonic
from typing import Self

from ..fault_report import describe_fault
from ..formats import Format
from ..records import GameRecord
from ..store import Run
from ..terminal import note, progress_bar, warn

SECONDS_BETWEEN_UPDATES = 0.2
SECONDS_BETWEEN_PLAIN_LINES = 30


class RunProgress:
    """A bar on a terminal, a plain line now and then in a file, and each engine's first forfeit as it happens."""

    def __init__(self, run: Run, schedule: Format) -> None:
        self._run = run
        self._schedule = schedule
        self._done = run.count()
        self._bar = progress_bar()
        self._task = self._bar.add_task("", total=schedule.planned_games(), completed=self._done)
        self._next_update = monotonic() + (SECONDS_BETWEEN_PLAIN_LINES if self._bar.disable else 0)
        self._faulty: set[str] = set()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def advance(self, games: Sequence[GameRecord]) -> None:
        self._done += len(games)
        for game in games:
            if game.fault and game.fault.engine not in self._faulty:
                self._faulty.add(game.fault.engine)
                warn(f"game {game.id} was forfeited ({game.reason})")
                later = f"For its later forfeits: arena show {shlex.quote(str(self._run.folder))} ID"
                note(indent(f"{describe_fault(game.fault)}\n{later}", "  "))
        if monotonic() >= self._next_update:
            self._update()

    def _update(self) -> None:
        total, status = self._schedule.planned_games(), self._schedule.status()
        if self._bar.disable:
            note(f"{self._done:,} of {total:,} games  {status}".rstrip())
        else:
            self._bar.update(self._task, completed=self._done, total=total, description=status)
        self._next_update = monotonic() + (
            SECONDS_BETWEEN_PLAIN_LINES if self._bar.disable else SECONDS_BETWEEN_UPDATES
        )
