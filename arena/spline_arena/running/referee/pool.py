"""Keeps engines alive between matches, since starting one can cost as much as many games."""

from collections.abc import Callable, Sequence
from time import sleep
from typing import NamedTuple

from ...client.client import EngineClient
from ...client.quitting import QuittingEngines
from ...model.tournament import EngineSpec, Tournament
from ...process.launch import EngineRefused
from ...process.machine import memory_is_short
from ...process.transcript import GameLog, LoggedTranscript

MOST_ENGINES = 8
STARTS_TO_TRY = 2
SECONDS_BETWEEN_STARTS = 0.2


class Seat(NamedTuple):
    """An engine's place in a match. `copy` tells apart the two processes of an engine that plays itself."""

    engine: str
    copy: int = 0


class EnginePool:
    """Engines that are not playing are on the bench, where they are paused."""

    def __init__(self, tournament: Tournament, log: GameLog | None, before_a_start: Callable[[], None]) -> None:
        self._tournament = tournament
        self._log = log
        self._before_a_start = before_a_start
        self._quitting = QuittingEngines()
        self._playing: dict[Seat, EngineClient] = {}
        self._bench: dict[Seat, EngineClient] = {}
        """The least recently used comes first."""

    def bench_all_but(self, seats: Sequence[Seat]) -> None:
        for seat in [seat for seat in self._playing if seat not in seats]:
            if not (engine := self._playing.pop(seat)).process.ended:
                engine.process.group.pause()
                self._bench[seat] = engine
        for seat in seats:
            if benched := self._bench.pop(seat, None):
                self._playing[seat] = benched
        while self._bench and (len(self._bench) + len(seats) > MOST_ENGINES or memory_is_short()):
            self._quitting.dismiss(self._bench.pop(next(iter(self._bench))))

    def engine(self, seat: Seat, spec: EngineSpec) -> EngineClient:
        """The seat's engine, started anew if it has ended. Raises EngineRefused if it no longer starts."""
        engine = self._playing.get(seat)
        if engine is None or engine.process.ended:
            engine = self._playing[seat] = self._start(spec)
        return engine

    def close(self, politely: bool = True) -> None:
        engines = [*self._playing.values(), *self._bench.values()]
        self._playing, self._bench = {}, {}
        for engine in engines:
            if politely:
                self._quitting.dismiss(engine)
            else:
                engine.close(politely=False)
        self._quitting.finish(politely)

    def _start(self, spec: EngineSpec, tries: int = STARTS_TO_TRY) -> EngineClient:
        if self._tournament.sandbox and not spec.sandbox:
            raise EngineRefused(f"engine {spec.name} is not set up for the sandbox, which this run requires")
        self._before_a_start()
        transcript = LoggedTranscript(self._log, spec.name) if self._log else None
        try:
            return EngineClient(spec, self._tournament.rules, self._tournament.timeouts, transcript)
        except EngineRefused:
            if tries == 1:
                raise
        sleep(SECONDS_BETWEEN_STARTS)
        return self._start(spec, tries - 1)
