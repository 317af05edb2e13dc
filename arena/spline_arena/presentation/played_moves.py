"""The engines' moves in a game, each with its time and what the engine said of its search."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.records import GameRecord
from ..model.searches import read_report
from ..support.text import plural


class SearchFigures(NamedTuple):
    depth: int | None
    nodes: int | None
    pv: tuple[str, ...]


class PlayedMove(NamedTuple):
    """An engine's own move. Ply 1 is the first move of the game."""

    ply: int
    move: str
    time_us: int
    score: str | None
    search: SearchFigures | None


def played_moves(game: GameRecord) -> Iterator[PlayedMove]:
    own = zip(game.moves[game.opening_plies :], game.times_us, map(read_report, game.reports), strict=True)
    for ply, (move, time_us, (score, depth, nodes, pv)) in enumerate(own, start=game.opening_plies + 1):
        has_figures = pv or depth is not None or nodes is not None
        search = SearchFigures(depth, nodes, tuple(pv.split())) if has_figures else None
        yield PlayedMove(ply, move, time_us, score, search)


def describe_search(depth: int | None, nodes: int | None) -> str:
    """A search's depth and nodes in words, or nothing if the engine gave neither."""
    parts = (None if depth is None else f"depth {depth}", None if nodes is None else plural(nodes, "node"))
    return ", ".join(filter(None, parts))
