"""A run's games as moves, as JSON and as positions. Each is made one game at a time, so any number fit."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

from ..model.records import GameRecord
from ..model.searches import read_report
from ..solving.grades import proven_winners
from ..solving.solver import SolverClient
from ..store import RunReader
from ..support.text import local_time

RESULTS = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}


class PlayedMove(NamedTuple):
    """An engine's own move, and what it said of its search. Ply 1 is the first move of the game."""

    ply: int
    move: str
    time_us: int
    score: str | None
    depth: int | None
    nodes: int | None
    pv: tuple[str, ...]

    @property
    def has_figures(self) -> bool:
        return bool(self.pv) or self.depth is not None or self.nodes is not None


def played_moves(game: GameRecord) -> Iterator[PlayedMove]:
    own = zip(game.moves[game.opening_plies :], game.times_us, map(read_report, game.reports), strict=True)
    for ply, (move, time_us, (score, depth, nodes, pv)) in enumerate(own, start=game.opening_plies + 1):
        yield PlayedMove(ply, move, time_us, score, depth, nodes, tuple(pv.split()))


def game_as_json(game: GameRecord) -> dict[str, Any]:
    played = list(played_moves(game))
    fields = game._asdict() | {
        "fault": game.fault and _without_nones(asdict(game.fault), but="exit"),
        "ended": game.ended and local_time(game.ended),
        "reports": None,
        "scores": [move.score for move in played],
        "searches": [
            {"depth": move.depth, "nodes": move.nodes, "pv": move.pv} if move.has_figures else None for move in played
        ],
        "cpu_us": game.cpu_us and dict(zip(("white", "black"), game.cpu_us, strict=True)),
        "transcript": None,
        "warnings": None,
    }
    return _without_nones(fields, but="winner")


def _without_nones(fields: dict[str, Any], but: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None or key == but}


def position_rows(run: RunReader, games: Iterable[GameRecord]) -> Iterator[tuple[object, ...]]:
    """A heading, and a row for each position in which an engine moved. Its figures are for the side to move.

    Where the grade proves a win, the solver is asked for the winning moves, with the time that the grade had.
    """
    rules = run.tournament.rules
    yield "fen", "move", "score", "result", "value", "game", "ply", "reason", "winning"
    with ExitStack() as stack:
        solver = cache(lambda: stack.enter_context(SolverClient(rules)).client)
        for game in games:
            grade = run.grade(game.id)
            proven = proven_winners(grade, game) if grade else {}
            position = rules.start().after(game.moves[: game.opening_plies])
            for ply, move, _, score, *_ in played_moves(game):
                result = 0.5 if game.winner is None else int(game.winner == position.turn)
                value = int(proven[ply] is position.turn) if ply in proven else None
                wins = solver().winning_moves(game.moves[: ply - 1], grade.time_ms) if grade and value else None
                yield position.fen(), move, score, result, value, game.id, ply, game.reason, " ".join(wins or ())
                position = position.play(move)
