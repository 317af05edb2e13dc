"""One game's grade as the pages show it: the chances and the slips that they chart."""

from collections.abc import Sequence
from typing import Any

from spline_rules import Pick, Position

from ..model.grades import GameGrade, Slip
from ..model.records import GameRecord
from ..solving.grades import chances_of, marked_slips, turning_point
from .steps import move_data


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
    """A slip for the scripts. It has the `picks` of the best move, unless each better move only places a ball."""
    better = sorted(slip.better, key=lambda move: not position.play(move).outcome)  # A win at once comes first.
    error = {"kind": slip.kind, "ply": slip.ply, "better": better, "before": slip.before, "after": slip.after}
    if all(position.game.picks(position, move) == [(Pick("place", position.turn.value, move),)] for move in better):
        return error
    return {**error, "picks": move_data(position, better[0])["picks"]}
