"""Plays batches of games, one game at a time, with engines that stay alive from one to the next."""

from collections.abc import Iterator
from time import sleep, time
from typing import Self

from spline_rules import BrokenGame

from ...client.client import EngineClient, EngineError, as_failure
from ...model.records import Batch, GameRecord, GameTask, Match, OptionValues
from ...model.tournament import Tournament
from ...process.cores import HomeCore
from ...process.launch import EngineRefused
from ...process.transcript import GameLog
from ...support.errors import ArenaError
from .pool import EnginePool, Seat
from .referee import Referee

# After a longer move, a referee tied to its core could have to wait for it, on the engine's clock.
LONGEST_QUICK_MOVE_US = 200
# The pauses before each new try at a game that the machine's load has spoilt.
SECONDS_BEFORE_REPLAYS = (0, 0.25, 0.75, 2)
REPLAYED = "a move was late only because the machine is busy; such a game is played again"

Side = tuple[Seat, OptionValues]


class NoLongerStarts(EngineRefused):
    """An engine that has started before now fails to."""


class MachineTooBusy(ArenaError):
    """The machine's load has spoilt every try at one game."""


class MatchPlayer:
    def __init__(self, tournament: Tournament, log: bool, home_core: int | None = None) -> None:
        self._specs = {spec.name: spec for spec in tournament.engines}
        self._referee = Referee(tournament)
        self._log = GameLog() if log else None
        self._home = HomeCore(home_core)
        # An engine would inherit the one core.
        self._pool = EnginePool(tournament, self._log, before_a_start=self._home.leave)
        self._configured: dict[Seat, EngineClient] = {}
        self.match: Match | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.release(politely=error_type is None)

    def play(self, batch: Batch) -> Iterator[GameRecord]:
        """Play a batch's games. Raises NoLongerStarts or MachineTooBusy, as neither is a reason to award a game."""
        self._specs |= {spec.name: spec for spec in batch.specs}
        match = batch.match
        seats = Seat(match.first), Seat(match.second, copy=int(match.first == match.second))
        sides = [(seats[0], match.first_options), (seats[1], match.second_options)]
        if match != self.match:
            self._pool.bench_all_but(seats)
            self._configured.clear()
            self._home.leave()
            self.match = match
        for task in batch.tasks:
            is_return_game = (task.id - match.first_id) % 2
            game = self._play_fairly(task, match.round, sides[::-1] if is_return_game else sides)
            if sum(game.times_us) < LONGEST_QUICK_MOVE_US * len(game.times_us):
                self._home.stay()
            else:
                self._home.leave()
            yield game._replace(transcript=self._log.take()) if self._log else game

    def rest(self) -> None:
        """Pause every engine until the next batch."""
        self._pool.bench_all_but(())
        self.match = None

    def release(self, politely: bool = True) -> None:
        """End every engine. The player can still be used."""
        self._home.leave()
        self._pool.close(politely)
        self.match = None
        if self._log:
            self._log.take()

    def _play_fairly(self, task: GameTask, round_number: int, sides: list[Side]) -> GameRecord:
        """Plays a game, and again after a pause for as long as the machine's load spoils it."""
        if game := self._play_one(task, round_number, sides):
            return game
        for seconds in SECONDS_BEFORE_REPLAYS:
            sleep(seconds)
            if self._log:
                self._log.take()
            if game := self._play_one(task, round_number, sides):
                return game._replace(warnings=(*game.warnings, REPLAYED))
        raise MachineTooBusy(
            f"the machine is too busy: in {len(SECONDS_BEFORE_REPLAYS) + 1} tries at {task.white} v {task.black}, an "
            "engine was late each time because it waited for a core. Stop other programs, or lower concurrency."
        )

    def _play_one(self, task: GameTask, round_number: int, sides: list[Side]) -> GameRecord | None:
        """One try at a game, with White's side first. An engine that fails on the match's options forfeits it."""
        engines = []
        for (seat, options), opponent in zip(sides, ("black", "white"), strict=True):
            try:
                engines.append(self._engine(seat, options))
            except EngineError as error:
                unplayed = task.id, round_number, task.white, task.black, list(task.opening), len(task.opening)
                return GameRecord(*unplayed, opponent, error.reason, [], [], error.fault, ended=int(time()))
        white, black = engines
        try:
            game = self._referee.play(task, round_number, white, black)
        except BrokenGame as error:
            raise ArenaError(str(error)) from None
        if game and (warnings := white.take_warnings() + black.take_warnings()):
            return game._replace(warnings=warnings)
        return game

    def _engine(self, seat: Seat, options: OptionValues, may_restart: bool = True) -> EngineClient:
        """The seat's engine, running and set up for this match."""
        engine = self._configured.get(seat)
        if engine and not engine.process.ended:
            return engine
        try:
            engine = self._pool.engine(seat, self._specs[seat.engine])
        except EngineRefused as error:
            raise NoLongerStarts(error.failure, seat.engine) from None
        try:
            engine.configure(dict(options))
        except EngineError as error:
            if may_restart:
                return self._engine(seat, options, may_restart=False)
            if options:
                raise
            raise NoLongerStarts(as_failure(error.fault), seat.engine) from None
        self._configured[seat] = engine
        return engine
