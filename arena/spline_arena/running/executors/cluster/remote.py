"""The arena's handle on one Dask worker."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from distributed import Client

from ....client.preflight import Preflight
from ....client.signature import signature_of
from ....model.failure import Failure
from ....model.records import Batch, Match
from ....model.tournament import EngineSpec, Tournament
from ....support.errors import ArenaError
from . import tasks
from .shipment import ShippedFile, digest_if_present, pack, unsent_files

# Small enough that the scheduler, through which the pieces pass, never stalls on one.
PIECE_BYTES = 4 << 20

Returned = TypeVar("Returned")


class ClusterJob(NamedTuple):
    key: str
    tournament: Tournament
    files: list[ShippedFile]
    sources: Mapping[str, Path]
    log: bool


class RemoteWorker:
    def __init__(self, client: Client, job: ClusterJob, address: str, name: str, threads: int) -> None:
        self.address = address
        self.name = name
        self.threads = threads
        self.last_match: Match | None = None
        self.cannot_start: dict[str, Failure] = {}
        """Why, for each engine of a changing field that fails here."""
        self._admissions: dict[str, asyncio.Task[Failure | None]] = {}
        self._sending = asyncio.Lock()
        self._client = client
        self._job = job

    async def set_up(self) -> Preflight | str:
        """Prepare the worker, and return its preflight or else why it cannot play."""
        job, ours = self._job, version("spline-arena")
        try:
            # A function of the standard library, as the worker may have none of ours.
            theirs = await self._call(version, "spline-arena")
        except PackageNotFoundError:
            return "spline-arena is not installed there"
        if theirs != ours:
            return f"it has spline-arena {theirs}, and this is {ours}"
        if problem := await self._plays_otherwise(job.tournament.engines):
            return problem
        self._admissions = {}
        await self._send_all(job.sources)
        return await self._call(tasks.set_up, job.key, job.tournament, job.files, job.log)

    def can_play(self, batch: Batch) -> bool:
        return not any(spec.name in self.cannot_start for spec in batch.specs)

    async def play(self, batch: Batch) -> tasks.Played:
        """Play a batch there. An engine that has joined is sent and built when it first plays on this worker."""
        for spec in batch.specs:
            if spec.name not in self._admissions:
                self._admissions[spec.name] = asyncio.create_task(self._admit(spec))
            if problem := await asyncio.shield(self._admissions[spec.name]):
                return tasks.Played([], problem=problem, engine=spec.name)
        return await self._call(tasks.play, self._job.key, batch)

    async def _plays_otherwise(self, specs: Sequence[EngineSpec]) -> str | None:
        """Says how an engine would differ there, if it would. A bundled one may, at another commit of a version."""
        board = self._job.tournament.game, self._job.tournament.size
        for name in sorted({spec.command[-1] for spec in specs if spec.is_bundled}):
            if await self._differs(signature_of, name, *board):
                return f"its bundled {name} plays differently; install the same spline-arena there as here"
        for path in sorted({path for spec in specs for path in unsent_files(spec)}):
            if await self._differs(digest_if_present, path):
                return f"its {path} is missing, or differs from the one here; copy that file there"
        return None

    async def _differs(self, function: Callable[..., object], *arguments: object) -> bool:
        return await self._call(function, *arguments) != await asyncio.to_thread(function, *arguments)

    async def _admit(self, spec: EngineSpec) -> Failure | None:
        if problem := await self._plays_otherwise([spec]):
            return Failure("start", problem)
        try:
            files, sources = await asyncio.to_thread(pack, [spec])
        except ArenaError as error:
            return Failure("source", str(error))
        # Two engines may share a file, and a worker takes one copy of a content at a time.
        async with self._sending:
            await self._send_all(sources)
        return await self._call(tasks.admit, self._job.key, spec, files)

    async def _send_all(self, sources: Mapping[str, Path]) -> None:
        for digest in await self._call(tasks.missing_contents, set(sources)):
            await self._send(digest, sources[digest])

    async def _send(self, digest: str, path: Path) -> None:
        size = path.stat().st_size
        with path.open("rb") as file:
            for offset in range(0, max(size, 1), PIECE_BYTES):
                piece, is_last = file.read(PIECE_BYTES), offset + PIECE_BYTES >= size
                await self._call(tasks.receive_content, self._job.key, digest, offset, piece, is_last)

    async def _call(self, function: Callable[..., Returned], *arguments: object) -> Returned:
        # Bound in a partial, the arguments are not searched by Dask for tasks and keys.
        future: Any = self._client.submit(
            partial(function, *arguments),
            key=f"spline_{function.__name__}-{uuid4().hex}",
            workers=[self.address],
            pure=False,
        )
        try:
            result: Returned = await future
            return result
        finally:
            future.release()
