"""The routes that list the runs."""

from datetime import datetime
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from spline_rules import get_game

from ..formats import FORMATS
from ..report.steps import board_data
from ..report.templates import BOARD_SCRIPTS
from .feed import Feed
from .positions import line_data
from .served_run import path_of
from .site import Site
from .snapshot import LIVE_SCRIPTS, Snapshot, news

LIST_SECONDS = 1.0
COVER_MOVES = "1b2 1c3 1c2 1b3 2b2 1a2 1a3 1b1 1c1 1d2 2a2 2b1 1a1 1d3 2a1 2c2 3a1 1b4"


class Listing:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._snapshots = Feed(self._take_snapshot, site.catalogue.stamp, lambda cost: max(LIST_SECONDS, 2 * cost))

    def routes(self) -> list[Route]:
        return [Route("/", self.page), Route("/news", self.news), Route("/api/runs", self.api_runs)]

    async def page(self, request: Request) -> Response:
        if self._site.catalogue.is_one_run:
            return RedirectResponse(path_of(*self._site.catalogue.folders()))
        rules, snapshot = get_game(), await self._snapshots.latest()
        data = {**board_data(rules), "sample": line_data(rules, COVER_MOVES.split())}
        return await snapshot.as_page(
            request, self._site, "runs.html", (*BOARD_SCRIPTS, *LIVE_SCRIPTS, "runs.js"), data
        )

    async def news(self, request: Request) -> Response:
        return await news(request, self._site, self._snapshots, {"content": "run_list.html"})

    async def api_runs(self, request: Request) -> Response:
        return await (await self._snapshots.latest()).as_json(request)

    def _take_snapshot(self) -> Snapshot:
        runs = self._site.catalogue.summaries()
        return Snapshot({"runs": [*map(_row, runs)], "root": str(self._site.catalogue.root)}, {}, {"runs": runs})


def _row(summary: dict[str, Any]) -> dict[str, Any]:
    row = {**summary, "path": path_of(summary["name"])}
    if "error" not in row:
        row["started"] = datetime.fromisoformat(row["started"])
        row["kind"] = FORMATS[row["format"]]
        row["rules"] = get_game(row["game"], row["size"])
    return row
