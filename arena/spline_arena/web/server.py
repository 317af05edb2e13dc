"""Puts the site together, and serves it until it is interrupted."""

import asyncio
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from time import time
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from spline_rules import RulesError

from ..contest.inbox import Refused
from ..process.group import reserve_descriptors
from ..process.users import is_another_users
from ..support.errors import ArenaError, BadInput
from ..support.text import printable
from .access import Access, Guard
from .app_state import AppState, home_of
from .playing import MOST_ENGINES, Playing
from .responses import Body
from .watching import Watching

MOST_CONNECTIONS = 4000
DESCRIPTORS_FOR_A_CONNECTION = 3
ROUNDS_TO_REACH_A_ROUTE = 6
"""How often the event loop turns, at most, to accept a connection, read its request and call the route."""
LARGEST_HEAD = 16 * 1024
READING_THREADS = 8
GRACE_SECONDS = 3
# An answer takes the interpreter's lock many times, and by default waits 5 ms for it each time while a run is rated.
SWITCH_SECONDS = 0.0005

_STATUSES = {"not found": 404, "closed": 403, "wrong kind": 415, "too large": 413, "too often": 429, "no room": 507}


def make_app(app: AppState, more_routes: Sequence[Route] = ()) -> ASGIApp:
    async def explain(request: Request, error: Exception) -> Response:
        """As a page to a person, and as JSON to a script."""
        if isinstance(error, Refused):
            error = HTTPException(_STATUSES[error.cause], str(error))
        elif not isinstance(error, HTTPException):
            error = HTTPException(500, "This run cannot be read." if app.access.public else str(error))
        words = printable(error.detail, keep="\n")
        if "text/html" in request.headers.get("accept", ""):
            context = {"words": words, "home": home_of(request.scope["raw_path"].decode(errors="replace"))}
            body = app.page("refusal.html", context, ("dom.js", "theme.js"), {})
        else:
            body = Body.of_json({"error": words})
        response = body.to(request, error.status_code)
        response.headers.update(error.headers or {})
        return response

    routes = [
        *Watching(app).routes(),
        *Playing(app).routes(),
        *more_routes,
        Route("/{path:path}/", _without_last_slash),
    ]
    handlers = dict.fromkeys((HTTPException, ArenaError, RulesError), explain)
    site = Starlette(routes=routes, exception_handlers=handlers)
    site.router.redirect_slashes = False  # Its redirects are absolute, and would lead out of a proxy's prefix.
    return Guard(site, app.access)


async def _without_last_slash(request: Request) -> Response:
    page, query = quote(request.path_params["path"].rpartition("/")[2]), request.scope["query_string"].decode("latin-1")
    return RedirectResponse(f"../{page}?{query}".removesuffix("?"))


def serve_on(app: AppState, listener: socket.socket, more_routes: Sequence[Route] = ()) -> None:
    config = uvicorn.Config(
        make_app(app, more_routes),
        http=_connection_keeper(app.access),
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=LARGEST_HEAD,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    sys.setswitchinterval(SWITCH_SECONDS)
    asyncio.run(_Server(config, app).serve([listener]))


def _connection_keeper(access: Access) -> type[asyncio.Protocol]:
    """A protocol that turns no connection away. When there are too many, the oldest is closed once it is idle."""
    most = reserve_descriptors(DESCRIPTORS_FOR_A_CONNECTION * MOST_CONNECTIONS) // DESCRIPTORS_FOR_A_CONNECTION
    by_age: dict[H11Protocol, None] = {}

    class Connection(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            if not access.public:
                # Each request's scope gets this as its `state`.
                is_foreign = not (self.client and self.server) or is_another_users(self.client[1], self.server[1] or 0)
                self.app_state = {"is_another_users": is_foreign}
            by_age[self] = None
            if len(by_age) > most:
                del by_age[oldest := next(iter(by_age))]
                oldest.shutdown()

        def connection_lost(self, exc: Exception | None) -> None:
            by_age.pop(self, None)
            super().connection_lost(exc)

    return Connection


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, app: AppState) -> None:
        super().__init__(config)
        self._app = app

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(READING_THREADS + MOST_ENGINES))
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        """Uvicorn calls this ten times a second."""
        moment = time()
        for _ in range(ROUNDS_TO_REACH_A_ROUTE):
            await asyncio.sleep(0)
        self._app.heard_until = moment
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.stopping.set()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    if not host:
        raise BadInput("--host is empty; 0.0.0.0 means every address of this machine")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        advice = "; choose another with --port, or any free one with --port 0" if "in use" in cause else ""
        raise BadInput(f"cannot listen on {host} port {port}: {cause.partition(' (')[0].lower()}{advice}") from None


def urls_of(host: str, listener: socket.socket) -> list[str]:
    """The URLs to print. A server on every address has one for this machine, and one for the others."""
    port = listener.getsockname()[1]
    names = {"0.0.0.0": ["127.0.0.1", socket.gethostname()], "::": ["::1", socket.gethostname()]}.get(host, [host])
    return [f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/" for name in names]
