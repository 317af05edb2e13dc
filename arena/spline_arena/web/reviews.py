"""The review of a game that has no stored grade, such as one that a person has just played."""

from typing import Any

from ..model.records import GameRecord
from ..model.variation import Variation
from ..report.replay import game_data
from ..solving.budget import default_position_ms
from ..solving.grading import Grader


def review_game(variation: Variation, opening_plies: int) -> dict[str, Any]:
    """Grade the moves after the opening as `arena grade` would. The game need not be over."""
    rules, moves = variation.position.game, list(variation.moves)
    winner, reason, _ = variation.position.outcome or (None, "", ())
    record = GameRecord(0, 0, "White", "Black", moves, min(opening_plies, len(moves)), winner, reason, [], [])
    with Grader(rules, default_position_ms(rules)) as grader:
        data = game_data(rules, record, grader.review(record))
    return {
        "steps": [step.data(rules) for step in data["steps"]],
        **{key: data[key] for key in ("opening", "grade", "review")},
    }
