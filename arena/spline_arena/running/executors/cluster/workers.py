"""Which workers can play, as they join, are set up, fail and leave."""

import asyncio
from textwrap import indent
from time import monotonic
from typing import Any

from ....client.preflight import Preflight
from ....model.events import Listener, Noted, Warned
from ....support.errors import ArenaError
from ....support.text import plural, shell_command
from .connection import Connection
from .remote import ClusterJob, RemoteWorker

REFRESH_SECONDS = 0.25
MINUTES_WITHOUT_WORKERS = 5


class Workers:
    def __init__(self, connection: Connection, job: ClusterJob, listener: Listener) -> None:
        self.ready: dict[RemoteWorker, Preflight] = {}
        self.joining: dict[RemoteWorker, asyncio.Task[Preflight | str]] = {}
        self._connection = connection
        self._job = job
        self._listener = listener
        self._known: dict[str, RemoteWorker] = {}
        self._next_refresh = 0.0
        self._alone_since: float | None = None

    async def refresh(self, now: bool = False) -> None:
        ended = [worker for worker, task in self.joining.items() if task.done()]
        if now or ended or monotonic() >= self._next_refresh:
            await self._follow_the_scheduler()
            self._next_refresh = monotonic() + REFRESH_SECONDS
        for worker in ended:
            if task := self.joining.pop(worker, None):
                self._admit(worker, task)
        self._limit_the_wait()

    def set_aside(self, worker: RemoteWorker, problem: str) -> None:
        self.ready.pop(worker, None)
        if not self.ready and not self.joining:
            raise ArenaError(f"no worker can play. The last was {worker.name}:\n{indent(problem, '  ')}")
        self._listener(Warned(f"worker {worker.name} is set aside:\n{indent(problem, '  ')}"))

    def set_up(self, worker: RemoteWorker) -> None:
        self.ready.pop(worker, None)
        self.joining[worker] = asyncio.create_task(worker.set_up())

    async def _follow_the_scheduler(self) -> None:
        threads = await self._connection.ask(lambda scheduler: scheduler.ncores())
        for address in self._known.keys() - threads.keys():
            worker = self._known.pop(address)
            if task := self.joining.pop(worker, None):
                task.cancel()
            if self.ready.pop(worker, None):
                self._listener(Noted(f"Worker {worker.name} has left; its unfinished games will be played again"))
        if arrivals := threads.keys() - self._known.keys():
            known = (await self._connection.ask(lambda scheduler: scheduler.identity(n_workers=-1)))["workers"]
            for address in sorted(arrivals & known.keys()):
                name = str(known[address]["name"])
                self._known[address] = RemoteWorker(self._connection.client, self._job, address, name, threads[address])
                self.set_up(self._known[address])

    def _admit(self, worker: RemoteWorker, task: asyncio.Task[Preflight | str]) -> None:
        outcome = describe_failure(task) or task.result()
        if isinstance(outcome, str) and "deserialization of the task graph" in outcome:
            raise ArenaError("the scheduler cannot read the arena's tasks; install this version of spline-arena there")
        if isinstance(outcome, str):
            self.set_aside(worker, outcome)
        else:
            self.ready[worker] = outcome
            self._listener(Noted(f"Worker {worker.name} is ready, with {plural(worker.threads, 'thread')}"))
            for warning in outcome.warnings:
                self._listener(Warned(f"worker {worker.name}: {warning}"))

    def _limit_the_wait(self) -> None:
        if self.ready or self.joining:
            self._alone_since = None
        elif self._alone_since is None:
            self._alone_since = monotonic()
            command = shell_command("dask", "worker", self._connection.address)
            self._listener(Noted(f"Waiting for a worker; start one with: {command}"))
        elif monotonic() - self._alone_since > MINUTES_WITHOUT_WORKERS * 60:
            raise ArenaError(f"no worker has joined {self._connection.address} in {MINUTES_WITHOUT_WORKERS} minutes")


def describe_failure(task: "asyncio.Task[Any]") -> str | None:
    if task.cancelled():
        return "its task was cancelled"
    error = task.exception()
    return None if error is None else f"{type(error).__name__}: {error}"
