"""The routes by which an entrant hands in. They are the only ones that write, and only `arena league host` has them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import time
from typing import IO, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ..contest.inbox import Inbox, Receipt, Refused, storing
from ..contest.links import PRIVATE_PAGES
from .responses import Body

PRIVATE_PATH = f"/{PRIVATE_PAGES}/{{secret}}"
SILENT_SECONDS = 30
SECONDS_TO_HEAR_OUT = 1
THREADS = 32

_STATUSES = {"no such link": 404, "closed": 403, "wrong kind": 415, "too large": 413, "too often": 429, "no room": 507}

Result = TypeVar("Result")


def as_http_error(refusal: Refused) -> HTTPException:
    return HTTPException(_STATUSES[refusal.cause], str(refusal))


class Uploads:
    """They have threads of their own, so that a receipt never waits for a page to be drawn."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._threads = ThreadPoolExecutor(THREADS)

    def routes(self) -> list[Route]:
        return [
            Route(f"{PRIVATE_PATH}/check", self.check),
            Route(f"{PRIVATE_PATH}/hand-ins", self.upload, methods=["POST"]),
        ]

    async def check(self, request: Request) -> Response:
        """Whether an upload would be taken, so that nobody sends 100 MB to learn that it is not."""
        size = request.query_params.get("size", "")
        if not (size.isdecimal() and len(size) < 20):
            raise HTTPException(400, "Give the size in bytes.")
        try:
            await self._in_a_thread(self._inbox.check, *_secret_and_name(request), int(size))
        except Refused as refusal:
            raise as_http_error(refusal) from None
        return Body.of_json({}).to(request)

    async def upload(self, request: Request) -> Response:
        """The body is the file itself."""
        chunks = request.stream()
        try:
            number, hand_in = await self._receive(request, chunks)
        except Refused as refusal:
            # A client that is cut off while it sends may never read why.
            with suppress(TimeoutError, ClientDisconnect):
                async with asyncio.timeout(0 if "expect" in request.headers else SECONDS_TO_HEAR_OUT):
                    async for _ in chunks:
                        pass
            raise as_http_error(refusal) from None
        receipt = {"number": number, "name": hand_in.source, "received": hand_in.time, "size": hand_in.size}
        return Body.of_json(receipt).to(request, 201)

    async def _receive(self, request: Request, chunks: AsyncIterator[bytes]) -> Receipt:
        secret, name = _secret_and_name(request)
        size = int(request.headers.get("content-length", 0))
        draft, file = await self._in_a_thread(self._inbox.begin, secret, name, size)
        try:
            with storing(), file:
                moment = await self._copy(chunks, file)
            return await self._in_a_thread(self._inbox.keep, draft, secret, name, moment)
        except BaseException:
            await self._in_a_thread(self._inbox.drop, draft)
            raise

    async def _copy(self, chunks: AsyncIterator[bytes], file: IO[bytes]) -> float:
        """Return the time at which the last byte came."""
        moment = time()
        try:
            while chunk := await asyncio.wait_for(anext(chunks), SILENT_SECONDS):
                moment = time()
                file.write(chunk)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The upload broke off, so nothing is handed in. Send it again.") from None
        return moment

    async def _in_a_thread(self, function: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)


def _secret_and_name(request: Request) -> tuple[str, str]:
    return request.path_params["secret"], request.query_params.get("name", "")
