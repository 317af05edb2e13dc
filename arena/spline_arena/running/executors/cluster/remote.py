"""The arena's handle on one Dask worker."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from distributed import Client

from ....engines.preflight import Preflight
from ....model.records import Batch
from ....model.tournament import Tournament
from . import tasks
from .shipment import ShippedFile

# Small enough that the scheduler, through which the pieces pass, never stalls on one.
PIECE_BYTES = 4 << 20

Result = TypeVar("Result")


class Job(NamedTuple):
    key: str
    tournament: Tournament
    files: list[ShippedFile]
    sources: Mapping[str, Path]
    log: bool


class RemoteWorker:
    def __init__(self, client: Client, job: Job, address: str, name: str, threads: int) -> None:
        self.address = address
        self.name = name
        self.threads = threads
        self._client = client
        self._job = job

    async def set_up(self) -> Preflight | str:
        """Text says why this worker cannot play."""
        job, ours = self._job, version("spline-arena")
        try:
            # A function of the standard library, as the worker may have none of ours.
            theirs = await self._call(version, "spline-arena")
        except PackageNotFoundError:
            return "spline-arena is not installed there"
        if theirs != ours:
            return f"it has spline-arena {theirs}, and this is {ours}"
        for digest in await self._call(tasks.missing_contents, set(job.sources)):
            await self._send(digest, job.sources[digest])
        return await self._call(tasks.set_up, job.key, job.tournament, job.files, job.log)

    async def play(self, batch: Batch) -> tasks.Played:
        return await self._call(tasks.play, self._job.key, batch)

    async def _send(self, digest: str, path: Path) -> None:
        size = path.stat().st_size
        with path.open("rb") as file:
            for offset in range(0, max(size, 1), PIECE_BYTES):
                piece, is_last = file.read(PIECE_BYTES), offset + PIECE_BYTES >= size
                await self._call(tasks.receive_content, self._job.key, digest, offset, piece, is_last)

    async def _call(self, function: Callable[..., Result], *arguments: object) -> Result:
        # Bound in a partial, the arguments are not searched by Dask for tasks and keys.
        future: Any = self._client.submit(
            partial(function, *arguments),
            key=f"spline_{function.__name__}-{uuid4().hex}",
            workers=[self.address],
            pure=False,
        )
        try:
            result: Result = await future
            return result
        finally:
            future.release()
