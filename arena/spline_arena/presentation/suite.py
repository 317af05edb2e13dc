"""A suite's result as JSON."""

from typing import Any

from ..solving.suite import SuiteResult

CAUTION = (
    "This is a regression check, not a rating: an engine that solves fewer positions can still win more games. "
    "For strength, use arena match."
)


def as_json(result: SuiteResult) -> dict[str, Any]:
    fields = {"positions": result.positions, "skipped": result.skipped, **_engine_as_json(result, 0), "note": CAUTION}
    fields |= {"estimated": result.estimated, "judge": result.judge}
    if len(result.engines) > 1:
        fields["new_blunders"] = [blunder._asdict() for blunder in result.blundered_only_by(0, 1)]
        fields["baseline"] = _engine_as_json(result, 1)
        fields["newly_failed"] = [miss._asdict() for miss in result.missed_only_by(0, 1)]
        fields["newly_solved"] = [miss._asdict() for miss in result.missed_only_by(1, 0)]
    return fields


def _engine_as_json(result: SuiteResult, engine: int) -> dict[str, Any]:
    misses = result.misses[engine]
    return {
        "engine": result.engines[engine].name,
        "solved": result.positions - len(misses),
        "failures": [miss._asdict() for miss in misses],
        "blunders": [blunder._asdict() for blunder in result.blunders[engine]],
    }
