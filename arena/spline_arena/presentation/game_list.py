"""A run's games as JSON, and its positions as CSV. Each is made one game at a time, so any number fit."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache
from typing import Any

from ..model.grades import GameGrade
from ..model.records import Fault, GameRecord
from ..solving.budget import many_positions_hash_mb
from ..solving.grades import proven_winners
from ..solving.solver import SolverClient
from ..store import RunReader
from ..support.text import local_time
from .played_moves import played_moves

RESULTS = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}
POSITION_COLUMNS = ("fen", "move", "score", "result", "value", "game", "ply", "reason", "winning")


def game_as_json(game: GameRecord) -> dict[str, Any]:
    played = list(played_moves(game))
    fields = game._asdict() | {
        "fault": game.fault and _fault_as_json(game.fault),
        "ended": game.ended and local_time(game.ended),
        "reports": None,
        "scores": [move.score for move in played],
        "searches": [move.search and move.search._asdict() for move in played],
        "cpu_us": game.cpu_us and dict(zip(("white", "black"), game.cpu_us, strict=True)),
        "transcript": None,
        "warnings": None,
    }
    return {key: value for key, value in fields.items() if value is not None or key == "winner"}


def _fault_as_json(fault: Fault) -> dict[str, Any]:
    return {key: value for key, value in asdict(fault).items() if value is not None or key == "exit"}


def as_jsonl(games: Iterable[GameRecord]) -> Iterator[str]:
    return (json.dumps(game_as_json(game)) + "\n" for game in games)


def as_positions(run: RunReader, games: Iterable[GameRecord]) -> Iterator[str]:
    """A row for each position in which an engine moved. Its figures are for the side to move.

    Where the grade proves a win, the solver is asked for the winning moves, with the time that the grade had.
    """
    rules = run.tournament.rules
    writer = csv.writer(_Echo(), lineterminator="\n")
    yield writer.writerow(POSITION_COLUMNS)
    with ExitStack() as stack:
        solver = cache(lambda: stack.enter_context(SolverClient(rules, many_positions_hash_mb(rules))).client)
        for game, grade in _with_grades(run, games):
            proven = proven_winners(grade, game, rules) if grade else {}
            position = rules.start().after(game.moves[: game.opening_plies])
            for ply, move, _, score, _ in played_moves(game):
                result = 0.5 if game.winner is None else int(game.winner == position.turn)
                value = int(proven[ply] is position.turn) if ply in proven else None
                wins = solver().winning_moves(game.moves[: ply - 1], grade.time_ms) if grade and value else None
                row = position.fen(), move, score, result, value, game.id, ply, game.reason, " ".join(wins or ())
                yield writer.writerow(row)
                position = position.play(move)


class _Echo:
    """Makes `csv.writer` return each row."""

    def write(self, row: str) -> str:
        return row


def _with_grades(run: RunReader, games: Iterable[GameRecord]) -> Iterator[tuple[GameRecord, GameGrade | None]]:
    grades = run.grades()
    grade = next(grades, None)
    for game in games:
        while grade and grade.id < game.id:
            grade = next(grades, None)
        yield game, grade if grade and grade.id == game.id else None
