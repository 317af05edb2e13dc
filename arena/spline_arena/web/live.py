"""Pages that follow their source.

A `LiveValue` makes a new `PageState` whenever its source changes. `live_routes` serves a state as a whole page, and as
the news for which the page's `followChanges` asks. No request is held until something happens, because a browser has
only six connections for all its tabs. The reader is told when to ask again instead.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from secrets import token_hex
from time import monotonic, thread_time, time
from typing import Any, Generic, NamedTuple, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from spline_rules import RulesError

from ..support.errors import ArenaError
from .app_state import AppState, home_of
from .responses import Body

LOOK_SECONDS = 0.1
# A reader is given the last value rather than kept waiting for a slow next, unless the last has grown too old.
PATIENCE_SECONDS = 0.05
OLDEST_SECONDS = 2.5
LONGEST_HOLD_SECONDS = 0.25
IDLE_POLL_SECONDS = 0.8
# However many pages are open, together they ask about so often, which leaves the server time for all else.
POLLS_A_SECOND = 100
LONGEST_POLL_SECONDS = 30
MOST_LAG_SECONDS = 0.5
MOST_BODIES = 256
LIVE_SCRIPTS = ("requests.js", "live.js")

Made = TypeVar("Made")


class LiveValue(Generic[Made]):
    """A value that is worked out once for all readers, and again when its source has changed.

    `make` runs in a thread, and only while someone asks. `stamp` must be cheap, and change when the source does.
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
        self._is_idle = False
        self._renewal: asyncio.Task[None] | None = None

    def poke(self) -> asyncio.Task[None] | None:
        """Start a renewal if one is due, and return any that is under way."""
        if not self._renewal and (now := monotonic()) >= self._next_look:
            stamp = self._stamp()
            self._is_idle = stamp == self._made_for
            if self._is_idle:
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

    @property
    def seconds_to_wait(self) -> float:
        """How long a reader who has the latest value should leave before asking again."""
        if self._is_idle:
            return IDLE_POLL_SECONDS
        return min(max(self._next_look - monotonic(), LOOK_SECONDS), OLDEST_SECONDS)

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


@dataclass
class PageState:
    """What a page shows at one moment.

    `context` is for the templates, `data` for the scripts, and `document` is the JSON for other tools. `constants` are
    for the scripts too, but are sent only with the page. If `data` has an `identity`, a page starts afresh when that
    changes.
    """

    context: dict[str, Any]
    data: dict[str, Any] = field(default_factory=dict)
    constants: dict[str, Any] = field(default_factory=dict)
    document: dict[str, Any] = field(default_factory=dict)
    version: str = field(default_factory=lambda: token_hex(6))
    _bodies: dict[Hashable, asyncio.Task[Body]] = field(default_factory=dict)

    async def answer(self, request: Request, key: Hashable, make: Callable[[], Body]) -> Response:
        """What many readers ask of one state is made for the first of them, in a thread."""
        if key not in self._bodies:
            if len(self._bodies) >= MOST_BODIES:
                self._bodies.clear()
            self._bodies[key] = asyncio.create_task(asyncio.to_thread(make))
        return (await asyncio.shield(self._bodies[key])).to(request)

    async def as_json(self, request: Request) -> Response:
        return await self.answer(request, "document", lambda: Body.of_json(self.document))


class LivePage(NamedTuple):
    """`scripts` include LIVE_SCRIPTS. `parts` gives the template of each element that changes, by the element's id."""

    template: str
    scripts: tuple[str, ...]
    parts: Mapping[str, str]


def live_routes(
    app: AppState, path: str, page: LivePage, find: Callable[[Request], Awaitable[LiveValue[PageState]]]
) -> list[Route]:
    """The page at `path`, and its news below it. `find` gives what the request names, or raises HTTPException."""
    home = home_of(path)

    async def whole(request: Request) -> Response:
        state = await (await find(request)).latest()
        data = {**state.constants, **state.data, "version": state.version}
        context = {**state.context, "home": home}
        return await state.answer(request, page.template, lambda: app.page(page.template, context, page.scripts, data))

    async def news(request: Request) -> Response:
        in_line = min(max(app.polls_until - monotonic(), 0) + 1 / POLLS_A_SECOND, LONGEST_POLL_SECONDS)
        app.polls_until = monotonic() + in_line
        since = request.query_params.get("since")
        if (lag := time() - app.heard_until) > MOST_LAG_SECONDS:
            # News can wait, and an upload cannot.
            return Body.of_json({"version": since, "wait": round(1000 * (in_line + min(lag, 5)))}).to(request)
        live = await find(request)
        if renewal := live.poke():
            await asyncio.wait([renewal], timeout=LONGEST_HOLD_SECONDS)
        state = await live.latest()
        if state.version == since:
            wait = round(1000 * max(live.seconds_to_wait, in_line))
            return Body.of_json({"version": state.version, "wait": wait}).to(request)

        def make() -> Body:
            context = {**state.context, "home": home}
            html = {element: app.fragment(template, context) for element, template in page.parts.items()}
            return Body.of_json({"version": state.version, "html": html, "data": state.data})

        return await state.answer(request, (page.template, "news"), make)

    return [Route(path, whole), Route(f"{path.removesuffix('/')}/news", news)]
