"""The routes that list the runs and show them. All of them only read."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from spline_rules import get_game

from ..formats import FORMATS
from ..model.file_names import DATABASE
from ..report.steps import board_data
from ..report.templates import BOARD_SCRIPTS, BROWSING_SCRIPTS
from ..store import RunReader
from ..store.selections import GameFilter
from .app_state import AppState
from .live import LIVE_SCRIPTS, LiveValue, PageState, news
from .live_run import LiveRun, path_of
from .positions import line_data
from .queries import GamesQuery, ListQuery, read_query
from .responses import Body
from .run_json import games_document, list_document, replay_document


class Watching:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._runs: dict[str, LiveRun] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/runs/{name}", self.page),
            Route("/runs/{name}/news", self.news),
            Route("/runs/{name}/projector", self.projector),
            Route("/runs/{name}/projector/news", self.projector_news),
            Route("/runs/{name}/games", self.game_list),
            Route("/runs/{name}/games/{id:int}", self.replay),
            Route("/api/runs/{name}/ratings", self.api_ratings),
            Route("/api/runs/{name}/games", self.api_games),
        ]

    async def page(self, request: Request) -> Response:
        snapshot = await self._run(request).whole_snapshot()
        return await self._page(request, snapshot, "run.html", (*BROWSING_SCRIPTS, *LIVE_SCRIPTS, "watch.js"))

    async def news(self, request: Request) -> Response:
        run, parts = self._run(request), {"links": "run_links.html", "content": "sections.html"}
        return await news(request, self._app, run.snapshots, parts, while_waiting=run.renew_studies)

    async def projector(self, request: Request) -> Response:
        snapshot = await self._run(request).snapshots.latest()
        return await self._page(request, snapshot, "projector.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "projector.js"))

    async def projector_news(self, request: Request) -> Response:
        return await news(request, self._app, self._run(request).snapshots, {"content": "projected.html"})

    async def game_list(self, request: Request) -> Response:
        run, asked = self._run(request), await read_query(request, ListQuery)
        wanted = GameFilter(asked.engine, asked.opponent, asked.result)
        make = partial(_read, run, list_document, wanted, asked.offset, asked.around)
        return await (await run.snapshots.latest()).answer(request, asked, make)

    async def replay(self, request: Request) -> Response:
        run = self._run(request)
        return (await asyncio.to_thread(_read, run, replay_document, request.path_params["id"])).to(request)

    async def api_ratings(self, request: Request) -> Response:
        return await (await self._run(request).snapshots.latest()).as_json(request)

    async def api_games(self, request: Request) -> Response:
        run, asked = self._run(request), await read_query(request, GamesQuery)
        return (await asyncio.to_thread(_read, run, games_document, asked.after, asked.limit)).to(request)

    def _run(self, request: Request) -> LiveRun:
        name = request.path_params["name"]
        if name not in self._runs or not (self._runs[name].folder / DATABASE).is_file():
            self._runs.pop(name, None)
            if not (folder := self._app.runs.folders().get(name)):
                raise HTTPException(404, "There is no run of that name.")
            self._runs[name] = LiveRun(name, folder, public=self._app.access.public)
        return self._runs[name]

    async def _page(self, request: Request, snapshot: PageState, template: str, scripts: tuple[str, ...]) -> Response:
        context = snapshot.context
        rules = context["tournament"].rules
        data = {**board_data(rules), "game": rules.name, "path": context["path"], "public": context["public"]}
        return await snapshot.as_page(request, self._app, template, scripts, data)


def _read(served: LiveRun, document: Callable[..., object], *arguments: object) -> Body:
    with RunReader.open(served.folder) as run:
        return Body.of_json(document(run, *arguments, public=served.public))


LIST_SECONDS = 1.0
COVER_MOVES = "1b2 1c3 1c2 1b3 2b2 1a2 1a3 1b1 1c1 1d2 2a2 2b1 1a1 1d3 2a1 2c2 3a1 1b4"


class Listing:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._snapshots = LiveValue(self._take_snapshot, app.runs.stamp, lambda cost: max(LIST_SECONDS, 2 * cost))

    def routes(self) -> list[Route]:
        return [Route("/", self.page), Route("/news", self.news), Route("/api/runs", self.api_runs)]

    async def page(self, request: Request) -> Response:
        if self._app.runs.is_one_run:
            return RedirectResponse(path_of(*self._app.runs.folders()))
        rules, snapshot = get_game(), await self._snapshots.latest()
        data = {**board_data(rules), "sample": line_data(rules, COVER_MOVES.split())}
        return await snapshot.as_page(request, self._app, "runs.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "runs.js"), data)

    async def news(self, request: Request) -> Response:
        return await news(request, self._app, self._snapshots, {"content": "run_list.html"})

    async def api_runs(self, request: Request) -> Response:
        return await (await self._snapshots.latest()).as_json(request)

    def _take_snapshot(self) -> PageState:
        runs = self._app.runs.summaries()
        return PageState({"runs": [*map(_row, runs)], "root": str(self._app.runs.root)}, {}, {"runs": runs})


def _row(summary: dict[str, Any]) -> dict[str, Any]:
    row = {**summary, "path": path_of(summary["name"])}
    if "error" not in row:
        row["started"] = datetime.fromisoformat(row["started"])
        row["kind"] = FORMATS[row["format"]]
        row["rules"] = get_game(row["game"], row["size"])
    return row
