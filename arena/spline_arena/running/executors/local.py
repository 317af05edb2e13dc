"""Plays games in worker processes on this machine."""

import select
import signal
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE
from time import monotonic, sleep

from ...client.preflight import Preflight, preflight
from ...model.events import Building, Listener, Warned
from ...model.records import Batch, GameRecord, Match
from ...model.tournament import Tournament
from ...process.cores import CoreClaim, claim_cores, home_core, require_cores
from ...process.group import ProcessGroup, describe_exit, reserve_descriptors
from ...process.machine import usable_cores
from ...support.errors import ArenaError, BadInput
from ..referee.match_player import NoLongerStarts
from .backlog import Backlog
from .base import Executor
from .channel import ABANDON_BATCH, Receiver, send
from .field import Field

BATCH_SECONDS = 0.2
SECONDS_TO_EXIT = 0.6
MS_BETWEEN_LOOKS_AT_THE_FIELD = 250
SECONDS_BETWEEN_CLAIMS = 0.2
DESCRIPTORS_PER_WORKER = 2
SPARE_DESCRIPTORS = 24
# An interrupt during the worker's imports would print a traceback.
WORKER = f"import signal; signal.signal(2, signal.SIG_DFL); from {__package__}.local_worker import main; main()"


class _Worker:
    def __init__(self, tournament: Tournament, log: bool, home: int | None) -> None:
        self.group = ProcessGroup([sys.executable, "-P", "-c", WORKER], stdin=PIPE, stdout=PIPE)
        assert self.group.leader.stdin and self.group.leader.stdout
        self.input, self.pipe = self.group.leader.stdin, self.group.leader.stdout
        self.output = Receiver(self.pipe.fileno())
        self.last_match: Match | None = None
        self.batch: Batch | None = None
        self.tell((tournament, log, home))

    def tell(self, message: object) -> None:
        # If the worker is dead, the next read says so.
        with suppress(BrokenPipeError):
            send(self.input.fileno(), message)

    def listen(self) -> list[GameRecord | float | ArenaError]:
        try:
            return [message for messages in self.output.read() for message in messages]
        except EOFError:
            self.group.kill()
            return [ArenaError(f"a worker process ended: {describe_exit(self.group.leader.returncode)}")]

    def end(self) -> None:
        self.group.kill()
        self.input.close()
        self.pipe.close()


