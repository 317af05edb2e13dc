"""What the page says of one game's grade."""

from spline_rules import Game

from ..model.grades import GameGrade
from ..model.records import GameRecord
from ..solving.grades import proven_winners
from ..support.text import plural


def describe_grade(rules: Game, game: GameRecord, grade: GameGrade) -> str:
    if grade.last_ply < grade.first_ply:
        return "Graded: neither engine made a move."
    first_solved = grade.first_ply + grade.unsolved
    if first_solved > grade.last_ply:
        return "Graded, but every move was beyond the solver."
    mistakes = plural(len(grade.mistakes), "mistake") if grade.mistakes else "no mistakes"
    if grade.unsolved:
        return f"Graded from ply {first_solved}: {mistakes}. The earlier moves were beyond the solver."
    winner = proven_winners(grade, game, rules).get(grade.first_ply)
    return f"Graded: {mistakes}." + (f" {winner.other.title()} was lost from the opening." if winner else "")
