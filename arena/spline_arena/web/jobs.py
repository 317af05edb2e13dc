"""Work that starts engines. A job lives for one request, so no engine outlasts the reader who wanted it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from time import monotonic
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from ..process.group import ProcessGroup, started_groups

LONGEST_JOB_SECONDS = 30
LONGEST_WAIT_SECONDS = 10
WAITING_FOR_EACH_PLACE = 8
CHECK_SECONDS = 0.05

Returned = TypeVar("Returned")


class EngineJobs:
    """Runs at most `places` jobs at once. A few more may wait, and the rest are told to try again."""

    def __init__(self, places: int, stopping: asyncio.Event) -> None:
        self._places = asyncio.Semaphore(places)
        self._most_accepted = places * (1 + WAITING_FOR_EACH_PLACE)
        self._accepted = 0
        self._stopping = stopping

    async def run(self, request: Request, work: Callable[[], Returned]) -> Returned:
        busy = HTTPException(429, "The engines are busy with other readers.", {"Retry-After": "2"})
        if self._accepted >= self._most_accepted:
            raise busy
        self._accepted += 1
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS) as wait, self._places:
                wait.reschedule(None)  # The job has its place, and from here its own limit.
                return await self._supervise(request, work)
        except TimeoutError:
            raise busy from None
        finally:
            self._accepted -= 1

    async def _supervise(self, request: Request, work: Callable[[], Returned]) -> Returned:
        deadline = monotonic() + LONGEST_JOB_SECONDS
        await self._require_wanted(request, deadline)
        groups: set[ProcessGroup] = set()
        context = copy_context()
        context.run(started_groups.set, groups)
        job = asyncio.get_running_loop().run_in_executor(None, context.run, work)
        try:
            while not job.done():
                await self._require_wanted(request, deadline)
                await asyncio.wait([job], timeout=CHECK_SECONDS)
            return job.result()
        finally:
            # Again and again, because the job may be just about to start an engine.
            while not job.done():
                for group in groups.copy():
                    group.send_kill()
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([job], timeout=CHECK_SECONDS)
            job.exception()

    async def _require_wanted(self, request: Request, deadline: float) -> None:
        if self._stopping.is_set() or await request.is_disconnected():
            raise HTTPException(503, "The server is stopping.")
        if monotonic() > deadline:
            raise HTTPException(504, f"The engine did not answer within {LONGEST_JOB_SECONDS} s.")
