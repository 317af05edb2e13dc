"""Positions that no stored game stands behind, as the board's scripts read them."""

from collections.abc import Sequence
from typing import Any

from spline_rules import Game, Position

from ..report.steps import ending_data, walk


def line_data(rules: Game, moves: Sequence[str], ply: int | None = None) -> dict[str, Any]:
    """The steps of some legal moves, and what may be played after `ply` of them, by default all."""
    steps, positions = [], [rules.start()]
    for step, position in walk(rules.start(), moves):
        steps.append(step.data(rules))
        positions.append(position)
    last, shown = positions[-1], positions[len(moves) if ply is None else min(ply, len(moves))]
    return {
        "steps": steps,
        "ending": ending_data(last),
        "winner": last.outcome and last.outcome.winner,
        "turn": shown.turn,
        "legal": _ways_to_move(shown),
    }


def step_data(position: Position, move: str) -> dict[str, Any]:
    [(step, _)] = walk(position, [move])
    return step.data(position.game)


def _ways_to_move(position: Position) -> list[dict[str, Any]]:
    rules = position.game
    return [
        {"move": move, "picks": [{**pick._asdict(), "cell": rules.read_cell(pick.cell)} for pick in picks]}
        for move in position.legal_moves()
        for picks in rules.picks(position, move) or [()]
    ]
