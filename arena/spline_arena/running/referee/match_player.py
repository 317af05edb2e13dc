"""Keeps the two engines of a match running from one game to the next."""

from collections.abc import Iterator
from time import monotonic, sleep
from typing import Self

from ...engines.client import EngineClient
from ...engines.launch import EngineRefused
from ...engines.process import EXIT_GRACE_SECONDS
from ...engines.transcript import GameLog, LoggedTranscript
from ...model.records import Batch, GameRecord, Match
from ...model.tournament import Tournament
from .judge import Referee

STARTS_TO_TRY = 2
SECONDS_BETWEEN_STARTS = 0.2


class MatchPlayer:
    def __init__(self, tournament: Tournament, log: bool) -> None:
        self._tournament = tournament
        self._specs = {spec.name: spec for spec in tournament.engines}
        self._referee = Referee(tournament)
        self._log = GameLog() if log else None
        self.match: Match | None = None
        self._engines: dict[str, EngineClient] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.release(politely=error_type is None)

    def play(self, batch: Batch) -> Iterator[GameRecord]:
        """Raises EngineRefused if an engine no longer starts, which is no reason to award its games to others."""
        if batch.match != self.match:
            self.release()
            self.match = batch.match
        for task in batch.tasks:
            game = self._referee.play(task, batch.match.round, self._engine(task.white), self._engine(task.black))
            yield game._replace(transcript=self._log.take()) if self._log else game

    def release(self, politely: bool = True) -> None:
        running = [engine for engine in self._engines.values() if not engine.process.ended]
        deadline = monotonic() + (EXIT_GRACE_SECONDS if politely else 0)
        for engine in running if politely else ():
            engine.ask_to_quit()
        for engine in running:
            engine.process.end(deadline - monotonic())
        self._engines, self.match = {}, None
        if self._log:
            self._log.take()

    def _engine(self, name: str) -> EngineClient:
        engine = self._engines.get(name)
        if engine is None or engine.process.ended:
            engine = self._engines[name] = self._start(name)
        return engine

    def _start(self, name: str, tries: int = STARTS_TO_TRY) -> EngineClient:
        transcript = LoggedTranscript(self._log, name) if self._log else None
        try:
            return EngineClient(self._specs[name], self._tournament.rules, self._tournament.timeouts, transcript)
        except EngineRefused:
            if tries == 1:
                raise
        sleep(SECONDS_BETWEEN_STARTS)
        return self._start(name, tries - 1)
