"""An analysis as JSON."""

from typing import Any

from ..solving.analysis import Analysis
from ..solving.engines import Verdict


def as_json(analysis: Analysis) -> dict[str, Any]:
    estimate = analysis.estimate
    return {
        **_verdict_as_json(analysis.verdict),
        "to_move": analysis.line.position.turn,
        "winning": analysis.moves_that("win"),
        "unsolved": analysis.moves_that("unknown"),
        "moves": [{"move": move, **_verdict_as_json(verdict)} for move, verdict in analysis.moves.items()],
        "estimate": estimate
        and {"score": estimate.score and str(estimate.score), "depth": estimate.depth, "best_line": estimate.pv},
    }


def _verdict_as_json(verdict: Verdict) -> dict[str, Any]:
    return {"value": verdict.value, "ends_at_ply": verdict.ends_at_ply, "best_line": verdict.best_line}
