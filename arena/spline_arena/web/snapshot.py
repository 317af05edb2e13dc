"""One state of something that is watched, and how a page hears of the next."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from secrets import token_hex
from time import monotonic
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from .feed import Feed
from .replies import Body
from .site import Site

LONGEST_HOLD_SECONDS = 15
MOST_BODIES = 256
LIVE_SCRIPTS = ("requests.js", "live.js")


@dataclass
class Snapshot:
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
        self, request: Request, site: Site, template: str, scripts: tuple[str, ...], data: Mapping[str, Any]
    ) -> Response:
        data = {**data, **self.data, "version": self.version}
        return await self.answer(request, template, lambda: site.page(template, self.context, scripts, data))


async def news(
    request: Request,
    site: Site,
    feed: Feed[Snapshot],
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
        if monotonic() > deadline or site.stopping.is_set():
            return Body.of_json({"version": snapshot.version}).to(request)
        await feed.wait_a_while()

    def make() -> Body:
        html = {element: site.fragment(template, snapshot.context) for element, template in parts.items()}
        return Body.of_json({"version": snapshot.version, "html": html, "data": snapshot.data})

    return await snapshot.answer(request, tuple(parts.values()), make)
