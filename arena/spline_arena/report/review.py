"""One game's grade as the pages show it: in a sentence, and as the chances and turning points that they chart."""

from collections.abc import Sequence
from typing import Any

from spline_rules import Game, Pick, Position

from ..model.grades import GameGrade
from ..model.records import GameRecord
from ..solving.grades import chances_of, proven_winners
from ..support.text import plural, printable
from .steps import move_data


def describe_grade(rules: Game, game: GameRecord, grade: GameGrade) -> str:
    if grade.last_ply < grade.first_ply:
        return "Graded: neither engine made a move."
    first_solved = grade.first_ply + grade.unsolved
    mistakes = plural(len(grade.mistakes), "mistake") if grade.mistakes else "no mistakes"
    if not grade.unsolved:
        winner = proven_winners(grade, game, rules).get(grade.first_ply)
        start = "the opening" if game.opening_plies else "the start"
        return f"Graded: {mistakes}." + (f" {winner.other.title()} was lost from {start}." if winner else "")
    if not grade.judge:
        if first_solved > grade.last_ply:
            return "Graded, but every move was beyond the solver."
        return f"Graded from ply {first_solved}: {mistakes}. The earlier moves were beyond the solver."
    blunders = plural(len(grade.blunders), "blunder") if grade.blunders else "no blunders"
    estimate = f"{blunders}, as estimated by {printable(grade.judge)}"
    if first_solved > grade.last_ply:
        return f"Graded with no proofs: {estimate}."
    return f"Proved from ply {first_solved}: {mistakes}. Before that: {estimate}."


def review_data(game: GameRecord, grade: GameGrade, positions: Sequence[Position]) -> dict[str, Any]:
    """A game's grade as the page's scripts chart it.

    `positions` are those after 0, 1, 2 and so on of the game's plies, and the `chances` are White's in each.

    A chance is a percentage, or None where it is unknown. It is proved from ply `proved` on, and estimated before.
    The `errors` are the mistakes and the blunders, in the order of play.
    """
    known = chances_of(grade, game, positions[0].game)
    percentages = {chance.ply - 1: _percentage(chance.white) for chance in known}
    blunders = [
        _error("blunder", blunder.ply, [blunder.better], positions)
        | {"before": _percentage(blunder.before), "after": _percentage(blunder.after)}
        for blunder in grade.blunders
    ]
    mistakes = [_error("mistake", mistake.ply, mistake.winning, positions) for mistake in grade.mistakes]
    return {
        "chances": [percentages.get(ply) for ply in range(len(positions))],
        "proved": min((chance.ply - 1 for chance in known if chance.proved), default=len(positions)),
        "errors": sorted(blunders + mistakes, key=lambda error: error["ply"]),
    }


def _percentage(share: float) -> int:
    return round(100 * share)


def _error(kind: str, ply: int, better: Sequence[str], positions: Sequence[Position]) -> dict[str, Any]:
    """Where each better move only places a ball, its name is its cell. Otherwise `picks` are those of the first."""
    position = positions[ply - 1]
    error = {"kind": kind, "ply": ply, "better": better}
    if all(position.game.picks(position, move) == [(Pick("place", position.turn.value, move),)] for move in better):
        return error
    return {**error, "picks": move_data(position, better[0])["picks"]}
