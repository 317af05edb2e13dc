"""An analysis as JSON, and its values in words."""

from typing import Any

from ..solving.analysis import Analysis, Estimate
from ..solving.solver import Verdict

VERBS = {"win": "wins", "draw": "draws", "loss": "loses"}
"""The best comes first."""


def as_json(analysis: Analysis) -> dict[str, Any]:
    return {
        **_verdict_as_json(analysis.verdict),
        "to_move": analysis.line.position.turn,
        "winning": analysis.moves_that("win"),
        "unsolved": analysis.moves_that("unknown"),
        "moves": [{"move": move, **_verdict_as_json(verdict)} for move, verdict in analysis.moves.items()],
        "estimate": analysis.estimate and _estimate_as_json(analysis.estimate),
    }


def _estimate_as_json(estimate: Estimate) -> dict[str, Any]:
    thought = estimate.thought
    return {
        "engine": estimate.engine,
        "move": thought.move,
        "score": thought.score and str(thought.score),
        "depth": thought.depth,
        "nodes": thought.nodes,
        "best_line": estimate.line,
    }


def _verdict_as_json(verdict: Verdict) -> dict[str, Any]:
    return {"value": verdict.value, "ends_at_ply": verdict.ends_at_ply, "best_line": verdict.best_line}
