"""The routes that show stored runs. All of them only read."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from functools import partial
from time import monotonic
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from spline_rules import get_game

from ..formats import FORMATS
from ..report.steps import board_data
from ..report.templates import BOARD_SCRIPTS, BROWSING_SCRIPTS
from ..store import RunReader
from ..store.schema import DATABASE
from ..store.selections import GameFilter
from ..support.text import printable
from .documents import games_document, list_document, replay_document
from .feed import Feed
from .positions import line_data
from .questions import GamesQuestion, ListQuestion, read_question
from .replies import Body
from .served_run import ServedRun, Snapshot
from .site import Site

LONGEST_HOLD_SECONDS = 15
LIST_SECONDS = 1.0
LIVE_SCRIPTS = ("requests.js", "live.js")
# The pyramid on the front page.
_SAMPLE_GAME = "1b2 1c3 1c2 1b3 2b2 1a2 1a3 1b1 1c1 1d2 2a2 2b1 1a1 1d3 2a1 2c2 3a1 1b4"


class Watching:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._runs: dict[str, ServedRun] = {}
        self._list = Feed(self._take_list, site.catalogue.stamp, lambda cost: max(LIST_SECONDS, 2 * cost))

    def routes(self) -> list[Route]:
        return [
            Route("/", self.list_page),
            Route("/news", self.list_news),
            Route("/runs/{name}", self.run_page),
            Route("/runs/{name}/news", partial(self.run_news, {"links": "run_links.html", "content": "sections.html"})),
            Route("/runs/{name}/projector", self.projector_page),
            Route("/runs/{name}/projector/news", partial(self.run_news, {"content": "projected.html"})),
            Route("/runs/{name}/games", self.game_list),
            Route("/runs/{name}/games/{id:int}", self.replay),
            Route("/api/runs", self.api_runs),
            Route("/api/runs/{name}/ratings", self.api_ratings),
            Route("/api/runs/{name}/games", self.api_games),
        ]

    async def list_page(self, request: Request) -> Response:
        catalogue = self._site.catalogue
        if catalogue.is_one_run:
            return RedirectResponse(path_of(*catalogue.folders()))
        listing, rules = await self._list.latest(), get_game()
        data = {**board_data(rules), "sample": line_data(rules, _SAMPLE_GAME.split()), "version": listing.version}
        scripts = (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "runs.js")
        return (await listing.once("page", lambda: self._site.page("runs.html", listing.context, scripts, data))).to(
            request
        )

    async def list_news(self, request: Request) -> Response:
        return await self._news(request, self._list, {"content": "run_list.html"})

    async def run_page(self, request: Request) -> Response:
        return await self._page(request, "run.html", (*BROWSING_SCRIPTS, *LIVE_SCRIPTS, "watch.js"))

    async def projector_page(self, request: Request) -> Response:
        return await self._page(request, "projector.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "projector.js"))

    async def run_news(self, parts: dict[str, str], request: Request) -> Response:
        run = self._run(request)
        return await self._news(request, run.snapshots, parts, run.renew_studies if "links" in parts else list)

    async def game_list(self, request: Request) -> Response:
        run, asked = self._run(request), await read_question(request, ListQuestion)
        wanted = GameFilter(asked.engine, asked.opponent, asked.result)
        make = partial(_read, run, list_document, wanted, asked.offset, asked.around)
        return (await (await run.snapshots.latest()).once(asked, make)).to(request)

    async def replay(self, request: Request) -> Response:
        game_id = request.path_params["id"]
        if game_id >= 2**62:
            raise HTTPException(404, "There is no such game.")
        return (await asyncio.to_thread(_read, self._run(request), replay_document, game_id)).to(request)

    async def api_runs(self, request: Request) -> Response:
        return Body.of_json((await self._list.latest()).document).to(request)

    async def api_ratings(self, request: Request) -> Response:
        snapshot = await self._run(request).snapshots.latest()
        return (await snapshot.once("ratings", lambda: Body.of_json(snapshot.document))).to(request)

    async def api_games(self, request: Request) -> Response:
        run, asked = self._run(request), await read_question(request, GamesQuestion)
        return (await asyncio.to_thread(_read, run, games_document, asked.after, asked.limit)).to(request)

    def _run(self, request: Request) -> ServedRun:
        name = request.path_params["name"]
        if name not in self._runs or not (self._runs[name].folder / DATABASE).is_file():
            self._runs.pop(name, None)
            if not (folder := self._site.catalogue.folders().get(name)):
                raise HTTPException(404, "There is no run of that name.")
            self._runs[name] = ServedRun(name, folder, public=self._site.access.public)
        return self._runs[name]

    def _take_list(self) -> Snapshot:
        runs = self._site.catalogue.summaries()
        return Snapshot({"runs": [*map(_row, runs)], "root": str(self._site.catalogue.root)}, {}, {"runs": runs})

    async def _page(self, request: Request, template: str, scripts: tuple[str, ...]) -> Response:
        run = self._run(request)
        snapshot = await (run.whole_snapshot() if template == "run.html" else run.snapshots.latest())
        rules = snapshot.context["tournament"].rules
        fixed = {"game": rules.name, "path": path_of(run.name), "public": run.public, "version": snapshot.version}
        data = {**board_data(rules), **_printable(snapshot.data), **fixed}
        context = _placed(snapshot, request)
        return (await snapshot.once(template, lambda: self._site.page(template, context, scripts, data))).to(request)

    async def _news(
        self, request: Request, feed: Feed[Snapshot], parts: dict[str, str], meanwhile: Callable[[], object] = list
    ) -> Response:
        """Holds the request until there is a version that the reader lacks. `parts` has a template for each id."""
        deadline = monotonic() + LONGEST_HOLD_SECONDS
        while True:
            meanwhile()
            snapshot = await feed.latest()
            if snapshot.version != request.query_params.get("since"):
                break
            if monotonic() > deadline or self._site.stopping.is_set():
                return Body.of_json({"version": snapshot.version}).to(request)
            await feed.wait_a_while()

        def make() -> Body:
            html = {place: self._site.fragment(part, _placed(snapshot, request)) for place, part in parts.items()}
            return Body.of_json({"version": snapshot.version, "html": html, "data": _printable(snapshot.data)})

        return (await snapshot.once(tuple(parts.values()), make)).to(request)


def path_of(name: str) -> str:
    return f"/runs/{quote(name, safe='')}"


def _row(summary: dict[str, Any]) -> dict[str, Any]:
    row = {**summary, "path": path_of(summary["name"])}
    if "error" not in row:
        row["started"] = datetime.fromisoformat(row["started"])
        row["kind"] = FORMATS[row["format"]].title
        row["rules"] = get_game(row["game"], row["size"])
    return row


def _placed(snapshot: Snapshot, request: Request) -> dict[str, Any]:
    return {
        **snapshot.context,
        "path": path_of(request.path_params.get("name", "")),
        "selection": "Every game of the run.",
    }


def _printable(data: dict[str, Any]) -> dict[str, Any]:
    return {**data, "engines": [*map(printable, data.get("engines", ()))]}


def _read(served: ServedRun, document: Callable[..., object], *arguments: object) -> Body:
    with RunReader.open(served.folder) as run:
        return Body.of_json(document(run, *arguments, public=served.public))