class LocalExecutor(Executor):
    def __init__(self, tournament: Tournament, log: bool, listener: Listener) -> None:
        self._listener = listener
        self._tournament = tournament
        self._log = log
        self._concurrency = tournament.concurrency or max(usable_cores() // (tournament.cores or 1), 1)
        self._claims: list[CoreClaim] = []
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []

    def prepare(self) -> Preflight:
        if cores := self._tournament.cores:
            require_cores(cores, self._concurrency)
            self._claim_cores(cores)
        needed = SPARE_DESCRIPTORS + (DESCRIPTORS_PER_WORKER + (cores or 0)) * self._concurrency
        if (allowed := reserve_descriptors(needed)) < needed:
            raise BadInput(
                f"concurrency {self._concurrency} needs {needed} file descriptors, and the limit on open files is "
                f"{allowed}; lower concurrency, or raise the limit with ulimit -n"
            )
        if self._concurrency > usable_cores() and any(engine.limit.is_timed for engine in self._tournament.engines):
            crowded = (
                f"concurrency {self._concurrency} is more than the usable cores ({usable_cores()}), so engines will "
                "think for less than their time limit, and may lose on time"
            )
            self._listener(Warned(crowded))
        self._idle.append(self._add_worker())  # It starts up while the engines are tried.
        return preflight(self._tournament, lambda name: self._listener(Building(name)))

    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        busy: dict[int, _Worker] = {}
        readable = select.poll()
        longest_wait = MS_BETWEEN_LOOKS_AT_THE_FIELD if backlog.field.changes else None
        while True:
            for descriptor in _unwanted(busy, backlog.field):
                readable.unregister(descriptor)
                self._replace(busy.pop(descriptor))
            while len(busy) < self._concurrency and (worker := self._put_one_to_work(backlog)):
                busy[worker.output.descriptor] = worker
                readable.register(worker.output.descriptor, select.POLLIN)
            if not busy:
                return
            games, failure = [], None
            for descriptor, _ in readable.poll(longest_wait):
                for message in busy[descriptor].listen():
                    if isinstance(message, GameRecord):
                        games.append(message)
                    elif isinstance(message, NoLongerStarts) and backlog.field.changes:
                        backlog.field.set_aside(message.engine, message.problem)
                    elif isinstance(message, ArenaError):
                        failure = message
                    else:
                        readable.unregister(descriptor)
                        self._stand_down(busy.pop(descriptor), backlog, seconds_taken=message)
            # The games are stored before more are asked for, so that a format that plans ahead knows of them.
            if games or backlog.field.changes:
                yield games
            if failure:
                raise failure

    def close(self) -> None:
        workers, self._workers, self._idle = self._workers, [], []
        interrupted = isinstance(sys.exception(), KeyboardInterrupt | SystemExit)
        deadline = monotonic() + SECONDS_TO_EXIT + (0 if interrupted else self._tournament.timeouts.quit_ms / 1000)
        try:
            for worker in workers:
                if interrupted or worker.batch:
                    worker.group.leader.send_signal(signal.SIGTERM if interrupted else ABANDON_BATCH)
                worker.input.close()
            for worker in workers:
                worker.group.wait(deadline - monotonic())
        finally:
            for worker in workers:
                worker.end()
            for claim in self._claims:
                claim.release()

    def _claim_cores(self, each: int) -> None:
        """Other arenas may hold some. Play fewer games at once then, or wait if there is no room for one."""
        claim = claim_cores(each)
        if claim is None:
            self._listener(Warned("other arenas hold the cores that this run needs, so it waits for them"))
        while claim is None:
            sleep(SECONDS_BETWEEN_CLAIMS)
            claim = claim_cores(each)
        self._claims = [claim]
        while len(self._claims) < self._concurrency and (claim := claim_cores(each)):
            self._claims.append(claim)
        if len(self._claims) < self._concurrency:
            self._concurrency = len(self._claims)
            self._listener(Warned(f"other arenas hold some of the cores, so concurrency is {self._concurrency}"))

    def _put_one_to_work(self, backlog: Backlog) -> _Worker | None:
        batch = backlog.take(self._idle[-1].last_match if self._idle else None, BATCH_SECONDS, self._concurrency)
        if batch is None:
            return None
        worker = self._idle.pop() if self._idle else self._add_worker()
        worker.batch = batch
        worker.tell(batch)
        return worker

    def _stand_down(self, worker: _Worker, backlog: Backlog, seconds_taken: float) -> None:
        assert worker.batch
        backlog.record_pace(worker.batch, seconds_taken)
        worker.last_match, worker.batch = worker.batch.match, None
        self._idle.append(worker)

    def _replace(self, worker: _Worker) -> None:
        """Its games are no longer wanted, and one that hangs could take minutes to end."""
        worker.group.leader.terminate()
        worker.group.wait(SECONDS_TO_EXIT)
        worker.end()
        place = self._workers.index(worker)
        self._workers[place] = self._start_worker(place)
        self._idle.append(self._workers[place])

    def _add_worker(self) -> _Worker:
        self._workers.append(self._start_worker(len(self._workers)))
        return self._workers[-1]

    def _start_worker(self, place: int) -> _Worker:
        home = None if self._claims else home_core(place, self._concurrency)
        try:
            worker = _Worker(self._tournament, self._log, home)
        except OSError as error:
            raise ArenaError(f"cannot start a worker process: {error.strerror}; lower concurrency") from None
        if self._claims:
            self._claims[place].pin(worker.group.leader.pid)
        return worker


def _unwanted(busy: Mapping[int, _Worker], field: Field) -> list[int]:
    """The descriptors of the workers that are playing an engine which has left."""
    if not field.changes:
        return []
    return [key for key, worker in busy.items() if worker.batch and not field.still_plays(worker.batch.match)]
