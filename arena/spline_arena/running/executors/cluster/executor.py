"""Keeps one batch in flight on each thread of each ready worker.

Dask's client is used asynchronously, so that a wait on a worker that has gone can be dropped.
"""

import asyncio
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any
from uuid import uuid4

from ....client.preflight import Preflight
from ....model.events import Listener, Warned
from ....model.records import Batch, GameRecord
from ....model.tournament import Tournament
from ....process.launch import EngineRefused
from ....support.errors import ArenaError
from ..backlog import Backlog
from ..base import Executor
from ..field import Field
from .connection import SECONDS_TO_CLOSE, Connection
from .remote import ClusterJob, RemoteWorker
from .shipment import pack
from .tasks import Played, tear_down
from .workers import REFRESH_SECONDS, Workers, describe_failure

BATCH_SECONDS = 1.0
MOST_LOSSES_OF_A_BATCH = 10
# A batch that has taken this long, and this many times the slowest that came back, may be on a frozen worker.
OVERDUE_SECONDS, OVERDUE_FACTOR = 5, 3


@dataclass
class _Flight:
    """A batch on a worker. It is `wanted` until the batch has come back, from this worker or from another."""

    worker: RemoteWorker
    batch: Batch
    began: float = field(default_factory=monotonic)
    wanted: bool = True


