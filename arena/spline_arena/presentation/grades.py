"""The grades of a run as rows, in words and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from spline_rules import Game

from ..model.grades import Blunder, GameGrade, Mistake, Slip
from ..model.records import GameRecord
from ..solving.grades import EngineGrade, counted_slips, proven_winners, sum_up_grades, turning_point
from ..store import RunReader
from ..support.text import plural, printable


class Found(NamedTuple):
    game: int
    engine: str
    slip: Slip


class GradeView:
    """The grades of every engine, or of `only` one."""

    def __init__(self, run: RunReader, games: Sequence[GameGrade], only: str | None) -> None:
        from ..ratings.tally import tally  # It loads numpy, which the other users of this module do not need.

        self.run = run
        self.only = only
        self.games = [game for game in games if only in (None, game.white, game.black)]
        shown = None if only is None else [only]
        self.totals = sum_up_grades(run.tournament.names, self.games, tally([run]).evidence(), shown)

    def as_json(self) -> dict[str, Any]:
        engines = [_engine_as_json(engine) for engine in self.totals.engines]
        return {"engines": engines, "games": [self._game_as_json(game) for game in self.games]}

    def found(self, kind: str) -> list[Found]:
        every = (Found(game.id, game.mover(slip.ply), slip) for game in self.games for slip in counted_slips(game))
        return [found for found in every if found.slip.kind == kind and self.only in (None, found.engine)]

    def _game_as_json(self, game: GameGrade) -> dict[str, Any]:
        def own(errors: Sequence[Mistake | Blunder]) -> list[dict[str, Any]]:
            every = ({"engine": game.mover(error.ply), **asdict(error)} for error in errors)
            return [error for error in every if self.only in (None, error["engine"])]

        slip = turning_point(game, self.run.require_game(game.id))
        return {
            **{key: getattr(game, key) for key in ("id", "white", "black", "unsolved")},
            "mistakes": own(game.mistakes),
            "blunders": own(game.blunders),
            "judge": game.judge,
            "turning_point": slip and _slip_as_json(game.mover(slip.ply), slip),
        }


def some_of(moves: Sequence[str], most: int = 8) -> str:
    """The first of many moves, and how many more there are. In Spire, dozens may keep a win."""
    return " ".join(moves) if len(moves) <= most else f"{' '.join(moves[: most - 1])} and {len(moves) - most + 1} more"


def describe_grade(rules: Game, game: GameRecord, grade: GameGrade) -> str:
    if grade.last_ply < grade.first_ply:
        return "Graded: neither engine made a move."
    first_solved, turning = grade.first_ply + grade.unsolved, turning_point(grade, game)
    mistakes = plural(len(grade.mistakes), "mistake") if grade.mistakes else "no mistakes"
    blunders = plural(len(grade.blunders), "blunder") if grade.blunders else "no blunders"
    lead = ""
    if turning and turning.kind not in ("mistake", "blunder"):
        lead = f"{rules.turn_at(turning.ply - 1).title()}'s costliest move was {turning.ply}. {turning.move}. "
    if not grade.unsolved:
        winner = proven_winners(grade, game).get(grade.first_ply)
        start = "the opening" if game.opening_plies else "the start"
        found = "No win was thrown away." if lead and not grade.mistakes else f"Graded: {mistakes}."
        return lead + found + (f" With best play, {winner.title()} wins from {start}." if winner else "")
    if not grade.judge and first_solved > grade.last_ply:
        return "Graded, but every move was beyond the solver."
    if not grade.judge:
        return f"{lead}Graded from ply {first_solved}: {mistakes}. The earlier moves were beyond the solver."
    proved = f"Proved from ply {first_solved}: {mistakes}. Before that"
    opening = proved if first_solved <= grade.last_ply else "Graded with no proofs"
    return f"{lead}{opening}: {blunders}, as estimated by {printable(grade.judge)}."


def _slip_as_json(engine: str, slip: Slip) -> dict[str, Any]:
    better = next(iter(slip.better), None)
    return {"engine": engine, "ply": slip.ply, "move": slip.move, "better": better, "kind": slip.kind}


def _engine_as_json(engine: EngineGrade) -> dict[str, Any]:
    keys = "name", "decisions", "mistakes", "rate", "interval", "moves", "graded", "estimated", "blunders"
    return {
        **{key: getattr(engine, key) for key in keys},
        "plies": [
            {"ply": ply, "decisions": decisions, "mistakes": engine.mistakes_by_ply[ply]}
            for ply, decisions in sorted(engine.decisions_by_ply.items())
        ],
    }
