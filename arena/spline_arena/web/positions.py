"""Positions that no stored game stands behind, as the board's scripts read them."""

from collections.abc import Sequence
from typing import Any

from spline_rules import Game, RulesError

from ..report.steps import ending_data, move_data, walk
from ..support.text import printable, shorten


def line_data(rules: Game, moves: Sequence[str], ply: int | None = None) -> dict[str, Any]:
    """The steps of some moves, and what may be played after `ply` of them, by default all.

    The line ends before the first move that cannot be played, and `problem` then says why.
    """
    steps, positions, problem = [], [rules.start()], None
    try:
        for step, position in walk(rules.start(), moves):
            steps.append({**step.data(rules), "move": rules.spelling(step.move)})
            positions.append(position)
    except RulesError as error:
        cause = printable(shorten(str(error), 120))
        problem = f"Move {len(steps) + 1} of this link cannot be played: {cause}. The game stops before it."
    last, shown = positions[-1], positions[len(steps) if ply is None else min(ply, len(steps))]
    return {
        "steps": steps,
        "problem": problem,
        "ending": ending_data(last),
        "winner": last.outcome and last.outcome.winner,
        "turn": shown.turn,
        "legal": [
            move_data(shown, move, picks) for move in shown.legal_moves() for picks in rules.picks(shown, move) or [()]
        ],
    }