class ClusterExecutor(Executor):
    def __init__(self, address: str, tournament: Tournament, log: bool, listener: Listener) -> None:
        self._address = address
        with ExitStack() as cleanup:
            store = Path(cleanup.enter_context(TemporaryDirectory(prefix="arena-")))
            self._job = ClusterJob(uuid4().hex, tournament, *pack(tournament.engines, store), log)
            self._cleanup = cleanup.pop_all()
        self._listener = listener
        self._flights: dict[asyncio.Task[Played], _Flight] = {}
        self._waiting: list[Batch] = []
        """Batches that have left the backlog and have no worker: theirs was lost, or cannot start an engine."""
        self._losses: Counter[int] = Counter()
        self._slowest_seconds = 0.0

    def prepare(self) -> Preflight:
        self._connection = Connection(self._address, self._cleanup)
        self._workers = Workers(self._connection, self._job, self._listener)
        self._cleanup.callback(lambda: self._connection.run(self._close()))
        return self._connection.run(self._first_preflight())

    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        while self._wanted_flights() or self._waiting or not backlog.is_empty():
            games: list[GameRecord] = []
            try:
                self._connection.run(self._step(backlog, games))
            except ArenaError:
                yield games
                raise
            if games or backlog.field.can_change:
                yield games

    def close(self) -> None:
        self._cleanup.close()

    async def _first_preflight(self) -> Preflight:
        await self._workers.refresh()
        while not self._workers.ready:
            await self._wait_for_news()
            await self._workers.refresh()
        # Each worker's warnings were passed on as it joined.
        return next(iter(self._workers.ready.values()))._replace(warnings=[])

    async def _step(self, backlog: Backlog, games: list[GameRecord]) -> None:
        self._drop_the_withdrawn(backlog.field)
        self._dispatch(backlog)
        await self._wait_for_news()
        ended = [task for task in self._flights if task.done()]
        failed = [task for task in ended if describe_failure(task)]
        for task in ended:
            if task not in failed and (flight := self._flights.pop(task)).wanted:
                self._land(flight, task.result(), backlog, games)
        # A task fails when its worker or the scheduler goes; only if both are still there is the worker to blame.
        await self._workers.refresh(now=bool(failed))
        for task, flight in list(self._flights.items()):
            if task in failed and flight.worker in self._workers.ready:
                self._workers.set_aside(flight.worker, str(describe_failure(task)))
            if flight.worker not in self._workers.ready:
                task.cancel()
                del self._flights[task]
                if flight.wanted and not self._flights_of(flight.batch):
                    self._replay(flight.batch)

    def _dispatch(self, backlog: Backlog) -> None:
        busy = Counter(flight.worker for flight in self._flights.values())
        threads = sum(worker.threads for worker in self._workers.ready)
        for worker in self._workers.ready:
            for _ in range(worker.threads - busy[worker]):
                batch = self._overdue(worker) or self._next_batch(worker, backlog, threads)
                if batch is None:
                    break
                worker.last_match = batch.match
                self._flights[asyncio.create_task(worker.play(batch))] = _Flight(worker, batch)

    def _next_batch(self, worker: RemoteWorker, backlog: Backlog, threads: int) -> Batch | None:
        while not (batch := next(filter(worker.can_play, self._waiting), None)):
            if len(self._waiting) >= threads:
                return None
            if not (taken := backlog.take(worker.last_match, BATCH_SECONDS, threads, whole_pairs=True)):
                return None
            self._waiting.append(taken)
        self._waiting.remove(batch)
        return batch

    def _drop_the_withdrawn(self, field: Field) -> None:
        """Drops the batches of engines that have left the field. One on a worker plays on, but is not waited for."""
        if self._workers.ready and not self._workers.joining:
            self._set_aside_the_unplayable(field)
        self._waiting = [batch for batch in self._waiting if field.still_plays(batch.match)]
        for flight in self._wanted_flights():
            flight.wanted = field.still_plays(flight.batch.match)

    def _set_aside_the_unplayable(self, field: Field) -> None:
        """For each batch that no worker can play, sets aside its engine that fails on the most workers."""
        ready = list(self._workers.ready)
        for batch in self._waiting:
            if field.still_plays(batch.match) and not any(worker.can_play(batch) for worker in ready):
                problems = {
                    spec.name: [worker.cannot_start[spec.name] for worker in ready if spec.name in worker.cannot_start]
                    for spec in batch.specs
                }
                engine = max(problems, key=lambda name: len(problems[name]))
                field.set_aside(engine, problems[engine][0])

    def _overdue(self, free: RemoteWorker) -> Batch | None:
        """A batch for this worker to play too, as every other that has it is late."""
        too_long_ago = monotonic() - max(OVERDUE_SECONDS, OVERDUE_FACTOR * self._slowest_seconds)
        for batch in (flight.batch for flight in self._wanted_flights() if flight.began < too_long_ago):
            late = (flight.began < too_long_ago and flight.worker is not free for flight in self._flights_of(batch))
            if all(late) and free.can_play(batch):
                return batch
        return None

    def _wanted_flights(self) -> list[_Flight]:
        return [flight for flight in self._flights.values() if flight.wanted]

    def _flights_of(self, batch: Batch) -> list[_Flight]:
        return [flight for flight in self._flights.values() if flight.batch is batch]

    async def _wait_for_news(self) -> None:
        pending: list[asyncio.Task[Any]] = [*self._flights, *self._workers.joining.values()]
        if pending:
            await asyncio.wait(pending, timeout=REFRESH_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(REFRESH_SECONDS)

    def _land(self, flight: _Flight, played: Played, backlog: Backlog, games: list[GameRecord]) -> None:
        worker, batch = flight.worker, flight.batch
        for twin in self._flights_of(batch):
            twin.wanted = False
        self._slowest_seconds = max(self._slowest_seconds, played.seconds)
        if len(played.games) == len(batch.tasks):
            games += played.games
            backlog.record_pace(batch, played.seconds)
            return
        # Half a pair is dropped, so that both of its games are played on one worker.
        kept = played.games[:-1] if played.games and played.games[-1].id % 2 else played.games
        games += kept
        rest = batch._replace(tasks=batch.tasks[len(kept) :])
        if played.problem and played.engine and backlog.field.can_change:
            if played.engine not in worker.cannot_start:
                self._listener(Warned(f"worker {worker.name} cannot play {played.engine}: {played.problem}"))
            worker.cannot_start[played.engine] = played.problem
            self._waiting.append(rest)
            return
        self._replay(rest)
        if worker in self._workers.ready:
            if played.problem:
                self._workers.set_aside(worker, str(EngineRefused(played.problem, played.engine or "")))
            else:
                self._workers.set_up(worker)

    def _replay(self, batch: Batch) -> None:
        first = batch.tasks[0]
        self._losses[first.id] += 1
        if self._losses[first.id] > MOST_LOSSES_OF_A_BATCH:
            raise ArenaError(
                f"game {first.id}, {first.white} v {first.black}, was lost with its worker {self._losses[first.id]} "
                "times; an engine may be using up the workers' memory"
            )
        self._waiting.append(batch)

    async def _close(self) -> None:
        client = self._connection.client
        for task in (*self._flights, *self._workers.joining.values()):
            task.cancel()
        # Workers clean up by themselves too, so nothing here is worth a long wait or an error.
        with suppress(Exception):
            workers = [worker.address for worker in self._workers.ready]
            tidy = client.run(asyncio.to_thread, tear_down, self._job.key, workers=workers, on_error="ignore")
            await asyncio.wait_for(tidy, SECONDS_TO_CLOSE)
        with suppress(Exception):
            await asyncio.wait_for(client.close(), SECONDS_TO_CLOSE)
