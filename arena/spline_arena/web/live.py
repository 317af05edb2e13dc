"""Pages that follow their source."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from secrets import token_hex
from time import monotonic, thread_time
from typing import Any, Generic, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from spline_rules import RulesError

from ..support.errors import ArenaError
from .app_state import AppState
from .responses import Body

LOOK_SECONDS = 0.1
# A reader is given the last value rather than kept waiting for a slow next, unless the last has grown too old.
PATIENCE_SECONDS = 0.05
OLDEST_SECONDS = 2.5

Made = TypeVar("Made")


class LiveValue(Generic[Made]):
    """`make` runs in a thread, and only while someone asks. `stamp` must be cheap, and change when the source does.

    `rest` turns the CPU time that `make` took into the time until it may start again, which leaves the cores to games.
    """

    def __init__(self, make: Callable[[], Made], stamp: Callable[[], object], rest: Callable[[float], float]) -> None:
        self._make, self._stamp, self._rest = make, stamp, rest
        self.value: Made | None = None
        self.renewals = 0
        self._error: Exception | None = None
        self._cost = 0.0
        self._made_for: object = None
        self._true_at = self._next_look = -OLDEST_SECONDS
        self._renewal: asyncio.Task[None] | None = None

    def poke(self) -> asyncio.Task[None] | None:
        """Start a renewal if one is due, and return any that is under way."""
        if not self._renewal and (now := monotonic()) >= self._next_look:
            if (stamp := self._stamp()) == self._made_for:
                self._true_at, self._next_look = now, now + LOOK_SECONDS
            else:
                self._renewal = asyncio.create_task(self._renew(stamp, now))
        return self._renewal

    async def latest(self) -> Made:
        if renewal := self.poke():
            usable = self.value is not None and monotonic() < max(self._true_at, self._next_look) + OLDEST_SECONDS
            if not usable or self._cost < PATIENCE_SECONDS:
                await asyncio.wait([renewal], timeout=PATIENCE_SECONDS if usable else None)
            if renewal.done():
                renewal.result()
        if self._error or self.value is None:
            raise ArenaError(str(self._error or "it could not be read"))
        return self.value

    async def wait_a_while(self) -> None:
        """Until there may be something new."""
        if renewal := self.poke():
            await asyncio.wait([renewal])
        else:
            await asyncio.sleep(min(max(self._next_look - monotonic(), 2 * LOOK_SECONDS), OLDEST_SECONDS))

    async def _renew(self, stamp: object, started: float) -> None:
        try:
            self.value, self._cost = await asyncio.to_thread(self._timed)
            self._error = None
        except (ArenaError, RulesError) as error:
            self._error = error
        finally:
            self._made_for, self._true_at, self._next_look = stamp, started, started + self._rest(self._cost)
            self.renewals += 1
            self._renewal = None

    def _timed(self) -> tuple[Made, float]:
        started = thread_time()
        return self._make(), thread_time() - started


LONGEST_HOLD_SECONDS = 15
MOST_BODIES = 256
LIVE_SCRIPTS = ("requests.js", "live.js")


@dataclass
class PageState:
    """`context` is for the templates, `data` for the scripts, and `document` is the JSON for other tools."""

    context: dict[str, Any]
    data: dict[str, Any]
    document: dict[str, Any]
    version: str = field(default_factory=lambda: token_hex(6))
    _bodies: dict[Hashable, asyncio.Task[Body]] = field(default_factory=dict)

    async def answer(self, request: Request, key: Hashable, make: Callable[[], Body]) -> Response:
        """What many readers ask of one snapshot is made for the first of them, in a thread."""
        if key not in self._bodies:
            if len(self._bodies) >= MOST_BODIES:
                self._bodies.clear()
            self._bodies[key] = asyncio.create_task(asyncio.to_thread(make))
        return (await asyncio.shield(self._bodies[key])).to(request)

    async def as_json(self, request: Request) -> Response:
        return await self.answer(request, "document", lambda: Body.of_json(self.document))

    async def as_page(
        self, request: Request, app: AppState, template: str, scripts: tuple[str, ...], data: Mapping[str, Any]
    ) -> Response:
        data = {**data, **self.data, "version": self.version}
        return await self.answer(request, template, lambda: app.page(template, self.context, scripts, data))


async def news(
    request: Request,
    app: AppState,
    feed: LiveValue[PageState],
    parts: Mapping[str, str],
    while_waiting: Callable[[], object] = lambda: None,
) -> Response:
    """Holds the request until there is a version that the reader lacks. `parts` gives a template for each element."""
    deadline = monotonic() + LONGEST_HOLD_SECONDS
    while True:
        while_waiting()
        snapshot = await feed.latest()
        if snapshot.version != request.query_params.get("since"):
            break
        if monotonic() > deadline or app.stopping.is_set():
            return Body.of_json({"version": snapshot.version}).to(request)
        await feed.wait_a_while()

    def make() -> Body:
        html = {element: app.fragment(template, snapshot.context) for element, template in parts.items()}
        return Body.of_json({"version": snapshot.version, "html": html, "data": snapshot.data})

    return await snapshot.answer(request, tuple(parts.values()), make)
