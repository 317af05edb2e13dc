"""Plays games in worker processes on this machine."""

import select
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from subprocess import PIPE
from time import monotonic, sleep

from ...engines.preflight import Preflight, preflight
from ...engines.system import ProcessGroup, describe_exit, reserve_descriptors, usable_cores
from ...model.records import Batch, GameRecord
from ...model.tournament import Tournament
from ...support.errors import ArenaError, BadInput
from ...terminal.console import note, warn
from .backlog import Backlog
from .base import Executor
from .channel import Receiver, send

BATCH_SECONDS = 0.2
# Games that end closer together than this share a wake-up and a commit, which cost as much as a fast game.
GATHER_SECONDS = 0.005
SECONDS_TO_EXIT = 0.6
DESCRIPTORS_PER_WORKER = 2
SPARE_DESCRIPTORS = 24


class _Worker:
    def __init__(self, tournament: Tournament, log: bool) -> None:
        command = [sys.executable, "-P", "-m", f"{__package__}.local_worker"]
        self.group = ProcessGroup(command, stdin=PIPE, stdout=PIPE)
        assert self.group.leader.stdin and self.group.leader.stdout
        self.input = self.group.leader.stdin
        self.output = Receiver(self.group.leader.stdout.fileno())
        self.batch: Batch | None = None
        self.tell((tournament, log))

    def tell(self, message: object) -> None:
        # If the worker is dead, the next read says so.
        with suppress(BrokenPipeError):
            send(self.input.fileno(), message)

    def listen(self) -> list[GameRecord | float | ArenaError]:
        try:
            return self.output.read()
        except EOFError:
            self.group.kill()
            return [ArenaError(f"a worker process ended: {describe_exit(self.group.leader.returncode)}")]


class LocalExecutor(Executor):
    def __init__(self, tournament: Tournament, log: bool) -> None:
        self._tournament = tournament
        self._log = log
        self._concurrency = tournament.concurrency or usable_cores()
        self._workers: list[_Worker] = []

    def prepare(self) -> Preflight:
        needed = SPARE_DESCRIPTORS + DESCRIPTORS_PER_WORKER * self._concurrency
        if (allowed := reserve_descriptors(needed)) < needed:
            raise BadInput(
                f"concurrency {self._concurrency} needs {needed} file descriptors, and the limit on open files is "
                f"{allowed}; lower concurrency, or raise the limit with ulimit -n"
            )
        if self._concurrency > usable_cores() and any(engine.limit.is_timed for engine in self._tournament.engines):
            warn(
                f"concurrency {self._concurrency} is more than the usable cores ({usable_cores()}), so engines will "
                "think for less than their time limit, and may lose on time"
            )
        self._add_worker()  # It starts up while the engines are tried.
        return preflight(self._tournament, note)

    def play(self, backlog: Backlog) -> Iterator[Sequence[GameRecord]]:
        busy = {worker.output.descriptor: worker for worker in self._put_to_work(backlog)}
        readable = select.poll()
        for descriptor in busy:
            readable.register(descriptor, select.POLLIN)
        last_woken = 0.0
        while busy:
            games, failure = [], None
            sleep(max(last_woken + GATHER_SECONDS - monotonic(), 0))
            events, last_woken = readable.poll(), monotonic()
            for descriptor, _ in events:
                worker = busy[descriptor]
                for message in worker.listen():
                    if isinstance(message, GameRecord):
                        games.append(message)
                    elif isinstance(message, ArenaError):
                        failure = message
                    elif not self._next_batch(worker, backlog, seconds_taken=message):
                        readable.unregister(descriptor)
                        del busy[descriptor]
            if games:
                yield games
            if failure:
                raise failure

    def close(self) -> None:
        for worker in self._workers:
            worker.input.close()
            if worker.batch:
                worker.group.leader.terminate()
        deadline = monotonic() + SECONDS_TO_EXIT
        for worker in self._workers:
            worker.group.wait(deadline - monotonic())
            worker.group.kill()

    def _put_to_work(self, backlog: Backlog) -> Iterator[_Worker]:
        for index in range(self._concurrency):
            batch = backlog.take(None, BATCH_SECONDS, self._concurrency)
            if batch is None:
                return
            worker = self._workers[index] if index < len(self._workers) else self._add_worker()
            worker.batch = batch
            worker.tell(batch)
            yield worker

    def _next_batch(self, worker: _Worker, backlog: Backlog, seconds_taken: float) -> bool:
        assert worker.batch
        backlog.record_pace(worker.batch, seconds_taken)
        worker.batch = backlog.take(worker.batch.match, BATCH_SECONDS, self._concurrency)
        worker.tell(worker.batch)
        return worker.batch is not None

    def _add_worker(self) -> _Worker:
        try:
            self._workers.append(_Worker(self._tournament, self._log))
        except OSError as error:
            raise ArenaError(f"cannot start a worker process: {error.strerror}; lower concurrency") from None
        return self._workers[-1]
