"""The routes by which an entrant hands in and chooses. They alone write, and only `arena league host` has them.

An upload's time is when it began to arrive, so that no wait on the server makes it late. Its last byte may come
SECONDS_TO_ARRIVE after that, and any longer is added to its time.
"""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ..contest.inbox import Inbox, Refused, Upload
from ..contest.links import PRIVATE_PAGES
from .app_state import AppState
from .responses import Body

PRIVATE_PATH = f"/{PRIVATE_PAGES}/{{secret}}"
SECONDS_TO_ARRIVE = 60
SILENT_SECONDS = 30
SECONDS_TO_HEAR_OUT = 1
THREADS = 8


class Uploads:
    """The routes. They store in threads of their own, so that a receipt never waits for a page to be drawn."""

    def __init__(self, app: AppState, inbox: Inbox) -> None:
        self._app = app
        self._inbox = inbox
        self._threads = ThreadPoolExecutor(THREADS)
        self._announced: dict[int, tuple[int, float]] = {}
        """By person, the size and the time of the last upload that was checked."""

    def routes(self) -> list[Route]:
        return [
            Route(f"{PRIVATE_PATH}/check", self.check),
            Route(f"{PRIVATE_PATH}/hand-ins", self.upload, methods=["POST"]),
            Route(f"{PRIVATE_PATH}/hand-ins/{{number:int}}/choose", self.choose, methods=["POST"]),
        ]

    async def check(self, request: Request) -> Response:
        """Says whether an upload would be taken, before it is sent. The upload that follows is timed from here."""
        size = request.query_params.get("size", "")
        if not (size.isdecimal() and len(size) < 20):
            raise HTTPException(400, "Give the size in bytes.")
        upload = self._checked(request, int(size))
        self._announced[upload.person] = upload.size, self._app.heard_until
        return Body.of_json({}).to(request)

    async def upload(self, request: Request) -> Response:
        """The body is the file itself. A late one gets its receipt as an error, so that a script fails."""
        began, chunks = self._app.heard_until, request.stream()
        try:
            upload = self._checked(request, int(request.headers.get("content-length", 0)))
            size, announced = self._announced.pop(upload.person, (0, 0))
            if size == upload.size and began < announced + SECONDS_TO_ARRIVE:
                began = announced
            with self._inbox.receiving(upload):
                await _write_draft(upload, chunks)
                moment = max(began, self._app.heard_until - SECONDS_TO_ARRIVE)
                hand_in, entrant = await asyncio.wrap_future(self._threads.submit(self._inbox.keep, upload, moment))
        except Refused:
            # A client that is cut off while it sends may never read why.
            with suppress(TimeoutError, ClientDisconnect):
                async with asyncio.timeout(0 if "expect" in request.headers else SECONDS_TO_HEAR_OUT):
                    async for _ in chunks:
                        pass
            raise
        number = len(entrant.hand_ins)
        receipt = {"number": number, "name": hand_in.source, "received": hand_in.time, "size": hand_in.size}
        if not entrant.is_late(hand_in):
            return Body.of_json(receipt).to(request, 201)
        receipt["error"] = (
            f"The deadline has passed, so hand-in {number} does not count. It was {entrant.deadline:%F %T %Z}. "
            "Your upload is kept, and will count if the organiser gives you more time."
        )
        return Body.of_json(receipt).to(request, 403)

    async def choose(self, request: Request) -> Response:
        secret, number = request.path_params["secret"], request.path_params["number"]
        await asyncio.wrap_future(self._threads.submit(self._inbox.choose, secret, number, self._app.heard_until))
        return Body.of_json({}).to(request)

    def _checked(self, request: Request, size: int) -> Upload:
        return self._inbox.check(request.path_params["secret"], request.query_params.get("name", ""), size)


async def _write_draft(upload: Upload, chunks: AsyncIterator[bytes]) -> None:
    try:
        with upload.draft.open("wb") as file:
            while chunk := await asyncio.wait_for(anext(chunks), SILENT_SECONDS):
                file.write(chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The upload broke off, so nothing is handed in. Send it again.") from None
