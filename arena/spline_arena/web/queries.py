"""What a request may say. Anything else is refused with the name of the field that is wrong."""

import asyncio
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta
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

NonNegative = Annotated[int, Meta(ge=0, lt=2**62)]
Words = Annotated[str, Meta(max_length=1000)]


class GamesQuery(msgspec.Struct, frozen=True):
    after: NonNegative = 0
    limit: Annotated[int, Meta(ge=1, le=MOST_GAMES_A_PAGE)] = 100


class ListQuery(msgspec.Struct, frozen=True):
    engine: Words = ""
    opponent: Words = ""
    result: Literal["", "won", "lost", "white", "black", "draw", "forfeit", "mistake", "blunder"] = ""
    offset: NonNegative | None = None
    around: NonNegative = 0


class BoardQuery(msgspec.Struct, frozen=True):
    game: Annotated[str, Meta(max_length=100)] = Tournament.game
    size: Annotated[int, Meta(ge=0, le=100)] = Tournament.size

    @property
    def rules(self) -> Game:
        try:
            return get_game(self.game, self.size)
        except RulesError as error:
            known = self.game in game_names() and "size" in str(error)
            raise HTTPException(400, str(error) if known else f"There is no game {self.game!r} here.") from None


class PositionQuery(BoardQuery, frozen=True, forbid_unknown_fields=True):
    moves: Annotated[list[Annotated[str, Meta(max_length=100)]], Meta(max_length=MOST_MOVES)] = []
    ply: NonNegative | None = None
    opponent: Words = ""
    longer: bool = False

    def variation(self) -> Variation:
        """The position about which an engine is asked."""
        try:
            return read_variation(self.rules, self.moves)
        except BadInput as error:
            raise HTTPException(400, f"In this address, {printable(str(error))}.") from None


Asked = TypeVar("Asked", bound=msgspec.Struct)


async def read_query(request: Request, kind: type[Asked]) -> Asked:
    """Reads the query of a GET, or the JSON of a POST, which a form on another site cannot send."""
    try:
        if request.method != "POST":
            return msgspec.convert(dict(request.query_params), kind, strict=False)
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            raise HTTPException(415, "The request must be JSON.")
        return msgspec.json.decode(await asyncio.wait_for(request.body(), BODY_SECONDS), type=kind)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request did not arrive whole.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"The request is wrong: {shorten(str(error), 200)}.") from None
