"""An analysis as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from spline_protocol.messages import Info

from ..board_view import board
from ..text import duration, plural
from .analysis import Analysis
from .engines import Verdict

_VERBS = {"win": "wins", "draw": "draws", "unknown": "unsolved", "loss": "loses"}
_STYLES = {"win": "green", "draw": "", "unknown": "", "loss": "red"}
MOVES_OF_A_LINE_SHOWN = 13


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


def as_text(analysis: Analysis, value_only: bool, time_ms: int | None) -> Iterator[RenderableType]:
    moves, verdict = analysis.line.moves, analysis.verdict
    yield board(analysis.line.position, moves[-1] if moves else None)
    yield ""
    yield Text(_headline(analysis, time_ms), "bold")
    if analysis.estimate:
        yield from _describe_estimate(analysis.estimate, analysis.line.position.turn.title())
    elif verdict.ends_at_ply and verdict.best_line:
        yield f"Best line: {' '.join(verdict.best_line)}"
    if value_only:
        return
    if any(move.value != "unknown" for move in analysis.moves.values()):
        yield ""
        yield _table_of_moves(analysis)
        if unsolved := analysis.moves_that("unknown"):
            yield f"Unsolved: {' '.join(unsolved)}"
    if time_ms and not analysis.estimate and not all(move.ends_at_ply for move in analysis.moves.values()):
        yield f"\n{duration(time_ms)} was too short to follow every move to the end; --time gives more."


def _verdict_as_json(verdict: Verdict) -> dict[str, Any]:
    return {"value": verdict.value, "ends_at_ply": verdict.ends_at_ply, "best_line": verdict.best_line}


def _headline(analysis: Analysis, time_ms: int | None) -> str:
    position, verdict = analysis.line.position, analysis.verdict
    if outcome := position.outcome:
        result = f"{outcome.winner.title()} won" if outcome.winner else f"it was drawn by {outcome.reason}"
        return f"The game is over: {result} on ply {position.ply}."
    mover = f"{position.turn.title()} to move"
    if verdict.value == "unknown":
        return f"{mover}. Not solved{f' in {duration(time_ms)}; --time gives more' if time_ms else ''}."
    move = f" by {verdict.best_line[0]}" if verdict.value == "win" else ""
    end = f", on ply {verdict.ends_at_ply} with best play" if verdict.ends_at_ply else ""
    return f"{mover} {_VERBS[verdict.value]}{move}{end}."


def _describe_estimate(info: Info, mover: str) -> Iterator[str]:
    search = f"a search to depth {info.depth}" if info.depth else "a search"
    if info.score is None:
        yield f"Estimate: {search} would play {info.pv[0]}."
        return
    if info.score.unit == "cp":
        score = f"{info.score.value / 100:+.2f}"
    else:
        score = f"a {'win' if info.score.value > 0 else 'loss'} in {plural(abs(info.score.value), 'move')}"
    yield f"Estimate: {score} for {mover}, from {search}."
    yield f"Likely line: {' '.join(info.pv)}"


def _table_of_moves(analysis: Analysis) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Move", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    table.add_column("On ply", justify="right", no_wrap=True)
    table.add_column("Then")
    for move, verdict in sorted(analysis.moves.items(), key=lambda item: _best_first(item[1])):
        if verdict.value != "unknown":
            result = Text(_VERBS[verdict.value], _STYLES[verdict.value])
            rest = verdict.best_line[1:]
            shown = " ".join(rest[:MOVES_OF_A_LINE_SHOWN]) + " ..." * (len(rest) > MOVES_OF_A_LINE_SHOWN)
            table.add_row(move, result, str(verdict.ends_at_ply or "?"), shown)
    return table


def _best_first(verdict: Verdict) -> tuple[int, float]:
    """The fastest win is best, and the slowest loss. A game too long to measure is taken to be the longest."""
    length = verdict.ends_at_ply or float("inf")
    return list(_VERBS).index(verdict.value), length if verdict.value == "win" else -length
