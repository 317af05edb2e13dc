"""One game's grade as the pages show it: in a sentence, and as the chances and the slips that they chart."""

from collections.abc import Sequence
from typing import Any

from spline_rules import Game, Pick, Position

from ..model.grades import GameGrade, Slip
from ..model.records import GameRecord
from ..solving.grades import chances_of, marked_slips, proven_winners, turning_point
from ..support.text import plural, printable
from .steps import move_data


def describe_grade(rules: Game, game: GameRecord, grade: GameGrade) -> str:
    turning = turning_point(grade, game)
    if turning and turning.kind not in ("mistake", "blunder"):
        loser = rules.turn_at(turning.ply - 1).title()
        return f"{loser}'s costliest move was {turning.ply}. {turning.move}. {_describe_counts(rules, game, grade)}"
    return _describe_counts(rules, game, grade)


def _describe_counts(rules: Game, game: GameRecord, grade: GameGrade) -> str:
    if grade.last_ply < grade.first_ply:
        return "Graded: neither engine made a move."
    first_solved = grade.first_ply + grade.unsolved
    mistakes = plural(len(grade.mistakes), "mistake") if grade.mistakes else "no mistakes"
    if not grade.unsolved:
        winner = proven_winners(grade, game, rules).get(grade.first_ply)
        start = "the opening" if game.opening_plies else "the start"
        found = "No win was thrown away." if grade.lesser_slips and not grade.mistakes else f"Graded: {mistakes}."
        return found + (f" With best play, {winner.title()} wins from {start}." if winner else "")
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
    The `errors` are the slips that are marked, and `turning` is the ply of the one that is the turning point.
    """
    known = chances_of(grade, game, positions[0].game)
    percentages = {chance.ply - 1: round(100 * chance.white) for chance in known}
    turning = turning_point(grade, game)
    return {
        "chances": [percentages.get(ply) for ply in range(len(positions))],
        "proved": min((chance.ply - 1 for chance in known if chance.proved), default=len(positions)),
        "errors": [_error(slip, positions[slip.ply - 1]) for slip in marked_slips(grade, game)],
        "turning": turning and turning.ply,
    }


def _error(slip: Slip, position: Position) -> dict[str, Any]:
    """Where each better move only places a ball, its name is its cell. Otherwise `picks` are those of the first."""
    better = slip.better
    error = {"kind": slip.kind, "ply": slip.ply, "better": better, "before": slip.before, "after": slip.after}
    if all(position.game.picks(position, move) == [(Pick("place", position.turn.value, move),)] for move in better):
        return error
    return {**error, "picks": move_data(position, better[0])["picks"]}
