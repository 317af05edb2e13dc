"""The routes that show one stored run. All of them only read."""

import asyncio
from collections.abc import Callable
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..model.file_names import DATABASE
from ..report.steps import board_data
from ..report.templates import BOARD_SCRIPTS, BROWSING_SCRIPTS
from ..store import RunReader
from ..store.selections import GameFilter
from .documents import games_document, list_document, replay_document
from .questions import GamesQuestion, ListQuestion, read_question
from .replies import Body
from .served_run import ServedRun
from .site import Site
from .snapshot import LIVE_SCRIPTS, Snapshot, news


class Watching:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._runs: dict[str, ServedRun] = {}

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
        return await news(request, self._site, run.snapshots, parts, while_waiting=run.renew_studies)

    async def projector(self, request: Request) -> Response:
        snapshot = await self._run(request).snapshots.latest()
        return await self._page(request, snapshot, "projector.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "projector.js"))

    async def projector_news(self, request: Request) -> Response:
        return await news(request, self._site, self._run(request).snapshots, {"content": "projected.html"})

    async def game_list(self, request: Request) -> Response:
        run, asked = self._run(request), await read_question(request, ListQuestion)
        wanted = GameFilter(asked.engine, asked.opponent, asked.result)
        make = partial(_read, run, list_document, wanted, asked.offset, asked.around)
        return await (await run.snapshots.latest()).answer(request, asked, make)

    async def replay(self, request: Request) -> Response:
        run = self._run(request)
        return (await asyncio.to_thread(_read, run, replay_document, request.path_params["id"])).to(request)

    async def api_ratings(self, request: Request) -> Response:
        return await (await self._run(request).snapshots.latest()).as_json(request)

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

    async def _page(self, request: Request, snapshot: Snapshot, template: str, scripts: tuple[str, ...]) -> Response:
        context = snapshot.context
        rules = context["tournament"].rules
        data = {**board_data(rules), "game": rules.name, "path": context["path"], "public": context["public"]}
        return await snapshot.as_page(request, self._site, template, scripts, data)


def _read(served: ServedRun, document: Callable[..., object], *arguments: object) -> Body:
    with RunReader.open(served.folder) as run:
        return Body.of_json(document(run, *arguments, public=served.public))
