"""Joins a format, an executor and the store, until the run has all of its games."""

from collections.abc import Sequence
from contextlib import closing
from time import monotonic

from ..formats import Format
from ..model.events import Listener, Warned
from ..model.records import GameRecord, Match
from ..store import RunWriter
from .events import GamesStored
from .executors.backlog import Backlog
from .executors.base import Executor
from .executors.field import Field

SECONDS_BETWEEN_UPDATES = 0.2


class Runner:
    def __init__(
        self, run: RunWriter, schedule: Format, executor: Executor, listener: Listener, field: Field | None = None
    ) -> None:
        self._field = field or Field()
        self._warned: set[str] = set()
        self._run = run
        self._schedule = schedule
        self._executor = executor
        self._listener = listener
        self._stored = run.count()
        self._next_update = 0.0

    def play_to_the_end(self) -> None:
        """Play the matches that were planned before, as on a resume, and then all that the format adds."""
        self._tell_progress()
        self._play(self._run.unfinished_matches())
        while not (self._schedule.decided or self._field.is_pausing()) and (matches := self._plan()):
            self._play(matches)
        self._run.set_finished(True)

    def _plan(self) -> Sequence[Match]:
        if matches := self._schedule.next_matches():
            self._run.add_matches(matches)
        return matches

    def _play(self, matches: Sequence[Match]) -> None:
        schedule = self._schedule
        if schedule.decided or not matches:
            return
        backlog = Backlog(self._run, matches, self._plan if schedule.plans_ahead else None, self._field)
        with closing(self._executor.play(backlog)) as arrivals:
            for games in map(self._field.worth_storing, arrivals):
                self._run.add(games)
                self._pass_on_warnings(games)
                self._stored += len(games)
                schedule.observe(games)
                self._listener(GamesStored(games))
                self._field.observe(games)
                self._tell_progress()
                if schedule.decided:
                    return

    def _pass_on_warnings(self, games: Sequence[GameRecord]) -> None:
        for warning in (warning for game in games for warning in game.warnings if warning not in self._warned):
            self._warned.add(warning)
            self._listener(Warned(warning))

    def _tell_progress(self) -> None:
        if monotonic() >= self._next_update:
            self._listener(self._schedule.progress(self._stored))
            self._next_update = monotonic() + SECONDS_BETWEEN_UPDATES
