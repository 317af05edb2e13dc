"""The routes of the board on which a person plays and analyses. The server keeps no game: each request brings it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from spline_rules import Game, RulesError, game_names, get_game
from spline_rules.catalogue import game_class

from ..client.client import EngineError, HandshakeFailed
from ..model.records import GameRecord
from ..model.variation import Variation
from ..process.machine import usable_cores
from ..report.replay import served_game
from ..report.steps import board_data, line_data, move_data
from ..report.templates import BOARD_SCRIPTS
from ..solving.budget import default_position_ms
from ..solving.grading import Grader
from ..support.errors import ArenaError
from ..support.text import printable
from .app_state import AppState
from .evaluation import evaluate_moves
from .jobs import EngineJobs
from .opponents import ADVISER, GIVEN, USUAL_STRENGTH, opponent_choices
from .queries import BoardQuery, PositionQuery, read_query
from .responses import Body

MOST_ENGINES = 8
LINES_OF_STDERR = 3
SCRIPTS = (*BOARD_SCRIPTS, "requests.js", "move_input.js", "board.js", "board_page.js")
PAGE_SCRIPTS = {"play": ("play.js",), "analyse": ("game_review.js", "analyse.js")}


class Playing:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._jobs = EngineJobs(min(max(usable_cores() // 2, 2), MOST_ENGINES), app.stopping)

    def routes(self) -> list[Route]:
        return [
            Route("/play", partial(self.page, "play")),
            Route("/analyse", partial(self.page, "analyse")),
            Route("/board/position", self.position, methods=["POST"]),
            Route("/board/reply", partial(self.ask_engine, self._reply), methods=["POST"]),
            Route("/board/hint", partial(self.ask_engine, _hint), methods=["POST"]),
            Route("/board/analysis", partial(self.ask_engine, _analysis), methods=["POST"]),
            Route("/board/review", partial(self.ask_engine, _review, may_be_over=True), methods=["POST"]),
        ]

    async def page(self, name: str, request: Request) -> Response:
        self._require_engines()
        rules = (await read_query(request, BoardQuery)).rules if request.query_params else self._app.usual_game

        def make() -> Body:
            opponents = list(opponent_choices(rules, self._app)) if name == "play" else []
            usual = next((one for one in opponents if one.group == GIVEN), USUAL_STRENGTH)
            context = {"rules": rules, "boards": _boards(), "opponents": opponents, "usual": usual.key}
            data = {**board_data(rules), "game": rules.name}
            return self._app.page(f"{name}.html", context, (*SCRIPTS, *PAGE_SCRIPTS[name]), data)

        return (await asyncio.to_thread(make)).to(request)

    async def position(self, request: Request) -> Response:
        self._require_engines()
        asked = await read_query(request, PositionQuery)
        data = await asyncio.to_thread(lambda: line_data(asked.rules, asked.moves, asked.ply))
        return Body.of_json(data).to(request)

    async def ask_engine(
        self, work: Callable[[PositionQuery, Variation], object], request: Request, *, may_be_over: bool = False
    ) -> Response:
        self._require_engines()
        asked = await read_query(request, PositionQuery)
        variation = await asyncio.to_thread(asked.variation)
        if variation.position.outcome and not may_be_over:
            raise HTTPException(400, "The game is over.")
        try:
            return Body.of_json(await self._jobs.run(request, lambda: work(asked, variation))).to(request)
        except ArenaError as error:
            told = {"error": "The engine failed."} if self._app.access.public else _describe_failure(error)
            return Body.of_json(told).to(request, 502)

    def _require_engines(self) -> None:
        if not self._app.access.starts_engines:
            raise HTTPException(403, "This server only shows runs. It starts engines if it is given --allow-engines.")

    def _reply(self, asked: PositionQuery, variation: Variation) -> dict[str, Any]:
        offered = opponent_choices(asked.rules, self._app)
        opponent = next((one for one in offered if one.key == asked.opponent), None)
        if not opponent:
            raise HTTPException(404, "There is no such opponent.")
        return {"move": opponent.move(variation)}


def _describe_failure(error: ArenaError) -> dict[str, str]:
    """A brief `error`, which ends with the engine's last lines of stderr, and the whole `report`."""
    if not isinstance(error, EngineError | HandshakeFailed):
        return {"error": printable(str(error), keep="\n")}
    fault = error.fault
    brief = [f"{fault.engine} {fault.cause}", *map(str.strip, fault.stderr.splitlines()[-LINES_OF_STDERR:])]
    return {"error": printable("\n".join(brief), keep="\n"), "report": printable(str(error), keep="\n")}


def _hint(_: PositionQuery, variation: Variation) -> dict[str, Any]:
    return move_data(variation.position, ADVISER.move(variation))


def _analysis(asked: PositionQuery, variation: Variation) -> dict[str, Any]:
    return evaluate_moves(variation, longer=asked.longer)


def _review(asked: PositionQuery, variation: Variation) -> dict[str, Any]:
    """Grades the moves after `ply` as `arena grade` would. The game need not be over."""
    rules, moves = variation.position.game, list(variation.moves)
    winner, reason, _ = variation.position.outcome or (None, "", ())
    record = GameRecord(0, 0, "White", "Black", moves, min(asked.ply or 0, len(moves)), winner, reason, [], [])
    with Grader(rules, default_position_ms(rules)) as grader:
        data = served_game(rules, record, grader.review(record))
    return {key: data[key] for key in ("steps", "opening", "grade", "review")}


@cache
def _boards() -> list[Game]:
    """Every game in every size, but for plug-ins that are broken."""
    boards = []
    for name in game_names():
        with suppress(RulesError):
            boards += [get_game(name, size) for size in game_class(name).sizes]
    return boards
