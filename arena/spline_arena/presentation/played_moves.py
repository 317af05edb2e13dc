"""The engines' moves in a game, each with its time and what the engine said of its search."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.records import GameRecord, SearchFigures
from ..support.text import plural


class PlayedMove(NamedTuple):
    """An engine's own move. Ply 1 is the first move of the game."""

    ply: int
    move: str
    time_us: int
    score: str | None
    search: SearchFigures | None


def played_moves(game: GameRecord) -> Iterator[PlayedMove]:
    moves = game.moves[game.opening_plies :]
    searches = game.searches or [None] * len(moves)
    plies = range(game.opening_plies + 1, len(game.moves) + 1)
    return map(PlayedMove._make, zip(plies, moves, game.times_us, game.scores, searches, strict=True))


def describe_search(depth: int | None, nodes: int | None) -> str:
    """A search's depth and nodes in words, or nothing if the engine gave neither."""
    parts = (None if depth is None else f"depth {depth}", None if nodes is None else plural(nodes, "node"))
    return ", ".join(filter(None, parts))
