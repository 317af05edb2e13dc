"""Judges the moves of a game against perfect play."""

from collections.abc import Generator
from contextlib import closing
from itertools import accumulate
from typing import Literal

from spline_rules import Game

from ..model.events import Advanced, Listener, Warned, ignore
from ..model.grades import GameGrade, Mistake
from ..model.records import GameRecord
from ..model.variation import Variation
from ..store import RunEditor, RunReader
from ..support.errors import ArenaError
from .budget import default_position_ms, many_positions_hash_mb
from .solver import SolverClient, Value, require_solver

Judgement = Literal["no decision", "kept the win", "mistake", "unsolved"]


def update_grades(run: RunReader, time_ms: int | None = None, listener: Listener = ignore) -> list[GameGrade]:
    """Bring the run's stored grades up to date and return them. What is done is stored even on Ctrl-C."""
    require_solver(run.tournament.rules)
    time_ms = time_ms or default_position_ms(run.tournament.rules)
    grades = {grade.id: grade for grade in run.grades()}
    unstored: list[GameGrade] = []
    try:
        with closing(_new_grades(run, grades, time_ms, listener)) as new_grades:
            for grade in new_grades:
                grades[grade.id] = grade
                unstored.append(grade)
    finally:
        if unstored:
            _store(run, unstored, listener)
    return [grades[game_id] for game_id in sorted(grades)]


def _store(run: RunReader, grades: list[GameGrade], listener: Listener) -> None:
    try:
        with RunEditor.reopen(run.folder) as editor:
            editor.add_grades(grades)
    except ArenaError as error:
        listener(Warned(f"the grades could not be kept: {error}"))


def _new_grades(
    run: RunReader, earlier: dict[int, GameGrade], time_ms: int | None, listener: Listener
) -> Generator[GameGrade, None, None]:
    """Grade the games that have no grade yet, and those of which this much time might solve more."""
    rules = run.tournament.rules
    done = {grade.id for grade in earlier.values() if not _could_improve(grade, time_ms)}
    waiting = run.count() - len(done)
    if waiting <= 0:
        return
    with SolverClient(rules, many_positions_hash_mb(rules), listener) as solver:
        grader = Grader(solver, rules, time_ms)
        for count, game in enumerate((game for game in run.games() if game.id not in done), start=1):
            yield grader.grade(game)
            listener(Advanced("games graded", count, waiting))


def _could_improve(grade: GameGrade, time_ms: int | None) -> bool:
    return grade.unsolved > 0 and grade.time_ms is not None and (time_ms is None or time_ms > grade.time_ms)


class Grader:
    """`time_ms` is the solver's budget for each position."""

    def __init__(self, solver: SolverClient, rules: Game, time_ms: int | None) -> None:
        self._solver = solver
        self._start = Variation(rules.start())
        self._time_ms = time_ms

    def grade(self, game: GameRecord) -> GameGrade:
        """Work back from the end, where solving is easy and fills the table, to the first move that is too hard."""
        lines = list(accumulate(game.moves, Variation.then, initial=self._start))
        decisions: list[int] = []
        mistakes: list[Mistake] = []
        unsolved = 0
        for ply in range(len(game.moves), game.opening_plies, -1):
            line, move = lines[ply - 1], game.moves[ply - 1]
            judgement = self._judge(line, move)
            if judgement == "unsolved":
                unsolved = ply - game.opening_plies
                break
            if judgement != "no decision":
                decisions.insert(0, ply)
            if judgement == "mistake":
                mistakes.insert(0, Mistake(ply, move, self._solver.winning_moves(line, self._time_ms)))
        first_ply, last_ply = game.opening_plies + 1, len(game.moves)
        return GameGrade(
            game.id, game.white, game.black, first_ply, last_ply, unsolved, self._time_ms, decisions, mistakes
        )

    def _judge(self, line: Variation, move: str) -> Judgement:
        played = self._value(line, move)
        if played == "unknown":
            return "unsolved"
        if played == "win":
            return self._judge_winning_move(line)
        before = self._solver.solve(line, self._time_ms).value
        return "mistake" if before == "win" else "unsolved" if before == "unknown" else "no decision"

    def _judge_winning_move(self, line: Variation) -> Judgement:
        judgement: Judgement = "no decision"
        for move in line.position.legal_moves():
            value = self._value(line, move)
            if value == "unknown":
                judgement = "unsolved"
            elif value != "win":
                return "kept the win"
        return judgement

    def _value(self, line: Variation, move: str) -> Value:
        return self._solver.value_of_move(line, move, self._time_ms)
