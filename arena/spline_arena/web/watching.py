"""The routes that list the runs and show them. All of them only read."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from spline_rules import get_game

from ..model.file_names import is_published
from ..report.steps import board_data, line_data
from ..report.templates import BOARD_SCRIPTS, BROWSING_SCRIPTS
from ..store import RunReader
from .app_state import AppState, home_of
from .live import LIVE_SCRIPTS, LivePage, LiveValue, PageState, live_routes
from .live_run import LiveRun
from .queries import GamesQuery, ListQuery, read_query
from .responses import Body
from .reveal import reveal_step
from .run_folders import as_row, path_of
from .run_json import games_document, list_document, replay_document

LIST_SECONDS = 1.0
COVER_MOVES = "1b2 1c3 1c2 1b3 2b2 1a2 1a3 1b1 1c1 1d2 2a2 2b1 1a1 1d3 2a1 2c2 3a1 1b4"

RUN_LIST = LivePage("runs.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "runs.js"), {"content": "run_list.html"})
RUN_PAGE = LivePage(
    "run.html",
    (*BROWSING_SCRIPTS, *LIVE_SCRIPTS, "served_games.js", "watch.js"),
    {"links": "run_links.html", "content": "run_sections.html"},
)
SCREEN_SCRIPTS = (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "served_games.js", "screen.js")
PROJECTOR = LivePage(
    "projector.html", (*SCREEN_SCRIPTS, "projector.js"), {"content": "projected.html", "offer": "reveal_link.html"}
)


class Watching:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._runs: dict[str, LiveRun] = {}
        self._list = LiveValue(self._list_runs, app.runs.stamp, lambda cost: max(LIST_SECONDS, 2 * cost))

    def routes(self) -> list[Route]:
        list_page, list_news = live_routes(self._app, "/", RUN_LIST, self._live_list)

        async def front_page(request: Request) -> Response:
            """A final that is not yet published opens on its Reveal, as its own page names the winner."""
            runs = self._app.runs
            if runs.is_one_run and (names := [*runs.folders()]):
                is_secret = not is_published(runs.root) and as_row(runs.summary(names[0], runs.root)).get("revealable")
                return RedirectResponse(path_of(names[0]) + ("/reveal" if is_secret else ""))
            response: Response = await list_page.endpoint(request)
            return response

        return [
            Route("/", front_page),
            list_news,
            *self._routes_of_a_run("/runs/{name}"),
            *self._routes_of_a_run("/runs/{name}/finals/{final}"),
            Route("/api/runs", self.api_runs),
            Route("/api/runs/{name:path}/ratings", self.api_ratings),
            Route("/api/runs/{name:path}/games", self.api_games),
        ]

    def _routes_of_a_run(self, path: str) -> list[Route]:
        return [
            *live_routes(self._app, path, RUN_PAGE, self._with_studies),
            *live_routes(self._app, f"{path}/projector", PROJECTOR, self._without_studies),
            Route(f"{path}/games", self.game_list),
            Route(f"{path}/games/{{id:int}}", self.replay),
            Route(f"{path}/reveal", partial(self.reveal, home_of(f"{path}/reveal"))),
            Route(f"{path}/reveal/{{shown:int}}", self.reveal_step),
        ]

    async def game_list(self, request: Request) -> Response:
        run, asked = self._run(request), await read_query(request, ListQuery)
        return await (await run.state.latest()).answer(request, asked, partial(_read, run, list_document, asked))

    async def replay(self, request: Request) -> Response:
        run = self._run(request)
        return (await asyncio.to_thread(_read, run, replay_document, request.path_params["id"])).to(request)

    async def reveal(self, home: str, request: Request) -> Response:
        """The Reveal page. It is not given the state's data, whose ranking would tell the winner."""
        state = await self._revealable(request)
        context, data = {**state.context, "home": home}, {**state.constants, "identity": state.data["identity"]}
        make = partial(self._app.page, "reveal.html", context, (*SCREEN_SCRIPTS, "reveal.js"), data)
        return await state.answer(request, "reveal", make)

    async def reveal_step(self, request: Request) -> Response:
        folder, state = self._run(request).folder, await self._revealable(request)
        shown = request.path_params["shown"]

        def make() -> Body:
            with RunReader.open(folder) as run:
                step = reveal_step(run, state.context["official"], shown)
            html = self._app.fragment("revealed.html", state.context | step)
            return Body.of_json({"html": html, **{key: step[key] for key in ("shown", "last_game", "next_game")}})

        return await state.answer(request, ("reveal", shown), make)

    async def api_runs(self, request: Request) -> Response:
        return await (await self._list.latest()).as_json(request)

    async def api_ratings(self, request: Request) -> Response:
        return await (await self._run(request).state.latest()).as_json(request)

    async def api_games(self, request: Request) -> Response:
        run, asked = self._run(request), await read_query(request, GamesQuery)
        return (await asyncio.to_thread(_read, run, games_document, asked)).to(request)

    async def _live_list(self, _: Request) -> LiveValue[PageState]:
        return self._list

    async def _with_studies(self, request: Request) -> LiveValue[PageState]:
        run = self._run(request)
        await run.renew_studies()
        return run.state

    async def _without_studies(self, request: Request) -> LiveValue[PageState]:
        return self._run(request).state

    async def _revealable(self, request: Request) -> PageState:
        state = await self._run(request).state.latest()
        if not state.context["revealable"]:
            raise HTTPException(409, "Only a finished knockout, Swiss, round robin or gauntlet can be revealed.")
        return state

    def _run(self, request: Request) -> LiveRun:
        name = "/".join(request.path_params[part] for part in ("name", "final") if part in request.path_params)
        if name not in self._runs or not self._app.runs.shows(self._runs[name].folder):
            self._runs.pop(name, None)
            if not (folder := self._app.runs.find(name)):
                raise HTTPException(404, "There is no run of that name.")
            self._runs[name] = LiveRun(name, folder, self._app.runs)
        return self._runs[name]

    def _list_runs(self) -> PageState:
        summaries, rules = self._app.runs.summaries(), get_game()
        rows: dict[str, Any] = {summary["name"]: as_row(summary) | {"finals": []} for summary in summaries}
        for name in sorted(name for name in rows if "/" in name):
            rows[name.partition("/")[0]]["finals"].append(rows.pop(name))
        context = {"runs": [*rows.values()], "root": str(self._app.runs.root)}
        constants = {**board_data(rules), "sample": line_data(rules, COVER_MOVES.split())}
        return PageState(context, constants=constants, document={"runs": summaries})


def _read(served: LiveRun, document: Callable[..., object], asked: object) -> Body:
    with RunReader.open(served.folder) as run:
        return Body.of_json(document(run, asked, public=served.public))
