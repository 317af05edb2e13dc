"""What a request may say. Anything else is refused with the name of the field that is wrong."""

import asyncio
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from spline_rules import Game, RulesError, game_names, get_game

from ..model.tournament import Tournament
from ..model.variation import Variation, read_variation
from ..support.errors import BadInput
from ..support.text import printable, shorten

MOST_MOVES = 2000
MOST_GAMES_A_PAGE = 1000
BODY_SECONDS = 5

NonNegative = Annotated[int, Field(ge=0, lt=2**62)]
Words = Annotated[str, Field(max_length=1000)]


class Query(BaseModel):
    model_config = ConfigDict(frozen=True)


class GamesQuery(Query):
    after: NonNegative = 0
    limit: Annotated[int, Field(ge=1, le=MOST_GAMES_A_PAGE)] = 100


class ListQuery(Query):
    engine: Words = ""
    opponent: Words = ""
    result: Literal["", "won", "lost", "white", "black", "draw", "forfeit", "mistake", "blunder"] = ""
    offset: NonNegative | None = None
    around: NonNegative = 0


class BoardQuery(Query):
    game: Annotated[str, Field(max_length=100)] = Tournament.game
    size: Annotated[int, Field(ge=0, le=100)] = Tournament.size

    @property
    def rules(self) -> Game:
        try:
            return get_game(self.game, self.size)
        except RulesError as error:
            known = self.game in game_names() and "size" in str(error)
            raise HTTPException(400, str(error) if known else f"There is no game {self.game!r} here.") from None


class PositionQuery(BoardQuery):
    model_config = ConfigDict(extra="forbid", strict=True)

    moves: Annotated[list[Annotated[str, Field(max_length=100)]], Field(max_length=MOST_MOVES)] = []
    ply: NonNegative | None = None
    opponent: Words = ""
    longer: bool = False

    def variation(self) -> Variation:
        """The position about which an engine is asked."""
        try:
            return read_variation(self.rules, self.moves)
        except BadInput as error:
            raise HTTPException(400, f"In this address, {printable(str(error))}.") from None


Asked = TypeVar("Asked", bound=Query)


async def read_query(request: Request, kind: type[Asked]) -> Asked:
    """From the query of a GET, or the JSON of a POST, which a form on another site cannot send."""
    try:
        if request.method != "POST":
            return kind.model_validate(dict(request.query_params))
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            raise HTTPException(415, "The request must be JSON.")
        return kind.model_validate_json(await asyncio.wait_for(request.body(), BODY_SECONDS))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request did not arrive whole.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        field = shorten(".".join(map(str, problem["loc"])), 40) or "The request"
        raise HTTPException(400, f"{field}: {problem['msg']}.") from None
